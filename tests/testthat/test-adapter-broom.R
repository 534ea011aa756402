test_that("the tidy verbs repeat what the accessors say", {
  fit <- lvq(Species ~ ., iris, method = "lgmlvq", prototypes = 2)
  tidied <- tidy(fit)
  cells <- cbind(tidied$prototype, tidied$term)
  expect_equal(tidied$estimate, coef(fit)[cells])
  expect_equal(tidied$relevance, relevances(fit, type = "metric")[cells])
  expect_equal(glance(fit)$training_error, mean(predict(fit, iris) != iris$Species))
  augmented <- augment(fit, iris)
  expect_equal(augmented[1:5], iris)
  expect_equal(augmented$.pred_class, predict(fit, iris))
  expect_equal(augmented$.pred_setosa, predict(fit, iris, "prob")[, "setosa"])
  expect_refusal(augment(fit), "`newdata`")
})

test_that("augment() follows a decision", {
  set.seed(7)
  data <- blobs(200, classes = 2, gap = 1)[-seq(1, 150, 2), ]
  fit <- gmlvq(y ~ ., data)
  modes <- predict(fit, data, decision = "mode")
  expect_false(identical(modes, predict(fit, data)))
  expect_identical(augment(fit, data, decision = "mode")$.pred_class, modes)
})
