test_that("real information is credited, with the corrected interval", {
  set.seed(1)
  data <- taught(200, 60)
  gain <- gmlvq_gain(y ~ . | p, data, transfer = "regression")
  expect_true(gain$helped)
  expect_output(print(gain), "helped")
  gains <- gain$by_split[, "with"] - gain$by_split[, "without"]
  reach <- qt(0.975, 14) * sqrt(var(gains) * (1 / 15 + 1 / 4))
  expect_equal(
    unlist(gain$differences[1, -1]), mean(gains) + c(gain = 0, lower = -reach, upper = reach)
  )
})

test_that("a noisy copy of the label is not credited", {
  set.seed(2)
  data <- transform(taught(100, 10), p = as.integer(y) + rnorm(100, sd = 0.3))
  expect_false(gmlvq_gain(y ~ . | p, data, transfer = "regression")$helped)
})

test_that("the control shuffles whole privileged rows within classes, and nothing else", {
  set.seed(3)
  data <- transform(taught(), q = -p)
  data[1:5, c("p", "q")] <- NA
  raw <- raw_for(y ~ . | p + q, data)
  shuffled <- shuffle_within_classes(raw)
  hidden <- shuffled$privileged_frame
  expect_identical(shuffled$frame, raw$frame)
  expect_equal(hidden$q, -hidden$p)
  expect_equal(tapply(hidden$p, data$y, sort), tapply(data$p, data$y, sort))
  expect_equal(which(is.na(hidden$p)), 1:5)
  expect_gt(mean(hidden$p != data$p, na.rm = TRUE), 0.8)
})

test_that("each outcome has its verdict", {
  verdict <- function(lower, upper) gain_verdict(data.frame(lower = lower, upper = upper))
  expect_match(verdict(c(1, -1), 2), "cannot be credited")
  expect_match(verdict(c(-2, -2), -1), "did harm")
  expect_match(verdict(c(-1, 1), 2), "no clear gain")
  expect_refusal(gmlvq_gain(Species ~ ., iris), "no privileged")
})

test_that("a gain is not tested without a transfer or without an interval", {
  set.seed(9)
  gain <- function(...) gmlvq_gain(y ~ . | p, taught(), ...)
  expect_refusal(gain(transfer = "none"), "no gain")
  expect_refusal(gain(splits = list(1:40)), "at least two")
})

test_that("the ceiling is the fit that may use the privileged values of the test rows", {
  set.seed(10)
  data <- taught(100, 10)
  folds <- rep(1:5, 20)
  gain <- gmlvq_gain(y ~ . | p, data, transfer = "regression", splits = folds)
  direct <- vapply(1:5, function(fold) {
    fit <- gmlvq(y ~ . | p, data[folds != fold, ], transfer = "regression")
    mean(predict(fit, data[folds == fold, ], privileged = TRUE) == data$y[folds == fold])
  }, 1)
  expect_equal(gain$ceiling[["estimate"]], mean(direct))
  expect_equal(gain$ceiling[["gain"]], mean(direct - gain$by_split[, "without"]))
  expect_named(gain$estimates, c("with", "without", "shuffled"))
  expect_null(gain$self_taught)
  x <- unname(as.matrix(data[1:10]))
  apart <- gmlvq_gain(
    x, data$y, privileged = matrix(rnorm(200), 100), splits = 3, transfer = "itml"
  )
  expect_match(apart$verdict, "Even as predictors")
})

test_that("where unlabelled rows teach, a gain must also beat a self-taught model", {
  skip_on_cran()
  set.seed(11)
  data <- withheld(900, 150, 60)
  gain <- gmlvq_gain(y ~ . | p, data, transfer = "distil")
  expect_true(gain$helped)
  expect_gt(gain$self_taught[["lower"]], 0)
  expect_output(print(gain), "self-taught")
  expect_equal(nrow(ggplot2::autoplot(gain)$data), 3)
  lower <- data.frame(lower = c(1, 1), upper = 2)
  expect_match(gain_verdict(lower, c(lower = -1)), "cannot be credited")
})

test_that("the ceiling does not depend on the privileged columns' units", {
  set.seed(12)
  data <- taught(100, 10)
  ceiling <- function(data) {
    gmlvq_gain(
      y ~ . | p, data, scale = "common", transfer = "fusion", splits = rep(1:4, 25)
    )$ceiling
  }
  expect_equal(ceiling(transform(data, p = p / 1e4)), ceiling(data))
})

test_that("a transfer is said to have failed only if its interval shows that", {
  verdict <- function(gain, upper) {
    differences <- data.frame(gain = gain, lower = c(-0.01, -1), upper = upper)
    gain_verdict(differences, ceiling = c(gain = 0.1, lower = 0.02))
  }
  expect_match(verdict(0.057, 0.12), "close 57% of that gap. There are too few labels to tell")
  expect_match(verdict(0.01, 0.03), "did not carry")
})

test_that("no transfer is reported as none, with its reason", {
  set.seed(13)
  data <- transform(taught(100, 6), p = rnorm(100))
  gain <- gmlvq_gain(y ~ . | p, data, splits = 3)
  expect_equal(gain$applied, 0)
  expect_match(gain$verdict, "No transfer was applied in any split, because .* too few labels")
  expect_false(any(grepl("chance|interval", capture.output(print(gain)))))
  forced <- function(...) {
    gmlvq_gain(y ~ . | p, data, splits = 3, transfer = "regression", ...)$verdict
  }
  expect_match(forced(), "log_loss")
  expect_false(grepl("log_loss", forced(measure = "log_loss")))
})
