# A flag is an extra column that says whether another one was missing.

#' Add flags for the columns whose gaps tell the class
#' @param design A list from `learn_design()`.
#' @param x Its table of the training rows.
#' @param y A factor.
#' @param weights A numeric vector.
#' @noRd
with_flags <- function(design, x, y, weights) {
  gappy <- which(core_flaws(x) == 1 & !duplicated(column_groups(design)))
  missing <- is.na(core_matrix(table_columns(x, gappy)))
  rows <- rows_by_class(y, weights)
  counts <- rowsum(rows$weight * missing[rows$row, , drop = FALSE], rows$class)
  design$flags <- gappy[gaps_tell_class(counts, rowsum(rows$weight, rows$class)[, 1])]
  replace(design, c("columns", "term"), design_columns(design))
}

# Pearson's test for each column of `counts`, which has the gaps in each class.
gaps_tell_class <- function(counts, totals) {
  share <- colSums(counts) / sum(totals)
  expected <- outer(totals, share)
  statistic <- colSums((counts - expected)^2 / expected) / (1 - share)
  enough <- pmin(share, 1 - share) * sum(totals) >= 5
  enough & statistic > stats::qchisq(0.99, length(totals) - 1)
}
