# What the rows' weights mean: their `weighting` is "counts" or "sampling". Training takes them as
# counts, and weighs its penalty against their sum, so sampling weights are brought to that scale.

#' The meaning of weights about which the user said nothing; `NULL` if they are all 1
#' @param rows A list with the `frame`, and each row's `y` and `weights`.
#' @param used,response Character vectors: the columns that the model and its response read.
#' @noRd
guess_weighting <- function(rows, used, response) {
  weights <- rows$weights
  soft <- soft_of(rows$y)
  if (all(weights %in% 0:1)) {
    return(NULL)
  }
  is_counts <- is_whole(weights) && if (is.null(soft)) {
    # The model may use only some of the columns by which the cases were counted.
    is_table_of_counts(rows, used) || is_table_of_counts(rows, kind_columns(rows, response))
  } else {
    is_whole(round(stats::na.omit(c(weights * t(soft))), 6))
  }
  if (is_counts) "counts" else "sampling"
}

# All the columns but the response's and the weights themselves.
kind_columns <- function(rows, response) {
  names <- setdiff(frame_names(rows$frame), response)
  is_weights <- function(values) is.numeric(values) && identical(as.double(values), rows$weights)
  if (is.data.frame(rows$frame)) names[!vapply(rows$frame[names], is_weights, TRUE)] else names
}

# A table of counts has one row for each kind of case and class. A sample has no two rows of one
# kind, or else about as many that agree in their class as that differ.
is_table_of_counts <- function(rows, columns) {
  first <- first_alike(column_readers(rows$frame, columns), length(rows$y))
  sizes <- tabulate(first, length(first))
  has_siblings <- sum(sizes > 1) >= 8 || stats::weighted.mean(sizes[first] > 1, rows$weights) > 0.5
  has_siblings && !anyDuplicated(first + length(first) * as.double(addNA(rows$y)))
}

# hardhat's classes say what its weights mean.
declared_weighting <- function(weights) {
  meanings <- c(hardhat_frequency_weights = "counts", hardhat_importance_weights = "sampling")
  if (inherits(weights, names(meanings))) meanings[[class(weights)[1]]]
}

#' The number by which the weights are divided
#' @param weighting `NULL` or a string.
#' @param rows,total,squares Numbers: how many weights there are, their sum, and that of their
#'   squares.
#' @noRd
weight_unit <- function(weighting, rows, total, squares) {
  # Sampling weights then sum to their effective sample size. Small counts can only be relative.
  if (identical(weighting, "sampling")) squares / total else min(1, total / rows)
}

with_scaled_weights <- function(raw) {
  # Relative to the largest, so that no square overflows.
  top <- if (identical(raw$weighting, "sampling")) max(raw$weights) else 1
  weights <- raw$weights / top
  unit <- top * weight_unit(raw$weighting, length(weights), sum(weights), sum(weights^2))
  raw$weights <- raw$weights / unit
  if (!is.null(raw$unlabelled)) raw$unlabelled$weights <- raw$unlabelled$weights / unit
  raw
}

# The independent pieces of evidence in some rows: their groups, their rows, or their cases.
evidence_count <- function(raw, rows = TRUE) {
  units <- raw$groups %||% if (identical(raw$weighting, "sampling")) raw$row
  if (is.null(units)) sum(raw$weights[rows]) else as.double(length(unique(units[rows])))
}

#' A table of counts with one row a case, so that cases can be held out and counted
#'
#' Holding out a row with all its cases would leave the model only the other classes of that kind of
#' case, and it would learn the opposite.
#' @param rows Raw or encoded data, or held-out rows. Others than `tabulated` ones stay as they are.
#' @param most A number. Beyond about so many cases, a row has several.
#' @return The cases, which are numbered anew as `row`, each with its `table_row`.
#' @noRd
as_cases <- function(rows, most = limits$cases) {
  if (!isTRUE(rows$tabulated) || !is.null(rows$table_row)) {
    return(rows)
  }
  copies <- ceiling(rows$weights * min(1, most / sum(rows$weights)))
  cases <- data_rows(rows, rep(seq_along(copies), copies))
  cases$weights <- cases$weights / rep(copies, copies)
  cases$table_row <- cases$row
  # The unlabelled rows keep their numbers.
  replace(cases, "row", list(max(0L, rows$unlabelled$row) + seq_along(cases$row)))
}

# The same rows, or a sample of at most so many in which each has its share of the weight. `order`
# spreads it over the classes.
sampled_rows <- function(rows, most, order = seq_along(rows$weights)) {
  sample <- weighted_sample(rows$weights[order], most)
  replace(data_rows(rows, order[sample$rows]), "weights", list(sample$weights))
}
