# A learnt curve bends a standardised column. src/lvq/model/curves.h has the equations.

#' Straight curves, to be learnt
#' @param x A standardised table without missing values.
#' @param weights A numeric vector: the case weights.
#' @param columns An integer vector: those that have more than two values.
#' @noRd
new_curves <- function(x, weights, columns) {
  sample <- weighted_sample(weights, limits$quantile_rows)
  basis <- core_curve_basis(table_columns(table_rows(x, sample$rows), columns), sample$weights)
  curves <- c(basis, list(columns = columns, log_slopes = 0 * basis$means))
  some_curves(curves, basis$knots[3, ] > basis$knots[2, ])
}

# NULL if none is kept.
some_curves <- function(curves, kept) {
  for (name in c("knots", "means", "covariances", "log_slopes")) {
    curves[[name]] <- curves[[name]][, kept, drop = FALSE]
  }
  curves$columns <- curves$columns[kept]
  if (any(kept)) curves
}

bend <- function(x, curves) {
  if (is.null(curves)) {
    return(x)
  }
  with_dense_values(x, function(dense, at) {
    core_bend(dense, replace(curves, "columns", list(match(curves$columns, at))))
  })
}

# The curves' values at their knots.
knot_values <- function(curves) {
  core_bend(as_table(curves$knots), replace(curves, "columns", list(seq_along(curves$columns))))
}

# `points` has one point a column.
unbend <- function(points, curves) {
  values <- optional(knot_values, curves)
  for (j in seq_along(curves$columns)) {
    bent <- points[curves$columns[j], ]
    inside <- pmin(pmax(bent, values[1, j]), values[nrow(values), j])
    points[curves$columns[j], ] <- bent - inside +
      stats::approx(values[, j], curves$knots[, j], inside, ties = "ordered")$y
  }
  points
}
