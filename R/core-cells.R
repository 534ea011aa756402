# Cells are an array of a table that holds only what is not zero, row by row. A table may mix them
# with dense arrays.

#' @param starts An integer vector: how many cells come before each row, and last their number.
#' @param columns An integer vector: each cell's column, counted from 0 and rising within its row.
#' @param values A double vector.
#' @param width A whole number: the columns.
#' @param lacking `NULL`, or a logical vector: the rows whose values are all missing. They have no
#'   cells.
#' @noRd
new_cells <- function(starts, columns, values, width, lacking = NULL) {
  list(
    starts = starts, columns = columns, values = values, width = width,
    lacking = if (any(lacking)) lacking
  )
}

lacking_rows <- function(cells) cells$lacking %||% logical(array_height(cells))

# A factor's indicators, from its codes. The code 0 is none of its levels.
indicator_cells <- function(codes, levels) {
  known <- !is.na(codes) & codes > 0
  new_cells(c(0L, cumsum(known)), codes[known] - 1L, rep(1, sum(known)), levels, is.na(codes))
}

# The cells of a table that has not been rescaled. A missing value becomes 0.
table_cells <- function(x) do.call(new_cells, c(core_cells(x), width = n_columns(x)))

# A dense row that lacks one value counts as lacking all.
as_cells <- function(array) {
  if (is_cells(array)) {
    return(array)
  }
  array <- as.matrix(array)
  lacking <- rowSums(is.na(array)) > 0
  array[lacking, ] <- 0
  replace(table_cells(as_table(array)), "lacking", list(if (any(lacking)) lacking))
}

array_rows <- function(array, rows) {
  if (!is_cells(array)) {
    return(as.matrix(array)[rows, , drop = FALSE])
  }
  counts <- diff(array$starts)[rows]
  at <- sequence(counts, array$starts[rows] + 1L)
  new_cells(
    c(0L, cumsum(counts)), array$columns[at], array$values[at], array$width, array$lacking[rows]
  )
}

stacked_arrays <- function(a, b) {
  if (!is_cells(a) && !is_cells(b)) {
    return(rbind(a, b, deparse.level = 0))
  }
  a <- as_cells(a)
  b <- as_cells(b)
  new_cells(
    c(a$starts, length(a$values) + b$starts[-1]), c(a$columns, b$columns), c(a$values, b$values),
    a$width, c(lacking_rows(a), lacking_rows(b))
  )
}

# One table above another, if the same design made both.
stacked_tables <- function(a, b) {
  arrays <- function(x) lapply(x$arrays, array_rows, x$rows %||% seq_len(x$height))
  new_table(Map(stacked_arrays, arrays(a), arrays(b)), a$columns)
}

# Each column of one array times each of another, those of the first changing fastest.
row_products <- function(a, b) {
  if (is_cells(a) || is_cells(b)) {
    return(cell_products(a, b))
  }
  a <- as.matrix(a)
  b <- as.matrix(b)
  a[, rep(seq_len(ncol(a)), ncol(b)), drop = FALSE] * b[, rep(seq_len(ncol(b)), each = ncol(a))]
}

cell_products <- function(a, b) {
  a <- as_cells(a)
  b <- as_cells(b)
  lacking <- lacking_rows(a) | lacking_rows(b)
  counts <- diff(a$starts) * diff(b$starts)
  pair <- sequence(counts) - 1L
  of_row <- function(values) rep(values[seq_along(counts)], counts)
  in_a <- of_row(a$starts) + pair %% of_row(diff(a$starts)) + 1L
  in_b <- of_row(b$starts) + pair %/% of_row(diff(a$starts)) + 1L
  new_cells(
    c(0L, cumsum(counts)), a$columns[in_a] + a$width * b$columns[in_b],
    a$values[in_a] * b$values[in_b], a$width * b$width, lacking
  )
}

# For each column of a table, whether it is held as cells.
are_in_cells <- function(x) {
  rep(vapply(x$arrays, is_cells, TRUE), vapply(x$arrays, array_width, 1L))[x$columns]
}

#' A table whose dense columns are replaced, and whose others are held as one array of cells
#' @param x A table.
#' @param change A function of the table of the dense columns and of their positions, which returns
#'   their new values as a matrix.
#' @param sparse A logical vector: the columns to hold as cells.
#' @noRd
with_dense_values <- function(x, change, sparse = are_in_cells(x)) {
  dense <- which(!sparse)
  if (!any(sparse)) {
    return(as_table(change(x, dense)))
  }
  values <- if (length(dense)) change(table_columns(x, dense), dense) else matrix(0, n_rows(x), 0)
  arrays <- list(values, table_cells(table_columns(x, sparse)))
  mixed <- new_table(arrays, order(c(dense, which(sparse))))
  rescale_table(mixed, replace(x$center, dense, 0), replace(x$scale, dense, 1))
}

# The same rows and columns in arrays of their own, which other tables can join.
copied_table <- function(x) {
  widths <- vapply(x$arrays, array_width, 1L)
  sparse <- are_in_cells(x)
  used <- unique(rep(seq_along(widths), widths)[x$columns[sparse]])
  cells <- lapply(x$arrays[used], array_rows, x$rows %||% seq_len(x$height))
  dense <- if (!all(sparse)) list(core_matrix(table_columns(x, !sparse)))
  copied <- c(x$columns[!sparse], sequence(widths[used], (cumsum(widths) - widths)[used] + 1L))
  new_table(c(dense, cells), match(x$columns, copied))
}
