skip_if_not_installed("Matrix")

test_that("a sparse matrix, its dense copy and a data frame give the same model", {
  set.seed(1)
  data <- mixed_rows()
  x <- as.matrix(data[setdiff(names(data), c("g", "y"))])
  x[sample(length(x), 30)] <- NA
  for (method in c("gmlvq", "lsoft")) {
    for (scale in list("robust", TRUE, FALSE)) {
      fit <- function(x) {
        wide_fit(x, data$y, method = method, scale = scale, control = list(epochs = 10))
      }
      sparse <- fit(as_sparse(x))
      expect_same_fit(sparse, as_sparse(x), fit(x), x, 1e-9)
      expect_same_fit(sparse, x, fit(as.data.frame(x)), as_sparse(x), 1e-9)
      expect_equal(sparse$training, fit(x)$training)
    }
  }
  pattern <- methods::as(as_sparse(!is.na(x) & x > 0), "TsparseMatrix")
  expect_same_fit(wide_fit(pattern, data$y), pattern, wide_fit(as.matrix(pattern), data$y), pattern)
})

test_that("a factor gives the model of its indicators, alone, in an interaction or with gaps", {
  set.seed(2)
  data <- transform(mixed_rows(), h = factor(x2 > 0))[c("x1", "g", "h", "y")]
  data$g[1:9] <- NA
  data$h[5:20] <- NA
  indicators <- function(f) `colnames<-`(outer(f, levels(f), `==`) + 0, levels(f))
  g <- indicators(data$g)
  spelt <- unname(cbind(data$x1, g, indicators(data$h), g * data$x1))
  for (method in c("gmlvq", "lsoft")) {
    fit <- function(...) {
      wide_fit(..., method = method, sparsity = 0, flag_missing = FALSE, control = list(epochs = 9))
    }
    expect_same_fit(fit(y ~ x1 + g + h + g:x1, data), data, fit(spelt, data$y), spelt, 1e-9)
  }
})

test_that("a sparse matrix may be a column of a table, or hold the response and computed terms", {
  set.seed(3)
  data <- mixed_rows()
  words <- paste0("w", 1:6)
  nested <- data[setdiff(names(data), words)]
  nested$words <- as_sparse(data[words])
  brief <- function(...) wide_fit(..., control = list(epochs = 10))
  expect_same_fit(brief(y ~ ., nested), nested, brief(y ~ ., data), data, 1e-9)
  numbers <- transform(data[names(data) != "g"], y = as.integer(y))
  formula <- factor(y) ~ log(x1 + 9) + . + x2:w1 - x1
  sparse <- as_sparse(numbers)
  expect_same_fit(brief(formula, sparse), sparse, brief(formula, numbers), numbers)
})

test_that("the model follows neither the order of the rows nor the units, and weights are copies", {
  set.seed(4)
  data <- mixed_rows()
  control <- c(as_counts, epochs = 8)
  brief <- function(...) wide_fit(y ~ ., ..., method = "lsoft", control = control)
  fit <- brief(data)
  expect_same_fit(brief(data[sample(300), ]), data, fit, data)
  rescaled <- transform(data, x1 = 1e6 + 1000 * x1, w2 = w2 / 1e4)
  expect_same_fit(brief(rescaled), rescaled, fit, data)
  copies <- sample(3, 300, TRUE)
  expect_same_fit(brief(data, weights = copies), data, brief(data[rep(1:300, copies), ]), data)
})

test_that("one thread and two give the same bits", {
  set.seed(5)
  data <- mixed_rows(9000)
  run <- function(threads) {
    withr::local_options(lvq.threads = threads)
    fit <- wide_fit(y ~ ., data, method = "lsoft", control = list(epochs = 5))
    list(fit$model, fit$history, predict(fit, data, "prob"))
  }
  expect_identical(run(2), run(1))
})

test_that("sparsity drops the columns that say nothing, and their prototypes are shares", {
  set.seed(6)
  data <- transform(mixed_rows(900), idle = factor(sample(8, 900, TRUE)), noise = rpois(900, 0.2))
  fit <- wide_fit(y ~ ., data, method = "soft", prototypes = 1, sparsity = 60)
  expect_equal(unname(relevances(fit, "term")[c("idle", "noise")]), c(0, 0))
  expect_gt(min(relevances(fit, "term")[c("x1", "g")]), 0)
  start <- wide_fit(y ~ g, data, control = list(epochs = 0))
  expect_equal(unname(coef(start)), unname(unclass(proportions(table(data$y, data$g), 1))))
})

test_that("a new level is refused, and a missing one is counted, flagged and predicted", {
  set.seed(7)
  data <- mixed_rows()
  data$g[data$y == "c1"][1:40] <- NA
  fit <- wide_fit(y ~ g + x1, data, method = "soft")
  expect_true("is.na(g)" %in% names(relevances(fit)))
  expect_equal(fit$training$filled, 40)
  expect_refusal(predict(fit, transform(data, g = "new")), "`g`", "did not see")
  expect_identical(is.na(predict(fit, data.frame(g = NA, x1 = c(1, NA)))), c(FALSE, TRUE))
})

