likelihood_case <- function() {
  ranks <- sort(c(sample(6, 2), sample(6, sample(0:7, 1), replace = TRUE)))
  target <- replace(numeric(6), ranks, runif(length(ranks)) * (runif(length(ranks)) < 0.6))
  target[ranks[1]] <- target[ranks[1]] + 0.1
  list(
    ranks = ranks, target = target / sum(target), d = rexp(length(ranks), 0.2),
    offsets = rnorm(length(ranks)), nu = sample(c(0.7, 2, 5, Inf), 1), ordinal = runif(1) < 0.5
  )
}

for (path in core_kernel_names()) {
  test_that(paste("the likelihood rule follows its equations on the path", path), {
    set.seed(1)
    for (case in replicate(60, likelihood_case(), FALSE)) {
      cost <- function(d) {
        reference_log_loss(d, case$ranks, case$target, case$offsets, case$nu, case$ordinal)
      }
      rule <- list(name = "likelihood", classes = 6, nu = case$nu, ordinal = case$ordinal)
      labels <- structure(0L, soft = cbind(case$target))
      found <- with_kernels(path, core_rule(rbind(case$d), case$ranks, labels, rule, case$offsets))
      expect_equal(found$cost, cost(case$d), tolerance = 1e-12)
      expect_lt(max(abs(found$pulls - finite_difference(cost, case$d))), 1e-7)
    }
  })

  test_that(paste("probabilities are the classes' shares on the path", path), {
    set.seed(2)
    for (nu in c(2, 3, Inf)) {
      model <- new_model(
        matrix(rnorm(10), 2), c(1L, 1L, 3L, 3L, 4L), "matrix", list(matrix(rnorm(4), 2)),
        offsets = rnorm(5), nu = nu
      )
      x <- 10^runif(229, -2, 2) * named_matrix(229, 2)
      d <- reference_distances(model, x)
      expected <- t(apply(d, 1, reference_probabilities, model$class, model$offsets, nu))
      found <- with_kernels(path, core_shares(model, as_table(x), 4L, TRUE, 1L))
      expect_equal(found, expected, tolerance = 1e-10)
    }
  })
}

test_that("the gradient of every block agrees with finite differences", {
  set.seed(3)
  data <- transform(blobs(40, 3, 4, gap = 1, ordered = TRUE), x3 = round(x3), f = gl(2, 20))
  cases <- list(
    list(method = "soft"), list(method = "soft", rank = 2), list(method = "soft", band = 1),
    list(method = "soft", curves = FALSE, sparsity = 0, control = list(nu = 3)),
    list(method = "lsoft"), list(method = "mrslvq"), list(method = "lmrslvq", curves = TRUE),
    list(sparsity = 3), list(method = "lgrlvq", sparsity = 3, curves = TRUE)
  )
  for (case in cases) {
    for (ordinal in c(TRUE, FALSE)) {
      arguments <- c(case, prototypes = 2, ordinal = ordinal, list(weights = runif(40, 1, 2)))
      expect_gradient(do.call(run_for, c(list(data), arguments)), deparse1(case))
    }
  }
  expect_gradient(run_for(blobs(500, 8, gap = 1), method = "soft", prototypes = 2), "triangular")
})

test_that("a Euclidean metric learns its size alone", {
  set.seed(4)
  data <- blobs(200, 3, gap = 2)
  run <- run_for(data, method = "rslvq")
  along_size <- function(size) objective_at(run, c(numeric(9), rep(size, 3)))
  gradient <- along_size(0.2)$gradient[10:12]
  expect_equal(sum(gradient), finite_difference(function(size) along_size(size)$cost, 0.2))
  fit <- lvq(y ~ ., data, method = "rslvq")
  expect_equal(diff(range(fit$model$omega[[1]])), 0)
  expect_gt(abs(fit$model$omega[[1]][1] - run$inner$omega[[1]][1]), 0.05)
})

test_that("the objective of soft is its log loss plus its penalties", {
  set.seed(5)
  data <- blobs(60, 2, 4, gap = 1, ordered = TRUE)
  run <- run_for(data, method = "soft", prototypes = 2, penalty = 3, sparsity = 5)
  position <- random_position(run)
  model <- start <- run$inner
  model$prototypes <- start$prototypes + run$options$prototype_steps * position[1:16]
  model$omega[[1]] <- start$omega[[1]] + run$options$metric_steps[1] * position[17:20]
  offsets <- start$offsets + position[21:28]
  a <- matrix(position[29:40], 6)
  x <- core_matrix(run$training$x)
  bent <- sapply(1:2, function(j) reference_curve(x[, j], start$curves$knots[, j], a[, j]))
  d <- reference_distances(model, bent)
  losses <- vapply(1:60, function(i) {
    reference_log_loss(d[i, ], model$class, diag(4)[data$y[i], ], offsets, 2, TRUE)
  }, 1)
  v <- 59 / 60
  means <- rowsum(t(model$prototypes), model$class) / 2
  held <- v * sum((model$omega[[1]] - start$omega[[1]])^2) + 0.01 * sum(position[21:28]^2) +
    (0.4 * sum((model$prototypes - start$prototypes)^2) + 2 * sum(diff(means, 1, 2)^2)) / v +
    0.1 * (sum(diff(a)^2) + 0.3 * sum(a^2))
  sparse <- sqrt(v) * sum(sqrt(colSums(model$omega[[1]]^2)))
  expect_equal(objective_at(run, position)$cost, (sum(losses) + 3 * held + 5 * sparse) / 60)
})

test_that("one prototype a class, Gaussian shares and no penalty are multinomial regression", {
  skip_if_not_installed("nnet")
  set.seed(6)
  data <- blobs(200, 3, gap = 1)[-seq(1, 90, 3), ]
  expected <- fitted(nnet::multinom(y ~ ., data, trace = FALSE, reltol = 1e-14, maxit = 1000))
  control <- list(nu = Inf, tolerance = 1e-13, epochs = 2000)
  for (method in c("soft", "mrslvq")) {
    fit <- lvq(
      y ~ ., data, method = method, prototypes = 1, penalty = 0, sparsity = 0, curves = FALSE,
      scale = TRUE, control = control
    )
    expect_equal(predict(fit, data, "prob"), expected, ignore_attr = TRUE, tolerance = 1e-4)
  }
})

test_that("every likelihood method learns under every solver, with and without an order", {
  set.seed(7)
  data <- blobs(120, 3, gap = 6, ordered = TRUE)
  cases <- expand.grid(
    method = c("soft", "lsoft", "rslvq", "mrslvq", "lmrslvq"), solver = names(components$solver),
    ordinal = c(TRUE, FALSE), stringsAsFactors = FALSE
  )
  for (case in split(cases, seq_len(nrow(cases)))) {
    control <- list(solver = case$solver, epochs = 60)
    fit <- lvq(y ~ ., data, method = case$method, ordinal = case$ordinal, control = control)
    expect_lt(min(fit$history), 0.9 * fit$history[1], label = toString(case))
    expect_lt(error_rate(fit, data), 0.05, label = toString(case))
  }
  expect_refusal(lvq(y ~ ., data, method = "soft", ordinal = "pairs"), "margin methods")
  expect_refusal(gmlvq(y ~ ., data, control = list(nu = 2)), "`nu`")
  expect_refusal(lvq(y ~ ., data, method = "soft", control = list(slope = 2)), "`slope`")
})
