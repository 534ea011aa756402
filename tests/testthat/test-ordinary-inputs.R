# Inputs that users often have, and that must be read as their plain forms are.
set.seed(1)
plain <- data.frame(a = rnorm(120), b = rnorm(120))
plain$y <- factor(plain$a + rnorm(120, sd = 0.5) > 0, labels = c("no", "yes"))

test_that("a column that scale() or tapply() left with dimensions is one column", {
  scaled <- transform(plain, a = c(scale(a)))
  shaped <- scaled
  shaped$a <- scale(plain$a)
  shaped$b <- tapply(plain$b, seq_len(120), mean)
  fits <- list(lvq(y ~ ., shaped), lvq(y ~ ., scaled))
  expect_equal(predict(fits[[1]], scaled, "prob"), predict(fits[[2]], shaped, "prob"))
  expect_equal(tidy(subgroups(fits[[1]])), tidy(subgroups(fits[[2]])))
  changes <- Map(counterfactuals, fits, list(shaped[1:2, ], scaled[1:2, ]))
  expect_equal(tidy(changes[[1]]), tidy(changes[[2]]))
})

test_that("a code is the same category as an integer and as a double", {
  whole <- transform(plain, k = rep(c(100000L, 110000L, 2000000L), 40))
  double <- transform(whole, k = as.double(k))
  for (data in list(whole, double)) {
    fit <- gmlvq(y ~ a + factor(k), data)
    expect_identical(predict(fit, double, "prob"), predict(fit, whole, "prob"))
  }
  fit <- gmlvq(y ~ a + k, transform(whole, k = factor(k)))
  expect_identical(
    predict(fit, transform(double, k = factor(k))), predict(fit, transform(whole, k = factor(k)))
  )
})

test_that("numbers in a factor are refused, unless they are codes or were asked for", {
  values <- rep(1:15, 8)
  with_x <- function(x) transform(plain, x = factor(x))
  for (x in list(paste0(values, ",5"), paste0(values, "%"), replace(values, 3, "n/a"))) {
    expect_refusal(gmlvq(y ~ ., with_x(x)), "`x`", "numbers read as a factor")
  }
  others <- lapply(list(c("X", "Y"), c("<1", ">15")), replace, x = values, list = 1:2)
  for (x in c(others, list(values, cut(plain$b, 12), values * 1e5))) {
    expect_silent(gmlvq(y ~ ., with_x(x)))
  }
  expect_silent(gmlvq(y ~ a + factor(x), with_x(values / 2)))
})

test_that("text that becomes very many categories is named, with their number", {
  dated <- transform(plain, when = paste(1:28, rep(month.abb[1:3], each = 28), 2021)[c(1:80, 1:40)])
  expect_warning(gmlvq(y ~ ., dated), "`when` is text, and became 80", class = "lvq_warning")
  expect_silent(gmlvq(y ~ ., transform(dated, when = factor(when))))
})

test_that("numbers and names that differ are printed differently", {
  expect_equal(number_text(c(37.01, 37.04)), c("37.01", "37.04"))
  expect_equal(number_text(c(7.4123, 120.7, NA)), c("7.41", "121", "NA"))
  expect_equal(number_text(c(0, 0)), c("0", "0"))
  dense <- transform(plain, a = 1.02 + a / 250)
  expect_output(print(subgroups(lvq(y ~ a, dense))), "1.02[0-9] \\[1.02[0-9]?, 1.02[0-9]\\]")
  long <- paste0(
    "Adenocarcinoma of the lung, stage ", c("I", "II", "III"), " (confirmed by biopsy)"
  )
  short <- shortened(c(long, long[1]), 24)
  expect_equal(match(short, short), c(1, 2, 3, 1))
  expect_lte(max(nchar(short)), 24)
})

test_that("the only column without a name may move", {
  x <- `colnames<-`(as.matrix(plain[1:2]), c("", "b"))
  fit <- gmlvq(x, plain$y)
  expect_identical(predict(fit, x[, 2:1], "prob"), predict(fit, x, "prob"))
  named <- gmlvq(`colnames<-`(x, c("V1", "b")), plain$y)
  expect_refusal(predict(named, x[, 2:1]), "`V1`")
})

test_that("a sparse column passes through na.action and counterfactuals", {
  skip_if_not_installed("Matrix")
  data <- plain
  data$m <- Matrix::rsparsematrix(120, 10, 0.2)
  expect_equal(nobs(gmlvq(y ~ a + m, data, na.action = na.fail)), 120)
  data$m[3, 4] <- NA
  expect_equal(nobs(gmlvq(y ~ a + m, data, na.action = na.omit)), 119)
  unchanged <- counterfactuals(gmlvq(y ~ a, data), data[1:2, ], fixed = "a")
  expect_equal(unchanged$a, c(NA_real_, NA))
})

test_that("a learner keeps a predictor called y", {
  logistic <- function(train, test) {
    risk <- predict(glm(.y ~ y, binomial, train), test, type = "response")
    cbind(no = 1 - risk, yes = risk)
  }
  found <- lvq_resample(data.frame(y = plain$a), plain$y, splits = 3, learner = logistic)
  expect_gt(mean(found$predictions$predicted == found$predictions$truth), 0.7)
})

test_that("a term's warnings stay inside the folds, and otherwise name it", {
  formula <- y ~ splines::bs(a, 3) + b
  expect_silent(lvq(formula, plain, control = lvq_control(diagonal = FALSE)))
  expect_silent(lvq_resample(formula, plain, method = "gmlvq", splits = 2))
  fit <- gmlvq(formula, plain)
  expect_warning(predict(fit, transform(plain, a = a + 1)), "bs(a, 3)", fixed = TRUE)
})

test_that("a class may be called as a cut is", {
  graded <- transform(iris, Species = ordered(Species, labels = c("1", "2", "2 or higher")))
  effects <- lvq_effects(Species ~ Sepal.Length, graded, method = "soft")
  expect_length(unique(tidy(effects)$class), 5)
  expect_output(print(effects), "(2) or higher", fixed = TRUE)
})
