test_that("an evaluation measures what predict() gives", {
  set.seed(1)
  fit <- gmlvq(y ~ ., blobs(ordered = TRUE, gap = 1))
  test <- blobs(60, gap = 1, ordered = TRUE)
  result <- lvq_evaluate(fit, test, decision = "median", positive = "c3")
  expected <- lvq_measures(
    test$y, predict(fit, test, decision = "median"), predict(fit, test, "prob"), positive = "c3"
  )
  expect_equal(stats::setNames(result$measures$estimate, result$measures$measure), expected)
  expect_output(print(result), "Positive: \"c3\"\nDecision: the median")
  expect_equal(
    predict(fit, test, "cumulative"), t(apply(predict(fit, test, "prob"), 1, cumsum))
  )
  expect_refusal(predict(gmlvq(Species ~ ., iris), iris, "cumulative"), "ordered")
})

test_that("the truth is matched by label, wherever it comes from", {
  odd <- c(TRUE, FALSE)
  test <- iris[!odd, ]
  expected <- lvq_evaluate(gmlvq(Species ~ ., iris[odd, ]), test)$measures
  bare <- gmlvq(iris[odd, 1:4], iris$Species[odd])
  expect_equal(
    lvq_evaluate(bare, test, truth = factor(Species, rev(levels(Species))))$measures, expected
  )
  expect_refusal(lvq_evaluate(bare, test), "`truth`")
  expect_refusal(lvq_evaluate(bare, test, truth = toupper(Species)), "SETOSA")
  expect_refusal(lvq_evaluate(bare, test, truth = "setosa"), "each row")
  gappy <- replace(as.character(test$Species), 2:3, c(NA, ""))
  expect_message(result <- lvq_evaluate(bare, test, truth = gappy), "2 rows")
  expect_equal(result$predictions$row, (1:75)[-(2:3)])
  expect_warning(lvq_evaluate(bare, iris[odd, ], truth = Species), "training rows")
})

test_that("resampling and tuning score the decision that they are given", {
  set.seed(2)
  data <- blobs(120, gap = 0.7, classes = 4, ordered = TRUE)
  folds <- rep_len(1:3, 120)
  result <- gmlvq_resample(y ~ ., data, splits = folds, decision = "median")
  held <- result$predictions
  expect_equal(
    as.integer(held$predicted), apply(held$prob, 1, function(p) which(cumsum(p) >= 0.5)[1])
  )
  grid <- list(method = "gmlvq", penalty = 20)
  tuned <- lvq_tune(y ~ ., data, grid = grid, splits = folds, decision = "median")
  expect_equal(tuned$results$estimate, glance(result)$mae)
  expect_equal(tuned$se, sd(result$by_split[, "mae"]) / sqrt(3))
  by_median <- predict(tuned$fit, data, decision = "median")
  expect_false(identical(by_median, predict(tuned$fit, data)))
  expect_identical(predict(tuned, data), by_median)
  expect_identical(augment(tuned, data)$.pred_class, by_median)
  expect_equal(lvq_evaluate(tuned, data[1:50, ])$predictions$predicted, by_median[1:50])
  expect_refusal(lvq_tune(y ~ ., data, measure = "ppv"), "`positive`")
  expect_refusal(lvq_tune(y ~ ., data, measure = "calibration_slope", positive = "c1"), "`measure`")
  expect_refusal(gmlvq_resample(Species ~ ., iris, decision = "median"), "ordered")
})

test_that("a tuning can be updated, and a fit does not pretend to have rows", {
  set.seed(3)
  tuned <- lvq_tune(Species ~ ., iris, grid = list(rank = 1:2), splits = 2)
  again <- update(tuned, . ~ . - Petal.Width, grid = list(prototypes = 2))
  expect_equal(again$best, list(prototypes = 2))
  expect_equal(ncol(coef(again)), 3)
  expect_equal(update(tuned, evaluate = FALSE)[[1]], quote(lvq_tune))
  for (generic in c(fitted, residuals, model.frame)) {
    expect_refusal(generic(tuned), "training rows")
    expect_refusal(generic(tuned$fit), "training rows")
  }
})

test_that("every result tidies, and glances as one row", {
  set.seed(4)
  data <- taught()
  held <- gmlvq_resample(y ~ x1 + x2, data)
  results <- list(
    held, lvq_evaluate(gmlvq(y ~ x1, data), taught()), lvq_compare(held, held),
    lvq_tune(y ~ x1, data, grid = list(prototypes = 1:2), splits = 2),
    gmlvq_gain(y ~ . | p, data, transfer = "fusion", splits = 2, measure = "ppv", positive = "a"),
    lvq_decision(held, coverage = 0.8), lvq_decision(held, specificity = 0.8),
    lvq_decision(held, costs = 1 - diag(2))
  )
  withr::local_pdf(NULL)
  for (result in results) {
    expect_s3_class(tidy(result), "data.frame")
    expect_equal(nrow(glance(result)), 1)
    expect_output(print(result))
    expect_silent(plot(result))
  }
  metric <- privileged_metric(y ~ . | p, data, transfer = "fusion")
  expect_equal(tidy(metric)$relevance, unname(relevances(metric, type = "metric")))
})
