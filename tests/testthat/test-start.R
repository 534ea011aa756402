test_that("starting prototypes are taken in the original units", {
  start <- cbind(.class = iris$Species[c(101, 1, 51, 2)], iris[c(101, 1, 51, 2), 4:1])
  fit <- gmlvq(Species ~ ., iris, start = start, control = list(epochs = 0))
  expect_equal(unname(coef(fit)), unname(as.matrix(iris[c(1, 2, 51, 101), 1:4])))
  again <- gmlvq(Species ~ ., iris, start = prototypes(fit), control = list(epochs = 0))
  expect_equal(coef(again), coef(fit))
  expect_refusal(gmlvq(Species ~ ., iris, start = start[-1, ]), "`start`", "virginica")
  expect_refusal(gmlvq(Species ~ ., iris, start = start, prototypes = 2), "`prototypes`")
})

test_that("several prototypes start at the weighted means of a class's clusters", {
  set.seed(2)
  cluster <- sample(4, 600, TRUE)
  x <- matrix(rnorm(1200, sd = 0.1), 600) + cbind(c(0, 3, 7, 12), c(0, 4, 0, 3))[cluster, ]
  weights <- runif(600, 1, 3)
  centres <- t(core_kmeans(as_table(x), weights, 4L))
  expected <- rowsum(x * weights, cluster) / drop(rowsum(weights, cluster))
  expect_equal(centres[order(centres[, 1]), ], unname(expected))
})

test_that("a fit continues from where it stopped, with its settings", {
  first <- lvq(Species ~ ., iris, method = "lgmlvq", rank = 2, control = list(epochs = 2))
  unchanged <- lvq(Species ~ ., iris, start = first, control = list(epochs = 0))
  expect_same_fit(unchanged, iris, first, iris, tolerance = 1e-12)
  more <- lvq(Species ~ ., iris, start = first, control = list(epochs = 50))
  expect_lt(min(more$history), min(first$history))
  expect_equal(dim(relevances(more, type = "metric")), c(3, 4))
})

test_that("a fit continues on a small chunk that lacks classes", {
  first <- gmlvq(Species ~ ., iris)
  chunk <- transform(iris[c(51, 52), ], Species = as.character(Species))
  unchanged <- lvq(Species ~ ., chunk, start = first, control = list(epochs = 0))
  expect_same_fit(unchanged, iris, first, iris, tolerance = 1e-8)
  expect_gt(mean(predict(lvq(Species ~ ., chunk, start = first), iris) == iris$Species), 0.9)
})

test_that("a continued fit refuses another shape, other columns and new classes", {
  first <- gmlvq(Species ~ ., iris[1:100, ])
  expect_refusal(lvq(Species ~ ., iris[1:100, ], start = first, method = "glvq"), "`method`")
  expect_refusal(lvq(Species ~ Sepal.Width, iris[1:100, ], start = first), "`Sepal.Length`")
  expect_refusal(lvq(Species ~ ., iris, start = first), "virginica")
  local <- lvq(
    Species ~ ., iris, method = "lgmlvq", prototypes = 2, control = list(local = "class")
  )
  expect_equal(
    length(relevance_matrix(lvq(Species ~ ., iris, start = local, control = list(epochs = 1)))), 3
  )
})

test_that("a continued fit keeps its transferred metric", {
  set.seed(1)
  first <- gmlvq(y ~ . | p, taught(), transfer = "regression")
  expect_equal(relevance_matrix(lvq(y ~ . | p, taught(), start = first)), relevance_matrix(first))
  data <- taught()
  folded <- lvq(y ~ . | p, data, method = "lgrlvq", transfer = "regression", penalty = 1)
  expect_equal(relevance_matrix(lvq(y ~ . | p, data, start = folded)), relevance_matrix(folded))
})

test_that("a converged fit stays where it is, however often it is continued", {
  tight <- list(tolerance = 1e-10, epochs = 1000)
  cases <- list(
    list(), list(rank = 2), list(method = "lgmlvq"), list(method = "grlvq"), list(band = 1),
    list(prototypes = 2), list(exclude = c(1, 0, 0, 1)), list(class_weights = "balanced"),
    list(control = c(tight, kernel = TRUE)),
    list(prototypes = 2, control = c(tight, neural_gas = TRUE))
  )
  for (case in cases) {
    arguments <- utils::modifyList(list(control = tight), case)
    first <- do.call(gmlvq, c(list(Species ~ ., iris), arguments))
    second <- lvq(Species ~ ., iris[150:1, ], start = first)
    again <- lvq(Species ~ ., iris, start = second)
    expect_equal(second$history[1], first$history[length(first$history)], tolerance = 1e-10)
    expect_equal(again$history[1], min(second$history), tolerance = 1e-10)
    expect_same_fit(again, iris, first, iris, tolerance = 5e-3)
  }
})

test_that("training in two parts ends where training at once does", {
  tight <- list(tolerance = 1e-10, epochs = 1000)
  part <- gmlvq(Species ~ ., iris, control = list(epochs = 2))
  whole <- gmlvq(Species ~ ., iris, control = tight)
  expect_same_fit(lvq(Species ~ ., iris, start = part, control = tight), iris, whole, iris, 1e-3)
})

test_that("a small chunk does not undo what many rows taught", {
  set.seed(3)
  first <- gmlvq(y ~ ., blobs(900, 4, gap = 3))
  after <- lvq(y ~ ., blobs(9, 4, gap = 3), start = first)
  expect_gt(relevances(first)[["x1"]], 0.6)
  expect_lt(max(abs(relevances(after) - relevances(first))), 0.05)
})

test_that("a fit of format 1 continues without drifting", {
  cases <- readRDS(test_path("fixtures", "format-1.rds"))
  for (case in cases[c("gmlvq", "lgmlvq", "grlvq", "band", "thresholds")]) {
    again <- lvq(formula(case$fit), flowers, start = case$fit)
    expect_lt(max(abs(relevances(again) - relevances(case$fit))), 0.02)
  }
})

test_that("a continued fit keeps what a new control does not name", {
  set.seed(4)
  continue <- function(fit, ...) lvq(Species ~ ., iris, start = fit, control = list(...))
  first <- gmlvq(Species ~ ., iris, control = list(solver = "adam", batch_size = 16, kernel = TRUE))
  expect_output(print(continue(first, epochs = 1)), "Adam")
  expect_equal(continue(first, epochs = 1)$spec$control$batch_size, 16)
  expect_output(print(continue(first, solver = "lbfgs")), "L-BFGS")
  plain <- gmlvq(Species ~ ., iris)
  expect_equal(
    min(continue(first, solver = "lbfgs", kernel = FALSE)$history), min(plain$history),
    tolerance = 0.01
  )
  second <- continue(gmlvq(Species ~ ., iris, prototypes = 2))
  expect_equal(nrow(coef(lvq(Species ~ ., iris, start = second, prototypes = 2))), 6)
  expect_refusal(lvq(Species ~ ., iris, start = second, prototypes = 1), "`prototypes`")
})
