# What users read most. The figures of "auto" differ in their last digits between processors, so its
# prints are of a saved fit, and the studies use a named method.

two_irises <- droplevels(iris[51:150, ])

test_that("a fit, its summary and its subgroups read as they should", {
  saved <- readRDS(test_path("fixtures", "format-4.rds"))
  expect_snapshot({
    summary(saved$additive$fit)
    saved$interacting$fit
    subgroups(saved$interacting$fit)
    predict(saved$additive$fit, flowers[71, ], "contributions")
    gmlvq(Species ~ ., iris, rank = 2)
  })
})

test_that("each study reads as it should", {
  skip_on_cran()
  set.seed(1)
  held <- gmlvq_resample(Species ~ ., two_irises, splits = 3)
  simpler <- gmlvq_resample(Species ~ Sepal.Width, two_irises, splits = 3)
  taught <- Species ~ Sepal.Length + Sepal.Width | Petal.Width
  expect_snapshot({
    held
    lvq_compare(held, simpler)
    lvq_decision(held, sensitivity = 0.9)
    lvq_evaluate(gmlvq(Species ~ ., two_irises[c(TRUE, FALSE), ]), two_irises[c(FALSE, TRUE), ])
    lvq_tune(Species ~ ., two_irises, method = "gmlvq", grid = list(rank = 1:2), splits = 3)
    gmlvq_importance(Species ~ ., two_irises, splits = 3)
    gmlvq_select(Species ~ ., two_irises, splits = 3)
    gmlvq_gain(taught, two_irises, transfer = "regression", splits = 3)
    gmlvq_learning_curve(taught, two_irises, sizes = c(20, 40), splits = 3)
  })
})
