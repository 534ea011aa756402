# A scaler standardises a table, drops its constant columns and fills its gaps.

#' @param summary A list from `core_summary()`, of a table from `encode()` through `compress()`.
#' @param scale The argument of `lvq()`.
#' @param compression `NULL`, or a list from `learn_compression()`.
#' @noRd
learn_scaler <- function(summary, scale, compression = NULL) {
  columns <- length(summary$mean)
  active <- which(summary$deviation > 0)
  divisor <- switch(as.character(scale),
    `FALSE` = rep(1, columns),
    common = rep(root_mean_square(summary$deviation[active]), columns),
    pmax(summary$deviation, compression$least %||% 0)
  )
  divisor[summary$deviation == 0] <- 1
  list(
    center = replace(summary$mean, is.nan(summary$mean), NA), scale = divisor, active = active,
    constant = columns - length(active),
    compression = compression[c("compressed", "center", "scale")]
  )
}

#' A table's `scaler`, and the table `x` under it
#' @param x A table from `encode()`.
#' @param weights A numeric vector: the case weights.
#' @param threads A whole number.
#' @inheritParams learn_scaler
#' @param screen A function of the compressed table and its scaler: the columns to keep.
#' @noRd
learn_scaling <- function(x, weights, scale, screen = function(x, scaler) scaler$active,
                          threads = 1L) {
  compression <- if (identical(scale, "robust")) learn_compression(x, weights)
  x <- compress(x, compression)
  scaler <- check_varies(learn_scaler(core_summary(x, weights, threads), scale, compression))
  scaler$active <- screen(x, scaler)
  spectrum <- function(scaler) {
    spectrum_of(scale_and_fill(x, scaler), weights, whole = FALSE, most = limits$imputation_rank)
  }
  if (x$gaps) scaler$gaps <- learn_gap_model(spectrum, scaler, sum(weights))
  list(scaler = scaler, x = scale_and_fill(x, scaler))
}

check_varies <- function(scaler) {
  if (!length(scaler$active)) abort("data", "No predictor varies: each is constant or missing.")
  scaler
}

root_mean_square <- function(values) max(values, 0) * sqrt(mean((values / max(values, 0))^2))

standardise <- function(x, scaler) scale_and_fill(compress(x, scaler$compression), scaler)

# The rows as a model sees them. `fit` needs only a scaler and a model.
model_rows <- function(x, fit) bend(standardise(x, fit$scaler), fit$model$curves)

scale_and_fill <- function(x, scaler) {
  scaled <- rescale_table(x, scaler$center, scaler$scale, scaler$active)
  if (x$gaps) fill_gaps(scaled, scaler$gaps) else scaled
}

fill_gaps <- function(x, model) {
  # Without components, a gap gets the mean.
  loadings <- if (length(model$loadings)) model$loadings else matrix(0, n_columns(x), 1)
  as_table(core_impute(x, loadings, model$noise %||% 1))
}

# Rows without one observed value.
blank_rows <- function(x, columns = seq_len(n_columns(x))) {
  if (!x$gaps) {
    return(integer())
  }
  which(rowSums(!is.na(core_matrix(table_columns(x, columns)))) == 0)
}

filled_rows <- function(x) which(!replace(logical(n_rows(x)), blank_rows(x), TRUE))

# A low-rank covariance, LL' + noise I, under which a gap is filled with its conditional mean.
gap_model <- function(spectrum, rows) {
  columns <- nrow(spectrum$vectors)
  kept <- seq_len(min(limits$imputation_rank, columns - 1, rows - 1, length(spectrum$values)))
  total <- spectrum$total
  noise <- max(0, total - sum(spectrum$values[kept])) / (columns - length(kept)) +
    1e-6 * total / columns
  lengths <- sqrt(pmax(spectrum$values[kept] - noise, 0))
  list(loadings = scale_columns(spectrum$vectors[, kept, drop = FALSE], lengths), noise = noise)
}

# Gaps in the training rows start at the mean, and the model is refitted on the filled rows.
# `spectrum` is a function of a scaler.
learn_gap_model <- function(spectrum, scaler, weight) {
  for (refit in 1:3) scaler$gaps <- gap_model(spectrum(scaler), weight)
  scaler$gaps
}

# From a model's points, a column each, to rows in the original units.
original_units <- function(points, scaler, curves = NULL) {
  all <- matrix(0, length(scaler$center), ncol(points))
  all[scaler$active, ] <- unbend(points, curves)
  values <- all * scaler$scale + scaler$center
  # What rounding leaves of a zero would put a whole printed column into scientific notation.
  values[which(abs(values) < 1e-12 * abs(scaler$center))] <- 0
  t(decompress(values, scaler$compression))
}

# Whether only constant columns are left out.
keeps_every_column <- function(scaler) {
  length(scaler$active) + scaler$constant == length(scaler$center)
}
