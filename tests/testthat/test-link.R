reference_link <- function(d, parameters, ranks = NULL) {
  a <- exp(parameters[1])
  q <- (1 + d / a)^(-exp(parameters[2]) * (1 + a))
  if (is.null(ranks)) {
    return(proportions(q * exp(parameters[-(1:2)])))
  }
  q <- q / sum(q)
  cuts <- cumsum(c(parameters[4], exp(parameters[-(1:4)])))
  diff(c(0, plogis(exp(parameters[3]) * (cuts - sum(ranks * q))), 1))
}

test_that("the links follow their equations, and their gradients are right", {
  set.seed(1)
  d <- matrix(rexp(120), 4)
  labels <- sample(0:3, 30, replace = TRUE)
  weights <- runif(30, 1, 2)
  for (ranks in list(NULL, c(1, 2, 4, 5))) {
    parameters <- rnorm(6, 0.5, 0.3)
    expect_equal(
      core_probabilities(d, ranks, parameters), t(apply(d, 2, reference_link, parameters, ranks))
    )
    loss <- function(at) core_link_loss(d, labels, weights, ranks, at)
    expect_equal(
      loss(parameters)$gradient, finite_difference(function(at) loss(at)$cost, parameters),
      tolerance = 1e-6
    )
  }
})

test_that("probabilities come near the true ones", {
  set.seed(2)
  for (ordered in c(FALSE, TRUE)) {
    fit <- gmlvq(y ~ ., blobs(3000, 2, gap = 1.5, ordered = ordered))
    test <- blobs(1000, 2, gap = 1.5)
    truth <- outer(test$x1, 1.5 * 1:3, dnorm)
    expect_lt(mean(abs(predict(fit, test, "prob") - truth / rowSums(truth))), 0.04)
  }
})

test_that("the mean probability of a class is its share, however rare or weighted", {
  set.seed(5)
  data <- blobs(30000, 2, gap = 1)
  data <- data[runif(30000) < c(1, 0.2, 0.002)[data$y], ]
  data$w <- c(1, 3, 1)[data$y]
  for (class_weights in list(NULL, "balanced")) {
    fit <- gmlvq(y ~ x1 + x2, data, weights = w, class_weights = class_weights)
    means <- colSums(data$w * predict(fit, data, "prob")) / sum(data$w)
    shares <- c(proportions(tapply(data$w, data$y, sum)))
    expect_lt(max(abs(means - shares)), 0.015)
    expect_lt(abs(log(means[3] / shares[3])), 0.5)
  }
})

test_that("a value far beyond the training rows is named when probabilities are asked for", {
  fit <- gmlvq(Species ~ ., iris)
  rows <- transform(iris[1:3, ], Sepal.Width = c(3, NA, 350))
  expect_warning(predict(fit, rows, "prob"), "`Sepal.Width` is 350 in row 3 .*2 to 4.4")
  expect_warning(predict(fit, rows, decision = "mode"), class = "lvq_warning")
  expect_warning(lvq_evaluate(fit, transform(rows, Petal.Width = -99)), "`Petal.Width` is -99")
  expect_silent(predict(fit, rows))
  expect_silent(predict(fit, transform(rows, Sepal.Width = 5), "prob"))
  expect_silent(predict(fit, rows[0, ], "prob"))
  continued <- gmlvq(Species ~ ., iris[c(1:3, 51:53, 101:103), ], start = fit)
  expect_equal(continued$training$ranges, unname(sapply(iris[1:4], range)))
})

test_that("cross-fitting keeps a model of wide noise unsure", {
  set.seed(3)
  fit <- gmlvq(y ~ ., blobs(60, 50, classes = 2, gap = 0))
  test <- blobs(500, 50, classes = 2, gap = 0)
  expect_lt(lvq_measures(test$y, predict(fit, test), predict(fit, test, "prob"))[["log_loss"]], 0.8)
})

test_that("separable classes give finite probabilities short of certainty", {
  set.seed(4)
  for (ordered in c(FALSE, TRUE)) {
    data <- blobs(60, 1, classes = 2, gap = 100, ordered = ordered)
    prob <- predict(gmlvq(y ~ ., data), data, "prob")
    expect_true(all(prob > 0 & prob < 1))
    expect_gt(min(prob[cbind(1:60, data$y)]), 0.9)
  }
})

test_that("the rough refits of a large table still calibrate new rows", {
  set.seed(9)
  data <- blobs(2300, 200, classes = 2, gap = 1.5)
  loss <- function(link) {
    fit <- fit_model(raw_for(y ~ ., data[1:300, ]), with_method(), link)
    glance(lvq_evaluate(fit, data[-(1:300), ]))$log_loss
  }
  expect_lt(loss("full"), log(2))
  expect_gt(loss("quick"), 1)
})

test_that("the leading eigenvectors alone are those of the whole decomposition", {
  set.seed(10)
  symmetric <- crossprod(named_matrix(50, 30))
  whole <- eigen(symmetric)
  found <- leading_eigen(symmetric, 4)
  expect_equal(found$values, whole$values[1:4])
  expect_equal(abs(found$vectors), abs(whole$vectors[, 1:4]))
  expect_equal(found$total, sum(whole$values))
})
