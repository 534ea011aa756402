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
