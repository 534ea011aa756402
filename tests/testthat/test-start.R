test_that("starting prototypes are taken in the original units", {
  start <- cbind(.class = iris$Species[c(101, 1, 51, 2)], iris[c(101, 1, 51, 2), 4:1])
  fit <- lvq(Species ~ ., iris, start = start, control = list(epochs = 0))
  expect_equal(unname(coef(fit)), unname(as.matrix(iris[c(1, 2, 51, 101), 1:4])))
  again <- lvq(Species ~ ., iris, start = prototypes(fit), control = list(epochs = 0))
  expect_equal(coef(again), coef(fit))
  expect_refusal(lvq(Species ~ ., iris, start = start[-1, ]), "`start`", "virginica")
  expect_refusal(lvq(Species ~ ., iris, start = start, prototypes = 2), "`prototypes`")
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
  expect_equal(dim(relevances(more)), c(3, 4))
})

test_that("a fit continues on a small chunk that lacks classes", {
  first <- lvq(Species ~ ., iris)
  chunk <- transform(iris[c(51, 52), ], Species = as.character(Species))
  unchanged <- lvq(Species ~ ., chunk, start = first, control = list(epochs = 0))
  expect_same_fit(unchanged, iris, first, iris, tolerance = 1e-8)
  expect_gt(mean(predict(lvq(Species ~ ., chunk, start = first), iris) == iris$Species), 0.9)
})

test_that("a continued fit refuses another shape, other columns and new classes", {
  first <- lvq(Species ~ ., iris[1:100, ])
  expect_refusal(lvq(Species ~ ., iris[1:100, ], start = first, method = "glvq"), "`method`")
  expect_refusal(lvq(Species ~ Sepal.Width, iris[1:100, ], start = first), "`Sepal.Length`")
  expect_refusal(lvq(Species ~ ., iris, start = first), "virginica")
  local <- lvq(
    Species ~ ., iris, method = "lgmlvq", prototypes = 2, control = list(local = "class")
  )
  expect_equal(
    nrow(relevances(lvq(Species ~ ., iris, start = local, control = list(epochs = 1)))), 3
  )
})

test_that("a continued fit keeps its transferred metric", {
  set.seed(1)
  first <- lvq(y ~ . | p, taught(), transfer = "regression")
  expect_equal(relevances(lvq(y ~ . | p, taught(), start = first)), relevances(first))
  data <- taught()
  folded <- lvq(y ~ . | p, data, method = "lgrlvq", transfer = "regression", penalty = 1)
  expect_equal(relevance_matrix(lvq(y ~ . | p, data, start = folded)), relevance_matrix(folded))
})
