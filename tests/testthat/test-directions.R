directions_run <- function(data, ..., control = list()) {
  run_for(data, ..., rank = 2, sparsity = 0, control = c(control, diagonal = TRUE))
}

test_that("gradients agree with finite differences under each rule, on every kernel path", {
  set.seed(1)
  data <- mixed_rows(45, 4, 2, ordered = TRUE)
  cases <- list(
    list(ordinal = FALSE), list(), list(method = "lgmlvq", curves = TRUE, prototypes = 2),
    list(method = "mrslvq"), list(method = "soft", ordinal = FALSE, prototypes = 2),
    list(method = "lsoft", prototypes = 2), list(control = list(kernel = TRUE)),
    list(ordinal = FALSE, prototypes = 2, control = list(neural_gas = TRUE))
  )
  for (path in core_kernel_names()) {
    for (i in seq_along(cases)) {
      run <- do.call(directions_run, c(list(data, weights = runif(45, 1, 2)), cases[[i]]))
      expect_true(any(are_in_cells(run$training$x)) && !all(are_in_cells(run$training$x)))
      with_kernels(path, expect_gradient(run, paste(path, i)))
    }
  }
})

test_that("gradients agree over several shares, with soft targets, and with one kind of column", {
  set.seed(2)
  many <- mixed_rows(3700, 4, 1, 2)
  expect_gradient(directions_run(many, method = "soft", prototypes = 1), "many")
  data <- mixed_rows(40, 5, 2)
  expect_gradient(directions_run(data[c("x1", "x2", "y")]), "dense")
  expect_gradient(directions_run(data[c("w1", "w2", "y")], method = "lsoft"), "sparse")
  data$y <- proportions(matrix(runif(120), 40, dimnames = list(NULL, 1:3)), 1)
  for (method in c("gmlvq", "soft")) expect_gradient(directions_run(data, method = method), method)
})

test_that("distances and the cost are those of the dense matrix D^2 + L'L", {
  set.seed(3)
  data <- mixed_rows(500)
  weights <- sample(3, 500, TRUE)
  run <- directions_run(data, method = "lsoft", penalty = 0, curves = FALSE, weights = weights)
  model <- run$inner
  model$omega <- lapply(model$omega, function(omega) omega * runif(length(omega), -1, 2))
  x <- run$training$x
  expected <- reference_distances(model, core_matrix(x))
  losses <- vapply(seq_len(500), function(i) {
    target <- as.integer(data$y[i]) == 1:3
    reference_log_loss(expected[i, ], model$class, target, model$offsets, model$nu, FALSE)
  }, 1)
  run$inner <- model
  for (path in core_kernel_names()) {
    with_kernels(path, {
      expect_equal(core_distances(model, x, 1L), expected, tolerance = 1e-12)
      expect_equal(objective_at(run, 0 * random_position(run))$cost, weighted.mean(losses, weights))
    })
  }
})

test_that("a row at its prototype has no negative distance, and a huge one is refused", {
  set.seed(4)
  data <- mixed_rows()
  fit <- wide_fit(y ~ ., data, scale = TRUE)
  own <- diag(core_distances(fit$model, as_table(t(fit$model$prototypes)), 1L))
  expect_true(all(own >= 0 & own < 1e-12))
  expect_refusal(predict(fit, transform(data, w1 = 1e200)), "too large")
})

test_that("the readers of a metric agree with its dense matrix", {
  set.seed(5)
  data <- mixed_rows()
  fit <- wide_fit(y ~ ., data, rank = 2)
  lambda <- unname(relevance_matrix(fit))
  expect_equal(lambda, crossprod(reference_omega(unname(fit$model$omega[[1]]), "directions")))
  expect_equal(unname(relevances(fit, type = "metric")), diag(lambda))
  z <- core_matrix(prediction_rows(fit, data[1:6, ])$x)
  expect_equal(c(dist(predict(fit, data[1:6, ], "projection"))), c(dist(z %*% t(chol(lambda)))))
  expect_equal(metric_times(fit$model, t(z)), lambda %*% t(z))
})
