# The one way of choosing among candidates, be they transfers, settings or sizes: take the most
# preferred of those that the held-out rows cannot tell from the best.
#
# A comparison is a list of each candidate's `losses`, and of the paired standard `error` of the
# difference between two of them, as a function of their places.

#' The candidates that are within some standard errors of the best, in the order given
#' @param comparison A list from `compare_by_row()` or `compare_by_split()`.
#' @param margin A number of standard errors.
#' @param among An integer vector: the candidates' places, the most preferred first.
#' @param prices A numeric vector: the share by which each one's loss counts as higher.
#' @noRd
close_to_best <- function(comparison, margin, among = seq_along(comparison$losses), prices = 0) {
  losses <- comparison$losses[among] * (1 + prices)
  best <- c(which.min(losses), 1)[1]
  errors <- vapply(among, comparison$error, 1, among[best])
  among[which((losses - losses[best]) / pmax(errors, 1e-12, na.rm = TRUE) <= margin)]
}

# For so many candidates that could not be judged.
unknown_losses <- function(count) {
  list(losses = rep(NA_real_, count), error = function(a, b) NA_real_)
}

#' @param losses A matrix with one row a held-out row, and one column a candidate.
#' @param rows A list of each one's `weights`, its number as `row`, and perhaps its `group`.
#' @noRd
compare_by_row <- function(losses, rows) {
  shares <- rows$weights / sum(rows$weights)
  error <- function(a, b) {
    apart <- losses[, a] - losses[, b]
    standard_error(shares * (apart - sum(shares * apart)), rows)
  }
  list(losses = colSums(shares * losses), error = error)
}

#' @param helds A list with, for each candidate, its held-out rows of each split.
#' @param loss A function of held-out rows.
#' @noRd
compare_by_split <- function(helds, loss) {
  by_split <- lapply(helds, split_values, loss)
  list(
    losses = vapply(lapply(helds, pool), loss, 1),
    error = function(a, b) error_over_splits(by_split[[a]] - by_split[[b]], helds[[b]])
  )
}

split_values <- function(helds, value) {
  vapply(helds, function(held) tryCatch(value(held), lvq_error = function(error) NA), 1)
}
