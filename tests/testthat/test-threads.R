test_that("one thread and two give the same bits", {
  set.seed(1)
  data <- blobs(8000, 9, gap = 1, ordered = TRUE)
  cases <- list(
    list(), list(method = "lgmlvq", ordinal = FALSE), list(band = 1), list(method = "soft"),
    list(method = "lsoft", ordinal = FALSE), list(curves = TRUE),
    list(data = in_chunks(data, 2), method = "soft"), list(data = data[1:2000, ], method = "auto")
  )
  for (options in cases) {
    options$data <- options$data %||% data
    run <- function(threads) {
      withr::local_options(lvq.threads = threads)
      fit <- do.call(gmlvq, c(list(y ~ ., control = list(epochs = 5)), options))
      predictions <- lapply(c("class", "distance", "prob"), predict, object = fit, newdata = data)
      list(fit$model, fit$history, predictions)
    }
    expect_identical(run(2), run(1))
  }
})

test_that("an error on the calling thread joins the others and leaves R usable", {
  set.seed(2)
  run <- run_for(blobs(8000, 3), control = list(threads = 2))
  train <- function(report) {
    with(run$training, core_train(run$inner, x, labels, weights, run$options, report))
  }
  expect_error(train(function(epoch) if (epoch == 2) stop("halt")), "halt")
  expect_true(train(NULL)$converged)
})
