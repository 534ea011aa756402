# In a table of counts, the cases of one kind are spread over one row a class. Holding one of those
# rows out leaves the model only the other classes, so it learns the opposite.

# `x` is the table of the raw data.
is_table_of_counts <- function(raw, x) {
  weights <- raw$weights
  if (!is.null(raw$groups) || isTRUE(raw$sampling) || !is_whole(weights) || all(weights == 1)) {
    return(FALSE)
  }
  mixture <- cbind(sqrt(seq_len(n_columns(x)) + 0.5))
  keys <- core_project(as_table(table_cells(x)), mixture)[, 1] + pi * core_missing_by_row(x)
  kinds <- match(keys, keys)
  in_kind <- function(...) stats::ave(weights, kinds, ..., FUN = sum)
  # The share of its kind that leaves with a row, besides the one case that must.
  leaving <- (weights - 1) / in_kind() * (in_kind(raw$y) < in_kind())
  stats::weighted.mean(leaving, weights) > 0.05
}

# One row a case, so that cases can be held out. Beyond about `most`, a row has several.
as_cases <- function(raw, most) {
  copies <- ceiling(raw$weights * min(1, most / sum(raw$weights)))
  cases <- data_rows(raw, rep(seq_along(copies), copies))
  cases$weights <- cases$weights / rep(copies, copies)
  # Numbers that no unlabelled row has.
  replace(cases, "row", list(raw$size + seq_along(cases$row)))
}
