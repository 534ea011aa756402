# Robust scaling draws in each column's tails before it is standardised.

# Quantiles, one a row, and in a last row each column's number of distinct values.
column_quantiles <- function(x, weights, shares = numeric()) {
  sample <- weighted_sample(weights, limits$quantile_rows)
  core_quantiles(table_rows(x, sample$rows), sample$weights, shares)
}

#' @param x A table from `encode()`.
#' @param weights A numeric vector: the case weights.
#' @return A list that says which columns are `compressed`, about which `center` and `scale`, and
#'   the `least` divisor of each of the others.
#' @noRd
learn_compression <- function(x, weights) {
  found <- column_quantiles(x, weights, c(0, 0.05, 0.5, 0.95, 1))
  compressed <- found[6, ] > 2
  scale <- (found[4, ] - found[2, ]) / 3.29
  flat <- which(compressed & scale == 0)
  if (length(flat)) {
    scale[flat] <- core_summary(table_columns(x, flat), weights)$deviation
  }
  compressed <- compressed & scale > 1e-15 * abs(found[3, ])
  list(
    compressed = compressed, center = ifelse(compressed, found[3, ], 0),
    scale = ifelse(compressed, scale, 1),
    # So that a rare level is not blown up.
    least = ifelse(found[6, ] == 2, 0.4 * (found[5, ] - found[1, ]), 0)
  )
}

#' A table as a scaler takes it: compressed, and with just the sparse columns as cells
#' @param x A table from `encode()`.
#' @param scaler A list with any of a `compression` and the logical vector `sparse`. If it
#'   `imputes_all`, a column with a missing value stays dense, since a cell would make that a zero.
#' @noRd
compress <- function(x, scaler) {
  compression <- scaler$compression
  sparse <- scaler[["sparse"]] %||% logical(n_columns(x))
  if (isTRUE(scaler$imputes_all) && x$has_missing) {
    is_complete <- core_summary(x, rep(1, n_rows(x)))$count == n_rows(x)
    sparse <- sparse & (is_complete | are_in_cells(x))
  }
  if (is.null(compression) && !any(sparse, are_in_cells(x))) {
    return(x)
  }
  compressed <- with_dense_values(x, sparse = sparse, function(dense, at) {
    if (is.null(compression)) {
      return(core_matrix(dense))
    }
    own <- lapply(compression, `[`, at)
    core_compress(rescale_table(dense, own$center, own$scale), own$compressed)
  })
  if (any(sparse) && !is.null(compression)) {
    compressed$arrays[[2]] <- compressed_cells(
      compressed$arrays[[2]], lapply(compression, `[`, sparse)
    )
  }
  c(compressed, has_missing = x$has_missing)
}

compressed_cells <- function(cells, compression) {
  at <- which(compression$compressed[cells$columns + 1L])
  cells$values[at] <- 2 * asinh(cells$values[at] / compression$scale[cells$columns[at] + 1L] / 2)
  cells
}

# `points` has one point a column.
decompress <- function(points, compression) {
  if (is.null(compression)) {
    return(points)
  }
  chosen <- compression$compressed
  points[chosen, ] <- 2 * sinh(points[chosen, ] / 2)
  points * compression$scale + compression$center
}

warn_wild_values <- function(values, design) {
  wild <- which(!is.na(values))
  if (length(wild)) {
    found <- paste0("`", design$columns[wild], "` has ", signif(values[wild], 6))
    warn(
      "column", "One value is so far from the others that it dominates its column's scale: ",
      listed(found), ". If it is a code for a missing value, make it `NA`. If it is real, use ",
      "`scale = \"robust\"`."
    )
  }
}
