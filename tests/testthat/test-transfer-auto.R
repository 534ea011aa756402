local_no_informed()

test_that("auto takes a transfer that clearly gains, and shows its table", {
  set.seed(1)
  data <- taught(80, 20)
  fit <- gmlvq(y ~ . | p, data)
  table <- summary(fit)$transfers
  chosen <- table[table$transfer == fit$privileged$chosen, ]
  expect_gt(chosen$gain, chosen$se)
  new <- taught(2000, 20)
  expect_lt(error_rate(fit, new), error_rate(gmlvq(y ~ . - p, data), new))
  expect_output(print(fit), "Cross-validation chose")
  expect_output(print(summary(fit)), "regression")
})

test_that("auto does no harm with noise", {
  set.seed(2)
  test <- taught(1000, 6)
  errors <- replicate(4, {
    train <- transform(taught(100, 6), p = rnorm(100))
    c(error_rate(gmlvq(y ~ . | p, train), test), error_rate(gmlvq(y ~ . - p, train), test))
  })
  expect_lt(mean(errors[1, ]), 1.05 * mean(errors[2, ]) + 0.005)
})

test_that("nothing of a test row reaches its fold's training", {
  set.seed(3)
  data <- taught(60, 4)
  data$x2[c(3, 55)] <- NA
  costs <- function(data) {
    setup <- read_setup(raw_for(y ~ . | p, data), with_method())
    split <- list(train = 1:50, test = 51:60)
    candidates <- transfer_candidates(setup$spec, TRUE)
    judge <- function(train, test) fold_costs(train, test, setup$spec, candidates)
    withr::with_seed(1, hold_out(new_fold(setup$encoded, split), judge)$value)
  }
  spoiled <- data
  spoiled[56:60, 1:4] <- 1e3 * 1:5
  spoiled$y[56:60] <- "a"
  spoiled$p[51:60] <- -1e3
  expect_identical(costs(spoiled)[1:5, ], costs(data)[1:5, ])
})

test_that("auto follows groups and given folds, and a dot leaves the groups out", {
  set.seed(4)
  data <- cbind(taught(60, 4), patient = rep(1:4, 15))
  costs <- function(...) summary(gmlvq(...))$transfers$cost
  by_fold <- costs(y ~ . - patient | p, data, transfer = transfer_auto(folds = data$patient))
  expect_equal(costs(y ~ . | p, data, transfer = transfer_auto(groups = patient)), by_fold)
  expect_false(isTRUE(all.equal(costs(y ~ . - patient | p, data), by_fold)))
  expect_length(costs(y ~ . | p, data, transfer = transfer_auto(folds = splits_rolling(3))), 3)
})

test_that("a large table is subsampled with its privileged rows first", {
  set.seed(5)
  data <- taught(5000, 4)
  data$p[-(1:300)] <- NA
  rows <- choice_subsample(read_setup(raw_for(y ~ . | p, data), list())$encoded)$row
  expect_length(unique(rows), 2000)
  expect_true(all(1:300 %in% rows))
})

test_that("identical ordinary rows in different classes do not fail", {
  set.seed(6)
  data <- data.frame(x1 = rep(0:1, 20), p = rnorm(40), y = gl(2, 20))
  for (transfer in c("auto", "itml", "fusion", "regression")) {
    expect_true(all(is.finite(predict(gmlvq(y ~ x1 | p, data, transfer = transfer), data, "prob"))))
  }
})

test_that("the favourite stays unless it loses to none, or a rival is clearly better", {
  choose <- function(costs, unlabelled = FALSE) {
    labels <- c("none", "fusion", "regression", "distil")
    preferred_transfer(list(losses = costs, error = function(a, b) 1), labels, unlabelled)
  }
  expect_equal(choose(c(5, 3, 4, 3)), "regression")
  expect_equal(choose(c(5, 1, 4, 3)), "fusion")
  expect_equal(choose(c(5, 4, 6, 4)), "none")
  expect_equal(choose(c(5, 5, 5, 6), unlabelled = TRUE), "distil")
  expect_equal(choose(c(5, 5, 5, 8), unlabelled = TRUE), "none")
})

test_that("the choice follows neither the seed nor the order of the rows, and refuses noise", {
  set.seed(7)
  data <- taught(60, 8)
  chosen <- function(data) gmlvq(y ~ . | p, data)$privileged$chosen
  expect_length(unique(replicate(4, chosen(data[sample(60), ]))), 1)
  passes <- replicate(40, {
    noisy <- transform(taught(60, 4), p = rnorm(60))
    distillation(read_setup(raw_for(y ~ . | p, noisy), list())$encoded, FALSE)$evidence
  })
  expect_lte(mean(passes > least_evidence), 0.1)
  expect_output(print(gmlvq(y ~ . | p, transform(data, p = rnorm(60)))), "too\\s+few\\s+labels")
  plenty <- transform(taught(400, 4), p = rnorm(400))
  expect_output(print(gmlvq(y ~ . | p, plenty)), "say\\s+too\\s+little")
})
