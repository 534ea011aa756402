# Saves a small fit of each kind, with its predictions, in the installed package's format:
# Rscript tools/make-fixtures.R
# Every later release must open them, so an existing file is never replaced.

library(lvq)
source("tests/testthat/helper-cases.R")

auto <- list(size ~ Sepal.Length + Sepal.Width + site | assay)
fits <- lapply(c(pinned_cases(), list(auto = auto)), fit_pinned)
fits$matrix <- lvq(unname(as.matrix(iris[1:4])), iris$Species)

cases <- Map(function(fit, name) {
  newdata <- flowers[c(3, 51, 71, 134), if (name == "matrix") 1:4 else TRUE]
  types <- c("class", "prob", "distance", "margin", "projection", "score")
  predictions <- suppressMessages(Map(function(type) predict(fit, newdata, type), types))
  list(fit = fit, newdata = newdata, predictions = predictions, prototypes = prototypes(fit))
}, fits, names(fits))

path <- sprintf("tests/testthat/fixtures/format-%d.rds", fits[[1]]$format)
if (file.exists(path)) stop(path, " exists, and released fixtures are never replaced")
saveRDS(cases, path, compress = "xz")
