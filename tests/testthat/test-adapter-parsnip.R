skip_on_cran()
for (package in c("parsnip", "dials", "recipes", "workflows", "tune", "rsample")) {
  skip_if_not_installed(package)
}

test_that("a specification fits and predicts as lvq() does", {
  set.seed(1)
  data <- blobs(ordered = TRUE)
  data$site <- gl(2, 45)
  model <- parsnip::set_engine(lvq_model(prototypes = 2, rank = 2), "lvq", method = "lgmlvq")
  fitted <- parsnip::fit(model, y ~ ., data)
  direct <- lvq(y ~ ., data, prototypes = 2, rank = 2, method = "lgmlvq")
  expect_equal(predict(fitted, data)$.pred_class, predict(direct, data))
  expect_equal(predict(fitted, data, "prob")$.pred_c2, predict(direct, data, "prob")[, "c2"])
})

test_that("a workflow is tuned over all three parameters", {
  set.seed(2)
  data <- xor_blobs()
  model <- lvq_model(prototypes = tune::tune(), rank = tune::tune(), penalty = tune::tune())
  workflow <- workflows::workflow(y ~ ., model)
  space <- update(parsnip::extract_parameter_set_dials(workflow), rank = metric_rank(1:2))
  grid <- dials::grid_regular(space, levels = 2)
  expect_equal(range(grid$penalty), 10^c(0, 2.5))
  results <- tune::tune_grid(workflow, rsample::vfold_cv(data, 3), grid = grid)
  best <- tune::select_best(results, metric = "accuracy")
  final <- parsnip::fit(tune::finalize_workflow(workflow, best), data)
  expect_gt(mean(predict(final, data)$.pred_class == data$y), 0.97)
})

test_that("a workflow takes case weights, and predicts without its privileged columns", {
  set.seed(3)
  data <- taught(90, 4, ordered = TRUE)
  counts <- rep(1:3, 30)
  direct <- gmlvq(y ~ . | p, data, weights = counts, transfer = "fusion", control = as_counts)
  data$count <- parsnip::frequency_weights(counts)
  workflow <- workflows::workflow(
    step_privileged(recipes::recipe(y ~ ., data), p) |>
      recipes::step_normalize(recipes::all_numeric_predictors()),
    parsnip::set_engine(
      lvq_model(), "lvq", method = "gmlvq", privileged = "p", transfer = "fusion"
    )
  )
  fitted <- parsnip::fit(workflows::add_case_weights(workflow, count), data)
  expect_equal(
    predict(fitted, data[1:4], "prob")$.pred_a, predict(direct, data, "prob")[, "a"],
    tolerance = 1e-5
  )
})

test_that("the model registers whichever package loads first", {
  skip_if_not_installed("callr")
  skip_unless_installed()
  for (order in list(c("lvq", "parsnip"), c("parsnip", "lvq"))) {
    engines <- callr::r(function(order) {
      lapply(order, loadNamespace)
      parsnip::show_engines("lvq_model")$engine
    }, list(order))
    expect_equal(engines, "lvq")
  }
})

test_that("the engine takes soft and its settings", {
  set.seed(4)
  data <- blobs(90, 5, gap = 1)
  model <- parsnip::set_engine(lvq_model(), "lvq", method = "soft", sparsity = 8)
  direct <- lvq(y ~ ., data, method = "soft", sparsity = 8)
  found <- predict(parsnip::fit(model, y ~ ., data), data, "prob")
  expect_equal(found$.pred_c2, predict(direct, data, "prob")[, "c2"])
})

test_that("a plain fit keeps rows that lack privileged values, and never asks for them", {
  set.seed(5)
  data <- transform(taught(120, 4), weights = rnorm(120))
  data$p[31:120] <- NA
  counts <- rep(1:2, 60)
  direct <- lvq(y ~ . | p, data, transfer = "fusion", weights = counts, control = as_counts)
  model <- parsnip::set_engine(lvq_model(), "lvq", transfer = "fusion")
  named <- parsnip::set_engine(model, "lvq", transfer = "fusion", privileged = "p")
  cases <- parsnip::frequency_weights(counts)
  fits <- list(
    parsnip::fit(model, y ~ . | p, data, cases), parsnip::fit(named, y ~ ., data, cases),
    parsnip::fit(named, y ~ x1 + x2 + x3 + x4 + p + weights, data, cases),
    parsnip::fit_xy(named, data[-6], data$y, cases)
  )
  for (fit in fits) {
    expect_equal(predict(fit, data[-(5:6)], "prob")$.pred_a, predict(direct, data, "prob")[, "a"])
  }
  surveyed <- parsnip::fit(model, y ~ . | p, data, parsnip::importance_weights(counts))
  expect_output(print(surveyed$fit), "sampling weights")
  expect_refusal(parsnip::fit(workflows::workflow(y ~ x1 | x2, model), data), "logical or")
})

test_that("naming privileged columns in the recipe is enough, also for their indicators", {
  set.seed(6)
  data <- transform(taught(90, 4), grade = cut(p, 3, c("low", "mid", "high")))
  recipe <- step_privileged(recipes::recipe(y ~ ., data), p, grade)
  model <- parsnip::set_engine(lvq_model(), "lvq", transfer = "fusion")
  fitted <- parsnip::fit(workflows::workflow(recipe, model), data)
  direct <- lvq(y ~ . | p + grade, data, transfer = "fusion")
  expect_equal(predict(fitted, data[1:4], "prob")$.pred_a, predict(direct, data, "prob")[, "a"])
  fitted <- parsnip::fit(workflows::workflow(recipes::step_dummy(recipe, grade), model), data)
  expect_equal(colnames(coef(workflows::extract_fit_engine(fitted))), paste0("x", 1:4))
})

test_that("a rank is kept within the number of columns", {
  fitted <- parsnip::fit(lvq_model(rank = 4), Species ~ Petal.Length + Petal.Width, iris)
  expect_equal(fitted$fit$spec$rank, 2)
  expect_equal(dials::range_get(dials::finalize(metric_rank(), iris[1:3]))$upper, 3)
})

test_that("the engine takes the method that sizes itself", {
  fit <- parsnip::fit(parsnip::set_engine(lvq_model(), "lvq", method = "auto"), Species ~ ., iris)
  expected <- predict(lvq(Species ~ ., iris, method = "auto"), iris, "prob")
  expect_equal(as.matrix(predict(fit, iris, type = "prob")), expected, ignore_attr = TRUE)
})
