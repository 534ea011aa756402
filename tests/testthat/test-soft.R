soft <- function(...) lvq(..., method = "soft")

test_that("soft solves XOR beside noise, and ranks the noise last", {
  set.seed(1)
  make <- function(rows) cbind(xor_blobs(rows), rnorm(rows) + 0.1 * named_matrix(rows, 8, "noise"))
  fit <- soft(y ~ ., make(300))
  expect_lt(error_rate(fit, make(500)), 0.03)
  expect_setequal(names(sort(-relevances(fit)))[1:2], c("x1", "x2"))
})

test_that("its class is the most probable one, or the median of ordered ones", {
  set.seed(2)
  data <- blobs(200, 2, 5, gap = 0.5, ordered = TRUE)
  nominal <- soft(y ~ ., data, ordinal = FALSE)
  prob <- predict(nominal, data, "prob")
  expect_equal(as.integer(predict(nominal, data)), max.col(prob))
  expect_equal(predict(nominal, data, "margin"), apply(prob, 1, function(p) diff(sort(p)[4:5])))
  ordinal <- soft(y ~ ., data)
  below <- apply(predict(ordinal, data, "prob"), 1, cumsum) < 0.5
  expect_equal(as.integer(predict(ordinal, data)), 1 + colSums(below))
  nearest <- prototypes(ordinal)$.class[max.col(-distances_of(ordinal, data))]
  expect_equal(predict(ordinal, data, decision = "nearest"), nearest)
})

test_that("shuffled labels give no confident model", {
  set.seed(3)
  fit <- soft(y ~ ., blobs(200, 30, 2, gap = 0))
  test <- blobs(1000, 30, 2, gap = 0)
  expect_lt(lvq_measures(test$y, predict(fit, test), predict(fit, test, "prob"))[["log_loss"]], 0.8)
})

test_that("prototypes that coincide are merged, and the shares sum to 1", {
  set.seed(4)
  data <- data.frame(x1 = rep(c(0, 1), 100), named_matrix(200, 3, "noise"), y = gl(2, 1, 200))
  fit <- soft(y ~ ., data, sparsity = 20)
  expect_equal(nrow(prototypes(fit)), 2)
  expect_equal(summary(fit)$wins$share, c(0.5, 0.5), tolerance = 0.01)
  lambda <- relevance_matrix(soft(Species ~ ., iris))
  expect_equal(sum(diag(lambda)), 1)
  expect_gt(attr(lambda, "size"), 1)
})

test_that("soft ignores units, the order of columns, and whether a row is weighted or repeated", {
  set.seed(5)
  data <- transform(blobs(90, 3, gap = 2), f = gl(3, 30))
  data$x2[1:5] <- NA
  tight <- list(tolerance = 1e-12, epochs = 2000, weights = "counts")
  clean <- soft(y ~ ., data, control = tight)
  changed <- rev(transform(data, x1 = 1e9 * x1, x3 = 1e-9 * x3))
  expect_same_fit(soft(y ~ ., changed, control = tight), changed, clean, data, 1e-3)
  weights <- sample(0:2, 90, TRUE)
  repeated <- soft(y ~ ., data[rep(1:90, weights), ], control = tight)
  weighted <- lvq(y ~ ., data, weights = weights, method = "soft", control = tight)
  expect_same_fit(weighted, data, repeated, data, 1e-3)
})

test_that("soft takes tiny, wide and gappy tables, and a level without rows", {
  set.seed(6)
  withr::local_options(lvq.memory_limit = 1e8)
  wide <- blobs(50, 20000, 2)
  fit <- soft(y ~ ., wide)
  expect_equal(names(which.max(relevances(fit))), "x1")
  expect_lte(sum(relevances(fit) > 0), 100)
  expect_length(predict(soft(named_matrix(6, 1530), gl(2, 3)), named_matrix(2, 1530)), 2)
  data <- transform(blobs(60, 2, 4, ordered = TRUE), constant = 1, empty = NA)
  prob <- predict(soft(y ~ ., data[data$y != "c2", ]), data, "prob")
  expect_equal(unname(colSums(prob) > 0), c(TRUE, FALSE, TRUE, TRUE))
  expect_equal(dim(predict(fit, wide[0, ], "prob")), c(0, 2))
})

test_that("a soft fit continues where it stopped, and gives the same bits on two threads", {
  set.seed(7)
  data <- blobs(4000, 9, gap = 1)
  first <- soft(y ~ ., data[1:300, ], control = list(tolerance = 1e-9, epochs = 1000))
  unchanged <- lvq(y ~ ., data, start = first, control = list(epochs = 0))
  expect_equal(predict(unchanged, data, "prob"), predict(first, data, "prob"))
  again <- lvq(y ~ ., data[1:300, ], start = first)
  expect_lt(max(abs(relevances(again) - relevances(first))), 0.01)
  expect_refusal(lvq(y ~ ., data, start = first, curves = FALSE), "`curves`")
  threaded <- function(threads) soft(y ~ ., data, control = list(epochs = 5, threads = threads))
  expect_identical(threaded(2)$model, threaded(1)$model)
})

test_that("every plot and type of prediction takes a soft fit, and a transfer leaves it whole", {
  set.seed(8)
  data <- taught(100, 12, ordered = TRUE)
  for (transfer in c("none", "fusion", "itml", "regression")) {
    fit <- soft(y ~ . | p, data, transfer = transfer, sparsity = 15)
    expect_true(any(relevances(fit) == 0), label = transfer)
    expect_true(any(fit$model$curves$log_slopes != 0), label = transfer)
  }
  for (type in c("map", "relevances", "matrix", "prototypes", "eigenvalues", "history")) {
    expect_gt(nrow(ggplot2::layer_data(ggplot2::autoplot(fit, type))), 0)
  }
  coordinates <- predict(fit, rbind(data[1:12], prototypes(fit)[1, -1]), "projection")
  distances <- colSums((t(coordinates) - coordinates[101, ])^2)
  expect_equal(distances[1:100], distances_of(fit, data)[, 1])
})

test_that("a small chunk does not undo a soft fit, however many come", {
  set.seed(9)
  data <- blobs(2000, 4, 2, gap = 2)
  first <- fit <- soft(y ~ ., data[1:1000, ])
  for (row in 1001:1010) fit <- lvq(y ~ ., data[row, ], start = fit)
  expect_lt(mean(abs(predict(fit, data, "prob") - predict(first, data, "prob"))), 0.04)
  expect_refusal(lvq(y ~ ., data, start = first, exclude = c(0, 0, 0, 1)), "`exclude`")
})

test_that("in a narrow table, the signal has several times the relevance of noise", {
  set.seed(10)
  noise_share <- function(fit) relevances(fit, type = "metric")[["x2"]]
  shares <- replicate(10, noise_share(soft(y ~ ., blobs(150, 2, 2, gap = 1.2))))
  expect_gt(min((1 - shares) / shares), 3)
})
