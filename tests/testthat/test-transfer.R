local_no_informed()

test_that("the fusion objective and its gradient agree with a loop over pairs", {
  set.seed(1)
  data <- taught(30, 4)
  data$p[1:9] <- NA
  teacher <- teacher_for(data)
  terms <- fusion_terms(teacher, 0.7)
  u <- matrix(rnorm(12), 3)
  squared <- function(rows) as.vector(dist(rows))^2
  d_m <- function(rows) squared(teacher$z[rows, ] %*% t(teacher$omega))
  d_hidden <- squared(data$p[10:30])
  s <- sum(d_m(10:30)) / sum(d_hidden)
  by_pairs <- function(u) {
    d_g <- function(rows) squared(teacher$z[rows, ] %*% t(matrix(u, 3)))
    0.7 * mean((d_g(10:30) - s * d_hidden)^2) + 0.3 * mean((d_g(1:30) - d_m(1:30))^2)
  }
  unit <- (mean(d_m(1:30)) * 29 / 30)^2
  found <- core_fusion_cost(terms, u)
  expect_equal(found$cost * unit, by_pairs(u))
  expect_equal(as.vector(found$gradient) * unit, finite_difference(by_pairs, u), tolerance = 1e-6)
  fused <- fusion_omega(teacher, transfer_fusion())
  expect_lt(max(abs(core_fusion_cost(terms, fused)$gradient)), 0.02)
})

test_that("a weight of 0 returns the original metric", {
  set.seed(2)
  data <- taught()
  plain <- relevance_matrix(gmlvq(y ~ . - p, data))
  expect_equal(relevance_matrix(gmlvq(y ~ . | p, data, transfer = transfer_fusion(0))), plain)
  expect_equal(relevance_matrix(gmlvq(y ~ . | p, data, transfer = transfer_regression(0))), plain)
  teacher <- teacher_for(data)
  expect_lt(max(abs(core_fusion_cost(fusion_terms(teacher, 0), teacher$omega)$gradient)), 1e-10)
})

test_that("ITML ends at a positive definite point that meets its optimality conditions", {
  set.seed(3)
  start <- crossprod(matrix(rnorm(40), 10)) / 10
  v <- matrix(rnorm(80), 4)
  signs <- rep(c(1, -1), 10)
  bounds <- ifelse(signs > 0, 1.5, 5)
  found <- core_itml(start, list(differences = v, signs = signs, bounds = bounds), 2, 3000)
  room <- signs * (found$bounds - colSums(v * (found$metric %*% v)))
  expect_gt(min(eigen(found$metric)$values), 0)
  expect_equal(solve(found$metric), solve(start) + v %*% (signs * found$duals * t(v)))
  expect_equal(1 / found$bounds, 1 / bounds - signs * found$duals / 2)
  expect_true(all(found$duals >= 0) && any(found$duals > 0) && all(room > -1e-8))
  expect_lt(max(abs(found$duals * room)), 1e-8)
})

test_that("ordinal ITML at tolerance 0 and infinite widths is the nominal method", {
  set.seed(4)
  teacher <- teacher_for(taught(ordered = TRUE))
  omega <- function(ordinal, ...) {
    withr::with_seed(
      1, crossprod(itml_omega(replace(teacher, "ordinal", ordinal), transfer_itml(...)))
    )
  }
  expect_equal(omega(TRUE, tolerance = 0, widths = c(Inf, Inf)), omega(FALSE))
  expect_gt(max(abs(omega(TRUE) - omega(FALSE))), 1e-3)
  expect_equal(pair_bounds(c(1, 10), 0:1, 2:3, c(1, 2)), c(1, exp(0.5), 10 * exp(-1 / 8), 10))
})

test_that("pairs are distinct rows, and are sampled when there are many", {
  set.seed(5)
  expect_setequal(apply(candidate_pairs(5, 100), 1, toString), apply(combn(5, 2), 2, toString))
  sampled <- candidate_pairs(1e5, 1000)
  expect_true(nrow(sampled) == 1000 && all(sampled[, 1] != sampled[, 2]) && all(sampled %in% 1:1e5))
})

test_that("the ridge is the one of least leave-one-out error", {
  set.seed(6)
  z <- scale(named_matrix(25, 8), scale = FALSE)
  target <- scale(z[, 1:2] + named_matrix(25, 2), scale = FALSE)
  ridge <- function(z, t, size) solve(crossprod(z) + size * diag(8), crossprod(z, t))
  left_out <- function(size) {
    sum(vapply(1:25, function(i) {
      others <- list(z = scale(z[-i, ], scale = FALSE), t = scale(target[-i, ], scale = FALSE))
      guess <- (
        z[i, ] - colMeans(z[-i, ])
      ) %*% ridge(others$z, others$t, size) + colMeans(target[-i, ])
      sum((target[i, ] - guess)^2)
    }, 1))
  }
  sizes <- sum(z^2) / 8 * 10^seq(-6, 2, by = 0.5)
  best <- sizes[which.min(vapply(sizes, left_out, 1))]
  expect_equal(unname(ridge_regression(z, target, rep(1, 25))), unname(ridge(z, target, best)))
})

test_that("each transfer lowers the test error where the information is real", {
  set.seed(7)
  test <- taught(1000, 15)
  errors <- replicate(8, {
    train <- taught(50, 15)
    transfers <- c("none", "fusion", "itml", "regression")
    vapply(
      transfers, function(name) error_rate(gmlvq(y ~ . | p, train, transfer = name), test[-16]), 1
    )
  })
  expect_true(all(rowMeans(errors)[-1] < rowMeans(errors)[1]))
})

