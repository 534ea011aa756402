test_that("an ordered response selects the ordinal rule, and print says why", {
  set.seed(1)
  data <- blobs(ordered = TRUE)
  expect_output(print(gmlvq(y ~ ., data)), "ordinal thresholds, because `y` is an ordered factor")
  expect_output(print(gmlvq(y ~ ., data, ordinal = "pairs")), "OGMLVQ")
  expect_output(print(lvq(y ~ ., data, method = "mlvq")), "OMLVQ")
  off <- gmlvq(y ~ ., data, ordinal = FALSE)
  expect_output(print(off), "nominal margin, because `ordinal = FALSE`")
  expect_identical(coef(off), coef(gmlvq(y ~ ., transform(data, y = factor(y, ordered = FALSE)))))
  expect_true(is.ordered(predict(off, data)))
})

test_that("using the order lowers the rank error", {
  set.seed(2)
  errors <- replicate(5, {
    train <- blobs(80, 8, classes = 8, gap = 0.8, ordered = TRUE)
    test <- blobs(800, 8, classes = 8, gap = 0.8, ordered = TRUE)
    mae <- function(ordinal) {
      lvq_measures(test$y, predict(gmlvq(y ~ ., train, ordinal = ordinal), test))[["mae"]]
    }
    c(mae(FALSE), mae(TRUE), mae("pairs"), mae("sums"))
  })
  expect_true(all(rowMeans(errors)[-1] < rowMeans(errors)[1]))
})

test_that("reversing the levels mirrors the model", {
  set.seed(3)
  data <- blobs(120, classes = 4, gap = 2, ordered = TRUE)
  mirrored <- transform(data, y = ordered(y, rev(levels(y))))
  for (options in list(list(), list(ordinal = ordinal_pairs(1)), list(method = "mlvq"))) {
    fit <- function(data) {
      withr::with_seed(1, suppressMessages(do.call(gmlvq, c(list(y ~ ., data), options))))
    }
    expect_equal(coef(fit(mirrored))[4:1, ], coef(fit(data)), tolerance = 1e-5)
    expect_equal(
      predict(fit(mirrored), data, "prob")[, 4:1], predict(fit(data), data, "prob"),
      tolerance = 0.02
    )
  }
})

test_that("a level without rows keeps its rank", {
  set.seed(4)
  data <- blobs(120, classes = 4, gap = 2, ordered = TRUE)
  data <- data[data$y != "c2", ]
  fit <- gmlvq(y ~ ., data, control = list(epochs = 0))
  d <- distances_of(fit, data)
  costs <- vapply(seq_len(nrow(data)), function(i) {
    reference_thresholds(
      d[i, ], c(1, 3, 4), as.integer(data$y[i]), reference_phi("logistic", 5)
    )$cost
  }, 1)
  expect_equal(fit$history, mean(costs))
  expect_identical(levels(predict(fit, data)), levels(data$y))
  expect_true(all(predict(fit, data, "prob")[, "c2"] == 0))
  expect_false("c2" %in% predict(fit, data, decision = "median"))
  expect_equal(summary(fit)$never_predicted, "c2")
})

test_that("the median and the mode come from the probabilities", {
  set.seed(5)
  data <- blobs(200, classes = 5, gap = 0.7, ordered = TRUE)
  fit <- gmlvq(y ~ ., data)
  prob <- predict(fit, data, "prob")
  expect_equal(as.integer(predict(fit, data, decision = "mode")), apply(prob, 1, which.max))
  medians <- apply(prob, 1, function(p) unname(which(cumsum(p) >= 0.5)[1]))
  expect_equal(as.integer(predict(fit, data, decision = "median")), medians)
  expect_refusal(predict(gmlvq(Species ~ ., iris), iris, decision = "median"), "ordered")
})

test_that("whole numbers are nominal with a hint, and ordinal on request", {
  expect_message(gmlvq(cyl ~ mpg + wt, mtcars), "ordered()", fixed = TRUE)
  expect_silent(fit <- gmlvq(cyl ~ mpg + wt, mtcars, ordinal = TRUE))
  expect_identical(coef(fit), coef(gmlvq(ordered(cyl) ~ mpg + wt, mtcars)))
  expect_true(is.ordered(predict(fit, mtcars)))
  expect_refusal(gmlvq(Species ~ ., iris, ordinal = TRUE), "`ordered(")
  expect_refusal(gmlvq(ordered(cyl) ~ mpg, mtcars, ordinal = ordinal_pairs(2)), "`tolerance")
})

test_that("summary says whether the prototypes are in order", {
  set.seed(6)
  data <- blobs(ordered = TRUE)
  expect_true(summary(gmlvq(y ~ ., data))$in_order)
  data$y <- ordered(data$y, c("c1", "c3", "c2"))
  expect_output(print(summary(gmlvq(y ~ ., data))), "do not lie in order")
})
