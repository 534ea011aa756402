skip_on_cran()
two <- droplevels(iris[51:150, ])

test_that("vip ranks the terms by relevance", {
  skip_if_not_installed("vip")
  fit <- gmlvq(Species ~ ., iris)
  found <- vip::vi(fit)
  expect_equal(setNames(found$Importance, found$Variable), sort(relevances(fit), TRUE))
})

test_that("DALEX gets probabilities", {
  skip_if_not_installed("DALEX")
  tuned <- lvq_tune(Species ~ ., two, grid = list(rank = 1:2), splits = 2)
  explained <- DALEX::explain(tuned, two[1:4], two$Species == "virginica", verbose = FALSE)
  expect_equal(explained$y_hat, predict(tuned, two, "prob")[, "virginica"])
  fit <- gmlvq(Species ~ ., iris)
  explained <- DALEX::explain(fit, iris[1:4], iris$Species, verbose = FALSE)
  expect_equal(explained$y_hat, predict(fit, iris, "prob"))
  expect_equal(explained$model_info$type, "multiclass")
})

test_that("vetiver asks for the ordinary columns, and its handler predicts", {
  skip_if_not_installed("vetiver")
  data <- transform(
    two, site = gl(2, 1, 100, c("u", "v")), day = as.Date("2020-01-01") + 1:100 %% 7
  )
  fit <- gmlvq(Species ~ log(Petal.Length) + site + day | Petal.Width, data, transfer = "fusion")
  model <- vetiver::vetiver_model(fit, "irises")
  expect_named(model$prototype, c("Petal.Length", "site", "day"))
  request <- list(body = transform(data, site = as.character(site), day = format(day))[c(3, 6, 7)])
  expect_equal(vetiver::handler_predict(model)(request)$.pred_class, predict(fit, data))
  found <- vetiver::handler_predict(model, type = "prob")(request)
  expect_equal(found$.pred_virginica, predict(fit, data, "prob")[, 2])
})

test_that("vetiver's handler keeps labels as they were sent, and a tuning's decision", {
  skip_if_not_installed("vetiver")
  set.seed(1)
  data <- data.frame(x = rnorm(90), region = c("NA", "EU", " AS"), y = c("a", "b", "b"))
  fit <- gmlvq(y ~ ., data)
  for (rows in list(data[1:2], transform(data[1:2], x = sprintf("%.17g", x)))) {
    handler <- vetiver::handler_predict(vetiver::vetiver_model(fit, "regions"), type = "prob")
    expect_equal(handler(list(body = rows))$.pred_a, predict(fit, data, "prob")[, "a"])
  }
  tuned <- lvq_tune(y ~ region, data, grid = list(prototypes = 1), splits = 2, decision = "mode")
  handler <- vetiver::handler_predict(vetiver::vetiver_model(tuned, "regions"))
  expect_equal(handler(list(body = data[2]))$.pred_class, predict(tuned, data))
  expect_refusal(handler(list(body = data[1])), "`region`")
})
