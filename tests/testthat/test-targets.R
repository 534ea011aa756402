rated <- function(rows = 60) {
  x <- named_matrix(rows, 3)
  odds <- exp(outer(2 * x[, 1], -1:1))
  odds[seq(1, rows, 7), 2] <- 0
  list(x = x, y = `colnames<-`(odds / rowSums(odds), c("low", "mid", "high")))
}

test_that("soft targets are the row repeated in each class, by its share", {
  set.seed(1)
  data <- rated()
  classes <- ordered(colnames(data$y)[col(data$y)], colnames(data$y))
  tight <- list(tolerance = 1e-11, epochs = 1000, weights = "counts")
  cases <- list(
    list(ordinal = FALSE), list(ordinal = TRUE), list(method = "mrslvq", ordinal = TRUE),
    list(method = "soft", ordinal = FALSE, prototypes = 2),
    list(method = "grlvq", ordinal = FALSE, class_weights = c(low = 1, mid = 3, high = 2))
  )
  for (case in cases) {
    fit <- function(...) do.call(gmlvq, c(list(..., control = tight), case))
    # Large enough that no weights are scaled up.
    soft <- fit(data$x, data$y, weights = rep(3, 60))
    repeated <- fit(data$x[row(data$y), ], classes, weights = 3 * as.vector(data$y))
    expect_same_fit(soft, data$x, repeated, data$x, tolerance = 1e-3)
    expect_equal(predict(soft, data$x, "prob"), predict(repeated, data$x, "prob"), tolerance = 1e-3)
  }
})

test_that("targets of 0 and 1 are labels, under every solver", {
  set.seed(2)
  data <- blobs(60, 3, gap = 2, ordered = TRUE)
  indicators <- `colnames<-`(diag(3)[data$y, ], levels(data$y))
  cases <- lapply(names(components$solver), function(name) {
    list(ordinal = TRUE, control = list(solver = name))
  })
  cases <- c(cases, list(list(ordinal = "pairs"), list(ordinal = FALSE, method = "soft")))
  for (case in cases) {
    fit <- function(y) withr::with_seed(1, do.call(gmlvq, c(list(data[1:3], y), case)))
    expect_same_fit(fit(indicators), data, fit(data$y), data)
  }
})

test_that("a matrix response works in a formula, in resampling and when a fit is continued", {
  set.seed(3)
  data <- do.call(data.frame, unname(rated(90)))
  data[5, 4:6] <- NA
  fit <- lvq(cbind(low, mid, high) ~ ., data, method = "soft")
  expect_equal(nobs(fit), 89)
  expect_lt(mean(abs(predict(fit, data, "prob") - as.matrix(data[4:6])), na.rm = TRUE), 0.2)
  expect_s3_class(ggplot2::autoplot(fit, data = data), "ggplot")
  again <- lvq(cbind(high, low, mid) ~ ., data, start = fit)
  expect_equal(predict(again, data, "prob"), predict(fit, data, "prob"), tolerance = 0.02)
  result <- gmlvq_resample(cbind(low, mid, high) ~ ., data, ordinal = TRUE, splits = 3)
  expect_equal(nrow(result$failures), 0)
  expect_true("mae" %in% result$measures$measure)
})

test_that("a class that is never the most probable still gets its prototype", {
  set.seed(4)
  x <- named_matrix(50, 2)
  share <- 0.2 * plogis(3 * x[, 1])
  fit <- lvq(x, cbind(well = 1 - share, ill = share), method = "soft")
  expect_equal(mean(predict(fit, x, "prob")[, "ill"]), mean(share), tolerance = 0.05)
  expect_equal(summary(fit)$never_predicted, "ill")
})

test_that("a matrix that does not hold probabilities is refused", {
  data <- withr::with_seed(5, rated())
  expect_refusal(gmlvq(data$x, unname(data$y)), "name")
  expect_refusal(gmlvq(data$x, 5 * data$y), "Row 1", "`weights`")
  expect_refusal(gmlvq(data$x, replace(data$y, 2, NA)), "Row 2")
  expect_refusal(gmlvq(data$x, cbind(a = rep(-1, 60), b = 2)), "Row 1")
  expect_refusal(lvq(data$x, data$y, method = "lvq1"), "cost")
  expect_s3_class(gmlvq(data$x, round(data$y, 2)), "lvq")
})
