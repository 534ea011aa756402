# Training data are encoded data made ready for the core: standardised, imputed, and with their
# principal axes and a start. Every fold prepares its own.

prepare_training <- function(encoded, spec) {
  if (learns_shapes(spec)) {
    return(shape_training(encoded, spec))
  }
  most <- min(n_columns(encoded$x), most_columns(spec, total_weight(encoded)))
  check_model_memory(rescale_table(encoded$x, NULL, NULL, seq_len(most)), spec)
  training <- new_training_data(encoded, spec, most)
  c(training, list(start = first_start(training, spec, encoded$x)))
}

# `most` is how many columns may be kept.
new_training_data <- function(encoded, spec, most) {
  threads <- thread_count(spec$control)
  scaler <- encoded$scaler
  scaled <- if (is.null(scaler)) {
    learn_scaling(encoded, spec$scale, most, threads, isTRUE(method_of(spec)$defaults$imputes_all))
  } else {
    list(scaler = scaler, data = transform_table(encoded, standardise, scaler))
  }
  moments <- if (spec$metric$wide) column_moments(scaled, spec) else axis_moments(scaled, spec)
  scaler <- moments$scaler
  factors <- class_factors(spec$class_weights, moments$totals)
  c(transform_rows(scaled$data, training_rows, factors), moments, list(
    class_factors = factors, takes_cells = encoded$takes_cells,
    excluded = excluded_basis(spec$exclude, scaler),
    column_groups = encoded$column_groups[scaler$active]
  ))
}

# The classes' moments and the principal axes of some `scaled` data, and their scaler with its
# imputation.
axis_moments <- function(scaled, spec) {
  whole <- needs_whole_spectrum(scaled$data$x, spec)
  axes <- if (whole) "whole" else "leading"
  moments <- learn_moments(scaled$data, TRUE, axes, threads = thread_count(spec$control))
  scaler <- scaled$scaler
  scaler$gaps <- scaler$gaps %||% imputation_model(moments$spectrum, sum(moments$totals))
  c(moments, list(whole_spectrum = whole, scaler = scaler))
}

# The same for a wide model, which has its columns' `variances` in place of axes. Those add up to
# as much as so many standardised `coordinates`.
column_moments <- function(scaled, spec) {
  threads <- thread_count(spec$control)
  variances <- table_summary(scaled$data, threads)$deviation^2
  scaler <- scaled$scaler
  scaler$gaps <- scaler$gaps %||% learn_imputation(scaled$data)
  c(learn_moments(scaled$data, TRUE, "none", threads = threads), list(
    variances = variances, coordinates = sum(variances) / scaler$unit, whole_spectrum = FALSE,
    scaler = scaler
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
