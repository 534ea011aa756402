# The core of the metric that learns shapes, against its equations in vignette("methods").

shaped_rows <- function(rows, ordered = FALSE) {
  data <- blobs(rows, 3, gap = 1, ordered = ordered)
  data$x2 <- replace(exp(data$x2), seq(1, rows, 7), NA)
  data$x3 <- data$x3 > 0.5
  data$site <- replace(sample(c("u", "v", "w"), rows, TRUE), seq(2, rows, 9), NA)
  data
}

shape_problem <- function(data, ...) {
  setup <- read_setup(raw_for(y ~ ., data), list(...))
  training <- prepare_training(setup$encoded, setup$spec)
  rows <- slot_rows(training, training)
  rows$weights <- runif(nrow(data))
  list(basis = training$basis, form = shape_form(training, setup$spec), rows = rows)
}

# The parameters by kind, as src/lvq/model/factors.h lays them out.
factor_places <- function(problem) {
  width <- nrow(problem$form$prototypes)
  slots <- length(problem$basis$knots)
  variables <- length(problem$basis$starts) - 1
  counts <- c(
    steps = slots * width, spare = width, slopes = variables * width,
    lines = ncol(problem$basis$whitening) * width, prototypes = length(problem$form$prototypes),
    log_weights = length(problem$form$log_weights), relevances = variables, gates = slots,
    offsets = length(problem$form$class)
  )
  room <- width * ceiling(counts / width)
  Map(function(count, before) before + seq_len(count), counts, cumsum(room) - room)
}

reference_table <- function(basis, factors, v) {
  slots <- (basis$starts[v] + 1):basis$starts[v + 1]
  own <- slots[-length(slots)]
  steps <- factors$steps[own, , drop = FALSE]
  if (!is.na(basis$knots[own[1]])) steps <- apply(steps * factors$gates[own], 2, cumsum)
  bent <- steps + outer(basis$scales[own], factors$slopes[v, ])
  centred <- sweep(bent, 2, colSums(basis$shares[own] * bent))
  line <- outer(basis$scales[slots], drop(basis$whitening[v, ] %*% factors$lines))
  factors$relevances[v] * rbind(centred, factors$steps[max(slots), ]) + line
}

reference_shape_cost <- function(problem, position) {
  form <- problem$form
  factors <- lapply(factor_places(problem), function(at) position[at])
  wide <- c("steps", "slopes", "lines", "prototypes", "log_weights")
  factors[wide] <- lapply(factors[wide], matrix, ncol = nrow(form$prototypes), byrow = TRUE)
  tables <- lapply(
    seq_along(factors$relevances), reference_table, basis = problem$basis, factors = factors
  )
  table <- rbind(do.call(rbind, tables), 0)
  weights <- exp(factors$log_weights)[pmin(form$class, nrow(factors$log_weights)), ]
  losses <- vapply(seq_along(problem$rows$weights), function(i) {
    at <- problem$rows$positions[, i] + 1
    z <- colSums((1 - at %% 1) * table[floor(at), ] + (at %% 1) * table[floor(at) + 1, ])
    d <- rowSums(weights * sweep(factors$prototypes, 2, z)^2)
    target <- seq_len(max(form$class)) == problem$rows$labels[i] + 1
    reference_log_loss(d, form$class, target, factors$offsets, form$nu, form$ordinal)
  }, 1)
  sum(problem$rows$weights * losses)
}

test_that("the cost follows its equations, and its gradient their finite differences", {
  set.seed(1)
  forms <- list(
    list(FALSE, control = list(nu = Inf)), list(FALSE, control = list(nu = 8, local = "class")),
    list(TRUE, prototypes = 2, control = list(nu = 3, local = "class"))
  )
  for (form in forms) {
    problem <- do.call(shape_problem, c(list(shaped_rows(45, form[[1]])), form[-1]))
    places <- factor_places(problem)
    position <- rnorm(max(unlist(places)) + 32, sd = 0.15)
    position[c(places$relevances, places$gates)] <- 1 + position[c(places$relevances, places$gates)]
    cost <- function(position) reference_shape_cost(problem, position)
    # The derivative along one random direction within each kind of parameter.
    directions <- lapply(
      places[names(places) != "spare"], function(at) replace(0 * position, at, rnorm(length(at)))
    )
    slopes <- vapply(
      directions, function(way) finite_difference(function(t) cost(position + t * way), 0), 1
    )
    for (path in core_kernel_names()) {
      found <- with_kernels(
        path, core_shape_objective(problem$basis, problem$form, problem$rows, position)
      )
      expect_equal(found$cost, cost(position), tolerance = 1e-5)
      along <- vapply(
        directions, function(way) sum(way[seq_along(found$gradient)] * found$gradient), 1
      )
      expect_lt(max(abs(along - slopes) / (1 + abs(slopes))), 1e-4, label = path)
    }
  }
})

test_that("knots follow the values, and a common value has one with its neighbours", {
  set.seed(2)
  data <- data.frame(
    spike = c(numeric(900), rlnorm(100, 5)), few = sample(c(1, 2, 10), 1000, TRUE),
    even = runif(1000), same = 3, gap = c(NA, 1), y = gl(2, 500)
  )
  slots <- shape_problem(data)$basis
  knots <- lapply(split(slots$knots, names(data)[slots$columns]), function(own) own[!is.na(own)])
  expect_equal(knots[c("few", "gap")], list(few = c(1, 2, 10), gap = 1))
  expect_null(knots$same)
  expect_equal(knots$spike[1:2], sort(unique(data$spike))[1:2])
  expect_equal(range(knots$even), range(data$even))
  expect_lt(
    max(abs(ecdf(data$even)(knots$even) - seq(0, 1, length.out = length(knots$even)))), 0.02
  )
  expect_equal(unname(c(rowsum(slots$weights, slot_owners(slots)))), rep(1000, 4))
})

