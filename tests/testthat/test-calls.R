set.seed(1)
data <- blobs(60, 3)

test_that("scaling and bases are frozen at any depth, and other use of the rows is reported", {
  frozen <- y ~ base::scale(x1) + as.numeric(scale(x2)) + I(scale(x3)^2) + poly(x1, x2, degree = 2)
  expect_silent(fit <- lvq(frozen, data))
  expect_equal(predict(fit, data[7, ], "prob"), predict(fit, data, "prob")[7, , drop = FALSE])
  expect_warning(lvq(y ~ I(x1 - mean(x1)), data), "depends on the other rows")
  expect_refusal(lvq(data$y ~ data$x1), "without `$`")
})

test_that("terms that cannot take gaps get them filled all the same", {
  holed <- transform(data, x1 = replace(x1, 5, NA))
  fit <- lvq(y ~ poly(x1, 2) + cut(x2, c(-9, 0, 9)) + x3, holed)
  expected <- predict(fit, holed, "prob")
  expect_equal(predict(fit, holed[5, ], "prob"), expected[5, , drop = FALSE])
  expect_equal(predict(fit, holed[0, ], "prob"), expected[0, ])
  expect_false(anyNA(predict(fit, transform(data, x2 = NA))))
})

test_that("the columns inside a term keep their type, levels and units", {
  data$grade <- ordered(rep_len(1:3, 60), 1:3, c("low", "mid", "high"))
  data$wait <- as.difftime(data$x3, units = "days")
  fit <- lvq(y ~ I(x1 > 6) + I(grade >= "mid") + as.integer(grade) + as.numeric(wait), data)
  changed <- transform(
    data, grade = as.character(grade), wait = as.difftime(24 * x3, units = "hours")
  )
  expect_same_fit(fit, changed, fit, data)
  expect_refusal(predict(fit, transform(data, x1 = "n/a")), "`x1`", "n/a")
})

test_that("a fit keeps the constants of its formula as they were, even global ones", {
  withr::defer(rm("lvq_test_power", envir = globalenv()))
  assign("lvq_test_power", 2, globalenv())
  fit <- lvq(as.formula("y ~ I(x1^lvq_test_power)", globalenv()), data)
  expected <- predict(fit, data, "prob")
  assign("lvq_test_power", 3, globalenv())
  expect_identical(predict(fit, data, "prob"), expected)
})

test_that("a privileged formula is evaluated where it was written", {
  hidden <- local({
    double <- function(x) 2 * x
    ~ double(x3)
  })
  expect_equal(
    coef(lvq(data[1:3], data$y, privileged = hidden, transfer = "fusion")),
    coef(lvq(y ~ . | x3, data, transfer = "fusion"))
  )
})