test_that("every method takes every transfer in each of its uses", {
  skip_on_cran()
  set.seed(8)
  cases <- rbind(
    data.frame(method = names(components$method), use = "default"),
    data.frame(method = c("gmlvq", "mlvq"), use = "basis")
  )
  cases <- merge(cases, data.frame(ordered = c(FALSE, TRUE)))
  for (case in split(cases, seq_len(nrow(cases)))) {
    data <- taught(80, 6, case$ordered)
    for (make in list(transfer_fusion, transfer_itml, transfer_regression)) {
      transfer <- make(use = if (case$use == "basis") "basis")
      fit <- suppressMessages(lvq(y ~ . | p, data, method = case$method, transfer = transfer))
      expect_lt(error_rate(fit, data[-7]), if (case$ordered) 0.5 else 0.2, label = toString(case))
      expect_equal(sum(relevances(fit, type = "metric")), length(fit$model$omega))
    }
  }
})

test_that("the transformed basis is a model of the mapped rows, folded back", {
  set.seed(9)
  data <- taught()
  mapped <- predict(privileged_metric(y ~ . | p, data, transfer = "regression"), data)
  direct <- lvq(mapped, data$y, method = "glvq", scale = FALSE)
  folded <- lvq(y ~ . | p, data, method = "glvq", transfer = "regression")
  expect_same_fit(folded, data, direct, mapped, tolerance = 1e-4)
})

test_that("the metric alone is the extended model's, and keeps a limited rank", {
  set.seed(10)
  data <- taught()
  metric <- privileged_metric(y ~ . | p, data, transfer = "fusion", rank = 2)
  lambda <- relevance_matrix(gmlvq(y ~ . | p, data, transfer = "fusion", rank = 2))
  coordinates <- predict(metric, data[1:12])
  x <- scale(data[1:12])
  expect_equal(ncol(coordinates), 2)
  expect_equal(tcrossprod(coordinates), unname(x %*% lambda %*% t(x)))
  expect_output(print(metric), "fusion")
  expect_refusal(privileged_metric(y ~ ., data), "no privileged")
  expect_refusal(privileged_metric(y ~ . | p, data, method = "glvq"), "`method`")
})

test_that("relevances show both sides, before and after", {
  set.seed(11)
  data <- cbind(taught(), noise = rnorm(60))
  fit <- gmlvq(y ~ . | p + noise, data, transfer = "regression")
  expect_equal(relevances(fit, of = "privileged"), relevances(gmlvq(y ~ p + noise, data)))
  expect_equal(relevances(fit, of = "before"), relevances(gmlvq(y ~ . - p - noise, data)))
  expect_gt(sum(relevances(fit)[1:4]), sum(relevances(fit, of = "before")[1:4]))
  expect_refusal(relevances(gmlvq(y ~ ., data), of = "privileged"), "privileged")
  expect_refusal(relevances(lvq(y ~ ., data, method = "glvq"), type = "metric"), "learns no metric")
})

test_that("privileged values may be partial, categorical or wide", {
  set.seed(12)
  data <- taught(60, 4, ordered = TRUE)
  partial <- cbind(p = data$p, q = data$p + rnorm(60))
  partial[data$y == "a" | 1:60 > 40, ] <- NA
  partial[1:10, 2] <- NA
  sides <- list(partial, data.frame(f = cut(data$p, 4)), data$p + named_matrix(60, 400))
  for (side in sides) {
    for (transfer in c("fusion", "itml", "regression", "distil", "auto")) {
      fit <- gmlvq(data[1:4], data$y, privileged = side, transfer = transfer)
      expect_equal(fit$privileged$rows, sum(rowSums(!is.na(side)) > 0))
      expect_lt(error_rate(fit, data), 0.5)
    }
  }
})

test_that("privileged columns that cannot teach give a warning and the plain model", {
  set.seed(13)
  data <- taught()
  plain <- coef(gmlvq(y ~ . - p, data))
  useless <- list(
    "too few" = replace(data$p, 4:60, NA), "too few" = NA, "constant" = 1,
    "one class" = replace(data$p, data$y == "a", NA)
  )
  for (i in seq_along(useless)) {
    data$p <- useless[[i]]
    expect_warning(fit <- gmlvq(y ~ . | p, data), names(useless)[i], class = "lvq_warning")
    expect_identical(coef(fit), plain)
  }
})

test_that("transfers that a model cannot take are refused", {
  data <- withr::with_seed(14, taught())
  expect_refusal(gmlvq(y ~ . | p, data, band = 1, transfer = "fusion"), "`band`")
  expect_refusal(lvq(y ~ . | p, data, band = 1, method = "mlvq"), "`band`")
  expect_refusal(
    lvq(y ~ . | p, data, method = "grlvq", transfer = transfer_itml(use = "extended")), "basis"
  )
  expect_refusal(gmlvq(y ~ . | p, data, transfer = transfer_itml(tolerance = 1)), "ordered")
  expect_refusal(transfer_fusion(2), "`weight`")
  expect_refusal(transfer_itml(percentiles = c(90, 10)), "`percentiles`")
})

test_that("a privileged table of its own stays aligned when rows are dropped", {
  set.seed(20)
  data <- taught()
  data$y[c(2, 9)] <- NA
  apart <- gmlvq(data[1:12], data$y, privileged = data["p"], subset = -(30:35), transfer = "fusion")
  together <- gmlvq(y ~ . | p, data[-c(2, 9, 30:35), ], transfer = "fusion")
  expect_equal(relevance_matrix(apart), relevance_matrix(together))
})

test_that("print() says why privileged columns were not used", {
  set.seed(21)
  expect_output(print(gmlvq(y ~ . | p, taught(), transfer = "none")), "Not used, as")
  expect_warning(fit <- gmlvq(y ~ . | p, transform(taught(), p = 1)), "constant")
  expect_output(print(fit), "Not used: too few rows")
})
