# Sizes on both sides of every tile, register and block edge.
edge_rows <- c(1, 2, 3, 7, 8, 9, 31, 32, 33, 223, 224, 225, 449)
edge_columns <- c(1, 2, 3, 4, 5, 7, 8, 9, 13)

for (path in core_kernel_names()) {
  test_that(paste("products and moments agree with R on the path", path), {
    set.seed(1)
    worst <- 0
    for (rows in edge_rows) {
      for (columns in edge_columns) {
        x <- matrix(rnorm(rows * columns), rows)
        map <- matrix(rnorm(columns * sample(edge_columns, 1)), columns)
        weights <- runif(rows)
        worst <- with_kernels(path, max(
          worst, abs(core_project(as_table(x), map) - x %*% map),
          abs(core_second_moment(as_table(x), weights) - crossprod(x * weights, x) / sum(weights))
        ))
      }
    }
    expect_lt(worst, 1e-12)
  })
}

for (path in core_kernel_names()) {
  test_that(paste("distances agree with R on the path", path), {
    set.seed(2)
    for (rows in edge_rows) {
      for (form in c("matrix", "band", "diagonal")) {
        columns <- sample(edge_columns[-1], 1)
        size <- sample(edge_columns, 1)
        height <- switch(form,
          matrix = sample(edge_columns, 1),
          band = 3,
          diagonal = 1
        )
        model <- list(
          prototypes = matrix(rnorm(columns * size), columns), class = seq_len(size), form = form,
          omega = list(matrix(rnorm(height * columns), height)), metric = rep(1L, size)
        )
        x <- matrix(rnorm(rows * columns), rows)
        found <- with_kernels(path, core_distances(model, as_table(x), 1L))
        expect_equal(found, reference_distances(model, x), tolerance = 1e-12)
      }
    }
  })
}

# The mean cost of the margin rule, without a penalty, at a search position.
reference_cost <- function(run, position) {
  model <- run$inner
  moved <- utils::relist(position, model[c("prototypes", "omega")])
  model$prototypes <- model$prototypes + run$options$prototype_steps * moved$prototypes
  model$omega <- Map(function(omega, step) {
    omega <- omega + sweep(step, 2, run$options$metric_steps, `*`)
    omega / sqrt(sum(omega^2))
  }, model$omega, moved$omega)
  x <- core_matrix(run$training$x)
  d <- reference_distances(model, x %*% (run$options$basis %||% diag(ncol(x))))
  right <- outer(as.integer(run$training$y), model$class, `==`)
  nearest <- function(among) apply(replace(d, !among, Inf), 1, min)
  mean((nearest(right) - nearest(!right)) / (nearest(right) + nearest(!right)))
}

for (path in core_kernel_names()) {
  test_that(paste("the cost and its gradient agree with R on the path", path), {
    set.seed(3)
    for (rows in c(31, 33, 223, 225, 449)) {
      for (method in c("gmlvq", "lgmlvq", "grlvq")) {
        run <- run_for(
          blobs(rows, sample(7:10, 1), sample(2:5, 1), gap = 1), method = method, penalty = 0,
          control = list(activation = "identity")
        )
        position <- random_position(run)
        direction <- random_position(run)
        found <- with_kernels(path, objective_at(run, position))
        along <- function(step) reference_cost(run, position + step * direction)
        expect_equal(found$cost, along(0), tolerance = 1e-10)
        expect_equal(sum(found$gradient * direction), finite_difference(along, 0), tolerance = 1e-6)
      }
    }
  })
}

test_that("the wider paths give the gradient of the 128-bit one", {
  wider <- setdiff(core_kernel_names(), "vector128")
  skip_if(!length(wider), "this machine has one path")
  set.seed(3)
  for (rows in c(31, 33, 223, 225, 449)) {
    for (method in c("gmlvq", "lgmlvq", "grlvq")) {
      run <- run_for(blobs(rows, sample(7:10, 1), sample(2:5, 1), gap = 1), method = method)
      position <- random_position(run)
      on_path <- function(path) with_kernels(path, objective_at(run, position))
      for (path in wider) expect_equal(on_path(path), on_path("vector128"), tolerance = 1e-10)
    }
  }
})

test_that("the block search finds the winners of the row search on every path, ties included", {
  set.seed(4)
  data <- data.frame(x1 = sample(4, 230, TRUE), x2 = sample(4, 230, TRUE), y = gl(3, 1, 230))
  start <- data.frame(.class = rep(1:3, 2), x1 = c(1, 3, 1, 3, 2, 2), x2 = c(1, 1, 3, 3, 2, 2))
  run <- run_for(data, method = "glvq", start = start, scale = FALSE)
  run$inner$prototypes <- t(start[order(start$.class), -1])
  run$options$anchor$prototypes <- run$inner$prototypes
  run$training$x <- as_table(as.matrix(data[1:2]) + 0)
  d <- reference_distances(run$inner, data[1:2])
  pulls <- core_rule(d, run$inner$class, run$training$labels, run$options$rule)$pulls
  gradient <- -2 * (t(data[1:2]) %*% pulls - run$inner$prototypes %*% diag(colSums(pulls))) / 230
  for (path in core_kernel_names()) {
    found <- with_kernels(path, objective_at(run, numeric(12)))$gradient
    expect_equal(found, as.vector(gradient * run$options$prototype_steps))
  }
})

test_that("a row's winner is the first of its nearest prototypes on every path", {
  set.seed(5)
  rule <- run_for(blobs(), method = "lvq1")$options$rule
  for (path in core_kernel_names()) {
    for (size in c(1:18, 33, 130)) {
      model <- list(
        prototypes = rbind(sample(6, size, TRUE) + 0), class = rep(1L, size), form = "euclidean",
        omega = list(matrix(1)), metric = rep(1L, size)
      )
      x <- cbind(seq(0, 7, by = 0.5))
      d <- reference_distances(model, x)
      alone <- function(row) which(core_rule(rbind(row), model$class, 0L, rule)$pulls != 0)
      with_kernels(path, {
        expect_identical(core_winners(model, as_table(x), 1L), apply(d, 1, which.min))
        expect_identical(apply(d, 1, alone), apply(d, 1, which.min))
        expect_length(alone(rep_len(c(Inf, NaN), size)), 0)
      })
    }
  }
})

test_that("moments and class means agree with R when they are summed in shares", {
  set.seed(6)
  x <- matrix(rnorm(3 * 7500), ncol = 3)
  weights <- runif(7500)
  labels <- sample(0:2, 7500, TRUE)
  expect_equal(core_second_moment(as_table(x), weights), crossprod(x * weights, x) / sum(weights))
  expect_equal(
    core_class_means(as_table(x), labels, weights, 3L, 1L),
    unname(t(rowsum(x * weights, labels) / drop(rowsum(weights, labels))))
  )
})

test_that("a tiny distance is not lost to cancellation", {
  model <- list(
    prototypes = cbind(c(1e3, 1e3)), class = 1L, form = "matrix", omega = list(diag(2)), metric = 1L
  )
  distance <- core_distances(model, as_table(rbind(c(1e3 + 2^-30, 1e3))), 1L)
  expect_identical(distance[1], 2^-60)
})

test_that("an unknown path is refused", {
  expect_error(core_use_kernels("abacus"), "abacus")
})
