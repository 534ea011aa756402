# A table with cells, beside the plain matrix that it stands for.
cells_case <- function() {
  codes <- replace(sample(5L, 500, TRUE), sample(500, 30), NA)
  counts <- matrix(rpois(500 * 7, 0.3) * sample(c(-1, 2.5), 3500, TRUE), 500)
  counts[sample(3500, 40)] <- NA
  counts[, 6:7] <- rep(0:1, each = 500)
  dense <- replace(named_matrix(500, 2) + 50, sample(1000, 20), NA)
  x <- new_table(list(
    indicator_cells(codes, 5L), dense, sparse_matrix_cells(plain_matrix(as_sparse(counts)))
  ))
  rows <- sample(500, 470, TRUE)
  columns <- sample(14)[-1]
  plain <- unname(cbind(outer(codes, 1:5, `==`), dense, counts))
  list(x = table_columns(table_rows(x, rows), columns), plain = plain[rows, columns])
}

test_that("every summary of cells is that of their dense form", {
  skip_if_not_installed("Matrix")
  set.seed(1)
  for (i in 1:3) {
    case <- cells_case()
    center <- rnorm(13)
    scale <- runif(13, 1, 2)
    x <- rescale_table(case$x, center, scale)
    values <- t((t(case$plain) - center) / scale)
    filled <- replace(values, is.na(values), 0)
    weights <- runif(470, 0.5, 3)
    y <- factor(sample(3, 470, TRUE))
    expect_equal(core_matrix(x), values)
    expect_equal(core_summary(x, weights)[1:4], core_summary(as_table(values), weights)[1:4])
    expect_equal(core_summary(x, weights)$nonzero, colSums(weights * (case$plain != 0), TRUE))
    expect_equal(core_ranges(x), apply(values, 2, range, na.rm = TRUE))
    expect_equal(core_missing_by_row(x), rowSums(is.na(values)))
    scores <- unname(named_matrix(470, 2))
    expect_equal(core_cross(x, scores), crossprod(filled, scores))
    by_class <- function(matrix) unname(rowsum(weights * matrix, y))
    expect_equal(class_sums(x, y, weights), list(
      observed = by_class(!is.na(values)), missing = by_class(is.na(values)),
      sums = by_class(filled)
    ))
  }
})

test_that("cells are gathered, multiplied, stacked and crossed as matrices are", {
  skip_if_not_installed("Matrix")
  set.seed(2)
  case <- cells_case()
  filled <- replace(case$plain, is.na(case$plain), 0)
  cells <- table_cells(case$x)
  expect_equal(core_matrix(as_table(cells)), filled)
  mixed <- with_dense_values(as_table(cells), function(x, at) core_matrix(x), 1:13 %% 3 > 0)
  mixed <- rescale_table(mixed, 1:13 + 0, 13:1 + 0)
  basis <- unname(named_matrix(13, 3))
  expect_equal(core_project(mixed, basis), t((t(filled) - 1:13) / 13:1) %*% basis)
  both <- stacked_tables(case$x, table_rows(case$x, 9:1))
  expect_equal(core_matrix(both), case$plain[c(1:470, 9:1), ])
  codes <- replace(sample(3L, 470, TRUE), 1:4, NA)
  numbers <- replace(rnorm(470), 3:8, NA)
  indicators <- outer(codes, 1:3, `==`) + 0
  crossed <- function(a, b) core_matrix(as_table(row_products(a, b)))
  expect_equal(crossed(indicator_cells(codes, 3L), cells), crossed(indicators, filled))
  expect_equal(crossed(numbers, indicator_cells(codes, 3L)), crossed(numbers, indicators))
})

test_that("the core refuses cells that point outside their array", {
  cells <- indicator_cells(c(1L, 3L, 2L), 3L)
  faults <- list(width = 2L, starts = c(0L, 2L, 1L, 3L), values = 1, columns = c(0L, -1L, 1L))
  for (name in names(faults)) {
    expect_error(core_matrix(as_table(replace(cells, name, faults[name]))), "inconsistent")
  }
})
