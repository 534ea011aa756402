layers_of <- function(object, ...) ggplot2::ggplot_build(ggplot2::autoplot(object, ...))$data

fill_under_rows <- function(layers) {
  cells <- layers[[1]]
  nearest <- function(x, y) which.min((cells$x - x)^2 + (cells$y - y)^2)
  cells$fill[mapply(nearest, layers[[2]]$x, layers[[2]]$y)]
}

expect_drawn <- function(object, ...) {
  withr::local_pdf(NULL)
  expect_silent(plot <- plot(object, ...))
  expect_true(inherits(plot, "ggplot"))
}

test_that("every plot draws for every kind of model", {
  skip_on_cran()
  set.seed(1)
  many <- blobs(260, 40, classes = 26)
  fits <- list(
    gmlvq(y ~ ., many, rank = 1), lvq(y ~ ., many[c(1:3, 41)], method = "lgrlvq"),
    lvq(y ~ ., many[1:52, ], method = "lgmlvq", band = 1, control = list(epochs = 2)),
    gmlvq(y ~ x1, blobs(ordered = TRUE), prototypes = 2, control = list(epochs = 0))
  )
  for (fit in fits) {
    expect_drawn(fit, "contributions", many[1, ])
    expect_drawn(fit, data = many[many$y %in% c("c1", "c2"), ])
    for (type in c("relevances", "matrix", "prototypes", "eigenvalues", "history", "effects")) {
      expect_drawn(fit, type)
    }
  }
})

test_that("the map shows the projection, and at rank 2 the model's own regions", {
  fit <- gmlvq(Species ~ ., iris, rank = 2)
  layers <- layers_of(fit, data = iris)
  expect_equal(cbind(layers[[2]]$x, layers[[2]]$y), unname(predict(fit, iris, "projection")))
  expect_equal(match(layers[[2]]$colour, layers[[3]]$fill), as.integer(iris$Species))
  expect_gt(
    mean(match(fill_under_rows(layers), layers[[3]]$fill) == as.integer(predict(fit, iris))), 0.98
  )
  unlabelled <- layers_of(fit, data = iris[1:4])
  expect_equal(match(unlabelled[[2]]$colour, layers[[3]]$fill), as.integer(predict(fit, iris)))
})

test_that("ordered classes get colours of rising lightness", {
  set.seed(2)
  fills <- layers_of(gmlvq(y ~ ., blobs(100, classes = 5, ordered = TRUE)))[[2]]$fill
  lightness <- grDevices::convertColor(t(grDevices::col2rgb(fills)) / 255, "sRGB", "Lab")[, 1]
  expect_false(is.unsorted(lightness))
})

test_that("relevances are bars, or a line over wavelength", {
  set.seed(3)
  fit <- gmlvq(Species ~ ., iris)
  expect_equal(sort(layers_of(fit, "relevances")[[1]]$x), sort(unname(relevances(fit))))
  spectra <- `colnames<-`(named_matrix(40, 50), paste0("nm", seq(400, 890, by = 10)))
  expect_equal(layers_of(gmlvq(spectra, gl(2, 20)), "relevances")[[1]]$x, seq(400, 890, by = 10))
  expect_refusal(plot(fit, "pie"), "`type`")
  expect_refusal(plot(fit, "history", data = iris), "`data`")
})

test_that("the area under the drawn ROC curve is the AUC", {
  set.seed(4)
  result <- gmlvq_resample(y ~ ., blobs(100, classes = 2, gap = 1))
  curve <- layers_of(result, "roc")[[2]]
  area <- sum(diff(curve$x) * (curve$y[-1] + curve$y[-nrow(curve)]) / 2)
  expect_equal(area, result$measures$estimate[result$measures$measure == "auc"])
})

test_that("the results of resampling, tuning and the test of a gain draw", {
  skip_on_cran()
  set.seed(5)
  result <- gmlvq_resample(Species ~ ., iris)
  for (type in c("confusion", "roc", "calibration", "decision", "relevances", "map")) {
    expect_drawn(result, type)
  }
  tuned <- lvq_tune(Species ~ ., iris, grid = list(prototypes = 1:2), splits = 2)
  expect_drawn(tuned)
  expect_drawn(tuned, "map", data = iris)
  expect_drawn(gmlvq_importance(Species ~ ., iris, splits = 2), n = 2)
  expect_drawn(gmlvq_select(Species ~ ., iris, splits = 2))
  expect_drawn(counterfactuals(tuned, iris[c(1, 51), ]))
  expect_drawn(gmlvq_gain(y ~ . | p, taught(), transfer = "fusion", splits = 3))
})

