test_that("robust scaling follows its formula, and prototypes come back through it", {
  set.seed(1)
  data <- data.frame(a = rlnorm(60), rare = rep(0:1, c(57, 3)), y = gl(2, 1, 60))
  start <- data.frame(.class = 1:2, a = c(0.5, 40), rare = 0:1)
  fit <- lvq(
    y ~ ., data, method = "glvq", scale = "robust", start = start, control = list(epochs = 0)
  )
  width <- unname(diff(quantile(data$a, c(0.05, 0.95), type = 2))) / 3.29
  squash <- function(a) 2 * asinh((a - median(data$a)) / width / 2)
  expected <- ((squash(data$a) - squash(40)) / sd(squash(data$a)))^2 + ((data$rare - 1) / 0.4)^2
  expect_equal(distances_of(fit, data)[, 2], expected)
  expect_equal(prototypes(fit)[-1], start[-1])
  expect_equal(summary(fit)$class_means$a, as.vector(tapply(data$a, data$y, mean)))
})

test_that("a wild value is pointed out, and does no harm under robust scaling", {
  for (value in c(9999, -999)) {
    wild <- replace(iris, cbind(c(7, 101), 3), value)
    expect_warning(gmlvq(Species ~ Petal.Length, wild), paste("`Petal.Length` has", value))
    for (arguments in list(list(scale = "robust"), list(method = "soft"))) {
      fit <- expect_silent(do.call(gmlvq, c(list(Species ~ Petal.Length, wild), arguments)))
      expect_lt(mean(predict(fit, iris) != iris$Species), 0.1)
    }
  }
  set.seed(2)
  skewed <- cbind(rlnorm(500, sdlog = 1.5), rexp(500) * (runif(500) < 0.1), c(50, 1, numeric(498)))
  expect_silent(gmlvq(skewed, gl(2, 250)))
})

test_that("curves follow their equation on every path, and are undone exactly", {
  set.seed(3)
  x <- cbind(rnorm(300), pmax(rnorm(300), 0), sample(3, 300, TRUE))
  curves <- new_curves(as_table(x), rep(1, 300), 1:3)
  expect_equal(curves$knots[, 1], unname(quantile(x[, 1], 0:6 / 6, type = 2)))
  curves$log_slopes[] <- rnorm(18)
  expected <- sapply(1:3, function(j) {
    reference_curve(x[, j], curves$knots[, j], curves$log_slopes[, j])
  })
  for (path in core_kernel_names()) {
    expect_equal(with_kernels(path, core_bend(as_table(x), curves)), expected)
  }
  expect_equal(unbend(t(core_bend(as_table(3 * x), curves)), curves), t(3 * x))
})

test_that("curves straighten a boundary, and a prototype in original units is at distance 0", {
  set.seed(4)
  make <- function(rows) {
    x <- named_matrix(rows, 2)
    data.frame(x1 = exp(1.5 * x[, 1]), x2 = x[, 2], y = factor(x[, 1] + x[, 2] > 0))
  }
  train <- make(400)
  test <- make(1000)
  curved <- gmlvq(y ~ ., train, curves = TRUE, penalty = 1)
  expect_lt(error_rate(curved, test), 0.6 * error_rate(gmlvq(y ~ ., train, penalty = 1), test))
  for (fit in list(curved, lvq(y ~ ., train, method = "soft"))) {
    expect_lt(max(diag(distances_of(fit, prototypes(fit)))), 1e-20)
  }
})

test_that("gaps that tell the class get a flag, and others do not", {
  set.seed(5)
  data <- transform(blobs(400, 3, 2, gap = 0.3), f = factor(sample(3, 400, TRUE)))
  telling <- function() runif(400) < ifelse(data$y == "c2", 0.7, 0.1)
  data$x2[telling()] <- NA
  data$f[telling()] <- NA
  data$x3[1:40] <- NA
  for (fit in list(gmlvq(y ~ ., data, flag_missing = TRUE), lvq(y ~ ., data, method = "soft"))) {
    expect_equal(grep("is.na", colnames(coef(fit)), value = TRUE), c("is.na(x2)", "is.na(f)"))
    expect_named(relevances(fit, by = "term"), c("x1", "x2", "x3", "f"))
    expect_lt(error_rate(fit, data), 0.2)
    expect_output(print(fit), paste0(sum(is.na(data)), "\\s+missing\\s+values"))
    expect_identical(predict(fit, data[7, ], "prob"), predict(fit, data, "prob")[7, , drop = FALSE])
    expect_true(is.na(predict(fit, data[NA_integer_, ])))
  }
})

test_that("resampled relevances sum to 1 when only some folds add a flag", {
  set.seed(6)
  data <- blobs(100, 2, 2, gap = 1)
  data$x2[seq(1, 15, 2)] <- NA
  splits <- list(17:100, 1:80)
  found <- gmlvq_resample(y ~ ., data, flag_missing = TRUE, splits = splits)$relevances
  expect_equal(found$column, c("x1", "x2", "is.na(x2)"))
  expect_equal(sum(found$mean), 1)
})
