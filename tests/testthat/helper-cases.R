# The fits that the fixtures pin. test-refits.R trains them again.

flowers <- transform(
  iris, site = rep(c("north", "south", "west"), 50), Sepal.Width = replace(Sepal.Width, 3, NA)
)
flowers$size <- cut(flowers$Petal.Length, c(0, 2, 4, 5, 7), ordered_result = TRUE)
flowers$seen <- as.Date("2020-01-01") + seq_len(150) %% 7
# Without ties, at which rounding would decide which pairs ITML takes.
flowers$assay <- flowers$Petal.Width + sin(seq_len(150)) / 10

pinned_cases <- function() {
  plain <- Species ~ Sepal.Length + Sepal.Width + Petal.Length + Petal.Width
  graded <- size ~ Sepal.Length + Sepal.Width + Petal.Width
  taught <- size ~ Sepal.Length + Sepal.Width + site | assay
  methods <- c("gmlvq", "lgmlvq", "grlvq", "lgrlvq", "glvq", "mlvq", "rlvq", "lvq1")
  c(sapply(methods, function(method) list(plain, method = method), simplify = FALSE), list(
    terms = list(Species ~ poly(Petal.Length, 2) + log(Petal.Width) * site + size + seen),
    rank = list(plain, rank = 2, prototypes = 2, scale = "common"),
    band = list(plain, band = 1, method = "lgmlvq", control = list(local = "class")),
    exclude = list(plain, exclude = c(1, 0, -1, 0), class_weights = "balanced", subset = 30:150),
    online = list(plain, penalty = 5, control = list(solver = "online", learn_rate = 0.02)),
    adam = list(plain, control = list(solver = "adam", batch_size = 20, epochs = 20)),
    waypoint = list(plain, control = list(solver = "waypoint", log_det = 0.01, epochs = 30)),
    gas = list(plain, prototypes = 2, control = list(neural_gas = TRUE, epochs = 15)),
    kernel = list(plain, method = "grlvq", control = list(kernel = TRUE, activation = "swish")),
    few_rows = list(plain, subset = seq(1, 150, 5)),
    thresholds = list(graded),
    pairs = list(graded, ordinal = "pairs"),
    sums = list(graded, ordinal = ordinal_sums(1)),
    ordinal_hebbian = list(graded, method = "mlvq"),
    fusion = list(taught, transfer = "fusion"),
    regression = list(taught, method = "lgmlvq", transfer = "regression"),
    basis = list(taught, method = "grlvq", transfer = "itml"),
    distil = list(taught, transfer = "distil"),
    lvq3 = list(plain, method = "lvq3"),
    lmrslvq = list(plain, method = "lmrslvq", control = list(epochs = 15)),
    soft = list(Species ~ . - size, method = "soft", sparsity = 12, control = list(epochs = 15))
  ))
}

# More rows than any sample that shapes a fit has, and no random numbers.
many_flowers <- function(rows = 24000) {
  noise <- sin(outer(seq_len(rows), sqrt(c(2, 3, 5, 7))) * 100) / 2
  cbind(iris[rep_len(1:150, rows), 1:4] + noise, Species = rep_len(iris$Species, rows))
}

large_cases <- function() {
  methods <- c(
    "gmlvq", "lgmlvq", "grlvq", "lgrlvq", "glvq", "mlvq", "rlvq", "lvq1", "olvq1", "lvq2", "lvq3",
    "rslvq", "mrslvq", "lmrslvq", "soft", "lsoft"
  )
  data <- many_flowers()
  lapply(setNames(methods, paste("large", methods)), function(method) {
    list(Species ~ ., data = data, method = method, prototypes = 2, control = list(epochs = 3))
  })
}

fit_pinned <- function(case) {
  set.seed(1)
  if (is.null(case$method)) case$method <- "gmlvq"
  if (is.null(case$data)) case$data <- flowers
  suppressMessages(do.call(lvq, case))
}

# What a refit must give again.
training_outcome <- function(fit) {
  rows <- flowers[seq(3, 150, 12), ]
  list(
    prototypes = coef(fit), distances = predict(fit, rows, "distance"),
    probabilities = predict(fit, rows, "prob"), cost = min(fit$history)
  )
}
