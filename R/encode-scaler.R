# A scaler standardises a table, drops its constant columns and imputes its missing values.
# Saved fits call its imputation `gaps`.

#' @param summary A list from `core_summary()`, of a table from `encode()` through `compress()`.
#' @param scale The argument of `lvq()`.
#' @param compression `NULL`, or a list from `learn_compression()`.
#' @noRd
new_scaler <- function(summary, scale, compression = NULL) {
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

#' A table's `scaler`, and its `data` under it
#' @param data Encoded data, or a list with their `x` and `weights`.
#' @param scale The argument of `lvq()`.
#' @param most A number. Of more columns, only those whose class means differ most are kept.
#' @param threads A whole number.
#' @noRd
learn_scaling <- function(data, scale, most = Inf, threads = 1L) {
  compression <- if (identical(scale, "robust")) learn_compression(data$x, data$weights)
  data <- transform_table(data, compress, compression)
  summary <- reduce_rows(data, row_summary, threads, combine = merged_summaries, label = "Scaling")
  scaler <- new_scaler(summary, scale, compression)
  if (!length(scaler$active)) abort("data", "No predictor varies: each is constant or missing.")
  scaled <- function(scaler) transform_table(data, scale_and_impute, scaler)
  if (length(scaler$active) > most) {
    classes <- learn_moments(scaled(scaler), TRUE, "none", threads = threads)
    apart <- between_classes(classes$means, classes$totals)
    scaler$active <- sort(scaler$active[order(-apart)[seq_len(most)]])
  }
  # Missing values start at the mean, and their model is fitted again on the imputed rows.
  for (refit in seq_len(3 * summary$has_missing)) {
    spectrum <- learn_moments(scaled(scaler), FALSE, "leading", limits$imputation_rank)$spectrum
    scaler$gaps <- imputation_model(spectrum, total_weight(data))
  }
  list(scaler = scaler, data = scaled(scaler))
}

root_mean_square <- function(values) max(values, 0) * sqrt(mean((values / max(values, 0))^2))

standardise <- function(x, scaler) scale_and_impute(compress(x, scaler$compression), scaler)

# The rows as a model sees them. `fit` needs only a scaler and a model.
model_rows <- function(x, fit) bend(standardise(x, fit$scaler), fit$model$curves)

scale_and_impute <- function(x, scaler) {
  scaled <- rescale_table(x, scaler$center, scaler$scale, scaler$active)
  if (!x$has_missing) {
    return(scaled)
  }
  # Without components, a missing value gets the mean.
  loadings <- scaler$gaps$loadings
  if (!length(loadings)) loadings <- matrix(0, n_columns(scaled), 1)
  as_table(core_impute(scaled, loadings, scaler$gaps$noise %||% 1))
}

# Rows without one observed value.
blank_rows <- function(x, columns = seq_len(n_columns(x))) {
  if (!x$has_missing) {
    return(integer())
  }
  which(rowSums(!is.na(core_matrix(table_columns(x, columns)))) == 0)
}

observed_rows <- function(x) which(!replace(logical(n_rows(x)), blank_rows(x), TRUE))

# A low-rank covariance, LL' + noise I, under which a missing value gets its conditional mean.
imputation_model <- function(spectrum, rows) {
  columns <- nrow(spectrum$vectors)
  kept <- seq_len(min(limits$imputation_rank, columns - 1, rows - 1, length(spectrum$values)))
  total <- spectrum$total
  noise <- max(0, total - sum(spectrum$values[kept])) / (columns - length(kept)) +
    1e-6 * total / columns
  lengths <- sqrt(pmax(spectrum$values[kept] - noise, 0))
  list(loadings = scale_columns(spectrum$vectors[, kept, drop = FALSE], lengths), noise = noise)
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
