as_learner <- function(formula, ...) {
  function(train, test) predict(gmlvq(formula, train, ...), test, "prob")
}

test_that("a learner is judged on the same splits, and its result works like any other", {
  set.seed(1)
  data <- blobs(120, gap = 1.5, ordered = TRUE)
  folds <- rep_len(1:4, 120)
  own <- lvq_resample(y ~ ., data, splits = folds, method = "soft")
  reversed <- function(train, test) {
    as.data.frame(as_learner(y ~ ., method = "soft")(train, test)[, 3:1])
  }
  outside <- lvq_resample(y ~ ., data, splits = folds, learner = reversed)
  expect_equal(outside$predictions, own$predictions)
  expect_equal(lvq_compare(own, outside)$differences$difference[1:4], rep(0, 4))
  expect_true(all(confint(outside, "mae") * c(-1, 1) >= confint(own, "mae") * c(-1, 1)))
  expect_s3_class(lvq_decision(outside, coverage = 0.9), "lvq_decision")
  expect_output(print(outside), "Resampled learner")
  expect_s3_class(ggplot2::autoplot(outside, "calibration"), "ggplot")
  expect_refusal(plot(outside, "relevances"), "`type`")
})

test_that("it never sees the test rows' response or privileged columns", {
  set.seed(2)
  data <- transform(taught(60, 4), score = as.integer(y))
  seen <- NULL
  spy <- function(train, test) {
    seen <<- list(train = names(train), test = names(test))
    matrix(0.5, nrow(test), 2, dimnames = list(NULL, classes))
  }
  classes <- c("FALSE", "TRUE")
  lvq_resample(I(score > 1) ~ x1 + x2 | exp(p), data[names(data) != "y"], learner = spy)
  expect_setequal(setdiff(seen$train, seen$test), c("score", "p"))
  classes <- c("a", "b")
  lvq_resample(as.matrix(data[1:4]), data$y, privileged = data["p"], learner = spy)
  expect_equal(seen, list(train = c(paste0("x", 1:4), "y", "p"), test = paste0("x", 1:4)))
})

test_that("a faulty learner gets an error that says which split and why", {
  run <- function(change, ...) {
    calls <- 0
    learner <- function(train, test) {
      calls <<- calls + 1
      prob <- as_learner(Species ~ .)(train, test)
      if (calls == 2) change(prob) else prob
    }
    lvq_resample(Species ~ ., iris, splits = rep(1:3, 50), learner = learner, ...)
  }
  expect_refusal(run(function(prob) stop("no luck")), "split 2", "no luck")
  expect_refusal(run(function(prob) prob[-1, ]), "split 2", "49 rows for 50")
  expect_refusal(run(unname), "split 2", "no column names")
  expect_refusal(run(function(prob) prob[, 1:2]), "must be the classes")
  expect_refusal(run(function(prob) prob[, 1]), "numeric matrix")
  expect_refusal(run(log), "row 2 of the data")
  expect_refusal(run(function(prob) replace(prob, 2, NA)), "row 5 of the data")
  expect_refusal(run(identity, method = "soft"), "`method`")
  expect_refusal(run(identity, tune = TRUE), "`tune`")
  expect_refusal(lvq_resample(Species ~ ., iris, learner = "glm"), "`learner`")
})
