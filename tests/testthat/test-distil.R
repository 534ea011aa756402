local_no_informed()

encoded_for <- function(data, ...) read_setup(raw_for(y ~ . | p, data), list(...))$encoded

# A mixture's kernel, ridge and target by brute force. Rows are repeated by their weights.
mixture_case <- function(rows, weights) {
  features <- list(named_matrix(rows, 4), named_matrix(rows, 2), named_matrix(rows, 30))
  target <- named_matrix(rows, 2) + features[[2]] + cbind(features[[1]][, 1], features[[3]][, 1])
  copies <- rep(seq_len(rows), weights)
  kernels <- lapply(features, function(block) {
    kernel <- tcrossprod(scale(block[copies, ], scale = FALSE))
    kernel / mean(diag(kernel))
  })
  kernel_of <- function(mixture) {
    (1 - mixture$share) * kernels[[1]] + mixture$share * kernels[[max(mixture$kernels)]]
  }
  list(
    features = features, target = target, ridges = fit_ridges(features, target, weights),
    copies = copies, kernel_of = kernel_of
  )
}

test_that("the teacher's marginal likelihood equals brute force", {
  set.seed(1)
  case <- mixture_case(25, sample(3, 25, TRUE))
  n <- length(case$copies)
  contrasts <- qr.Q(qr(rep(1, n)), complete = TRUE)[, -1]
  y <- crossprod(contrasts, case$target[case$copies, ])
  log_likelihood <- function(ridge, kernel) {
    covariance <- crossprod(contrasts, kernel %*% contrasts) / ridge + diag(n - 1)
    -((n - 1) * log(sum(y * solve(covariance, y))) + c(determinant(covariance)$modulus)) / 2
  }
  logs <- vapply(case$ridges$mixtures, function(mixture) {
    all <- vapply(10^seq(-3, 4, by = 0.25), log_likelihood, 1, case$kernel_of(mixture))
    expect_equal(mixture$log_likelihood, max(all))
    max(all)
  }, 1)
  posteriors <- vapply(case$ridges$mixtures, `[[`, 1, "posterior")
  expect_equal(posteriors, proportions(exp(logs - max(logs))))
})

test_that("its predictions without a row, or without a group, equal refits", {
  skip_on_cran()
  set.seed(2)
  for (rows in c(20, 90)) {
    weights <- sample(2, rows, TRUE)
    case <- mixture_case(rows, weights)
    y <- case$target[case$copies, ]
    refit <- function(row, out) {
      Reduce(`+`, lapply(case$ridges$mixtures, function(mixture) {
        kernel <- case$kernel_of(mixture)
        inner <- kernel[-out, -out] + diag(mixture$ridge, nrow(y) - length(out))
        # With a free intercept.
        dual <- solve(rbind(cbind(inner, 1), c(rep(1, nrow(inner)), 0)), rbind(y[-out, ], 0))
        mixture$posterior * drop(c(kernel[match(row, case$copies), -out], 1) %*% dual)
      }))
    }
    found <- function(...) {
      left_out_predictions(case$ridges, case$features, case$target, weights, ...)
    }
    alone <- t(sapply(seq_len(rows), function(row) refit(row, match(row, case$copies))))
    expect_equal(found(), alone, ignore_attr = TRUE)
    groups <- pmin(seq_len(rows) %/% 3, 6)
    together <- sapply(seq_len(rows), function(row) {
      refit(row, which(groups[case$copies] == groups[row]))
    })
    expect_equal(found(groups), t(together), ignore_attr = TRUE, tolerance = 1e-6)
  }
})

test_that("the Gaussian features multiply to the kernel", {
  set.seed(3)
  x <- named_matrix(50, 6)
  sides <- list(as_table(x), as_table(x))
  features <- kernel_features(sides, gaussian_kernel(as_table(x[1:30, ])))[[3]]
  kernel <- exp(-as.matrix(dist(x))^2 / 12)
  expect_equal(
    tcrossprod(features, features[1:30, ]), kernel[, 1:30], ignore_attr = TRUE,
    tolerance = 1e-4
  )
})

