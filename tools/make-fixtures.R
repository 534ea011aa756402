# Saves small fits, their predictions and some results, in the installed package's format:
# Rscript tools/make-fixtures.R
# Every later release must open them, so an existing file is never replaced.

library(lvq)
source("tests/testthat/helper-cases.R")

auto <- list(size ~ Sepal.Length + Sepal.Width + site | assay)
fits <- lapply(c(pinned_cases(), list(auto = auto)), fit_pinned)
fits$matrix <- lvq(unname(as.matrix(iris[1:4])), iris$Species, method = "gmlvq")
wide <- list(Species ~ . - size + factor(round(assay * 2)), control = list(diagonal = TRUE))
fits$wide <- fit_pinned(c(wide, rank = 2))
fits$wide_soft <- fit_pinned(c(wide, rank = 2, method = "lsoft", sparsity = 1))
fits$self_sized <- fit_pinned(list(size ~ Sepal.Length + Sepal.Width + site, method = "auto"))
default <- list(Species ~ Sepal.Length + Sepal.Width + Petal.Width + site, method = "auto")
fits$additive <- fit_pinned(c(default, interactions = FALSE))
fits$interacting <- fit_pinned(c(default, prototypes = 2, list(control = list(local = "class"))))
fits$linear <- fit_pinned(c(default, rank = 2, list(class_weights = "balanced")))
fits$frozen <- fit_pinned(list(I(assay > median(assay)) ~ cut(Sepal.Length, 3) + Petal.Length))
fits$informed <- fit_pinned(list(Species ~ Sepal.Width + site | Petal.Width, method = "auto"))

cases <- Map(function(fit, name) {
  newdata <- flowers[c(3, 51, 71, 134), if (name == "matrix") 1:4 else TRUE]
  types <- c("class", "prob", "distance", "margin", "projection", "score")
  predictions <- suppressMessages(Map(function(type) predict(fit, newdata, type), types))
  list(
    fit = fit, newdata = newdata, predictions = predictions, prototypes = prototypes(fit),
    tested = if (name == "informed") {
      cbind(predict(fit, newdata, "prob", privileged = TRUE), predict(fit, newdata, "test_value"))
    }
  )
}, fits, names(fits))

set.seed(1)
two <- droplevels(iris[51:150, ])
resample <- lvq_resample(Species ~ ., two, splits = 3)
odd <- lvq(Species ~ ., two[c(TRUE, FALSE), ])
results <- list(
  resample = resample,
  tune = lvq_tune(Species ~ ., iris, grid = list(rank = 1:2), splits = 2),
  gain = lvq_gain(Species ~ . | Petal.Width, two, transfer = "fusion", splits = 2),
  evaluation = lvq_evaluate(odd, two[c(FALSE, TRUE), ]),
  comparison = lvq_compare(resample, lvq_resample(Species ~ Sepal.Width, two, splits = 3)),
  threshold = lvq_decision(resample, sensitivity = 0.9),
  costs = lvq_decision(resample, costs = rbind(c(0, 1), c(4, 0))),
  sets = lvq_decision(resample, coverage = 0.9),
  importance = lvq_importance(Species ~ ., two, splits = 3),
  selection = lvq_select(Species ~ ., iris, sizes = 1:3, splits = 3, decision = "mode"),
  metric = privileged_metric(Species ~ . | Petal.Width, iris, transfer = "regression"),
  counterfactuals = counterfactuals(odd, two[c(10, 70), ]),
  curve = lvq_learning_curve(Species ~ . | Petal.Width, two, sizes = c(20, 40), splits = 3),
  outside = lvq_resample(Species ~ ., two, splits = 2, learner = function(train, test) {
    predict(lvq(Species ~ ., train), test, "prob")
  }),
  drift = lvq_drift(odd, two),
  subgroups = subgroups(fits$self_sized),
  effects = lvq_effects(Species ~ Sepal.Width + Petal.Width, two)
)
results <- lapply(results, function(result) {
  list(
    result = result, tidy = tidy(result), glance = glance(result),
    predictions = if (!is.null(result[["fit"]])) predict(result, iris)
  )
})

save_new <- function(object, name) {
  path <- sprintf("tests/testthat/fixtures/%s-%d.rds", name, fits[[1]]$format)
  if (!file.exists(path)) saveRDS(object, path, compress = "xz")
}
save_new(cases, "format")
save_new(results, "classes")
