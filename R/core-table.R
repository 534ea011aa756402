# A table is a numeric matrix that is never built: a view of the caller's columns, with rows to
# choose and a centre and scale to apply. The core does both as it reads.

#' @param arrays A list of double vectors and matrices, side by side.
#' @param columns An integer vector: which of their columns the table has.
#' @noRd
new_table <- function(arrays, columns = seq_len(sum(vapply(arrays, NCOL, 1L)))) {
  list(
    arrays = arrays, height = NROW(arrays[[1]]), rows = NULL, columns = columns,
    center = numeric(length(columns)), scale = rep(1, length(columns))
  )
}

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

# One row a class.
class_sums <- function(x, y, weights) {
  totals <- class_totals(y, weights)
  sums <- t(core_class_means(x, core_labels(y), weights, nlevels(y), 1L)) * totals
  replace(sums, totals == 0, 0)
}
