# Eigenvalues and eigenvectors.

#' The spectrum of a symmetric matrix, where it is not zero
#' @param symmetric A numeric matrix.
#' @param most A number: how many of the leading vectors are needed.
#' @return A list of `values`, `vectors`, and the `total` of all the values.
#' @noRd
leading_eigen <- function(symmetric, most = Inf) {
  if (!all(is.finite(symmetric))) {
    abort("data", "The values are too large to square. Use `scale = TRUE`.")
  }
  found <- if (nrow(symmetric) > 4 * most) core_top_eigen(symmetric, most)
  if (!length(found)) found <- eigen(symmetric, symmetric = TRUE)
  kept <- order(-found$values)[seq_len(sum(found$values > 1e-13 * max(found$values)))]
  list(
    values = found$values[kept], vectors = found$vectors[, kept, drop = FALSE],
    total = sum(diag(symmetric))
  )
}

# The spectrum of F F', through the smaller of F F' and F'F.
factor_spectrum <- function(factor, most = Inf) {
  if (ncol(factor) >= nrow(factor)) {
    return(leading_eigen(products_of(t(factor)), most))
  }
  small <- leading_eigen(products_of(factor), most)
  if (!length(small$values)) {
    return(list(values = numeric(), vectors = matrix(0, nrow(factor), 0), total = 0))
  }
  small$vectors <- core_project(
    as_table(factor), scale_columns(small$vectors, 1 / sqrt(small$values))
  )
  # Dividing by a tiny value magnifies rounding, which shows first in the last vector's length.
  if (abs(sum(small$vectors[, length(small$values)]^2) - 1) > 1e-3) {
    small$vectors <- qr.Q(qr(small$vectors))
  }
  small
}

# crossprod(), which the reference BLAS is slow at.
products_of <- function(rows) core_second_moment(as_table(rows), rep(1, nrow(rows))) * nrow(rows)

scale_columns <- function(matrix, factors) matrix * rep(factors, each = nrow(matrix))

# The eigenvectors of Omega'Omega, each as long as the root of its eigenvalue, with its largest
# entry positive.
principal_map <- function(omega) {
  found <- svd(omega, nu = 0)
  largest <- found$v[cbind(max.col(t(abs(found$v)), "first"), seq_along(found$d))]
  scale_columns(found$v, found$d * sign(largest))
}
