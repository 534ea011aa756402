# A full matrix, or one of limited rank.

# In the coordinates of `axes`. At limited rank it takes the leading discriminant
# directions and then principal ones, which no order of the columns changes.
matrix_start <- function(training, spec, axes) {
  size <- length(axes$values)
  rank <- min(spec$rank, size)
  if (rank == size) {
    return(diag(1 / sqrt(size), size))
  }
  seen <- observed_classes(training$y)
  whitening <- 1 / sqrt(axes$values + 0.1 * mean(axes$values))
  means <- whitening * crossprod(axes$vectors, training$means[, seen, drop = FALSE])
  between <- factor_spectrum(scale_columns(means, sqrt(training$totals[seen])))
  directions <- cbind(whitening * between$vectors, diag(1, size, rank))
  t(qr.Q(qr(directions))[, seq_len(rank), drop = FALSE]) / sqrt(rank)
}

matrix_label <- function(spec, model) {
  if (is.null(spec$rank)) "matrix" else paste0("rank-", nrow(model$omega[[1]]))
}

register_metric(
  "matrix", matrix_label, c("rank", "exclude", "log_det", "sparsity"), matrix_start,
  function(spec, span) min(spec$rank, span), function(height) height >= 1, identity,
  full = TRUE, uses = c("extended", "basis")
)
