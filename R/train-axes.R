# The principal axes of the training rows. A matrix metric trains in their coordinates, which has
# four effects: directions without variance get no relevance, wide tables need no m x m matrix,
# excluded directions are left out, and the preconditioner is diagonal.

needs_whole_spectrum <- function(x, spec) {
  min(n_rows(x), n_columns(x)) <= limits$spectrum_size ||
    reads_privileged(spec$transfer) ||
    (spec$metric$full && (is.null(spec$rank) || !is.null(spec$exclude)))
}

#' The axes in which a matrix metric trains
#' @param training Training data.
#' @param omega A list of matrices: starting metrics, whose directions must stay within reach.
#' @noRd
training_axes <- function(training, omega = NULL) {
  axes <- training$spectrum
  beyond <- Filter(function(o) sum((o %*% axes$vectors)^2) < (1 - 1e-10) * sum(o^2), omega)
  if (is.null(training$excluded) && !length(beyond)) {
    return(axes)
  }
  factor <- scale_columns(axes$vectors, sqrt(axes$values))
  if (length(beyond)) {
    factor <- cbind(factor, 0.01 * sqrt(mean(axes$values)) * t(do.call(rbind, beyond)))
  }
  if (!is.null(training$excluded)) {
    factor <- factor - training$excluded %*% crossprod(training$excluded, factor)
  }
  if (sum(factor^2) < 1e-12 * sum(axes$values)) {
    abort("argument", "`exclude` leaves no direction in which the rows vary.")
  }
  factor_spectrum(factor)
}

#' An orthonormal basis of the excluded directions, on the columns that vary
#' @param exclude `NULL`, or a numeric matrix with one row for each of the table's columns.
#' @param scaler A list from `new_scaler()`.
#' @noRd
excluded_basis <- function(exclude, scaler) {
  if (!is.null(exclude)) {
    decomposition <- qr(exclude[scaler$active, , drop = FALSE])
    qr.Q(decomposition)[, seq_len(decomposition$rank), drop = FALSE]
  }
}
