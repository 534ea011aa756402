# Rows that are alike. Copies of a row must be held out together, or a model is judged on what it
# has seen. Ties that chance explains must not be, or it is judged only on kinds of rows that it has
# never met.

# For each single column among these, a function of some row numbers that gives its values there.
column_readers <- function(frame, names) {
  if (!length(names)) {
    return(list())
  }
  of_matrix <- function(values, at = seq_len(ncol(values))) {
    if (is_sparse_matrix(values)) {
      # Two mixtures of its columns tell its rows apart.
      mixtures <- `[<-`(matrix(0, ncol(values), 2), at, , sin(outer(seq_along(at), c(1, pi / 2))))
      return(of_matrix(Matrix::as.matrix(values %*% mixtures)))
    }
    lapply(at, function(j) function(rows) values[rows, j])
  }
  if (is_matrix_frame(frame)) {
    return(of_matrix(frame, match(names, frame_names(frame))))
  }
  unlist(lapply(frame_columns(frame, names), function(values) {
    if (length(dim(values)) == 2) {
      return(of_matrix(plain_values(values)))
    }
    function(rows) unclass(plain_values(values))[rows]
  }), use.names = FALSE)
}

# The same for what tells a row from its copy: the `used` columns, and any other measurement. A
# number or a code that the model does not use may have been added after the copying.
telling_readers <- function(frame, used) {
  is_measurement <- function(values) {
    is_plain_double(values) && any(values != round(values), na.rm = TRUE) && anyDuplicated(values)
  }
  unused <- if (is.data.frame(frame)) as.list(frame)[setdiff(names(frame), used)]
  column_readers(frame, c(used, names(Filter(is_measurement, unused))))
}

# For each of `count` rows, the first that has the same values. Most tables need few columns read.
first_alike <- function(readers, count) {
  first <- rep(1L, count)
  tied <- seq_len(count)
  for (read in readers) {
    if (!length(tied)) break
    values <- read(tied)
    keys <- first[tied] + as.double(count) * match(values, values)
    at <- match(keys, keys)
    first[tied] <- tied[at]
    tied <- tied[tabulate(at, length(at))[at] > 1]
  }
  first
}

#' Which rows are copies of each other
#' @param readers A list from `column_readers()`.
#' @param y A factor, which may have missing values.
#' @param cases A numeric vector: how many times each row was seen.
#' @return For each row, the first of its copies; 0 if chance explains its ties; `NA` without any.
#' @noRd
find_copies <- function(readers, y, cases) {
  first <- first_alike(readers, length(y))
  sizes <- sums_at(cases, first, length(y))
  kinds <- which(sizes > 1)
  if (!length(kinds)) {
    return(rep(NA_integer_, length(y)))
  }
  seen <- which(cases > 0 & !is.na(y))
  distinct <- seen[!duplicated(first[seen] + as.double(length(y)) * as.integer(y)[seen])]
  is_mixed <- tabulate(first[distinct], length(y))[kinds] > 1
  by_chance <- are_common_kinds(readers, kinds, cases) | (is_mixed & sizes[kinds] >= 10)
  # Copies agree in their class. Rows that merely look alike often do not.
  shares <- proportions(sums_at(cases[seen], as.integer(y)[seen], nlevels(y)))
  mixed_by_chance <- 1 - colSums(outer(shares, sizes[kinds][!by_chance], `^`))
  is_coarse <- mean(by_chance) > 0.5 || sum(is_mixed[!by_chance]) > sum(mixed_by_chance) / 4
  (kinds * !(is_coarse | by_chance))[match(first, kinds)]
}

# Whether independent columns would give each of some rows five times or more.
are_common_kinds <- function(readers, rows, cases) {
  expected <- rep(sum(cases), length(rows))
  for (read in readers) {
    if (all(expected < 5)) break
    values <- read(seq_along(cases))
    at <- match(values, values)
    expected <- expected * sums_at(cases, at, length(at))[at[rows]] / sum(cases)
  }
  expected >= 5
}

#' Say what the independent units of some rows are, unless their `groups` do
#' @param rows A list with each one's `y`, `weights` and number as `row`, and their `weighting`.
#' @param readers A list from `column_readers()`.
#' @return The rows. Counts of independent cases are `tabulated`. Rows that are `repeated` have
#'   their copies as `groups`.
#' @noRd
with_units <- function(rows, readers) {
  if (!is.null(rows$groups)) {
    return(rows)
  }
  is_counted <- identical(rows$weighting, "counts")
  copies <- find_copies(readers, rows$y, if (is_counted) rows$weights else rows$weights > 0)
  rows$tabulated <- is_counted && any(copies %in% 0) && is.null(soft_of(rows$y))
  is_copy <- copies > 0 & !is.na(copies)
  rows$repeated <- !rows$tabulated && anyDuplicated(copies[is_copy & rows$weights > 0]) > 0
  if (rows$repeated) rows$groups <- group_numbers(ifelse(is_copy, -copies, rows$row))
  rows
}

# The word for one independent unit of some rows.
unit_name <- function(rows) {
  if (isTRUE(rows$tabulated)) {
    return("case")
  }
  if (isTRUE(rows$repeated)) "distinct row" else if (is.null(rows$groups)) "row" else "group"
}
