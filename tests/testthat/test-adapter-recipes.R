skip_on_cran()
skip_if_not_installed("recipes")

test_that("the step supplies absent privileged columns, and leaves present ones", {
  recipe <- step_privileged(recipes::recipe(Species ~ ., iris), Petal.Length, id = "hide")
  expect_equal(tidy(recipe, 1), data.frame(terms = "Petal.Length", id = "hide"))
  trained <- recipes::prep(recipes::prep(recipe), iris, fresh = TRUE)
  expect_equal(recipes::bake(trained, iris[1:3, -3])$Petal.Length, rep(NA_real_, 3))
  expect_equal(recipes::bake(trained, iris, recipes::all_predictors())$Petal.Length, iris[[3]])
  expect_error(recipes::bake(trained, iris[-1]), "Sepal.Length")
})

test_that("a selection of no columns is empty", {
  recipe <- step_privileged(recipes::recipe(Species ~ ., iris), recipes::all_nominal_predictors())
  expect_equal(nrow(tidy(recipes::prep(recipe), 1)), 0)
})
