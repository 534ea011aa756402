# The core trains on one row for one epoch, which is one step at the full rates.
expect_published_step <- function(rule, ..., ordered = FALSE) {
  data <- blobs(60, 4, classes = 4, gap = 1, ordered = ordered)
  control <- lvq_control(solver = "online", epochs = 1)
  run <- run_for(data, ..., prototypes = 2, control = control)
  model <- run$inner
  if (model$form != "euclidean") {
    model$omega <- lapply(model$omega, function(o) {
      unit_trace(o + 0.1 * (o != 0) * runif(length(o)))
    })
  }
  x <- rnorm(4)
  options <- utils::modifyList(
    run$options, list(prototype_rate = 0.05, metric_rate = 0.02, keep_best = FALSE)
  )
  options["basis"] <- list(NULL)
  after <- core_train(model, as_table(rbind(x)), 1L, 1, options, NULL)
  pulls <- rule(reference_distances(model, rbind(x))[1, ], model$class, 2)$pulls
  expected <- reference_step(model, x, pulls, c(0.05, 0.02))
  expect_equal(after$prototypes, expected$prototypes, tolerance = 1e-7)
  expect_equal(lapply(after$omega, reference_omega, model$form), expected$omega, tolerance = 1e-7)
}

test_that("one step of each nominal method is the published update", {
  set.seed(1)
  margin <- function(...) reference_margin(..., reference_phi("logistic", 10))
  for (method in c("lvq1", "rlvq", "mlvq")) {
    expect_published_step(reference_hebbian, method = method)
  }
  for (method in c("glvq", "grlvq", "lgrlvq", "gmlvq", "lgmlvq")) {
    expect_published_step(margin, method = method)
  }
  expect_published_step(margin, rank = 2)
  expect_published_step(margin, band = 1)
})

test_that("one step of each ordinal method is its update", {
  set.seed(2)
  widths <- c(1, 5, 3)
  expect_published_step(
    function(...) reference_thresholds(..., reference_phi("logistic", 5)), ordered = TRUE
  )
  expect_published_step(
    function(...) reference_pairs(..., identity, 1, widths),
    ordinal = ordinal_pairs(1), ordered = TRUE
  )
  expect_published_step(
    function(...) reference_pairs(..., identity, 1, widths, summed = TRUE),
    ordinal = ordinal_sums(1), ordered = TRUE
  )
  expect_published_step(
    function(...) reference_ordinal_hebbian(..., 0, widths),
    method = "mlvq", ordered = TRUE
  )
})

test_that("the cached projections stay right over many steps", {
  set.seed(3)
  run <- run_for(
    blobs(60, 4, gap = 1), prototypes = 2, control = list(solver = "online", epochs = 1)
  )
  options <- utils::modifyList(run$options, list(prototype_rate = 0.05, metric_rate = 0.05))
  options["basis"] <- list(NULL)
  # Identical rows make the random order irrelevant.
  x <- rnorm(4)
  after <- core_train(
    run$inner, as_table(matrix(x, 12, 4, TRUE)), rep(0L, 12), rep(1, 12), options, NULL
  )
  model <- run$inner
  for (step in 0:11) {
    d <- reference_distances(model, rbind(x))[1, ]
    pulls <- reference_margin(d, model$class, 1, reference_phi("logistic", 10))$pulls
    model <- reference_step(model, x, pulls, c(0.05, 0.05) * (1 - step / 12))
  }
  expect_equal(after[c("prototypes", "omega")], model[c("prototypes", "omega")], tolerance = 1e-6)
})

test_that("a Hebbian fit keeps its best epoch, and says so if that is the start", {
  set.seed(4)
  data <- blobs(120, 3, gap = 1)
  fit <- suppressMessages(lvq(y ~ ., data, method = "mlvq", prototypes = 2))
  expect_equal(error_rate(fit, data), min(fit$history))
  wild <- lvq_control(learn_rate = 1.2, epochs = 1)
  expect_message(fit <- lvq(y ~ ., blobs(gap = 5), method = "lvq1", control = wild), "its start")
  expect_output(print(fit), "kept its start")
})

test_that("on many rows, the history estimates the weighted training error", {
  set.seed(6)
  data <- blobs(12000, 3, gap = 1)
  data <- data[order(data$y), ]
  weights <- ifelse(data$y == data$y[6000], 4, 1)
  fit <- suppressMessages(lvq(y ~ ., data, weights = weights, method = "lvq1", prototypes = 2))
  error <- weighted.mean(predict(fit, data) != data$y, weights)
  # Four standard errors of a weighted share of 4,000 rows.
  expect_lt(abs(min(fit$history) - error), 0.04)
})

test_that("an online penalty holds the model near its start", {
  set.seed(5)
  data <- blobs(150, 4)
  fit <- function(penalty) gmlvq(y ~ ., data, penalty = penalty, control = list(solver = "online"))
  expect_lt(relevances(fit(1e4), type = "metric")[["x1"]], 0.26)
  expect_gt(relevances(fit(0))[["x1"]], 0.5)
})
