# Training data are encoded data made ready for the core: standardised, imputed, and with their
# principal axes and a start. A wide model has its columns' `variances` in place of axes.
# Every fold prepares its own.

prepare_training <- function(encoded, spec) {
  if (learns_shapes(spec)) {
    return(shape_training(encoded, spec))
  }
  most <- min(n_columns(encoded$x), most_columns(spec, total_weight(encoded)))
  check_model_memory(rescale_table(encoded$x, NULL, NULL, seq_len(most)), spec)
  training <- new_training_data(encoded, spec, most)
  curves <- if (spec$curves && is.null(spec$continued)) first_curves(training, encoded$x)
  c(training, list(start = first_start(training, spec, curves)))
}

# `most` is how many columns may be kept.
new_training_data <- function(encoded, spec, most) {
  threads <- thread_count(spec$control)
  scaler <- spec$continued$scaler %||% encoded$scaler
  scaled <- if (is.null(scaler)) {
    learn_scaling(encoded, spec$scale, most, threads, method_of(spec)$sizes_itself)
  } else {
    list(scaler = scaler, data = transform_table(encoded, standardise, scaler))
  }
  whole <- needs_whole_spectrum(scaled$data$x, spec)
  scaler <- scaled$scaler
  if (spec$metric$wide) {
    moments <- learn_moments(scaled$data, TRUE, "none", threads = threads)
    moments$variances <- table_summary(scaled$data, threads)$deviation^2
    scaler$gaps <- scaler$gaps %||% learn_imputation(scaled$data)
  } else {
    axes <- if (whole) "whole" else "leading"
    moments <- learn_moments(scaled$data, TRUE, axes, threads = threads)
    scaler$gaps <- scaler$gaps %||% imputation_model(moments$spectrum, sum(moments$totals))
  }
  factors <- class_factors(spec$class_weights, moments$totals)
  c(transform_rows(scaled$data, training_rows, factors), moments, list(
    class_factors = factors, whole_spectrum = whole, scaler = scaler, wide = spec$metric$wide,
    excluded = excluded_basis(spec$exclude, scaler),
    column_groups = encoded$column_groups[scaler$active]
  ))
}

training_rows <- function(data, factors) {
  targets <- weighted_targets(data$y, data$weights, factors)
  c(targets, list(x = data$x, y = data$y, case_weights = data$weights))
}

# The same rows in the coordinates that the columns of `map` give.
mapped_training <- function(training, map) {
  axes <- training$spectrum
  mapped <- list(
    means = crossprod(map, training$means), excluded = NULL, column_groups = NULL,
    spectrum = factor_spectrum(crossprod(map, scale_columns(axes$vectors, sqrt(axes$values))))
  )
  replace(transform_table(training, mapped_table, map), names(mapped), mapped)
}

mapped_table <- function(x, map) as_table(core_project(x, map))
