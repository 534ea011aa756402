# Sparse matrices of the package Matrix, which may be a whole frame or a column of one.

is_sparse_matrix <- function(data) isS4(data) && inherits(data, "sparseMatrix")

# A sparse one becomes a dgCMatrix, and any other a plain matrix.
plain_matrix <- function(data) {
  if (!is_sparse_matrix(data)) {
    return(Matrix::as.matrix(data))
  }
  Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), data)
}

wide_advice <- "`control = lvq_control(diagonal = TRUE)`, which takes wide and sparse tables"

check_dense_copy <- function(rows, columns) {
  check_memory(
    as.double(rows) * columns, "A dense copy of the sparse matrix",
    paste0("Use fewer columns, or fit with ", wide_advice)
  )
}

# Anything but a sparse matrix stays as it is.
densely <- function(data) {
  if (!is_sparse_matrix(data)) {
    return(data)
  }
  check_dense_copy(nrow(data), ncol(data))
  Matrix::as.matrix(data)
}

# A list of some columns, by their positions.
sparse_matrix_columns <- function(data, at) {
  check_dense_copy(nrow(data), length(at))
  zeros <- numeric(nrow(data))
  lapply(at, function(j) {
    own <- data@p[j] + seq_len(data@p[j + 1] - data@p[j])
    replace(zeros, data@i[own] + 1L, data@x[own])
  })
}

sparse_matrix_cells <- function(data) {
  by_row <- Matrix::t(data)
  new_cells(by_row@p, by_row@i, by_row@x, ncol(data))
}

# The positions of the columns that have a missing value.
incomplete_sparse_columns <- function(data) unique(findInterval(which(is.na(data@x)) - 1, data@p))
