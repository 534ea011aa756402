# A flag is an extra column that says whether another one was missing.

#' The `counts` of the gaps, one row a class and one column a column, and the classes' `totals`
#' @param design A list from `learn_design()`.
#' @param x Its table of some rows.
#' @param y A factor.
#' @param weights A numeric vector.
#' @noRd
gap_counts <- function(design, x, y, weights) {
  gappy <- which(core_flaws(x) == 1 & !duplicated(column_groups(design)))
  counts <- matrix(0, nlevels(y), n_columns(x))
  missing <- is.na(core_matrix(table_columns(x, gappy))) + 0
  if (length(gappy)) counts[, gappy] <- class_sums(as_table(missing), y, weights)
  list(counts = counts, totals = class_totals(y, weights))
}

# Adds flags for the columns whose gaps tell the class. `gaps` is from `gap_counts()`.
with_flags <- function(design, gaps) {
  seen <- gaps$totals > 0
  design$flags <- which(gaps_tell_class(gaps$counts[seen, , drop = FALSE], gaps$totals[seen]))
  replace(design, c("columns", "term"), design_columns(design))
}

# Pearson's test for each column of `counts`, which has the gaps in each class.
gaps_tell_class <- function(counts, totals) {
  share <- colSums(counts) / sum(totals)
  expected <- outer(totals, share)
  statistic <- colSums((counts - expected)^2 / expected) / (1 - share)
  enough <- pmin(share, 1 - share) * sum(totals) >= 5 - 1e-9
  enough & statistic > stats::qchisq(0.99, length(totals) - 1)
}
