test_that("the default search finds what a problem needs, and drops poor candidates early", {
  set.seed(1)
  data <- xor_blobs(120)
  tuned <- lvq_tune(y ~ ., data)
  expect_lt(error_rate(tuned, xor_blobs()), 0.03)
  expect_setequal(
    tuned$results$method,
    c("auto", "soft", "lsoft", "mrslvq", "lmrslvq", "grlvq", "gmlvq", "lgmlvq")
  )
  expect_lt(min(tuned$results$splits), max(tuned$results$splits))
  expect_identical(coef(do.call(lvq, c(list(y ~ ., data), tuned$best))), coef(tuned$fit))
  expect_identical(coef(update(tuned$fit)), coef(tuned$fit))
  expect_identical(prototypes(tuned), prototypes(tuned$fit))
  expect_identical(deparse1(formula(tuned)), "y ~ .")
  expect_output(print(tuned), "by accuracy")
})

test_that("a candidate's estimate is that of resampling it on the same splits", {
  folds <- rep(1:3, 50)
  grid <- data.frame(method = c("glvq", "gmlvq"), rank = c(NA, 1))
  tuned <- lvq_tune(Species ~ ., iris, grid = grid, splits = folds, measure = "log_loss")
  direct <- gmlvq_resample(Species ~ ., iris, rank = 1, splits = folds)$measures
  results <- tuned$results
  expect_equal(
    results$estimate[results$method == "gmlvq"], direct$estimate[direct$measure == "log_loss"]
  )
  expect_equal(tuned$best$method, results$method[which.min(results$estimate)])
})

test_that("a user's measure decides", {
  set.seed(2)
  prefers_wrong <- function(truth, predicted, prob) mean(truth == predicted)
  grid <- list(prototypes = 1:2, method = "gmlvq")
  tuned <- lvq_tune(y ~ ., xor_blobs(), grid = grid, measure = prefers_wrong)
  expect_equal(tuned$best$prototypes, 1)
})

test_that("given arguments are not searched, and any method can be tuned", {
  set.seed(3)
  data <- blobs(60, ordered = TRUE)
  expect_named(lvq_tune(y ~ ., data, method = "lvq1", splits = 2)$best, "prototypes")
  expect_equal(lvq_tune(y ~ ., data, band = 1, splits = 2)$measure, "mae")
  grid <- list(ordinal = list(TRUE, ordinal_pairs(0)), control = lvq_control(epochs = 5))
  expect_equal(nrow(lvq_tune(y ~ ., data, method = "gmlvq", grid = grid, splits = 2)$results), 2)
  tuned <- lvq_tune(y ~ . | p, taught(), grid = list(penalty = c(3, 30)), splits = 2)
  expect_equal(tuned$fit$privileged$asked, "auto")
})

test_that("bad grids and measures are refused", {
  tune <- function(...) lvq_tune(Species ~ ., iris, ...)
  expect_refusal(tune(grid = list(prototype = 1:2)), "`prototypes`")
  expect_refusal(tune(grid = list(rank = 0:1)), "`rank`")
  expect_refusal(tune(grid = list(rank = 1:2), rank = 1), "both")
  expect_refusal(tune(measure = "mae"), "`measure`")
  expect_refusal(tune(grid = 3), "`grid`")
  expect_refusal(tune(measure = function(...) stop("oops"), splits = 2), "oops")
  expect_refusal(tune(measure = function(...) 1:2, splits = 2), "one number")
})

test_that("groups that a grid's transfer names are no predictor", {
  set.seed(4)
  data <- cbind(taught(60, 4), id = rep(1:12, each = 5))
  grid <- list(transfer = list("none", transfer_auto(groups = id, folds = 2)))
  expect_named(relevances(lvq_tune(y ~ . | p, data, grid = grid, splits = 2)), paste0("x", 1:4))
  nested <- gmlvq_resample(y ~ . | p, data, tune = list(grid = grid, splits = 2), splits = 2)
  expect_equal(nested$relevances$column, paste0("x", 1:4))
})

test_that("the simpler of two candidates wins unless the data tell them apart", {
  set.seed(5)
  winner <- function(data, ...) lvq_tune(y ~ ., data, grid = list(...))$best[[1]]
  expect_equal(winner(blobs(90, gap = 12), prototypes = c(4, 1), method = "soft"), 1)
  expect_equal(winner(blobs(90, gap = 12), method = c("lgmlvq", "gmlvq"), penalty = 1e4), "gmlvq")
  expect_equal(winner(xor_blobs(), prototypes = c(2, 1), method = "gmlvq"), 2)
})

test_that("a given method is searched within its own family", {
  set.seed(6)
  results <- lvq_tune(y ~ ., blobs(60), method = "soft", splits = 2)$results
  expect_length(unique(results$sparsity[!is.na(results$sparsity)]), 3)
  margin <- lvq_tune(y ~ ., blobs(60), method = "gmlvq", splits = 2)$results
  expect_equal(sort(unique(margin$prototypes)), c(1, 3, 4))
})

test_that("candidates that share their preparation get the estimates that they would alone", {
  set.seed(7)
  data <- transform(blobs(90, gap = 1), site = gl(3, 1, 90, c("u", "v", "w"))[sample(90)])
  data$x2[data$y == "c1"][1:20] <- NA
  folds <- rep(1:2, each = 45)
  grid <- data.frame(
    method = c("soft", "gmlvq", "gmlvq", "soft"), prototypes = c(2, 2, 1, 2),
    flag_missing = c(TRUE, FALSE, TRUE, FALSE), class_weights = c(NA, NA, "balanced", NA)
  )
  results <- lvq_tune(y ~ ., data, grid = grid, splits = folds, measure = "log_loss")$results
  for (i in 1:4) {
    settings <- Filter(Negate(is.na), results[i, names(grid)])
    alone <- do.call(lvq_resample, c(list(y ~ ., data, splits = folds), settings))
    expect_equal(results$estimate[i], glance(alone)$log_loss)
  }
})

test_that("the default fit races as lvq() would train it, and twin columns are not lost", {
  set.seed(1)
  twins <- function(rows) {
    y <- gl(2, 1, rows)
    shared <- rnorm(rows)
    data.frame(a = shared + (rnorm(rows) + 3 * (y == 2)) / 100, b = shared + rnorm(rows) / 100, y)
  }
  new <- twins(1000)
  train <- twins(300)
  folds <- rep(1:5, each = 60)
  tuned <- lvq_tune(y ~ ., train, splits = folds)
  expect_lt(error_rate(tuned, new), error_rate(gmlvq(y ~ ., train), new) + 0.02)
  own <- subset(tuned$results, method == "auto")
  by_split <- lvq_resample(y ~ ., train, splits = folds)$by_split
  expect_equal(own$estimate, mean(by_split[seq_len(own$splits), "accuracy"]))
})
