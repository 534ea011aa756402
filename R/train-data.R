# Training data are encoded data made ready for the core: standardised, filled, and with their
# principal axes. Every fold prepares its own.

# With a `stream`, the encoded data are its sample.
prepare_training <- function(encoded, spec, stream = NULL) {
  most <- min(n_columns(encoded$x), most_columns(spec, stream$weight %||% sum(encoded$weights)))
  narrowed <- rescale_table(encoded$x, NULL, NULL, seq_len(most))
  check_model_memory(narrowed, spec)
  key <- list(
    n_columns(encoded$x), most, spec[c("scale", "class_weights", "exclude")],
    needs_whole_spectrum(narrowed, spec)
  )
  training <- if (is.null(stream)) {
    remembered(encoded$memo, key, scaled_training(encoded, spec, most))
  } else {
    streamed_training(encoded, spec, most, stream)
  }
  training$start <- remembered(
    encoded$memo, c(key, spec[c("prototypes", "curves", "points")]),
    first_start(training, spec, encoded$x)
  )
  training
}

scaled_training <- function(encoded, spec, most) {
  weights <- encoded$weights
  threads <- thread_count(spec$control)
  totals <- class_totals(encoded$y, weights)
  means <- function(x) core_class_means(x, core_labels(encoded$y), weights, length(totals), threads)
  scaler <- spec$continued$scaler %||% encoded$scaler
  scaled <- if (is.null(scaler)) {
    screen <- function(x, scaler) {
      screened(scaler$active, most, means(scale_and_fill(x, scaler)), totals)
    }
    learn_scaling(encoded$x, weights, spec$scale, screen, threads)
  } else {
    list(scaler = scaler, x = standardise(encoded$x, scaler))
  }
  x <- scaled$x
  new_training_data(encoded, scaled, spec, list(
    totals = totals, means = means(x),
    spectrum = spectrum_of(x, weights, needs_whole_spectrum(x, spec), threads)
  ))
}

# The `most` columns whose class means differ most. `means` is evaluated only if some must go.
screened <- function(active, most, means, totals) {
  if (length(active) <= most) {
    return(active)
  }
  sort(active[order(-between_classes(means, totals))[seq_len(most)]])
}

between_classes <- function(means, totals) {
  drop(means[, totals > 0, drop = FALSE]^2 %*% totals[totals > 0])
}

#' @param encoded Encoded data.
#' @param scaled A list from `learn_scaling()`.
#' @param spec A model spec.
#' @param moments A list of the classes' `totals` and `means`, and the `spectrum`.
#' @noRd
new_training_data <- function(encoded, scaled, spec, moments) {
  scaler <- scaled$scaler
  scaler$gaps <- scaler$gaps %||% gap_model(moments$spectrum, sum(moments$totals))
  factors <- class_factors(spec$class_weights, moments$totals)
  c(moments, weighted_targets(encoded$y, encoded$weights, factors), list(
    x = scaled$x, y = encoded$y, case_weights = encoded$weights, class_factors = factors,
    whole_spectrum = needs_whole_spectrum(scaled$x, spec), scaler = scaler,
    excluded = excluded_basis(spec$exclude, scaler),
    column_groups = encoded$column_groups[scaler$active]
  ))
}

streamed_training <- function(encoded, spec, most, stream) {
  scaler <- spec$continued$scaler %||% streamed_scaler(encoded, spec, most, stream)
  x <- standardise(encoded$x, scaler)
  whole <- needs_whole_spectrum(x, spec)
  exact <- n_columns(x) <= limits$spectrum_size || (whole && stream$weight > n_columns(x))
  moments <- stream_moments(stream, scaler, exact)
  moments$spectrum <- moments$spectrum %||% spectrum_of(x, encoded$weights, whole)
  training <- new_training_data(encoded, list(x = x, scaler = scaler), spec, moments)
  c(training, list(stream = stream))
}

# The steps of learn_scaling(), as passes over the parts.
streamed_scaler <- function(encoded, spec, most, stream) {
  compression <- if (identical(spec$scale, "robust")) learn_compression(encoded$x, encoded$weights)
  summary <- stream_summary(stream, compression)
  scaler <- check_varies(learn_scaler(summary, spec$scale, compression))
  if (length(scaler$active) > most) {
    moments <- stream_moments(stream, scaler, FALSE)
    scaler$active <- screened(scaler$active, most, moments$means, moments$totals)
  }
  spectrum <- function(scaler) {
    if (length(scaler$active) <= limits$spectrum_size) {
      return(stream_moments(stream, scaler, TRUE)$spectrum)
    }
    spectrum_of(standardise(encoded$x, scaler), encoded$weights, FALSE, most = limits$imputation_rank)
  }
  if (summary$gaps) scaler$gaps <- learn_gap_model(spectrum, scaler, stream$weight)
  scaler
}

# The same rows in the coordinates that the columns of `map` give.
mapped_training <- function(training, map) {
  axes <- training$spectrum
  mapped <- list(
    x = as_table(core_project(training$x, map)), means = crossprod(map, training$means),
    spectrum = factor_spectrum(crossprod(map, scale_columns(axes$vectors, sqrt(axes$values)))),
    map = map, excluded = NULL, column_groups = NULL
  )
  replace(training, names(mapped), mapped)
}