test_that("the teacher is calibrated, and knows nothing of shuffled labels", {
  set.seed(4)
  taught_by <- function(encoded, ordered) {
    teacher <- distillation(encoded, ordered)
    c(teacher, list(probabilities = teacher_probabilities(teacher, with_unlabelled(encoded))))
  }
  for (ordered in c(FALSE, TRUE)) {
    data <- taught(1200, 4, ordered)
    truth <- data$y[-(1:200)]
    data$y[-(1:200)] <- NA
    found <- taught_by(encoded_for(data), ordered)$probabilities[-(1:200), ]
    expect_lt(abs(mean(max.col(found) == as.integer(truth)) - mean(apply(found, 1, max))), 0.05)
    data$y[1:200] <- sample(data$y[1:200])
    noise <- taught_by(encoded_for(data), ordered)
    expect_lt(noise$evidence, least_evidence)
    own <- noise$probabilities[cbind(1:200, data$y[1:200])]
    shares <- proportions(table(data$y))
    expect_lt(abs(mean(log(own)) - sum(shares * log(shares))), 0.03)
  }
})

test_that("unlabelled rows are nearly as good as their labels, for every kind of method", {
  skip_on_cran()
  set.seed(5)
  cases <- list(
    list(), list(method = "soft"), list(method = "lgmlvq"), list(method = "grlvq"), list(band = 1),
    list(method = "mrslvq"), list(control = list(solver = "online"))
  )
  for (ordered in c(FALSE, TRUE)) {
    whole <- taught(600, 20, ordered)
    data <- transform(whole, y = replace(y, 51:600, NA))
    test <- taught(1000, 20, ordered)
    for (case in cases) {
      error <- function(data, transfer) {
        error_rate(do.call(gmlvq, c(list(y ~ . | p, data, transfer = transfer), case)), test)
      }
      expect_lt(error(data, "distil"), error(whole, "none") + 0.05, label = deparse1(case))
    }
    expect_lt(error(data, "distil"), 0.85 * error(data, "none"))
  }
  expect_refusal(lvq(y ~ . | p, data, method = "lvq1", transfer = "distil"), "cost")
})

test_that("a fit counts its labelled rows, and says how many others taught", {
  set.seed(6)
  data <- withheld()
  data$p[391:400] <- NA
  for (transfer in c("distil", "auto")) {
    fit <- gmlvq(y ~ . | p, data, transfer = transfer)
    expect_equal(nobs(fit), 40)
    text <- gsub(" +", " ", paste(capture.output(fit), collapse = " "))
    expect_match(text, "10 rows left out.*350 rows without a response taught")
    expect_equal(fit$training$error, error_rate(fit, data[1:40, ]))
    expect_equal(summary(fit)$class_means$x1, as.vector(tapply(data$x1, data$y, mean)))
    expect_equal(sum(relevances(fit, of = "before")), 1)
  }
  labelled <- function(...) coef(gmlvq(y ~ . | p, data[1:40, ], ...))
  expect_identical(coef(gmlvq(y ~ . | p, data, transfer = "fusion")), labelled(transfer = "fusion"))
  omitted <- gmlvq(y ~ . | p, data, transfer = "distil", na.action = na.omit)
  expect_identical(coef(omitted), labelled(transfer = "distil"))
})

test_that("distillation takes weights, factors, gaps and new levels, and keeps a model sparse", {
  set.seed(7)
  data <- transform(withheld(200, columns = 30), site = rep(c("a", "b"), 100))
  data$x2[c(3, 90)] <- NA
  data$p[5] <- NA
  weights <- sample(2, 200, TRUE)
  tight <- list(tolerance = 1e-10, epochs = 500, weights = "counts")
  fit <- function(...) gmlvq(y ~ . | p, ..., transfer = "distil", control = tight)
  weighted <- fit(data, weights = weights)
  repeated <- fit(data[rep(1:200, weights), ], groups = seq_len(sum(weights)))
  expect_same_fit(weighted, data, repeated, data, 1e-3)
  data$site[100] <- "new"
  fit <- lvq(y ~ . | p, data, method = "soft", transfer = "distil")
  expect_equal(fit$privileged$unlabelled, 160)
  expect_true(any(relevances(fit) == 0) && any(fit$model$curves$log_slopes != 0))
  data$x1[100] <- Inf
  expect_warning(gmlvq(y ~ . | p, data, transfer = "distil"), "do not teach.*`x1`")
})

