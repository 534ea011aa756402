# A wide model treats a column that is mostly zero as sparse, however the user stored it: its zeros
# stay zeros until it is centred, and a missing value is one of them.

# `summary` is from `core_summary()`. The other columns take at most three times their cells' room.
are_mostly_zero <- function(summary) summary$nonzero <= summary$weight * (1 / 3 + 1e-9)

# The root mean square of each column's values that are not zero, or 1 if it has none.
nonzero_sizes <- function(summary) {
  squares <- summary$mean^2 * summary$weight + summary$deviation^2 * summary_freedom(summary)
  ifelse(summary$nonzero > 0, sqrt(squares / summary$nonzero), 1)
}

#' As `learn_compression()`, for a wide model
#'
#' A count is drawn in so that whether it occurs matters more than how often. That would do nothing
#' for an indicator, whose values are all of one size.
#' @param data Encoded data.
#' @param summary A list from `core_summary()`, of their table.
#' @noRd
learn_wide_compression <- function(data, summary) {
  sizes <- nonzero_sizes(summary)
  sparse <- are_mostly_zero(summary)
  counts <- summary$nonzero > 0 &
    abs(summary$mean) * summary$weight < (1 - 1e-9) * sizes * summary$nonzero
  own <- list(
    compressed = counts, center = 0 * sizes, scale = ifelse(counts, sizes / 4, 1), least = 0 * sizes
  )
  if (all(sparse)) {
    return(own)
  }
  dense <- learn_compression(table_columns(data$x, !sparse), data$weights)
  Map(replace, own, list(!sparse), dense[names(own)])
}

# For a step that needs dense rows, the columns of encoded or training data that stand in for all:
# those that are not sparse, and the commonest of the others.
compact_columns <- function(data) {
  if (!isTRUE(data$takes_cells) || n_columns(data$x) <= limits$compact_columns) {
    return(seq_len(n_columns(data$x)))
  }
  summary <- core_summary(data$x, data$weights)
  commonest <- rank(-summary$nonzero, ties.method = "first") <= limits$compact_columns
  which(commonest | !are_mostly_zero(summary))
}
