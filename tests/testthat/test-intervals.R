evaluated <- function(rows = 150, classes = 2, ordered = FALSE, ...) {
  draw <- function(rows) blobs(rows, classes = classes, gap = 1.2, ordered = ordered)
  lvq_evaluate(gmlvq(y ~ ., draw(90)), draw(rows), ...)
}

test_that("the AUC and its interval are pROC's, and a share's is Wilson's", {
  skip_if_not_installed("pROC")
  set.seed(1)
  result <- evaluated()
  held <- result$predictions
  risk <- round(held$prob[, 2], 1)
  result$predictions$prob <- cbind(1 - risk, risk)
  curve <- pROC::roc(held$truth, risk, direction = "<", quiet = TRUE)
  found <- tidy(result, level = 0.9)
  expect_equal(
    unlist(found[found$measure == "auc", c(3, 2, 4)]), c(pROC::ci.auc(curve, 0.9)),
    ignore_attr = TRUE
  )
  counts <- result$confusion
  expect_equal(
    confint(result, "sensitivity")[1, ],
    prop.test(counts[2, 2], sum(counts[2, ]), correct = FALSE)$conf.int, ignore_attr = TRUE
  )
  expect_equal(colnames(confint(result)), c("2.5 %", "97.5 %"))
  expect_refusal(confint(result, "AUC"), "`parm`", "auc")
  expect_refusal(confint(result, level = 95), "`level`")
})

test_that("each row's influence is the derivative of the measure by its weight", {
  set.seed(2)
  rows <- evidence_rows(evaluated(40, 3, TRUE, positive = "c3", weights = runif(40, 1, 2)))
  # DeLong's variance has a class's rows less one as its divisor.
  sizes <- tabulate(rows$truth)[rows$truth]
  for (name in measures_for(rows)) {
    estimate <- function(at) statistic_of(name, replace(rows, "weights", list(at)))$estimate
    expected <- rows$weights * finite_difference(estimate, rows$weights)
    if (name == "auc") expected <- expected * sqrt(sizes / (sizes - 1))
    found <- unname(c(statistic_of(name, rows)$influence))
    expect_equal(found, expected, tolerance = 1e-3, label = name)
  }
})

test_that("copies of a row are no new evidence", {
  set.seed(3)
  data <- cbind(blobs(120, classes = 2, gap = 1), id = 1:120)
  width <- function(result) apply(confint(result), 1, diff)
  resample <- function(repeats) gmlvq_resample(y ~ . - id, data, splits = splits_kfold(5, repeats))
  ratios <- width(resample(10)) / width(resample(1))
  expect_gt(min(ratios[names(ratios) != "calibration_slope"]), 0.75)
  fit <- gmlvq(y ~ ., blobs(60, classes = 2, gap = 1))
  once <- width(lvq_evaluate(fit, data))
  expect_equal(width(lvq_evaluate(fit, data[rep(1:120, 9), ], groups = id)), once, tolerance = 0.03)
  expect_equal(width(lvq_evaluate(fit, data, weights = rep(9, 120))), once)
})

test_that("a perfect score is not certain", {
  set.seed(4)
  draw <- function() blobs(30, gap = 50, ordered = TRUE)
  limits <- confint(lvq_evaluate(gmlvq(y ~ ., draw()), draw()))
  expect_equal(limits["accuracy", ], c(30 / (30 + qnorm(0.975)^2), 1), ignore_attr = TRUE)
  expect_true(all(limits[c("auc", "weighted_kappa"), 1] < 0.9, limits["mae", 2] > 0.1))
})

test_that("models of noise are unstable, and those of a clear signal are not", {
  set.seed(5)
  instability <- function(gap) gmlvq_resample(y ~ ., blobs(200, 6, 2, gap))$instability
  expect_gt(instability(0), 0.5)
  expect_lt(instability(3), 0.2)
})

test_that("a comparison is McNemar's on new rows, and pairs rows across different splits", {
  set.seed(6)
  train <- blobs(100, classes = 2, gap = 2)
  test <- blobs(200, classes = 2, gap = 2)
  results <- lapply(c(y ~ x1, y ~ x2), function(formula) lvq_evaluate(gmlvq(formula, train), test))
  found <- lvq_compare(results[[1]], results[[2]])
  right <- sapply(results, function(result) with(result$predictions, truth == predicted))
  paired <- t.test(right[, 1], right[, 2], paired = TRUE)
  expect_equal(
    unlist(found$differences[1, 4:6]), c(paired$estimate, paired$conf.int + c(-1, 1) / 400),
    tolerance = 0.01, ignore_attr = TRUE
  )
  expect_equal(found$better, "a")
  expect_equal(lvq_compare(results[[2]], results[[1]], "log_loss")$better, "b")
  expect_output(print(lvq_compare(results[[1]], results[[1]])), "Neither")

  good <- gmlvq_resample(y ~ x1, test, splits = splits_kfold(4, 2))
  expect_equal(lvq_compare(gmlvq_resample(y ~ x2, test), good)$better, "b")
  expect_refusal(lvq_compare(good, gmlvq_resample(y ~ x1, test, subset = -7)), "row 7")
  expect_refusal(lvq_compare(good, gmlvq_resample(y ~ x1, test[200:1, ])), "same table")
  expect_refusal(lvq_compare(good, gmlvq_resample(y ~ x1, test, positive = "c1")), "`positive`")
  expect_refusal(lvq_compare(good, gmlvq(y ~ x1, test)), "`b`")
})