test_that("a fit's distances and contributions are those of its tables", {
  set.seed(3)
  data <- shaped_rows(200)
  rows <- transform(data[1:30, ], x1 = 2 * x1 - 2)
  parts_of <- function(fit, name) {
    shapes <- fit$model$shapes
    slots <- which(fit$design$term[shapes$columns] == match(name, names(rows)[-4]))
    own <- slots[-length(slots)]
    values <- t(shapes$values)
    found <- if (name == "site") {
      values[own[match(paste0("site=", rows$site), fit$design$columns[shapes$columns[own]])], ]
    } else {
      apply(values[own, ], 2, function(y) approx(shapes$knots[own], y, rows[[name]], rule = 2)$y)
    }
    found[is.na(rows[[name]]), ] <- rep(values[max(slots), ], each = sum(is.na(rows[[name]])))
    found
  }
  additive <- lvq(y ~ ., data, interactions = FALSE)
  local <- suppressMessages(lvq(y ~ ., data, prototypes = 2, control = list(local = "class")))
  for (fit in list(local, additive)) {
    parts <- lapply(names(rows)[-4], parts_of, fit = fit)
    expected <- t(apply(Reduce(`+`, parts), 1, function(z) {
      colSums(sapply(fit$model$omega, c)[, fit$model$metric]^2 * (z - fit$model$prototypes)^2)
    }))
    expect_equal(distances_of(fit, rows), unname(expected))
    found <- predict(fit, rows, "contributions", axis = c("c1", "c3"))
    chances <- predict(fit, rows, "prob")
    expect_equal(rowSums(found) + attr(found, "baseline"), log(chances[, 3] / chances[, 1]))
  }
  direction <- 2 * additive$model$temperature * (additive$model$prototypes %*% c(-1, 0, 1))
  expect_equal(unclass(found), sapply(parts, `%*%`, direction), ignore_attr = TRUE)
  all <- predict(additive, data, "contributions", axis = c("c1", "c3"))
  expect_lt(max(abs(colMeans(all))), 1e-10)
})

test_that("steps, U shapes, spikes, ranks and missing values are learnt as they are", {
  set.seed(4)
  n <- 4000
  data <- data.frame(
    step = runif(n), u = runif(n, -2, 2), spike = rbinom(n, 1, 0.3) * rlnorm(n, 4, 2),
    rank = ordered(sample(4, n, TRUE)), gap = replace(rnorm(n), runif(n) < 0.2, NA)
  )
  truth <- with(data, cbind(
    2 * (step > 0.6), 0.6 * u^2, 1.5 * (spike > 0), c(0, 1.5, -0.5, 1)[rank], 2 * is.na(gap)
  ))
  truth <- scale(truth, scale = FALSE)
  data$y <- runif(n) < plogis(rowSums(truth))
  fit <- lvq(y ~ ., data)
  expect_equal(nrow(prototypes(fit)), 2)
  found <- predict(fit, data, "contributions", axis = c(FALSE, TRUE))
  expect_lt(max(colMeans(abs(found - truth))), 0.15)
})

test_that("an additive model's prototypes lie among their rows, and predict as trained", {
  fit <- lvq(Species ~ ., iris, interactions = FALSE)
  means <- rowsum(predict(fit, iris, "projection"), iris$Species) / 50
  points <- crossprod(fit$model$prototypes, fit$model$shapes$axes)
  expect_lt(sum((means - points)^2), 0.05 * sum(means^2))
  set.seed(7)
  found <- list(values = matrix(rnorm(160), 16), prototypes = matrix(rnorm(64), 16), offsets = 1:4)
  chances <- function(own) {
    apply(own$values, 2, function(z) {
      reference_probabilities(colSums((z - own$prototypes)^2), 1:4, own$offsets, Inf)
    })
  }
  moved <- additive_coordinates(found, matrix(rnorm(64), 16), 1:4 / 10)
  expect_equal(log(chances(moved)), log(chances(found)))
})

test_that("beyond the training range, a prediction stays where it was at the edge", {
  set.seed(5)
  data <- transform(blobs(150, gap = 1), count = rpois(150, 0.2))
  settings <- list(list(), list(rank = 2), list(control = list(diagonal = TRUE)))
  for (own in settings) {
    fit <- do.call(lvq, c(list(y ~ ., data), own))
    for (name in c("x1", "count")) {
      at <- function(values) distances_of(fit, replace(data[1:2, ], name, list(values)))
      expect_equal(at(range(data[[name]]) + c(-50, 1e6)), at(range(data[[name]])))
    }
  }
})

test_that("a value that was never missing in training counts as typical, and not as 0", {
  set.seed(6)
  data <- data.frame(x = rnorm(400), smoker = rbinom(400, 1, 0.25))
  data$y <- runif(400) < plogis(4 * data$smoker + data$x - 1.5)
  for (control in list(list(), list(diagonal = TRUE))) {
    risks <- predict(
      lvq(y ~ ., data, control = control), list(x = numeric(3), smoker = c(0, NA, 1)), "prob"
    )
    expect_gt(min(diff(risks[, 2])), 0.05)
  }
})
