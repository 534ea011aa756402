# A table is a numeric matrix that is never built: a view of the caller's columns, with rows to
# choose and a centre and scale to apply. The core does both as it reads.

#' @param arrays A list of double vectors, matrices and `new_cells()`, side by side.
#' @param columns An integer vector: which of their columns the table has.
#' @noRd
new_table <- function(arrays, columns = seq_len(total_width(arrays))) {
  list(
    arrays = arrays, height = array_height(arrays[[1]]), rows = NULL, columns = columns,
    center = numeric(length(columns)), scale = rep(1, length(columns))
  )
}

is_cells <- is.list

array_width <- function(array) if (is_cells(array)) array$width else NCOL(array)

array_height <- function(array) if (is_cells(array)) length(array$starts) - 1L else NROW(array)

total_width <- function(arrays) sum(vapply(arrays, array_width, 1L))

as_table <- function(matrix) new_table(list(matrix))

n_rows <- function(x) if (is.null(x$rows)) x$height else length(x$rows)

n_columns <- function(x) length(x$columns)

table_rows <- function(x, rows) {
  x$rows <- if (is.null(x$rows)) as.integer(rows) else x$rows[rows]
  x
}

table_columns <- function(x, columns) rescale_table(x, x$center, x$scale, columns)

# The view must not have been rescaled before.
rescale_table <- function(x, center, scale, columns = seq_len(n_columns(x))) {
  x$columns <- x$columns[columns]
  x$center <- center[columns]
  x$scale <- scale[columns]
  x
}

# At most `most` positions, evenly spread over `count`.
spread_over <- function(count, most) {
  if (count <= most) seq_len(count) else as.integer(round(seq(1, count, length.out = most)))
}

#' A sample that is evenly spread over the rows' weight
#'
#' A heavy row is sure to be in it, and counts as often as it was hit.
#' @param weights A numeric vector.
#' @param most A number: the most rows to take.
#' @return A list of the `rows` and their `weights`, whose sum is `most` times the mean weight.
#' @noRd
weighted_sample <- function(weights, most) {
  if (length(weights) <= most) {
    return(list(rows = seq_along(weights), weights = weights))
  }
  rows_hit(weights, spread_over(length(weights), most), mean(weights))
}

# The same for some `places`, which count along the rows' weight in steps of one `unit`.
rows_hit <- function(weights, places, unit) {
  hits <- rle(pmin(findInterval((places - 0.5) * unit, cumsum(weights)) + 1L, length(weights)))
  list(rows = hits$values, weights = hits$lengths * unit)
}

# Two tables side by side. Neither may have chosen rows or been rescaled.
joined_tables <- function(a, b) {
  new_table(c(a$arrays, b$arrays), c(a$columns, total_width(a$arrays) + b$columns))
}

# The weights of the `observed` and the `missing` values, and the `sums` of those that are observed.
# Each has one row a class.
class_sums <- function(x, y, weights) core_class_sums(x, core_labels(y), weights, nlevels(y))
