# A scaler standardises a table, drops its constant columns and imputes its missing values.
# Saved fits call its imputation `gaps`.

#' @param summary A list from `core_summary()`, of a table from `encode()` through `compress()`.
#' @param scale The argument of `lvq()`.
#' @param compression `NULL`, or a list from `learn_compression()`.
#' @param sparse `NULL`, or for a wide model a logical vector: the columns that are mostly zero.
#' @noRd
new_scaler <- function(summary, scale, compression = NULL, sparse = NULL) {
  columns <- length(summary$mean)
  active <- which(summary$deviation > 0)
  usual <- pmax(summary$deviation, compression$least %||% 0)
  # So that a rare level or word is not blown up.
  if (any(sparse)) usual[sparse] <- pmax(usual, 0.4 * nonzero_sizes(summary))[sparse]
  divisor <- switch(as.character(scale),
    `FALSE` = rep(1, columns),
    common = rep(root_mean_square(summary$deviation[active]), columns),
    usual
  )
  divisor[summary$deviation == 0] <- 1
  scaler <- list(
    center = replace(summary$mean, is.nan(summary$mean), NA), scale = divisor, active = active,
    constant = columns - length(active),
    compression = compression[c("compressed", "center", "scale")]
  )
  # The `unit` is the variance that stands for a standardised column's 1.
  c(scaler, if (!is.null(sparse)) list(sparse = sparse, unit = mean((usual / divisor)[active]^2)))
}

#' A table's `scaler`, and its `data` under it
#' @param data Encoded data, or a list with their `x` and `weights`.
#' @param scale The argument of `lvq()`.
#' @param most A number. Of more columns, only those whose class means differ most are kept.
#' @param threads A whole number.
#' @param imputes_all A flag, as in `compress()`.
#' @noRd
learn_scaling <- function(data, scale, most = Inf, threads = 1L, imputes_all = FALSE) {
  first <- learn_first_step(data, scale, threads, imputes_all)
  data <- transform_table(data, compress, first)
  summary <- table_summary(data, threads)
  scaler <- new_scaler(summary, scale, first$compression, first$sparse)
  scaler$imputes_all <- first$imputes_all
  if (!length(scaler$active)) abort("data", "No predictor varies: each is constant or missing.")
  scaled <- function(scaler) transform_table(data, scale_and_impute, scaler)
  if (length(scaler$active) > most) {
    classes <- learn_moments(scaled(scaler), TRUE, "none", threads = threads)
    apart <- between_classes(classes$means, classes$totals)
    scaler$active <- sort(scaler$active[order(-apart)[seq_len(most)]])
  }
  # Missing values start at the mean, and their model is fitted again on the imputed rows.
  for (refit in seq_len(3 * summary$has_missing)) scaler$gaps <- learn_imputation(scaled(scaler))
  list(scaler = scaler, data = scaled(scaler))
}

# What `compress()` needs.
learn_first_step <- function(data, scale, threads, imputes_all) {
  robust <- identical(scale, "robust")
  if (!isTRUE(data$takes_cells)) {
    return(list(compression = if (robust) learn_compression(data$x, data$weights)))
  }
  summary <- table_summary(data, threads)
  list(
    compression = if (robust) learn_wide_compression(data, summary),
    sparse = are_mostly_zero(summary) &
      (!imputes_all | summary$count == max(summary$count) | are_in_cells(data$x)),
    imputes_all = if (imputes_all) TRUE
  )
}

root_mean_square <- function(values) max(values, 0) * sqrt(mean((values / max(values, 0))^2))

standardise <- function(x, scaler) {
  scale_and_impute(clamped(compress(x, scaler), scaler$bounds), scaler)
}

# A value beyond the `bounds`, which are on the compressed scale, counts as the nearer of them.
clamped <- function(x, bounds) {
  if (is.null(bounds) || identical(wider_ranges(core_ranges(x), bounds), bounds)) {
    return(x)
  }
  within <- function(values, at) pmin(pmax(values, bounds[1, at]), bounds[2, at])
  inside <- with_dense_values(x, function(dense, at) t(within(t(core_matrix(dense)), at)))
  if (length(inside$arrays) > 1) {
    cells <- inside$arrays[[2]]
    inside$arrays[[2]]$values <- within(cells$values, which(are_in_cells(x))[cells$columns + 1L])
  }
  c(inside, has_missing = x$has_missing)
}

# The rows as a model sees them. `fit` needs only a scaler and a model.
model_rows <- function(x, fit) {
  if (has_shapes(fit$model)) x else bend(standardise(x, fit$scaler), fit$model$curves)
}

scale_and_impute <- function(x, scaler) {
  scaled <- rescale_table(x, scaler$center, scaler$scale, scaler$active)
  if (!x$has_missing) {
    return(scaled)
  }
  impute(scaled, scaler$gaps)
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
