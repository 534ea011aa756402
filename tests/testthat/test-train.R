test_that("relevances find planted features among noise", {
  set.seed(1)
  x <- named_matrix(600, 12)
  y <- factor(x[, 3] - x[, 8] > 0)
  for (method in c("gmlvq", "grlvq")) {
    found <- relevances(lvq(x, y, method = method))
    expect_setequal(names(sort(-found))[1:2], c("x3", "x8"))
    expect_gt(sum(found[c("x3", "x8")]), 0.6)
  }
})

test_that("local metrics solve a problem that a global one cannot", {
  set.seed(2)
  cross <- function(rows) {
    y <- gl(2, rows / 2)
    data.frame(named_matrix(rows, 2) * cbind(c(3, 0.2)[y], c(0.2, 3)[y]), y = y)
  }
  train <- cross(400)
  test <- cross(1000)
  expect_gt(error_rate(gmlvq(y ~ ., train), test), 0.25)
  expect_lt(error_rate(lvq(y ~ ., train, method = "lgmlvq"), test), 0.1)
  expect_lt(error_rate(lvq(y ~ ., train, method = "lgrlvq"), test), 0.1)
})

test_that("two prototypes a class solve XOR", {
  set.seed(3)
  expect_lt(error_rate(gmlvq(y ~ ., xor_blobs(), prototypes = 2), xor_blobs()), 0.02)
})

test_that("neural gas escapes a start that traps plain GRLVQ", {
  set.seed(4)
  squares <- expand.grid(x1 = 1:4, x2 = 1:4)[rep(1:16, 30), ]
  data <- data.frame(squares + 0.15 * named_matrix(480, 2), y = factor(rowSums(squares) %% 2))
  # A checkerboard, with every prototype huddled at its centre.
  start <- data.frame(.class = rep(0:1, each = 9), 2.5 + 0.1 * named_matrix(18, 2))
  error <- function(...) {
    control <- lvq_control(activation = "identity", ...)
    error_rate(lvq(y ~ ., data, method = "grlvq", start = start, control = control), data)
  }
  expect_gt(error(), 0.2)
  expect_lt(error(neural_gas = TRUE), 0.02)
})

test_that("the start is the class means, or k-means centres, without random numbers", {
  set.seed(5)
  data <- xor_blobs()
  seed <- .Random.seed
  one <- gmlvq(y ~ ., data, control = list(epochs = 0))
  two <- gmlvq(y ~ ., data, prototypes = 2, control = list(epochs = 0))
  expect_identical(.Random.seed, seed)
  expect_equal(unname(coef(one)), unname(rowsum(as.matrix(data[1:2]), data$y) / 100))
  corners <- rowsum(data$x1, rep_len(1:4, 200)) / 50
  expect_equal(sort(unname(coef(two)[, "x1"])), sort(corners))
})

test_that("the history of L-BFGS falls, and convergence is data", {
  fit <- gmlvq(Species ~ ., iris)
  expect_true(fit$converged)
  expect_true(all(diff(fit$history) < 0))
  short <- gmlvq(Species ~ ., iris, control = list(epochs = 3))
  expect_false(short$converged)
  expect_equal(short$history, fit$history[1:4])
})

test_that("the batch solvers reach about the same minimum", {
  set.seed(6)
  data <- blobs(300, 4, gap = 2)
  cost <- function(solver) min(gmlvq(y ~ ., data, control = list(solver = solver))$history)
  expect_equal(cost("waypoint"), cost("lbfgs"), tolerance = 0.03)
  expect_equal(cost("adam"), cost("lbfgs"), tolerance = 0.1)
})

test_that("divergence is an error that names the epoch and the rate", {
  for (solver in c("online", "adam", "waypoint")) {
    control <- lvq_control(solver = solver, learn_rate = 1e8)
    expect_refusal(gmlvq(Species ~ ., iris, control = control), "epoch 1", "`learn_rate`")
  }
  expect_refusal(
    lvq(Species ~ ., iris, method = "lvq1", control = list(learn_rate = 50)), "`learn_rate`"
  )
})

test_that("rank, band and exclusion shape the metric", {
  set.seed(7)
  data <- blobs(120, 6, gap = 2)
  expect_equal(qr(relevance_matrix(gmlvq(y ~ ., data, rank = 2)))$rank, 2)
  banded <- relevance_matrix(gmlvq(y ~ ., data, band = 1))
  expect_true(all(banded[abs(row(banded) - col(banded)) > 2] == 0))
  expect_true(all(banded[abs(row(banded) - col(banded)) == 1] != 0))
  direction <- c(x2 = 1, x1 = 1)
  for (solver in c("lbfgs", "online")) {
    lambda <- relevance_matrix(
      gmlvq(y ~ ., data, exclude = direction, control = list(solver = solver))
    )
    expect_lt(max(abs(lambda[, 1:2] %*% direction)), 1e-12)
  }
})