test_that("groups give the degrees of freedom of those that carry the measure", {
  set.seed(7)
  id <- rep(1:80, each = 5)
  data <- data.frame(y = factor(id <= 4), x = (rnorm(80) + (1:80 <= 4))[id] + rnorm(400, sd = 0.5))
  fit <- gmlvq(y ~ x, transform(blobs(100, 1, 2, 1), x = x1 - 1, y = factor(y == "c2")))
  result <- lvq_evaluate(fit, data, groups = id)
  rows <- evidence_rows(result)
  freedom <- function(name) degrees_of_freedom(c(rows, statistic_of(name, rows)["leverage"]))
  expect_equal(sapply(list("accuracy", "sensitivity", "specificity"), freedom), c(79, 3, 75))
  expect_lt(max(sapply(c("auc", "balanced_accuracy"), freedom)), 4)
  called <- with(result$predictions, tapply(predicted == "TRUE", group, mean))[1:4]
  count <- mean(called) * (1 - mean(called)) / (var(called) / 4)
  expect_equal(
    confint(result)["sensitivity", ], wilson_limits(mean(called), min(count, 20), qt(0.975, 3)),
    ignore_attr = TRUE
  )
})

test_that("a comparison is never bolder than the exact test, and agreement leaves doubt", {
  train <- data.frame(u = c(-1, -1.1, 1, 1.1), v = c(-1, -1.1, 1, 1.1), y = c("n", "n", "p", "p"))
  fits <- list(gmlvq(y ~ u, train), gmlvq(y ~ v, train))
  limits_at <- function(wins, losses, rows, copies = 1) {
    test <- data.frame(y = rep_len(c("n", "p"), rows), id = seq_len(rows))
    side <- ifelse(test$y == "p", 1, -1)
    test$u <- ifelse(test$id <= losses, -side, side)
    test$v <- ifelse(test$id > rows - wins, -side, side)
    test <- test[rep(test$id, copies), ]
    results <- lapply(fits, lvq_evaluate, test, groups = if (copies > 1) id)
    unlist(tidy(lvq_compare(results[[1]], results[[2]]))[1, c("lower", "upper")])
  }
  cases <- expand.grid(wins = 1:10, losses = 0:2)
  exact <- mapply(function(...) binom.test(...)$p.value, cases$wins, rowSums(cases))
  for (size in list(c(12, 1), c(60, 1), c(12, 3))) {
    claimed <- mapply(limits_at, cases$wins, cases$losses, size[1], size[2])[1, ] > 0
    expect_false(any(claimed[exact > 0.05]))
    expect_true(all(claimed[exact < 0.01]))
  }
  # No discordant row among n leaves a share of about 3 / n possible.
  expect_equal(limits_at(0, 0, 20), c(-3, 3) / 20, tolerance = 0.05, ignore_attr = TRUE)
  expect_equal(limits_at(0, 0, 20, 5), limits_at(0, 0, 20))
  sizes <- c(1, -2, 3, 3, 6)
  signs <- as.matrix(expand.grid(rep(list(c(-1, 1)), 5)))
  expect_equal(sign_flip_chance(sizes), mean(abs(signs %*% sizes) >= sum(sizes)))
})

test_that("rows that all miss by one level give an interval of some width", {
  fit <- gmlvq(y ~ x, data.frame(x = rep(1:3, 5), y = ordered(rep(1:3, 5))))
  missed <- data.frame(x = 2, y = ordered(rep(c(1, 3), 20), 1:3))
  limits <- confint(lvq_evaluate(fit, missed), c("mae", "worst_mae"))
  none_of_40 <- prop.test(0, 40, correct = FALSE)$conf.int[2]
  expect_equal(limits["mae", ], 1 + c(-1, 1) * none_of_40, tolerance = 0.01, ignore_attr = TRUE)
  expect_gt(diff(limits["worst_mae", ]), diff(limits["mae", ]))
})

test_that("the interval of a share of 0 or 1 reaches it exactly", {
  expect_identical(vapply(1:200, function(n) wilson_limits(1, n, 1.96)[2], 1), rep(1, 200))
  expect_identical(vapply(1:200, function(n) wilson_limits(0, n, 1.96)[1], 1), rep(0, 200))
})

test_that("a difference in sensitivity allows for where each model happened to put its boundary", {
  set.seed(31)
  data <- blobs(300, 4, 2, gap = 0.4)
  folds <- rep_len(1:5, 300)
  a <- lvq_resample(y ~ x1, data, splits = folds)
  b <- lvq_resample(y ~ x2, data, splits = folds)
  a$drift$sensitivity <- b$drift$sensitivity <- 0.02
  found <- subset(lvq_compare(a, b)$differences, measure == "sensitivity")
  expect_gt(found$upper - found$difference, qnorm(0.975) * sqrt(0.02 + 0.02))
})

test_that("a predictive value's drift is its jackknife variance between the splits' models", {
  set.seed(32)
  data <- blobs(100, 4, 2, gap = 0.4)
  folds <- rep_len(1:5, 100)
  held <- lvq_resample(y ~ ., data, method = "gmlvq", splits = folds)
  values <- vapply(1:5, function(fold) {
    called <- predict(gmlvq(y ~ ., data[folds != fold, ]), data)
    rev(tapply(called == data$y, called, mean))
  }, c(ppv = 0, npv = 0))
  jackknife <- 4 / 5 * rowSums((values - rowMeans(values))^2)
  expect_equal(unlist(held$drift[c("ppv", "npv")]), jackknife, ignore_attr = TRUE)
  expect_true(all(jackknife > 0))
})
