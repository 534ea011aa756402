# Each term's part in one class's lead over another, at a row and against the mean row.
#
# The lead is a function of the distances, and along the line from the mean row each distance is a
# quadratic, whose change splits exactly among the columns. So all that is needed is each distance's
# weight in the lead. For the nearest prototypes that is 1 or -1. For a likelihood it changes on the
# way, and is taken as a secant over each of several steps, so that the parts still add up exactly.

#' @param fit A fit.
#' @param x A table from `model_rows()`.
#' @param axis As in `predict.lvq()`.
#' @noRd
predict_contributions <- function(fit, x, axis = NULL) {
  model <- fit$model
  distances <- prototype_distances(fit, x)
  sides <- contest_sides(fit, distances, axis)
  z <- core_matrix(x)
  weights <- if (is.null(model$nu)) {
    nearest_weights(model, distances, sides)
  } else {
    likelihood_weights(model, z, distances, sides)
  }
  by_column <- 0 * z
  for (metric in seq_along(model$omega)) {
    own <- model$metric == metric
    pulls <- t(rowSums(weights$squares[, own, drop = FALSE]) * z) -
      2 * tcrossprod(model$prototypes[, own, drop = FALSE], weights$products[, own, drop = FALSE])
    by_column <- by_column + z * t(metric_times(one_metric(model, metric), pulls))
  }
  structure(
    sum_by_term(by_column, fit), baseline = weights$baseline, lead = weights$lead,
    winner = sides$names[, 1], rival = sides$names[, 2]
  )
}

one_metric <- function(model, metric) replace(model, "omega", list(model$omega[metric]))

sum_by_term <- function(by_column, fit) {
  labels <- term_labels(fit$design)
  term <- fit$design$term[fit$scaler$active]
  sums <- matrix(0, nrow(by_column), length(labels), dimnames = list(NULL, labels))
  if (nrow(sums)) sums[, sort(unique(term))] <- t(rowsum(t(by_column), term))
  sums
}

# Two logical matrices, like the distances, that say which prototypes speak for the `winner` and the
# `rival`; and the `names` of those sides.
contest_sides <- function(fit, distances, axis) {
  by_prototype <- is.numeric(axis)
  owner <- if (by_prototype) seq_along(fit$model$class) else fit$model$class
  names <- if (by_prototype) prototype_names(fit) else fit$response$levels
  given <- if (by_prototype) axis else match(as.character(axis), names)
  if (length(given) > 2 || !all(given %in% owner) || anyDuplicated(given)) {
    refuse_argument("axis", "one or two different classes, or row numbers of `prototypes()`", axis)
  }
  rows <- nrow(distances)
  scores <- side_scores(fit$model, distances, owner)
  best <- function(scores) unique(owner)[max.col(scores, "first")]
  winner <- if (length(given) == 2) rep(given[2], rows) else best(scores)
  scores[cbind(seq_len(rows), match(winner, unique(owner)))] <- -Inf
  rival <- if (length(given)) rep(given[1], rows) else best(scores)
  list(
    winner = outer(winner, owner, `==`), rival = outer(rival, owner, `==`),
    names = cbind(names[winner], names[rival])
  )
}

# For each owner of prototypes, minus its least distance, or the log of its summed shares.
side_scores <- function(model, distances, owner = model$class) {
  if (is.null(model$nu)) {
    return(-class_distances(distances, owner))
  }
  logs <- log_shares(model, distances)
  sums <- lapply(unique(owner), function(k) log_row_sums(logs[, owner == k, drop = FALSE]))
  matrix(unlist(sums), nrow(logs), length(sums))
}

# The weights of z'Lz (`squares`) and of -2 z'Lw (`products`), for each row and prototype; the
# `lead`; and its `baseline` at the mean row.
nearest_weights <- function(model, distances, sides) {
  nearest <- function(side) col(side) == max.col(-replace(distances, !side, Inf), "first")
  weights <- nearest(sides$rival) - nearest(sides$winner)
  centre <- core_distances(model, as_table(matrix(0, 1, nrow(model$prototypes))), 1L)
  list(
    squares = weights, products = weights, lead = rowSums(weights * distances),
    baseline = drop(weights %*% centre[1, ])
  )
}

likelihood_weights <- function(model, z, distances, sides, steps = 16) {
  at <- function(share) core_distances(model, as_table(share * z), 1L)
  ends <- list(at(0), at(0.5), distances)
  along <- function(s) {
    parabola <- c((1 - s) * (1 - 2 * s), 4 * s * (1 - s), s * (2 * s - 1))
    pmax(Reduce(`+`, Map(`*`, parabola, ends)), 0)
  }
  squares <- products <- 0 * distances
  for (step in seq_len(steps)) {
    stretch <- lapply((step - 1:0) / steps, along)
    weights <- secants(model, stretch, sides$winner) - secants(model, stretch, sides$rival)
    squares <- squares + weights * (2 * step - 1) / steps^2
    products <- products + weights / steps
  }
  lead <- function(logs) side_sums(logs, sides$winner) - side_sums(logs, sides$rival)
  list(
    squares = squares, products = products, lead = lead(log_shares(model, distances)),
    baseline = lead(log_shares(model, ends[[1]]))
  )
}

side_sums <- function(logs, side) log_row_sums(replace(logs, !side, -Inf))

# Weights under which the changes in the distances over a `stretch` add up to that in the log of one
# side's summed shares.
secants <- function(model, stretch, side) {
  logs <- lapply(stretch, log_shares, model = model)
  damping <- log_log_mean(lapply(stretch, function(distances) log1p(distances / model$nu)))
  totals <- log_log_mean(lapply(logs, side_sums, side))
  replace(-exp(log_log_mean(logs) - totals - damping), !side, 0)
}

# The log of (a - b) / (log a - log b), from the two logs.
log_log_mean <- function(logs) {
  apart <- pmax(abs(logs[[1]] - logs[[2]]), 1e-300)
  pmax(logs[[1]], logs[[2]]) + log(-expm1(-apart) / apart)
}
