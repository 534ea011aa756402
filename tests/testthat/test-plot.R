layers_of <- function(object, ...) ggplot2::ggplot_build(ggplot2::autoplot(object, ...))$data

expect_drawn <- function(object, ...) {
  withr::local_pdf(NULL)
  expect_silent(plot <- plot(object, ...))
  expect_true(inherits(plot, "ggplot"))
}

test_that("every plot draws for every kind of model", {
  set.seed(1)
  many <- blobs(260, 40, classes = 26)
  fits <- list(
    lvq(y ~ ., many, rank = 1), lvq(y ~ ., many[c(1:3, 41)], method = "lgrlvq"),
    lvq(y ~ ., many[1:52, ], method = "lgmlvq", band = 1, control = list(epochs = 2)),
    lvq(y ~ x1, blobs(ordered = TRUE), prototypes = 2, control = list(epochs = 0))
  )
  for (fit in fits) {
    expect_drawn(fit, data = many[many$y %in% c("c1", "c2"), ])
    for (type in c("relevances", "matrix", "prototypes", "eigenvalues", "history")) {
      expect_drawn(fit, type)
    }
  }
})

test_that("the map shows the projection, and at rank 2 the model's own regions", {
  fit <- lvq(Species ~ ., iris, rank = 2)
  layers <- layers_of(fit, data = iris)
  expect_equal(cbind(layers[[2]]$x, layers[[2]]$y), unname(predict(fit, iris, "projection")))
  expect_equal(match(layers[[2]]$colour, layers[[3]]$fill), as.integer(iris$Species))
  under <- vapply(1:150, function(i) {
    which.min((layers[[1]]$x - layers[[2]]$x[i])^2 + (layers[[1]]$y - layers[[2]]$y[i])^2)
  }, 1L)
  expect_gt(
    mean(match(layers[[1]]$fill[under], layers[[3]]$fill) == as.integer(predict(fit, iris))), 0.98
  )
  unlabelled <- layers_of(fit, data = iris[1:4])
  expect_equal(match(unlabelled[[2]]$colour, layers[[3]]$fill), as.integer(predict(fit, iris)))
})

test_that("ordered classes get colours of rising lightness", {
  set.seed(2)
  fills <- layers_of(lvq(y ~ ., blobs(100, classes = 5, ordered = TRUE)))[[2]]$fill
  lightness <- grDevices::convertColor(t(grDevices::col2rgb(fills)) / 255, "sRGB", "Lab")[, 1]
  expect_false(is.unsorted(lightness))
})

test_that("relevances are bars, or a line over wavelength", {
  set.seed(3)
  fit <- lvq(Species ~ ., iris)
  expect_equal(sort(layers_of(fit, "relevances")[[1]]$x), sort(unname(relevances(fit))))
  spectra <- `colnames<-`(named_matrix(40, 50), paste0("nm", seq(400, 890, by = 10)))
  expect_equal(layers_of(lvq(spectra, gl(2, 20)), "relevances")[[1]]$x, seq(400, 890, by = 10))
  expect_refusal(plot(fit, "pie"), "`type`")
  expect_refusal(plot(fit, "history", data = iris), "`data`")
})

test_that("the area under the drawn ROC curve is the AUC", {
  set.seed(4)
  result <- lvq_resample(y ~ ., blobs(100, classes = 2, gap = 1))
  curve <- layers_of(result, "roc")[[2]]
  area <- sum(diff(curve$x) * (curve$y[-1] + curve$y[-nrow(curve)]) / 2)
  expect_equal(area, result$measures$estimate[result$measures$measure == "auc"])
})

test_that("the results of resampling, tuning and the test of a gain draw", {
  set.seed(5)
  result <- lvq_resample(Species ~ ., iris)
  for (type in c("confusion", "roc", "calibration", "decision", "relevances")) {
    expect_drawn(result, type)
  }
  tuned <- lvq_tune(Species ~ ., iris, grid = list(prototypes = 1:2), splits = 2)
  expect_drawn(tuned)
  expect_drawn(tuned, "map", data = iris)
  expect_drawn(lvq_gain(y ~ . | p, taught(), transfer = "fusion", splits = 3))
})

test_that("the plots of evidence show the positive class, and count each row once", {
  set.seed(6)
  data <- blobs(200, classes = 2, gap = 1.5)[-seq(1, 100, 2), ]
  result <- lvq_resample(y ~ ., data, positive = "c1", splits = splits_kfold(3, repeats = 4))
  figures <- glance(result)
  roc <- layers_of(result, "roc")
  expect_equal(c(roc[[4]]$x, roc[[4]]$y), c(1 - figures$specificity, figures$sensitivity))
  height <- approx(roc[[2]]$x, roc[[2]]$y, roc[[1]]$x, ties = mean)$y
  expect_true(all(roc[[1]]$ymin <= height & height <= roc[[1]]$ymax))
  expect_match(ggplot2::autoplot(result, "roc")$labels$y, "c1")
  expect_match(ggplot2::autoplot(result, "calibration", positive = "c2")$labels$x, "c2")
  expect_equal(sum(ggplot2::autoplot(result)$data$value), 150)
  held <- result$predictions
  acted <- held$prob[, "c1"] >= 0.2
  curve <- layers_of(result, "decision")[[1]]
  expect_equal(
    curve$y[curve$x == 0.2],
    c(mean(acted * (held$truth == "c1")) - mean(acted * (held$truth != "c1")) / 4, 1 / 3 - 1 / 6, 0)
  )
  expect_refusal(plot(result, positive = "c1"), "`positive`")
})
