mixed <- function(rows = 150, ...) {
  data <- blobs(rows, gap = 2, ...)
  data$site <- factor(ifelse(data$x1 + 2 * rnorm(rows) > 4, "a", sample(c("b", "c"), rows, TRUE)))
  data$count <- rpois(rows, as.integer(data$y))
  data
}

test_that("contributions add up to the lead, for every kind of model", {
  set.seed(1)
  for (ordered in c(FALSE, TRUE)) {
    data <- mixed(ordered = ordered)
    data$x2[1:5] <- NA
    for (method in c("gmlvq", "lgmlvq", "lgrlvq", "lvq1", "soft", "lsoft", "mrslvq")) {
      fit <- suppressMessages(lvq(y ~ ., data, method = method))
      parts <- predict(fit, data, "contributions")
      expect_equal(colnames(parts), c("x1", "x2", "x3", "site", "count"))
      expect_equal(rowSums(parts) + attr(parts, "baseline"), attr(parts, "lead"), tolerance = 1e-8)
      soft <- !is.null(fit$model$nu)
      scores <- if (soft) log(predict(fit, data, "prob")) else -predict(fit, data, "distance")
      expect_equal(
        attr(parts, "lead"), apply(unname(scores), 1, function(s) -diff(sort(s, TRUE))[1])
      )
    }
  }
})

test_that("a contribution is what is lost when its term goes to the mean, if the lead is linear", {
  fit <- gmlvq(Species ~ ., iris)
  axis <- c("versicolor", "virginica")
  lead <- function(rows) drop(predict(fit, rows, "distance")[, axis] %*% c(1, -1))
  expected <- sapply(names(iris)[1:4], function(name) {
    lead(iris) - lead(replace(iris, name, mean(iris[[name]])))
  })
  expect_equal(predict(fit, iris, "contributions", axis = axis)[, ], expected)
  expect_equal(dim(predict(fit, iris[0, ], "contributions")), c(0, 4))
  expect_true(is.na(attr(predict(fit, iris[NA_integer_, ], "contributions"), "lead")))
})

# The least sum of |move| + 0.01 move^2, with the move split into its two signs.
least_by_quadprog <- function(fit, row, data, target) {
  spread <- sapply(data, function(x) sqrt(mean((x - mean(x))^2)))
  leads <- function(move) {
    distances <- predict(fit, row + move * spread, "distance")[1, ]
    distances[names(distances) != target] - distances[target]
  }
  size <- length(spread)
  slopes <- apply(diag(size), 1, leads) - leads(0)
  room <- unlist(c((sapply(data, max) - row) / spread, (row - sapply(data, min)) / spread))
  found <- quadprog::solve.QP(
    diag(0.02, 2 * size), rep(-1, 2 * size),
    t(rbind(cbind(slopes, -slopes), diag(2 * size), -diag(2 * size))),
    c(-leads(0), 0 * room, -room)
  )$solution
  unlist(row) + (found[1:size] - found[-(1:size)]) * spread
}

test_that("with one metric, a counterfactual is the solution of the quadratic programme", {
  skip_if_not_installed("quadprog")
  set.seed(2)
  data <- blobs(150, 4, gap = 1)
  data$x2 <- data$x2 + 2 * (data$y == "c2")
  fit <- gmlvq(y ~ ., data)
  for (i in which(predict(fit, data) != "c3")[1:8]) {
    found <- unlist(counterfactuals(fit, data[i, 1:4], "c3"))
    expect_lt(max(abs(found - least_by_quadprog(fit, data[i, 1:4], data[1:4], "c3"))), 0.01)
  }
})

test_that("counterfactuals are in their class and in range, and keep what is fixed", {
  set.seed(3)
  for (method in c("gmlvq", "lgmlvq", "soft")) {
    data <- mixed(ordered = method != "lgmlvq")
    fit <- lvq(y ~ ., data, method = method)
    found <- counterfactuals(fit, data[1:4, ], "c2", fixed = "x2")
    expect_true(all(predict(fit, found) == "c2"))
    expect_identical(found$x2, data$x2[1:4])
    expect_identical(lapply(found, class), lapply(data, class))
    expect_true(all(found$x1 >= min(data$x1) & found$x1 <= max(data$x1)))
    expect_equal(nrow(tidy(found)), sum(as.matrix(found[1:4, ] != data[1:4, ])))
  }
  fit <- gmlvq(Species ~ ., iris)
  stuck <- counterfactuals(fit, iris[1, ], "virginica", fixed = names(iris)[2:4])
  expect_true(all(is.na(stuck)))
  expect_output(print(stuck), "no change")
  expect_refusal(counterfactuals(fit, iris[1, ], "rose"), "`class`")
  expect_refusal(counterfactuals(fit, iris[1, ], fixed = "Petal.Wdth"), "Petal.Width")
})

test_that("a counterfactual changes a category where nothing else will do", {
  set.seed(4)
  data <- mixed(classes = 2)
  data$site <- factor(ifelse(data$y == "c1", "a", sample(c("b", "c"), 150, TRUE)))
  fit <- gmlvq(y ~ x2 + site, data)
  expect_equal(tidy(counterfactuals(fit, data[1, ], fixed = "x2"))[c("column", "from")], data.frame(
    column = "site", from = "a"
  ))
})

test_that("exemplars are the nearest real rows", {
  fit <- gmlvq(Species ~ ., iris, prototypes = 2)
  found <- exemplars(fit, iris, n = 2)
  expect_equal(found$.row, c(apply(predict(fit, iris, "distance"), 2, order)[1:2, ]))
  expect_equal(found[names(iris)], iris[found$.row, ], ignore_attr = TRUE)
})

test_that("print() lists only what leads, and cautions when the rows are few", {
  set.seed(5)
  data <- cbind(blobs(600, classes = 2, gap = 1.5), lot = factor(sample(10, 600, TRUE)))
  printed <- capture.output(print(gmlvq(y ~ ., data)))
  expect_match(grep("^Relevant", printed, value = TRUE), "^Relevant: +x1 ")
  expect_false(any(grepl("lot|Caution", printed)))
  expect_output(print(gmlvq(y ~ ., blobs(40, 30))), "flatters")
})
