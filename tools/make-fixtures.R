# Saves a small fit of each kind, with its predictions, in the installed package's format:
# Rscript tools/make-fixtures.R
# Every later release must open them, so an existing file is never replaced.

library(lvq)
set.seed(1)

flowers <- transform(
  iris, site = rep(c("north", "south", "west"), 50), Sepal.Width = replace(Sepal.Width, 3, NA)
)
flowers$size <- cut(flowers$Petal.Length, c(0, 2, 4, 5, 7), ordered_result = TRUE)
flowers$seen <- as.Date("2020-01-01") + seq_len(150) %% 7
plain <- Species ~ Sepal.Length + Sepal.Width + Petal.Length + Petal.Width
graded <- size ~ Sepal.Length + Sepal.Width + Petal.Width
taught <- size ~ Sepal.Length + Sepal.Width + site | Petal.Width

methods <- c("gmlvq", "lgmlvq", "grlvq", "lgrlvq", "glvq", "mlvq", "rlvq", "lvq1")
fits <- c(
  sapply(methods, function(method) lvq(plain, flowers, method = method), simplify = FALSE),
  list(
    matrix = lvq(unname(as.matrix(iris[1:4])), iris$Species),
    terms = lvq(Species ~ poly(Petal.Length, 2) + log(Petal.Width) * site + size + seen, flowers),
    rank = lvq(plain, flowers, rank = 2, prototypes = 2, scale = "common"),
    band = lvq(plain, flowers, band = 1, method = "lgmlvq", control = lvq_control(local = "class")),
    thresholds = lvq(graded, flowers),
    pairs = lvq(graded, flowers, ordinal = "pairs"),
    auto = lvq(taught, flowers),
    basis = lvq(taught, flowers, method = "grlvq", transfer = "itml")
  )
)

cases <- Map(function(fit, name) {
  newdata <- flowers[c(3, 51, 71, 134), if (name == "matrix") 1:4 else TRUE]
  types <- c("class", "prob", "distance", "margin", "projection", "score")
  predictions <- sapply(types, function(type) predict(fit, newdata, type), simplify = FALSE)
  list(fit = fit, newdata = newdata, predictions = predictions, prototypes = prototypes(fit))
}, fits, names(fits))

path <- sprintf("tests/testthat/fixtures/format-%d.rds", fits[[1]]$format)
if (file.exists(path)) stop(path, " exists, and released fixtures are never replaced")
saveRDS(cases, path, compress = "xz")
