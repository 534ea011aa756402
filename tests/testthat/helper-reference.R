# Plain R, written from the equations of vignette("methods"). A rule takes one row's distances `d`,
# the prototypes' ranks and the row's rank, and returns its cost and pulls.

reference_phi <- function(activation, slope) {
  switch(activation,
    identity = function(mu) mu,
    logistic = function(mu) plogis(slope * mu),
    softplus = function(mu) log(1 + exp(slope * mu)) / slope,
    swish = function(mu) mu * plogis(slope * mu)
  )
}

nearest_of <- function(d, among) which(among)[which.min(d[among])]

# The contest between weighted sums over the prototypes `right` and `wrong`.
reference_contest <- function(d, right, wrong, phi, right_weights = 1, wrong_weights = 1) {
  a <- sum(right_weights * d[right])
  b <- sum(wrong_weights * d[wrong])
  pulls <- numeric(length(d))
  if (a + b == 0) {
    return(list(cost = phi(0), pulls = pulls))
  }
  mu <- (a - b) / (a + b)
  slope <- (phi(mu + 1e-6) - phi(mu - 1e-6)) / 2e-6
  pulls[right] <- 2 * slope * right_weights * b / (a + b)^2
  pulls[wrong] <- -2 * slope * wrong_weights * a / (a + b)^2
  list(cost = phi(mu), pulls = pulls)
}

add_outcomes <- function(outcomes, size, weights = rep(1, length(outcomes))) {
  total <- list(cost = 0, pulls = numeric(size))
  for (i in seq_along(outcomes)) {
    total <- Map(function(a, b) a + weights[i] * b, total, outcomes[[i]])
  }
  total
}

reference_margin <- function(d, ranks, rank, phi) {
  reference_contest(d, nearest_of(d, ranks == rank), nearest_of(d, ranks != rank), phi)
}

reference_gas <- function(d, ranks, rank, phi, range) {
  right <- which(ranks == rank)[order(d[ranks == rank])]
  weights <- exp(-(seq_along(right) - 1) / range)
  outcomes <- lapply(right, function(k) reference_contest(d, k, nearest_of(d, ranks != rank), phi))
  add_outcomes(outcomes, length(d), weights / sum(weights))
}

reference_thresholds <- function(d, ranks, rank, phi) {
  outcomes <- lapply(min(ranks):(max(ranks) - 1), function(cut) {
    own_side <- (ranks <= cut) == (rank <= cut)
    reference_contest(d, nearest_of(d, own_side), nearest_of(d, !own_side), phi)
  })
  add_outcomes(outcomes, length(d))
}

reference_sets <- function(d, ranks, rank, tolerance, widths) {
  h <- abs(ranks - rank)
  right <- vapply(unique(ranks[h <= tolerance]), function(r) nearest_of(d, ranks == r), 1L)
  if (all(h <= tolerance)) {
    return(NULL)
  }
  middle <- median(d[h > tolerance])
  wrong <- which(h > tolerance & d <= middle)
  right <- right[order(d[right])]
  wrong <- wrong[order(d[wrong])]
  list(
    right = right, wrong = wrong, right_weights = exp(-h[right]^2 / (2 * widths[1]^2)),
    wrong_weights = exp(-(max(h[wrong]) - h[wrong])^2 / (2 * widths[2]^2)) *
      exp(-d[wrong] / (2 * widths[3]^2 * middle))
  )
}

reference_pairs <- function(d, ranks, rank, phi, tolerance, widths, summed = FALSE) {
  s <- reference_sets(d, ranks, rank, tolerance, widths)
  pairs <- seq_len(min(length(s$right), length(s$wrong)))
  outcomes <- lapply(if (summed && length(pairs)) list(pairs) else pairs, function(i) {
    reference_contest(d, s$right[i], s$wrong[i], phi, s$right_weights[i], s$wrong_weights[i])
  })
  add_outcomes(outcomes, length(d))
}

reference_hebbian <- function(d, ranks, rank) {
  wrong <- ranks[which.min(d)] != rank
  list(cost = as.double(wrong), pulls = replace(0 * d, which.min(d), if (wrong) -0.5 else 0.5))
}