test_that("chunks give the model that memory gives, also from files and from sparse matrices", {
  set.seed(8)
  data <- mixed_rows(400)
  brief <- function(...) wide_fit(..., rank = 2, curves = TRUE, control = list(epochs = 10))
  whole <- brief(y ~ ., data)
  expect_same_fit(brief(y ~ ., in_chunks(data)), data, whole, data, 1e-8)
  numbers <- as_sparse(transform(data[names(data) != "g"], y = as.integer(y)))
  plain <- function(data) {
    wide_fit(factor(y) ~ ., data, rank = 2, scale = TRUE, control = list(epochs = 10))
  }
  whole <- plain(numbers)
  local_small_sample()
  withr::local_options(lvq.memory_limit = 1.2e5)
  expect_same_fit(plain(in_chunks(numbers)), numbers, whole, numbers, 1e-8)
  expect_equal(predict(whole, in_chunks(numbers)), predict(whole, numbers))
})

test_that("privileged columns teach a wide model by distillation, and it can be continued", {
  set.seed(9)
  data <- mixed_rows(1200)
  data$p <- as.integer(data$y) + rnorm(1200, sd = 0.2)
  few <- transform(data[1:800, ], y = replace(y, 31:800, NA))
  fits <- lapply(c("none", "auto"), function(transfer) {
    wide_fit(y ~ . | p, few, method = "soft", transfer = transfer)
  })
  expect_equal(fits[[2]]$privileged$transfer, "distil")
  expect_equal(fits[[2]]$privileged$unlabelled, 770)
  expect_lt(error_rate(fits[[2]], data[801:1200, ]), error_rate(fits[[1]], data[801:1200, ]))
  fit <- wide_fit(y ~ . - p, data, method = "soft", prototypes = 1, sparsity = 0)
  again <- lvq(y ~ . - p, data, start = fit)
  expect_equal(again$history[1], min(fit$history))
  expect_refusal(lvq(y ~ . - p, data, start = fit, control = list(diagonal = FALSE)), "`diagonal`")
})

test_that("what it cannot honour is refused by name, and other methods point to it", {
  set.seed(10)
  data <- transform(mixed_rows(ordered = TRUE), p = x1)
  refused <- list(
    band = list(band = 1), exclude = list(exclude = c(x1 = 1)), diagonal = list(method = "grlvq"),
    diagonal = list(method = "mlvq"), diagonal = list(ordinal = "pairs"),
    diagonal = list(control = list(solver = "adam")), log_det = list(control = list(log_det = 1)),
    diagonal = list(transfer = "fusion")
  )
  for (i in seq_along(refused)) {
    expect_refusal(do.call(wide_fit, c(list(y ~ . | p, data), refused[[i]])), names(refused)[i])
  }
  withr::local_options(lvq.memory_limit = 1e6)
  codes <- data.frame(g = gl(450, 2), y = 1:2)
  expect_refusal(gmlvq(y ~ g, codes), "diagonal = TRUE")
  expect_refusal(lvq(Matrix::Diagonal(900), codes$y, method = "soft"), "diagonal = TRUE")
})

test_that("no step holds a dense copy of a wide table, or a square matrix of its columns", {
  skip_if_not(capabilities("profmem"))
  skip_on_cran()
  set.seed(11)
  rows <- 2500
  data <- data.frame(y = gl(2, 1, rows), g = factor(sample(1200, rows, TRUE)), x = rnorm(rows))
  data$words <- Matrix::sparseMatrix(
    rep(1:rows, 4), c(sample(3000, 3 * rows, TRUE), as.integer(data$y) + rbinom(rows, 2, 0.5)),
    x = 1, dims = c(rows, 3000)
  )
  data$p <- as.integer(data$y) + rnorm(rows)
  settings <- list(method = "soft", prototypes = 2, control = list(diagonal = TRUE, epochs = 3))
  run <- function(entry, ...) suppressWarnings(do.call(entry, c(list(...), settings)))
  log <- withr::local_tempfile()
  # The words alone would take 60 MB, and the factor 24.
  Rprofmem(log, threshold = 2e7)
  withr::defer(Rprofmem(NULL))
  fit <- run(lvq, y ~ . - p, data)
  for (type in c("prob", "score", "contributions")) predict(fit, data[1:900, ], type)
  utils::capture.output(fit, summary(fit), lvq_evaluate(fit, data[-1, ]))
  ggplot2::autoplot(fit, "map", data = data)
  run(lvq, y ~ . - p, in_chunks(data, 2))
  run(lvq, y ~ . | p, replace(data, "y", list(replace(data$y, 1:999, NA))), transfer = "distil")
  run(lvq_importance, y ~ . - p, data, splits = 2)
  run(lvq_resample, data$words, data$y, splits = 2, weights = rep(1:2, each = rows / 2))
  run(lvq_tune, data$words, data$y, splits = 2, grid = list(penalty = 1:2), na.action = na.omit)
  Rprofmem(NULL)
  expect_identical(grep("^[0-9]", readLines(log), value = TRUE), character())
})

test_that("contributions in batches add up, and the default search stays wide", {
  set.seed(12)
  data <- mixed_rows()
  fit <- wide_fit(y ~ ., data, method = "lsoft")
  parts <- predict(fit, data, "contributions")
  expect_equal(rowSums(parts) + attr(parts, "baseline"), attr(parts, "lead"))
  tuned <- lvq_tune(y ~ ., data, splits = 2, control = list(diagonal = TRUE, epochs = 5))
  expect_equal(tuned$fit$model$form, "directions")
  expect_equal(predict(fit, data[100:101, ], "contributions")[, ], parts[100:101, ])
})
