metrics <- list(
  euclidean = list(method = "glvq"),
  diagonal = list(method = "grlvq"),
  local_diagonal = list(method = "lgrlvq"),
  matrix = list(),
  limited_rank = list(rank = 2),
  band = list(band = 1),
  excluded = list(exclude = c(1, -1, 0, 2)),
  local = list(method = "lgmlvq"),
  local_rank = list(method = "lgmlvq", rank = 2),
  local_band = list(method = "lgmlvq", band = 2),
  by_class = list(method = "lgmlvq", control = list(local = "class")),
  log_det = list(rank = 3, control = list(log_det = 0.1))
)

rules <- list(
  margin = list(ordinal = FALSE),
  thresholds = list(),
  gas = list(ordinal = FALSE, control = list(neural_gas = TRUE, activation = "swish")),
  curves = list(curves = TRUE),
  kernel = list(control = list(kernel = TRUE, activation = "softplus"))
)

test_that("gradients agree with finite differences for every metric and rule", {
  set.seed(1)
  data <- blobs(40, 4, gap = 1, ordered = TRUE)
  for (metric in names(metrics)) {
    for (rule in names(rules)) {
      options <- utils::modifyList(metrics[[metric]], rules[[rule]])
      if (metric == "excluded" && rule == "curves") next
      run <- do.call(run_for, c(list(data, prototypes = 2, weights = runif(40, 1, 2)), options))
      expect_gradient(run, paste(metric, rule))
    }
  }
})

test_that("gradients agree on the triangular path and over several shares", {
  set.seed(2)
  expect_gradient(run_for(blobs(3700, 8, gap = 1)), "global")
  expect_gradient(run_for(blobs(500, 9, 2, gap = 1), method = "lgmlvq"), "local")
})

test_that("the objective is the weighted cost plus the penalties", {
  set.seed(3)
  data <- blobs(300, 8, gap = 1)
  weights <- sample(3, 300, replace = TRUE)
  class_weights <- c(c1 = 1, c2 = 2, c3 = 0.5)
  run <- run_for(
    data,
    method = "lgmlvq", penalty = 7, weights = weights, class_weights = class_weights,
    control = list(log_det = 0.02)
  )
  position <- random_position(run)
  start <- run$inner
  model <- start
  model$prototypes <- start$prototypes + run$options$prototype_steps * position[1:24]
  model$omega <- lapply(1:3, function(g) {
    u <- start$omega[[g]] + matrix(
      position[24 + 64 * (g - 1) + 1:64], 8
    ) %*% diag(run$options$metric_steps)
    u / sqrt(sum(u^2))
  })
  d <- reference_distances(model, core_matrix(run$training$x) %*% run$options$basis)
  phi <- reference_phi("logistic", 10)
  costs <- vapply(
    1:300, function(i) reference_margin(d[i, ], 1:3, as.integer(data$y[i]), phi)$cost, 1
  )
  v <- weights * class_weights[data$y]
  mean_omega <- Reduce(`+`, model$omega) / 3
  shrinkage <- sum(
    (unlist(model$omega) - c(mean_omega))^2
  ) + sum((mean_omega - diag(8) / sqrt(8))^2)
  drift <- mean(colSums((model$prototypes - start$prototypes)^2)) / (8 * (1 - 1 / sum(weights)))
  log_det <- sum(vapply(model$omega, function(o) log(det(tcrossprod(o))), 1))
  expected <- sum(v * costs) + 7 * (shrinkage + drift) - 0.01 * sum(v) * log_det
  expect_equal(objective_at(run, position)$cost, expected / sum(v))
})

test_that("blocks that are read on demand give the objective of kept ones", {
  set.seed(4)
  data <- blobs(100, 5, gap = 1)
  run <- function(size) run_for(data, control = list(solver = "adam", batch_size = size))
  position <- random_position(run(32))
  for (size in c(1, 33)) {
    expect_equal(objective_at(run(size), position), objective_at(run(32), position))
  }
})