test_that("the plots of evidence show the positive class, and count each row once", {
  set.seed(6)
  data <- blobs(200, classes = 2, gap = 1.5)[-seq(1, 100, 2), ]
  result <- gmlvq_resample(y ~ ., data, positive = "c1", splits = splits_kfold(3, repeats = 4))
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

caption_of <- function(...) gsub("\n", " ", ggplot2::autoplot(...)$labels$caption)

test_that("a local model of two columns has its true regions", {
  set.seed(7)
  data <- data.frame(named_matrix(400, 2))
  data$y <- factor(abs(data$x1 + 0.3 * data$x2^2) > 0.7)
  for (method in c("lgmlvq", "lsoft")) {
    fit <- lvq(y ~ ., data, method = method, sparsity = if (method == "lsoft") 0)
    layers <- layers_of(fit, data = data[1:2])
    expect_gt(mean(fill_under_rows(layers) == layers[[2]]$colour), 0.97)
  }
})

test_that("the map says which rows it shows, and shows tied ones apart", {
  set.seed(8)
  data <- data.frame(a = gl(2, 36), b = gl(2, 1, 72), y = gl(3, 24))
  fit <- gmlvq(y ~ ., data)
  expect_equal(nrow(unique(layers_of(fit, data = data)[[2]][c("x", "y")])), 72)
  expect_match(caption_of(fit, data = data), "These are the training rows.*coincide")
  expect_false(grepl("These are the training rows", caption_of(fit, data = data[1:50, ])))
  expect_match(caption_of(gmlvq(y ~ ., blobs(90, 6))), "2 of 6 axes")
  expect_drawn(gmlvq(y ~ I(1e9 * x1), blobs(), scale = FALSE))
})

test_that("held-out rows of shuffled labels overlap where training rows lie apart", {
  set.seed(9)
  data <- blobs(80, 60, classes = 2, gap = 0)
  apart <- function(points) abs(cor(points$x, points$colour == points$colour[1]))
  expect_gt(apart(layers_of(gmlvq(y ~ ., data), data = data)[[2]]), 0.6)
  expect_lt(apart(layers_of(gmlvq_resample(y ~ ., data), "map")[[1]]), 0.35)
})

test_that("the relevance plot shows the one ranking", {
  set.seed(10)
  data <- cbind(blobs(300, classes = 2, gap = 1), lot = factor(sample(10, 300, TRUE)))
  for (object in list(gmlvq(y ~ ., data), gmlvq_resample(y ~ ., data))) {
    drawn <- ggplot2::autoplot(object, "relevances", by = "term")$data
    expect_equal(sum(drawn$mean), 1)
    expect_equal(as.character(ggplot2::autoplot(object, "relevances", n = 1)$data$column), "x1")
  }
  fit <- gmlvq(y ~ x1 | x2 + x3, data, transfer = "fusion")
  expect_setequal(
    ggplot2::autoplot(fit, "relevances", of = "privileged")$data$column, c("x2", "x3")
  )
  expect_refusal(plot(fit, "map", n = 3), "`n`")
})

test_that("effects are the predicted probabilities, and curves rise", {
  set.seed(11)
  data <- transform(blobs(150, gap = 2), site = gl(3, 50), day = as.Date("2020-01-01") + 1:150)
  fit <- gmlvq(y ~ ., data, curves = TRUE)
  top <- transform(data, x1 = max(x1))
  drawn <- ggplot2::autoplot(fit, "effects", data, terms = "x1")$data
  expect_equal(
    drawn$mean[drawn$place == max(drawn$place)], unname(colMeans(predict(fit, top, "prob")))
  )
  at_site <- function(level) colMeans(predict(fit, transform(data, site = level), "prob"))
  drawn <- ggplot2::autoplot(fit, "effects", data, terms = "site")$data
  expect_equal(drawn$mean, c(t(sapply(levels(data$site), at_site))))
  expect_drawn(fit, "effects")
  curve <- ggplot2::autoplot(fit, "curves", terms = "x1")$data
  expect_equal(range(curve$x), range(data$x1))
  expect_false(is.unsorted(curve$y))
  bars <- ggplot2::autoplot(fit, "contributions", data[1, ], n = 2)$data
  expect_equal(sum(bars$value), attr(predict(fit, data[1, ], "contributions"), "lead"))
  expect_refusal(plot(fit, "contributions", data), "one row")
  expect_refusal(plot(gmlvq(y ~ ., data), "curves"), "no curves")
})

test_that("two classes have one curve, on an axis that follows it, and a lone title is whole", {
  set.seed(12)
  data <- blobs(300, 1, classes = 2, gap = 0.3)
  names(data)[1] <- "systolic_blood_pressure_at_first_visit"
  plot <- ggplot2::autoplot(gmlvq(y ~ ., data), "effects")
  expect_equal(as.character(unique(plot$data$class)), "c2")
  axis <- ggplot2::ggplot_build(plot)$layout$panel_scales_y[[1]]$get_limits()
  # The rows' distribution takes a quarter of the curve's height beneath it.
  expect_equal(axis, range(plot$data$mean) - c(diff(range(plot$data$mean)) / 4, 0))
  title <- plot$facet$params$labeller(plot$data[1, "input", FALSE])
  expect_equal(unlist(title)[[1]], names(data)[1])
})
