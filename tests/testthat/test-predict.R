fit <- gmlvq(Species ~ ., iris, prototypes = 2)
x <- scale(iris[1:4])
w <- scale(coef(fit), attr(x, "scaled:center"), attr(x, "scaled:scale"))
lambda <- relevance_matrix(fit)

test_that("distances, classes and margins follow from the prototypes and the relevance matrix", {
  d <- unname(apply(w, 1, function(p) mahalanobis(x, p, lambda, inverted = TRUE)))
  class <- prototypes(fit)$.class
  expect_equal(distances_of(fit, iris), d)
  expect_equal(predict(fit, iris), class[max.col(-d, "first")])
  rival <- vapply(1:150, function(i) min(d[i, class != class[which.min(d[i, ])]]), 1)
  best <- apply(d, 1, min)
  expect_equal(predict(fit, iris, "margin"), (rival - best) / (rival + best))
  expect_equal(relevances(fit, type = "metric"), diag(lambda))
})

test_that("the projection follows the eigenvectors, with a fixed sign", {
  found <- eigen(lambda)
  signs <- apply(found$vectors, 2, function(v) sign(v[which.max(abs(v))]))
  expected <- x %*% found$vectors %*% diag(signs * sqrt(found$values))
  expect_equal(unname(predict(fit, iris, "projection")), unname(expected))
})

test_that("every form projects to a space where its metric is Euclidean", {
  for (options in list(list(method = "grlvq"), list(band = 1), list(rank = 1))) {
    model <- do.call(gmlvq, c(list(Species ~ ., iris), options))
    offsets <- t(predict(model, iris, "projection")) - predict(
      model, prototypes(model), "projection"
    )[1, ]
    expect_equal(colSums(offsets^2), distances_of(model, iris)[, 1])
  }
})

test_that("the score runs from one prototype to another", {
  span <- w[5, ] - w[2, ]
  expected <- drop(sweep(x, 2, w[2, ]) %*% lambda %*% span) / drop(span %*% lambda %*% span)
  expect_equal(predict(fit, iris, "score", axis = c(2, 5)), unname(expected))
  single <- lvq(Species ~ ., iris, method = "grlvq")
  expect_equal(predict(single, prototypes(single), "score")[c(1, 3)], c(0, 1))
  expect_equal(
    predict(single, prototypes(single), "score", axis = c("virginica", "versicolor"))[2:3], 1:0
  )
  expect_refusal(predict(fit, iris, "score", axis = c("setosa", "rose")), "`axis`")
})

test_that("a local model says that it uses its mean metric", {
  local <- lvq(Species ~ ., iris, method = "lgmlvq")
  expect_message(z <- predict(local, iris[1:2, ], "projection"), "mean")
  mean_lambda <- Reduce(`+`, relevance_matrix(local)) / 3
  expect_equal(
    sum((z[1, ] - z[2, ])^2), unname(mahalanobis(x[1, ], x[2, ], mean_lambda, inverted = TRUE))
  )
})

test_that("ambiguous and distant rows are rejected", {
  expect_equal(is.na(predict(fit, iris, min_margin = 0.4)), predict(fit, iris, "margin") < 0.4)
  far <- apply(distances_of(fit, iris), 1, min) > 0.5
  expect_equal(is.na(predict(fit, iris, "prob", max_distance = 0.5)[, 1]), far)
})

test_that("new columns match by name, or by position without names", {
  expected <- predict(fit, iris, "prob")
  expect_identical(predict(fit, cbind(extra = "a", iris[4:1]), "prob"), expected)
  expect_identical(predict(fit, as.matrix(iris[4:1]), "prob"), expected)
  expect_identical(predict(fit, unname(as.matrix(iris[1:4])), "prob"), expected)
  expect_identical(predict(fit, unlist(iris[7, 4:1]), "prob"), expected[7, , drop = FALSE])
  expect_refusal(predict(fit, unname(as.matrix(iris[1:3]))), "3 columns", "needs 4")
  expect_refusal(predict(fit, iris[-2]), "`Sepal.Width`")
})

test_that("each type gives the same for one row as in a batch, and nothing for no rows", {
  for (type in c("class", "prob", "distance", "margin", "projection", "score")) {
    all <- predict(fit, iris, type)
    rows <- function(i) if (is.matrix(all)) all[i, , drop = FALSE] else all[i]
    expect_identical(predict(fit, iris[77, ], type), rows(77))
    expect_identical(predict(fit, iris[0, ], type), rows(0))
  }
})

test_that("a row without values is NA, and the others are kept", {
  new <- iris[c(1, 51, 101), ]
  new[2, ] <- NA
  new[3, 1] <- NA
  expect_equal(as.character(predict(fit, new)), c("setosa", NA, "virginica"))
  expect_equal(is.na(predict(fit, new, "prob")[, 1]), c(FALSE, TRUE, FALSE))
})

test_that("bad arguments and overflowing rows are refused", {
  expect_refusal(predict(fit), "`newdata`")
  expect_refusal(predict(fit, iris, type = "response"), "`type`")
  expect_refusal(predict(fit, iris, margin = 0.1), "`margin`")
  expect_refusal(predict(fit, iris, axis = 1:2), "`axis`")
  expect_refusal(predict(fit, iris, "prob", decision = "mode"), "`decision`")
  expect_refusal(predict(fit, transform(iris, Sepal.Width = 1e200)), "too large")
  expect_refusal(predict(fit, transform(iris, Sepal.Width = 1e200), "prob"), "too large")
})