test_that("nothing leaks from held-out rows through the unlabelled ones", {
  set.seed(8)
  data <- cbind(taught(120, 4), patient = rep(1:30, each = 4))
  data$y[c(FALSE, TRUE)] <- NA
  # The first split's predictions, after some rows' privileged values are changed.
  first <- function(splits, spoiled = NULL) {
    data$p[spoiled] <- -9 * data$p[spoiled]
    result <- withr::with_seed(
      1, gmlvq_resample(y ~ . - patient | p, data, transfer = "distil", splits = splits)
    )
    list(prob = result$predictions$prob[result$predictions$split == 1, ], rows = result$splits[[1]])
  }
  expect_sealed <- function(splits, barred, allowed) {
    expect_identical(first(splits, barred), first(splits))
    expect_false(identical(first(splits, allowed), first(splits)))
  }
  grouped <- splits_kfold(3, groups = patient)
  tested <- data$patient %in% data$patient[first(grouped)$rows$test]
  expect_sealed(grouped, which(tested), which(!tested & is.na(data$y))[1])
  expect_sealed(splits_rolling(2, gap = 4), 57:120, 56)
  expect_sealed(rep(1:2, each = 60), 1:60, 62)
  expect_sealed(list(1:60), 61:120, 60)
  expect_sealed(list(list(train = 1:60, test = 81:120)), 61:120, 60)
})

test_that("a distilled fit is taught again when it is continued, and so stays put", {
  set.seed(9)
  data <- withheld(200, columns = 5)
  for (method in c("gmlvq", "soft")) {
    first <- lvq(
      y ~ . | p, data, method = method, transfer = transfer_distil(0.8),
      control = list(tolerance = 1e-9, epochs = 1000)
    )
    again <- lvq(y ~ . | p, data, start = first)
    expect_lt(max(abs(relevances(again) - relevances(first))), 0.01)
    expect_equal(again$privileged$unlabelled, 160)
    expect_equal(lvq(y ~ . - p, data, start = first)$privileged$unlabelled, 0)
  }
})

test_that("a wild value in an unlabelled row is pointed out", {
  set.seed(10)
  data <- withheld(200, columns = 4)
  data$x1[200] <- 9999
  expect_warning(gmlvq(y ~ . | p, data, transfer = "distil"), "`x1` has 9999")
})

test_that("a column that only the unlabelled rows have leaves a sound fit", {
  set.seed(20)
  data <- withheld(200, 40, 4)
  data$x4[1:40] <- NA
  fit <- gmlvq(y ~ . | p, data, transfer = "distil")
  expect_equal(summary(fit)$fit$privileged$unlabelled, 160)
  expect_true(all(is.finite(predict(fit, data, "prob"))))
})

test_that("unlabelled rows that are unlike the labelled ones are pointed out, and others are not", {
  set.seed(21)
  data <- withheld(300, 40, 4)
  changed <- function(name, change) {
    data[-(1:40), name] <- change(data[-(1:40), name])
    gmlvq(y ~ . | p, data, transfer = "distil")
  }
  for (change in c(function(x) 1000 * x, function(x) x / 20, function(x) x + 3)) {
    expect_warning(changed("p", change), "unlike .* `p` is mostly")
    expect_warning(changed("x2", change), "`x2` is mostly")
  }
  expect_warning(changed("p", function(x) replace(x, c(TRUE, FALSE), 999)), "`p` is mostly")
  expect_warning(changed("x2", function(x) NA), "`x2` is nearly always missing")
  expect_no_warning(changed("p", function(x) 1.3 * x + 0.3))
  for (i in 1:20) expect_no_warning(encoded_for(withheld(40, 10, 30)))
})
