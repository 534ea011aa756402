test_that("class means are those of the rows, with exact zeros", {
  data <- transform(iris, wide = factor(Petal.Width > 1))
  means <- summary(gmlvq(Species ~ ., data))$class_means
  expect_equal(means$Petal.Width, as.vector(tapply(iris$Petal.Width, iris$Species, mean)))
  expect_identical(means[["wide=TRUE"]][1], 0)
  expect_identical(means[["wide=FALSE"]][3], 0)
})

test_that("the training error counts a row as often as its weight", {
  set.seed(1)
  data <- blobs(90, gap = 1, ordered = TRUE)
  counts <- sample(9, 90, TRUE)
  fit <- gmlvq(y ~ ., data, weights = counts)
  gaps <- rep(abs(as.integer(predict(fit, data)) - as.integer(data$y)), counts)
  expect_output(print(fit), sprintf("error %.3f, MAE %.3f", mean(gaps > 0), mean(gaps)))
})
