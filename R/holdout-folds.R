# The folds on which a fit chooses its own settings. They use no random numbers.

search_rows <- function(data) {
  sampled_rows(as_cases(data, limits$search_rows / 2), limits$search_rows)
}

#' The rows are dealt into fifths in their order, and fewer of those are held out the more rows
#' there are
#' @param data Raw or encoded data.
#' @return A list from `make_splits()`, or `NULL` if the rows are too few.
#' @noRd
search_splits <- function(data) {
  rows <- length(data$y)
  units <- length(unique(data$groups %||% data$row))
  if (rows < limits$least_search_rows || units < 2) {
    return(NULL)
  }
  scheme <- inner_splits(data, 1)
  scheme$keys <- list(as.double(seq_len(rows)))
  # The classes are dealt one after another.
  order <- class_order(data$y, class_totals(data$y, data$weights))
  data$y <- new_factor(match(as.integer(data$y), order), levels(data$y)[order])
  splits <- quietly(make_splits(scheme, data))
  # Where each class lies in a group of its own, no split can judge it.
  judged <- unlist(lapply(splits, function(split) data$y[split$test] %in% data$y[split$train]))
  size <- min(rows, 10 * units, max(4 * (rows - max(tabulate(data$y))), rows / 5))
  if (mean(judged) >= 0.5) {
    utils::tail(splits, c(5, 3, 1)[findInterval(size, c(0, limits$fold_rows))])
  }
}
