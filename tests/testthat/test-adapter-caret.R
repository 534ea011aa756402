skip_on_cran()
skip_if_not_installed("caret")

train <- function(..., method = "gmlvq") {
  control <- caret::trainControl("cv", number = 3, classProbs = TRUE)
  model <- lvq_caret(method)
  suppressPackageStartupMessages(caret::train(..., method = model, trControl = control))
}

test_that("caret tunes the model, and predicts classes and probabilities", {
  set.seed(1)
  data <- xor_blobs()
  levels(data$y) <- c("unlike", "alike")
  trained <- train(y ~ ., data, tuneLength = 2)
  expect_equal(trained$bestTune$prototypes, 2)
  direct <- gmlvq(y ~ ., data, prototypes = 2, penalty = trained$bestTune$penalty)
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
  direct <- gmlvq(y ~ . | p, data, weights = weights, transfer = "fusion", penalty = 10)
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

test_that("by default caret fits the plain call once, and gives its ranking", {
  set.seed(2)
  data <- cbind(blobs(150, 2, 2, gap = 2), site = factor(sample(8, 150, TRUE)))
  x <- data[c("site", "x2", "x1")]
  trained <- caret::train(x, data$y, method = lvq_caret(), trControl = caret::trainControl("cv", 2))
  direct <- lvq(x, data$y)
  expect_equal(nrow(trained$results), 1)
  expect_equal(predict(trained, x), predict(direct, x))
  importance <- caret::varImp(trained, scale = FALSE)$importance
  expect_equal(importance[names(x), "Overall"], unname(relevances(direct, "term")))
  expect_equal(rownames(importance)[1], "x1")
  held <- train(x, data$y, method = "auto", tuneGrid = data.frame(prototypes = 1, penalty = 3:4))
  expect_equal(held$finalModel$spec$arguments$penalty, held$bestTune$penalty)
})
