test_that("small cases give their known values", {
  found <- lvq_measures(c(1, 1, 3), c(1, 2, 3))
  expect_equal(
    found[c("accuracy", "balanced_accuracy", "mae", "macro_mae")], c(2 / 3, 0.75, 1 / 3, 0.25),
    ignore_attr = TRUE
  )
  first <- c("accuracy", "balanced_accuracy", "auc", "log_loss")
  expect_named(lvq_measures(c("a", "b", "c"), c("b", "b", "c")), c(first, "brier"))
  expect_named(found[1:8], c(first, "mae", "macro_mae", "weighted_kappa", "rps"))
  expect_equal(lvq_measures(c(1, 1, 4), c(1, 2, 2))[10:11], c(within_one = 2 / 3, worst_mae = 2))
  expect_equal(lvq_measures(factor(c("a", "b"), c("b", "a")), factor(c("a", "b")))[["accuracy"]], 1)
})

test_that("each measure agrees with its definition", {
  set.seed(1)
  truth <- ordered(sample(c(1, 2, 4), 80, replace = TRUE), 1:4)
  predicted <- ordered(sample(4, 80, replace = TRUE), 1:4)
  prob <- prop.table(matrix(sample(3, 320, replace = TRUE), 80, dimnames = list(NULL, 1:4)), 1)
  found <- lvq_measures(truth, predicted, prob[, 4:1])
  ranks_above <- function(a, b) {
    mean(outer(prob[truth == a, a], prob[truth == b, a], function(p, q) (p > q) + (p == q) / 2))
  }
  expect_equal(found[["auc"]], mean(mapply(ranks_above, c(1, 1, 2, 2, 4, 4), c(2, 4, 1, 4, 1, 2))))
  expect_equal(found[["log_loss"]], -mean(log(prob[cbind(1:80, truth)])))
  observed <- table(truth, predicted) / 80
  costs <- outer(1:4, 1:4, "-")^2
  expected <- outer(rowSums(observed), colSums(observed))
  expect_equal(found[["weighted_kappa"]], 1 - sum(costs * observed) / sum(costs * expected))
  squares <- vapply(1:80, function(i) sum((cumsum(prob[i, ]) - (1:4 >= as.integer(truth[i])))^2), 1)
  expect_equal(found[["rps"]], mean(squares) / 3)
  weights <- sample(0:3, 80, replace = TRUE)
  rows <- rep(1:80, weights)
  expect_equal(
    lvq_measures(truth, predicted, prob, weights),
    lvq_measures(truth[rows], predicted[rows], prob[rows, ])
  )
})

test_that("missing rows are left out with a message, and bad input is refused", {
  expect_message(found <- lvq_measures(c("a", "b", "b"), c("a", NA, "a")), "1 row")
  expect_equal(found[["accuracy"]], 0.5)
  expect_refusal(lvq_measures(1:3, 1:2), "same length")
  expect_refusal(lvq_measures(ordered(1:2), c(1, 5)), "\"5\"")
  expect_refusal(lvq_measures(c("a", "b"), 1:2), "not a level")
  expect_refusal(lvq_measures(1:2, 1:2, matrix(1, 2, 2)), "sum to 1")
  expect_refusal(lvq_measures(1:2, 1:2, diag(3)), "`prob`")
  prefixed <- `colnames<-`(diag(2), c(".pred_a", ".pred_b"))
  expect_refusal(lvq_measures(c("a", "b"), c("a", "b"), prefixed), ".pred_a")
  expect_equal(lvq_measures(c(1e5, 1e5 + 4), factor(c("100004", "100004")))[["mae"]], 2)
})

test_that("probabilities may be a data frame, and a truth that is no class is refused", {
  truth <- factor(c("a", "b", "a"))
  prob <- cbind(a = c(0.9, 0.2, 0.4), b = c(0.1, 0.8, 0.6))
  expect_identical(
    lvq_measures(truth, truth, as.data.frame(prob)), lvq_measures(truth, truth, prob)
  )
  expect_refusal(lvq_measures(c(0.5, 1), c(1, 1)), "whole numbers")
  expect_refusal(lvq_measures(truth, truth[rep(NA_integer_, 3)]), "No row")
})

test_that("the measures of a positive class agree with a table and with glm()", {
  set.seed(2)
  risk <- runif(200)
  truth <- factor(ifelse(runif(200) < risk^2, "ill", "well"))
  predicted <- factor(ifelse(risk > 0.6, "ill", "well"))
  prob <- cbind(ill = risk, well = 1 - risk)
  found <- lvq_measures(truth, predicted, prob, positive = "ill")
  counts <- table(truth, predicted)
  ill <- truth == "ill"
  expect_equal(found[-(1:4)], c(
    sensitivity = counts[1, 1] / sum(counts[1, ]), specificity = counts[2, 2] / sum(counts[2, ]),
    ppv = counts[1, 1] / sum(counts[, 1]), npv = counts[2, 2] / sum(counts[, 2]),
    brier = mean((risk - ill)^2),
    calibration_intercept = coef(glm(ill ~ offset(qlogis(risk)), binomial))[[1]],
    calibration_slope = coef(glm(ill ~ qlogis(risk), binomial))[[2]]
  ), tolerance = 1e-6)
  expect_equal(lvq_measures(truth, predicted)[["sensitivity"]], found[["specificity"]])
  expect_equal(lvq_measures(c(-1, 1, 1), c(1, 1, -1))[["ppv"]], 0.5)
  expect_equal(lvq_measures(truth, prob = prob, decision = "mode")[[1]], mean(ill == (risk > 0.5)))
  expect_true(is.na(lvq_measures(predicted, predicted, prob)[["calibration_slope"]]))
  expect_equal(lvq_measures(1:4, c(1, 3, 4, 2), positive = 3:4)[["sensitivity"]], 0.5)
  expect_refusal(lvq_measures(truth, predicted, positive = "Ill"), "`positive`", "\"ill\"")
  expect_refusal(lvq_measures(truth, predicted, decision = "mode"), "`prob`")
})
