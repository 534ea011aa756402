# Eigenvalues and eigenvectors.

# Past this size in both directions, a sample of rows stands in wherever it can.
spectrum_rows <- 500

#' The eigenvalues and eigenvectors of a table's second moment, where it varies
#' @param x A standardised table.
#' @param weights A numeric vector.
#' @param whole A flag: must every row be used?
#' @param threads A whole number.
#' @noRd
spectrum_of <- function(x, weights, whole, threads = 1L) {
  if (!whole && n_columns(x) > spectrum_rows) {
    rows <- spread_over(n_rows(x), spectrum_rows)
    x <- table_rows(x, rows)
    weights <- weights[rows]
  }
  if (n_rows(x) >= n_columns(x)) {
    return(leading_eigen(core_second_moment(x, weights, threads)))
  }
  factor_spectrum(t(core_matrix(x) * sqrt(weights / sum(weights))))
}

leading_eigen <- function(symmetric) {
  if (!all(is.finite(symmetric))) {
    abort("data", "The values are too large to square. Use `scale = TRUE`.")
  }
  found <- eigen(symmetric, symmetric = TRUE)
  kept <- found$values > 1e-13 * found$values[1]
  list(values = found$values[kept], vectors = found$vectors[, kept, drop = FALSE])
}

# The spectrum of F F', through the smaller of F F' and F'F.
factor_spectrum <- function(factor) {
  if (ncol(factor) >= nrow(factor)) {
    return(leading_eigen(tcrossprod(factor)))
  }
  x <- as_table(factor)
  small <- leading_eigen(core_second_moment(x, rep(1, nrow(factor))) * nrow(factor))
  if (!length(small$values)) {
    return(list(values = numeric(), vectors = matrix(0, nrow(factor), 0)))
  }
  small$vectors <- core_project(x, scale_columns(small$vectors, 1 / sqrt(small$values)))
  # Dividing by a tiny value magnifies rounding, which shows first in the last vector's length.
  if (abs(sum(small$vectors[, length(small$values)]^2) - 1) > 1e-3) {
    small$vectors <- qr.Q(qr(small$vectors))
  }
  small
}

scale_columns <- function(matrix, factors) matrix * rep(factors, each = nrow(matrix))

# The eigenvectors of Omega'Omega, each as long as the root of its eigenvalue, with its largest
# entry positive.
principal_map <- function(omega) {
  found <- svd(omega, nu = 0)
  largest <- found$v[cbind(max.col(t(abs(found$v)), "first"), seq_along(found$d))]
  scale_columns(found$v, found$d * sign(largest))
}
