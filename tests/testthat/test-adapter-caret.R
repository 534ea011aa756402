skip_on_cran()
skip_if_not_installed("caret")

train <- function(...) {
  control <- caret::trainControl("cv", number = 3, classProbs = TRUE)
  suppressPackageStartupMessages(caret::train(..., method = lvq_caret(), trControl = control))
}

test_that("caret tunes the model, and predicts classes and probabilities", {
  set.seed(1)
  data <- xor_blobs()
  levels(data$y) <- c("unlike", "alike")
  trained <- train(y ~ ., data, tuneLength = 2)
  expect_equal(trained$bestTune$prototypes, 2)
  direct <- lvq(y ~ ., data, prototypes = 2, penalty = trained$bestTune$penalty)
  expect_equal(predict(trained, data), predict(direct, data))
  expect_equal(
    as.matrix(predict(trained, data, "prob")), predict(direct, data, "prob"), ignore_attr = TRUE
  )
  expect_equal(caret::varImp(trained, scale = FALSE)$importance$Overall, unname(relevances(direct)))
})

test_that("caret passes on order, weights and privileged columns", {
  set.seed(2)
  data <- taught(90, 4, ordered = TRUE)
  weights <- rep(1:3, 30)
  grid <- data.frame(prototypes = 1, penalty = 10)
  trained <- train(
    data[1:5], data$y, weights = weights, privileged = "p", transfer = "fusion", tuneGrid = grid
  )
  direct <- lvq(y ~ . | p, data, weights = weights, transfer = "fusion", penalty = 10)
  expect_equal(coef(trained$finalModel), coef(direct))
  expect_equal(as.character(predict(trained, data[1:4])), as.character(predict(direct, data)))
})

test_that("caret tunes the sparsity of soft", {
  set.seed(3)
  data <- blobs(90, 5, gap = 2)
  trained <- caret::train(
    data[1:5], data$y, method = lvq_caret("soft"), tuneLength = 2,
    trControl = caret::trainControl("cv", number = 3)
  )
  direct <- lvq(y ~ ., data, method = "soft", sparsity = trained$bestTune$sparsity)
  expect_equal(nrow(trained$results), 2)
  expect_equal(coef(trained$finalModel), coef(direct))
})

test_that("a bar is refused, and preProcess can leave privileged columns alone", {
  set.seed(4)
  data <- taught(90, 4)
  expect_refusal(train(y ~ x1 + x2 | p, data), "logical or")
  trained <- caret::train(
    data[1:5], data$y, method = lvq_caret("lvq1"), trControl = caret::trainControl("none"),
    preProcess = list(center = c("x1", "x2")), privileged = "p", transfer = "fusion"
  )
  expect_gt(mean(predict(trained, data[1:4]) == data$y), 0.7)
  expect_warning(
    trained <- train(data[1:5], data$y, preProcess = "scale", privileged = "p", tuneLength = 1),
    "`p`"
  )
  expect_equal(predict(trained, transform(data, p = NA_real_)), predict(trained, data))
})

test_that("a Euclidean method's importance is the spread of its prototypes", {
  trained <- caret::train(
    iris[1:4], iris$Species, method = lvq_caret("glvq"), trControl = caret::trainControl("none")
  )
  spread <- apply(coef(trained$finalModel), 2, var) / sapply(iris[1:4], var)
  expect_equal(
    caret::varImp(trained, scale = FALSE)$importance$Overall, unname(proportions(spread))
  )
})
