customers <- function(rows) {
  data <- data.frame(
    age = round(rnorm(rows, 45, 12)), income = rlnorm(rows, 10),
    debt = rexp(rows) * (runif(rows) < 0.05),
    region = sample(letters, rows, TRUE, 1:26),
    since = as.Date("2020-01-01") + sample(900, rows, TRUE)
  )
  data$y <- (data$age - 45) / 12 + log(data$income) - 10 + rlogis(rows) > 0
  data$income[runif(rows) < 0.1] <- NA
  data
}

set.seed(1)
before <- customers(3000)
fit <- lvq(y ~ ., before)

drifted <- function(rows) with(tidy(lvq_drift(fit, rows)), term[drifted])

test_that("fresh samples of any size stay quiet", {
  set.seed(2)
  alarms <- vapply(rep(c(1, 20, 200, 3000), 10), function(rows) length(drifted(customers(rows))), 1)
  expect_lte(sum(alarms), 1)
  expect_output(print(lvq_drift(fit, before)), "Nothing has clearly drifted")
})

test_that("a lost feed, other units, a shift and new levels are found and named", {
  set.seed(3)
  now <- customers(1000)
  lost <- transform(now, age = NA)
  expect_setequal(drifted(lost), c("age", "(prediction)"))
  expect_output(print(lvq_drift(fit, lost)), "`age` is missing in 100% of the rows, and was in 0%")
  expect_warning(predict(fit, lost), "rows lack `age`", class = "lvq_warning")
  expect_silent(predict(fit, lost[1:5, ]))
  expect_output(print(lvq_drift(fit, transform(now, age = 12 * age))), "`age` lies outside")
  expect_equal(drifted(transform(now, debt = 100 * debt)), "debt")
  expect_true("age" %in% drifted(transform(now, age = age + 6)))
  expect_equal(drifted(transform(now, region = replace(region, 1:100, "new"))), "region")
})

test_that("the index follows its formula, and chunks and weights give the same", {
  train <- data.frame(g = rep(c("u", "v"), c(300, 100)), y = gl(2, 1, 400))
  now <- data.frame(g = rep(c("u", "v"), c(100, 100)))
  psi <- function(...) with(tidy(lvq_drift(...)), psi[term == "g"])
  expected <- (0.5 - 0.75) * log(0.5 / 0.75) + (0.5 - 0.25) * log(0.5 / 0.25)
  expect_equal(psi(gmlvq(y ~ g, train), now), expected)
  counted <- gmlvq(y ~ g, as.data.frame(table(train)), weights = Freq)
  expect_equal(psi(counted, as.data.frame(table(g = now$g))), expected)
  expect_equal(lvq_drift(fit, in_chunks(before, 7)), lvq_drift(fit, before))
  found <- tidy(lvq_drift(fit, before[1:500, ]))
  expect_equal(
    unlist(found[found$term == "income", c("missing", "missing_in_training")], use.names = FALSE),
    c(mean(is.na(before$income[1:500])), mean(is.na(before$income)))
  )
})

test_that("what cannot be compared is refused", {
  expect_refusal(lvq_drift(fit, before[0, ]), "no rows")
  expect_refusal(lvq_drift(fit, before[-1]), "`age`")
  old <- readRDS(test_path("fixtures", "format-3.rds"))[[1]]
  expect_refusal(lvq_drift(old$fit, old$newdata), "Fit it again")
})
