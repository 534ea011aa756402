set.seed(1)
data <- blobs(60, 3)

test_that("scaling and bases are frozen at any depth, and other use of the rows is refused", {
  frozen <- y ~ base::scale(x1) + as.numeric(scale(x2)) + I(scale(x3)^2) + poly(x1, x2, degree = 2)
  expect_silent(fit <- gmlvq(frozen, data))
  expect_equal(predict(fit, data[7, ], "prob"), predict(fit, data, "prob")[7, , drop = FALSE])
  capped <- function(x) pmin(x, quantile(x, 0.98))
  for (formula in c(y ~ rank(x1), y ~ cumsum(x1), y ~ capped(x1), y ~ ave(x1, x2 > 0))) {
    expect_refusal(gmlvq(formula, data), "depends on the other rows")
  }
  expect_refusal(gmlvq(data$y ~ data$x1), "without `$`")
})

test_that("terms that cannot take gaps get them filled all the same", {
  holed <- transform(data, x1 = replace(x1, 5, NA))
  fit <- gmlvq(y ~ poly(x1, 2) + cut(x2, c(-9, 0, 9)) + x3, holed)
  expected <- predict(fit, holed, "prob")
  expect_equal(predict(fit, holed[5, ], "prob"), expected[5, , drop = FALSE])
  expect_equal(predict(fit, holed[0, ], "prob"), expected[0, ])
  expect_false(anyNA(predict(fit, transform(data[1:40, ], x2 = NA))))
})

test_that("the columns inside a term keep their type, levels and units", {
  data$grade <- ordered(rep_len(1:3, 60), 1:3, c("low", "mid", "high"))
  data$wait <- as.difftime(data$x3, units = "days")
  fit <- gmlvq(y ~ I(x1 > 6) + I(grade >= "mid") + as.integer(grade) + as.numeric(wait), data)
  changed <- transform(
    data, grade = as.character(grade), wait = as.difftime(24 * x3, units = "hours")
  )
  expect_same_fit(fit, changed, fit, data)
  expect_refusal(predict(fit, transform(data, x1 = "n/a")), "`x1`", "n/a")
})

test_that("a fit keeps the constants of its formula as they were, even global ones", {
  withr::defer(rm("lvq_test_power", envir = globalenv()))
  assign("lvq_test_power", 2, globalenv())
  fit <- gmlvq(as.formula("y ~ I(x1^lvq_test_power)", globalenv()), data)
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
    coef(gmlvq(data[1:3], data$y, privileged = hidden, transfer = "fusion")),
    coef(gmlvq(y ~ . | x3, data, transfer = "fusion"))
  )
})

test_that("summaries, codes and breaks mean on new rows what they meant in training", {
  set.seed(2)
  draw <- function(shift) {
    rows <- transform(blobs(90, 3), x1 = x1 + shift, g = sample(c("u", "v", "w"), 90, TRUE))
    transform(rows[order(rows$x1), ], x3 = replace(x3, 40, NA))
  }
  train <- draw(0)
  new <- draw(1)
  x1 <- train$x1
  middle <- median(train$x3, na.rm = TRUE)
  thirds <- c(-Inf, min(x1) + diff(range(x1)) * 1:2 / 3, Inf)
  quartiles <- c(-Inf, quantile(x1, 1:3 / 4), Inf)
  least <- min(x1)
  written_out <- list(
    c(y ~ log(x1 - min(x1) + 1), y ~ log(x1 - least + 1)),
    c(y ~ x1 + I(x2 > median(x3, na.rm = TRUE)), y ~ x1 + I(x2 > middle)),
    c(
      y ~ x1 + ifelse(is.na(x3), median(x3, na.rm = TRUE), x3),
      y ~ x1 + ifelse(is.na(x3), middle, x3)
    ),
    c(y ~ x1 + as.numeric(factor(g)), y ~ x1 + match(g, c("u", "v", "w"))),
    c(y ~ x1 + factor(g, labels = c("a", "b", "c")), y ~ x1 + g),
    c(y ~ x1 + relevel(factor(g), "u"), y ~ x1 + g),
    c(y ~ x2 + cut(x1, 3), y ~ x2 + cut(x1, thirds)),
    c(y ~ x2 + cut(x1, quantile(x1), include.lowest = TRUE), y ~ x2 + cut(x1, quartiles))
  )
  for (pair in written_out) {
    expect_no_warning(fit <- gmlvq(pair[[1]], train))
    expected <- distances_of(gmlvq(pair[[2]], train), new)
    expect_equal(distances_of(fit, new), expected, label = deparse1(pair[[1]]))
    expect_equal(distances_of(fit, new[90, ]), expected[90, , drop = FALSE])
  }
  codes <- y ~ x1 + as.numeric(factor(g))
  expect_refusal(predict(gmlvq(codes, train), transform(new, g = "x")), "\"x\"", "did not see")
  rare <- transform(train, g = replace(g, 1, "a"))
  expect_equal(nrow(gmlvq_resample(codes, rare)$failures), 0)
})