reference_ordinal_hebbian <- function(d, ranks, rank, tolerance, widths) {
  s <- reference_sets(d, ranks, rank, tolerance, widths)
  pulls <- 0 * d
  if (!is.null(s)) {
    pulls[s$right] <- s$right_weights / 2
    pulls[s$wrong] <- -s$wrong_weights / sum(s$wrong_weights) * sum(s$right_weights) / 4
  }
  list(cost = abs(ranks[which.min(d)] - rank), pulls = pulls)
}

# Omega as a full matrix, from the core's layout.
reference_omega <- function(parameters, form) {
  if (form == "matrix") {
    return(parameters)
  }
  if (form == "directions") {
    return(rbind(diag(parameters[1, ], ncol(parameters)), parameters[-1, ]))
  }
  stopifnot(form %in% c("band", "diagonal", "euclidean"))
  half <- (nrow(parameters) - 1) / 2
  omega <- matrix(0, ncol(parameters), ncol(parameters))
  for (j in seq_len(ncol(omega))) {
    for (i in max(1, j - half):min(ncol(omega), j + half)) {
      omega[i, j] <- parameters[half + 1 + i - j, j]
    }
  }
  omega
}

# One row of `x` a row, one column a prototype.
reference_distances <- function(model, x) {
  distances <- vapply(seq_along(model$class), function(k) {
    omega <- reference_omega(model$omega[[model$metric[k]]], model$form)
    colSums((omega %*% (t(x) - model$prototypes[, k]))^2)
  }, numeric(nrow(x)))
  matrix(distances, nrow(x))
}

# One online step for the row `x`.
reference_step <- function(model, x, pulls, rates) {
  after <- model
  for (g in seq_along(model$omega)) {
    omega <- reference_omega(model$omega[[g]], model$form)
    own <- which(model$metric == g)
    e <- x - model$prototypes[, own, drop = FALSE]
    pulled <- e %*% diag(pulls[own], length(own))
    after$prototypes[, own] <- model$prototypes[, own] + 2 * rates[1] * crossprod(omega) %*% pulled
    if (model$form == "diagonal") {
      relevances <- pmax(diag(omega)^2 - rates[2] * rowSums(pulled * e), 0)
      omega <- diag(sqrt(relevances / sum(relevances)))
    } else if (model$form != "euclidean") {
      allowed <- reference_omega(1 + 0 * model$omega[[g]], model$form)
      omega <- allowed * (omega - 2 * rates[2] * omega %*% pulled %*% t(e))
      omega <- omega / sqrt(sum(omega^2))
    }
    after$omega[[g]] <- omega
  }
  replace(after, "form", "matrix")
}

finite_difference <- function(f, at, step = 1e-6) {
  vapply(seq_along(at), function(i) {
    (f(replace(at, i, at[i] + step)) - f(replace(at, i, at[i] - step))) / (2 * step)
  }, 1)
}

# The classes' probabilities, by their ranks from 1 to `classes`.
reference_probabilities <- function(d, ranks, offsets, nu, classes = max(ranks)) {
  g <- offsets - if (is.finite(nu)) nu * log1p(d / nu) else d
  shares <- exp(g - max(g)) / sum(exp(g - max(g)))
  vapply(seq_len(classes), function(rank) sum(shares[ranks == rank]), 1)
}

reference_log_loss <- function(d, ranks, target, offsets, nu, ordinal) {
  p <- reference_probabilities(d, ranks, offsets, nu, length(target))
  if (!ordinal) {
    return(-sum((target * log(p))[target > 0]))
  }
  -sum(vapply(min(ranks):(max(ranks) - 1), function(cut) {
    below <- seq_along(p) <= cut
    sum(target[below]) * log(sum(p[below])) + sum(target[!below]) * log(sum(p[!below]))
  }, 1))
}

# A column through the curve with these knots and log slopes, at its own mean and variance.
reference_curve <- function(x, knots, log_slopes) {
  values <- cumsum(c(0, exp(log_slopes) * diff(knots)))
  bent <- approx(knots, values, x, ties = "ordered")$y
  mean(x) + sd(x) * (bent - mean(bent)) / sd(bent)
}
