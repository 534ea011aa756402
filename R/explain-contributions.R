# Each term's contribution to one class's lead over another, at a row and against the mean row.
#
# The lead is a function of the distances, and along the line from the mean row each distance is a
# quadratic, whose change splits exactly among the columns. So all that is needed is each distance's
# weight in the lead, which the head gives: that of z'Lz as `squares` and of -2 z'Lw as `products`,
# for each row and prototype, with the `lead` and its `baseline` at the mean row.

#' @param fit A fit.
#' @param x A table from `model_rows()`.
#' @param axis As in `predict.lvq()`.
#' @noRd
predict_contributions <- function(fit, x, axis = NULL) {
  rows <- seq_len(n_rows(x))
  check_memory(
    2 * length(rows) * length(fit$design$terms), "The contributions", "Predict the rows in parts"
  )
  # The mean row has no zeros, so sparse rows are taken a few at a time.
  size <- if (any(are_in_cells(x))) max(1, limits$chunk_cells %/% n_columns(x)) else Inf
  if (length(rows) <= size) {
    return(batch_contributions(fit, x, axis))
  }
  joined_predictions(lapply(unname(split(rows, (rows - 1) %/% size)), function(at) {
    batch_contributions(fit, table_rows(x, at), axis)
  }))
}

batch_contributions <- function(fit, x, axis) {
  model <- fit$model
  distances <- prototype_distances(fit, x)
  sides <- contest_sides(fit, distances, axis)
  z <- core_matrix(x)
  weights <- head_of(fit)$lead(model, z, distances, sides)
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
  scores <- head_of(fit)$scores(fit$model, distances, owner)
  best <- function(scores) unique(owner)[max.col(scores, "first")]
  winner <- if (length(given) == 2) rep(given[2], rows) else best(scores)
  scores[cbind(seq_len(rows), match(winner, unique(owner)))] <- -Inf
  rival <- if (length(given)) rep(given[1], rows) else best(scores)
  list(
    winner = outer(winner, owner, `==`), rival = outer(rival, owner, `==`),
    names = cbind(names[winner], names[rival])
  )
}
