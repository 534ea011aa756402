# A flag is an extra column that says whether another one was missing.

# The `counts` of the missing values in some raw data, one row a class and one column a column, and
# the classes' `totals`.
missing_counts <- function(raw, design) {
  x <- encode(design, raw$frame)
  counts <- matrix(0, nlevels(raw$y), n_columns(x))
  if (x$has_missing) {
    lacking <- which(core_flaws(x) == 1 & !duplicated(column_groups(design)))
    counts[, lacking] <- class_sums(table_columns(x, lacking), raw$y, raw$weights)$missing
  }
  list(counts = counts, totals = class_totals(raw$y, raw$weights))
}

# `missing` is from `missing_counts()`.
with_flags <- function(design, missing) {
  if (!any(missing$counts > 0)) {
    return(design)
  }
  seen <- missing$totals > 0
  design$flags <- which(
    missingness_tells_class(missing$counts[seen, , drop = FALSE], missing$totals[seen])
  )
  replace(design, c("columns", "term"), design_columns(design))
}

# Pearson's test for each column of `counts`, which has the missing values in each class.
missingness_tells_class <- function(counts, totals) {
  share <- colSums(counts) / sum(totals)
  expected <- outer(totals, share)
  statistic <- colSums((counts - expected)^2 / expected) / (1 - share)
  enough <- pmin(share, 1 - share) * sum(totals) >= 5 - 1e-9
  enough & statistic > stats::qchisq(0.99, length(totals) - 1)
}