test_that("the log-determinant term keeps the metric from collapsing", {
  smallest <- function(...) {
    min(eigen(relevance_matrix(gmlvq(Species ~ ., iris, penalty = 0, ...)))$values)
  }
  expect_gt(smallest(control = list(log_det = 0.05)), 0.05)
  expect_lt(smallest(), 0.01)
})

test_that("directions in which the rows do not vary get no relevance", {
  data <- transform(iris, total = Sepal.Length + Petal.Length)
  null <- c(sd(iris$Sepal.Length), 0, sd(iris$Petal.Length), 0, -sd(data$total))
  expect_lt(max(abs(relevance_matrix(gmlvq(Species ~ ., data)) %*% null)), 1e-8)
})

test_that("wide tables fit without a square matrix", {
  skip_on_cran()
  set.seed(8)
  withr::local_options(lvq.memory_limit = 1e8)
  wide <- blobs(12, 20000, classes = 2)
  diagonal <- list(method = "grlvq", control = list(epochs = 3))
  for (options in list(list(), list(rank = 2), diagonal)) {
    fit <- do.call(gmlvq, c(list(y ~ ., wide), options))
    expect_equal(sum(relevances(fit)), 1)
    expect_equal(predict(fit, wide), wide$y)
  }
  expect_refusal(relevance_matrix(fit), "`relevances()`")
  expect_length(predict(gmlvq(named_matrix(6, 1530), gl(2, 3)), named_matrix(2, 1530)), 2)
})

test_that("a table that is large both ways trains at limited rank on all its rows", {
  skip_on_cran()
  set.seed(9)
  data <- blobs(700, 520, gap = 8)
  fit <- fit_model(raw_for(y ~ ., data), with_method(rank = 2), link = "none")
  omega <- fit$model$omega[[1]]
  expect_equal(which.max(colSums(omega^2)), 1)
  sampled <- qr(t(scale(data[1:520])[spread_over(700, limits$spectrum_size), ]))
  expect_gt(sum(qr.resid(sampled, t(omega))^2), 1e-4)
})

test_that("a weight of 2 is the row given twice, and 0 is the row left out", {
  set.seed(10)
  data <- blobs(60, 3, gap = 2)
  data$x2[1:5] <- NA
  weights <- sample(0:2, 60, replace = TRUE)
  repeated <- data[rep(1:60, weights), ]
  balanced <- list(rank = 2, class_weights = "balanced")
  for (options in list(list(), list(prototypes = 2, method = "grlvq"), balanced)) {
    weighted <- do.call(
      gmlvq, c(list(y ~ ., data, weights = weights, control = as_counts), options)
    )
    plain <- do.call(gmlvq, c(list(y ~ ., repeated), options))
    expect_same_fit(weighted, data, plain, data)
    expect_equal(predict(weighted, data, "prob"), predict(plain, data, "prob"), tolerance = 1e-4)
  }
})

test_that("class weights move the boundary towards the rare class", {
  set.seed(11)
  data <- blobs(1000, 2, classes = 2, gap = 1.5)
  train <- data[data$y == "c1" | seq_len(1000) <= 80, ]
  recall <- function(...) mean(predict(gmlvq(y ~ ., train, ...), data)[data$y == "c2"] == "c2")
  expect_gt(recall(class_weights = "balanced"), recall() + 0.15)
  expect_gt(recall(class_weights = c(c2 = 12, c1 = 1)), recall() + 0.15)
})

test_that("a common scale keeps the columns' proportions", {
  fit <- function(scale) {
    lvq(Species ~ ., iris, method = "glvq", scale = scale, control = list(epochs = 0))
  }
  plain <- colSums((t(iris[1:4]) - colMeans(iris[1:50, 1:4]))^2)
  expect_equal(distances_of(fit(FALSE), iris)[, 1], unname(plain))
  expect_equal(distances_of(fit("common"), iris)[, 1], unname(plain) / mean(diag(var(iris[1:4]))))
})

test_that("a class with too few rows gets fewer prototypes, and the fit says so", {
  expect_message(fit <- gmlvq(Species ~ ., iris[1:101, ], prototypes = 3), "fewer.*virginica")
  expect_equal(as.vector(table(prototypes(fit)$.class)), c(3, 3, 1))
  expect_output(print(fit), "fewer than asked")
})

test_that("the same row in two classes gives no NaN", {
  data <- data.frame(x1 = c(0, 0, 1, 2), x2 = c(0, 0, 1, 0), y = c("a", "b", "c", "c"))
  for (solver in c("lbfgs", "online", "adam", "waypoint")) {
    fit <- gmlvq(y ~ ., data, control = list(solver = solver))
    expect_true(
      all(is.finite(c(coef(fit), predict(fit, data, "prob"), predict(fit, data, "margin"))))
    )
  }
})

test_that("a slow fit shows its progress", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  expect_match(
    capture_messages(gmlvq(Species ~ ., iris, control = list(progress = TRUE))), "Training",
    all = FALSE
  )
  expect_silent(gmlvq(Species ~ ., iris, control = list(progress = FALSE)))
})
