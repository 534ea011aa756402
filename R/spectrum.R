# The principal axes of the training rows. A matrix metric trains in their coordinates, which does
# four jobs at once: directions without variance get no relevance, wide tables need no m x m matrix,
# excluded directions are left out, and the preconditioner is diagonal.

# Past this size in both directions, a sample of rows stands in wherever it can.
spectrum_rows <- 500

needs_whole_spectrum <- function(x, settings) {
  min(n_rows(x), n_columns(x)) <= spectrum_rows ||
    consults_teacher(settings) ||
    (settings$form == "matrix" && (is.null(settings$rank) || !is.null(settings$exclude)))
}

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
  small
}

scale_columns <- function(matrix, factors) matrix * rep(factors, each = nrow(matrix))

#' The axes in which a matrix metric trains
#' @param sample A list from `prepare_sample()`.
#' @param omega A list of matrices: starting metrics, whose directions must stay within reach.
#' @noRd
training_axes <- function(sample, omega = NULL) {
  axes <- sample$spectrum
  beyond <- Filter(function(o) sum((o %*% axes$vectors)^2) < (1 - 1e-10) * sum(o^2), omega)
  if (is.null(sample$excluded) && !length(beyond)) {
    return(axes)
  }
  factor <- scale_columns(axes$vectors, sqrt(axes$values))
  if (length(beyond)) {
    factor <- cbind(factor, 0.01 * sqrt(mean(axes$values)) * t(do.call(rbind, beyond)))
  }
  if (!is.null(sample$excluded)) {
    factor <- factor - sample$excluded %*% crossprod(sample$excluded, factor)
  }
  if (sum(factor^2) < 1e-12 * sum(axes$values)) {
    abort("argument", "`exclude` leaves no direction in which the rows vary.")
  }
  factor_spectrum(factor)
}

#' An orthonormal basis of the excluded directions, on the columns that vary
#' @param exclude `NULL`, or a numeric matrix with one row for each of the table's columns.
#' @param scaler A list from `learn_scaler()`.
#' @noRd
excluded_basis <- function(exclude, scaler) {
  if (!is.null(exclude)) {
    decomposition <- qr(exclude[scaler$active, , drop = FALSE])
    qr.Q(decomposition)[, seq_len(decomposition$rank), drop = FALSE]
  }
}

read_exclude <- function(exclude, columns) {
  if (!is.numeric(exclude) || !all(is.finite(exclude)) || !any(exclude != 0)) {
    refuse_argument("exclude", "a numeric vector or matrix of directions", exclude)
  }
  exclude <- as.matrix(exclude)
  named <- !is.null(rownames(exclude))
  at <- if (named) match(rownames(exclude), columns) else seq_len(nrow(exclude))
  if (any(is.na(at), duplicated(at), !named & length(at) != length(columns))) {
    abort(
      "argument", "`exclude` must have one row for each of the ", length(columns), " columns, or ",
      "rows named after them: ", ticked(columns), "."
    )
  }
  directions <- matrix(0, length(columns), ncol(exclude), dimnames = list(columns, NULL))
  directions[at, ] <- exclude
  directions
}