test_that("a summary is learnt again inside each split", {
  set.seed(3)
  split <- list(train = 1:40, test = 41:60)
  data$x1[41:60] <- data$x1[41:60] + 3
  formula <- y ~ x2 + I(x1 > mean(x1))
  held <- gmlvq_resample(formula, data, splits = split)$predictions
  expect_equal(held$prob, predict(gmlvq(formula, data[1:40, ]), data[41:60, ], "prob"))
})

test_that("a computed response keeps its training cut, levels and labels", {
  set.seed(4)
  draw <- function(shift) transform(data.frame(a = rnorm(200, shift)), score = a + rnorm(200) / 3)
  train <- draw(0)
  new <- draw(1.5)
  truth <- function(formula, rows = new) lvq_evaluate(gmlvq(formula, train), rows)$predictions$truth
  high <- new$score > median(train$score)
  expect_equal(as.logical(truth(I(score > median(score)) ~ a)), high)
  expect_equal(as.logical(truth(scale(score) > 0 ~ a)), new$score > mean(train$score))
  halves <- cut(score, quantile(score, 0:2 / 2), include.lowest = TRUE) ~ a
  expect_equal(as.integer(truth(halves)), high + 1)
  one_class <- truth(factor(score > 0, labels = c("no", "yes")) ~ a, new[new$score > 0, ])
  expect_true(all(one_class == "yes"))
  expect_refusal(truth(rank(score) > 100 ~ a), "depends on the other rows", "`truth`")
  formula <- I(score > median(score)) ~ a
  continued <- gmlvq(formula, new, start = gmlvq(formula, train))
  expect_equal(continued$training$counts, c(sum(!high), sum(high)))
})

test_that("new rows are never judged by labels from outside them", {
  set.seed(5)
  train <- blobs(60)
  limit <- train$x1 + 1
  for (formula in c(train$y ~ x1, train[["y"]] ~ x1, with(train, y) ~ x1, x2 > limit - x1 ~ x3)) {
    expect_refusal(suppressWarnings(lvq_evaluate(gmlvq(formula, train), data)), "`truth`")
  }
  expect_length(ls(environment(gmlvq(train$y ~ x1, train)$formula), pattern = "^train$"), 0)
})

test_that("a function keeps what it reads before assigning it, and nothing that it only assigns", {
  fit <- local({
    cut <- 5
    shift <- c(0, 1)
    rows <- iris
    above <- function(x) {
      cut <- as.numeric(cut)
      shift[2] <- 0
      rows <- x > cut + sum(shift)
      as.numeric(rows)
    }
    gmlvq(Species ~ above(Petal.Length) + Sepal.Width, iris)
  })
  expected <- gmlvq(Species ~ as.numeric(Petal.Length > 5) + Sepal.Width, iris)
  expect_same_fit(fit, iris, expected, iris)
  expect_setequal(ls(environment(fit$design$env$above)), c("cut", "shift"))
})

test_that("an outer break that the user wrote stands, in a response that is otherwise frozen", {
  set.seed(31)
  data <- data.frame(a = rnorm(80), score = runif(80, 10, 90))
  later <- transform(data, score = score + 30)
  truth_under <- function(formula) lvq_evaluate(gmlvq(formula, data), later)$predictions$truth
  middle <- median(data$score)
  open_ended <- truth_under(cut(score, c(0, median(score), 95, Inf)) ~ a)
  expect_equal(as.integer(open_ended), findInterval(later$score, c(0, middle, 95)))
  expect_length(truth_under(cut(score, c(0, median(score), 95)) ~ a), sum(later$score <= 95))
  expect_length(truth_under(cut(score, c(0, median(score), max(score))) ~ a), 80)
})

test_that("a term that depends on the other rows only among new ones is pointed out there", {
  set.seed(32)
  data <- blobs()
  filled <- function(x) replace(x, is.na(x), median(x, na.rm = TRUE))
  fit <- expect_silent(gmlvq(y ~ filled(x1) + x2, data))
  expect_silent(predict(fit, data))
  expect_warning(predict(fit, transform(data, x1 = replace(x1, 3, NA))), "depends on the other")
})

test_that("names that a term binds or quotes itself are not looked for among the columns", {
  set.seed(33)
  data <- blobs()
  known <- list(shift = 2)
  plain <- gmlvq(y ~ pmin(x1, 1) + x2, data)
  expect_same_fit(gmlvq(y ~ sapply(x1, function(v) min(v, 1)) + x2, data), data, plain, data)
  expect_same_fit(gmlvq(y ~ pmin(x1, 1) + I(x2 - known$shift), data), data, plain, data)
  expect_same_fit(gmlvq(y ~ pmin(x1, 1) + scale(x2, 3, 2), data), data, plain, data)
  sides <- function(rule) eval(rule[[2]], environment(rule))
  for (formula in c(sides(~ x3 > 0) ~ x1, sapply(x3, function(v) v > 0) ~ x1)) {
    truth <- lvq_evaluate(gmlvq(formula, data), data[1:20, ])$predictions$truth
    expect_equal(truth == "TRUE", data$x3[1:20] > 0)
  }
})
