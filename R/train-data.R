# Training data are encoded data made ready for the core: standardised, filled, and with their
# principal axes. Every fold prepares its own.

prepare_training <- function(encoded, spec) {
  most <- min(n_columns(encoded$x), most_columns(spec, sum(encoded$weights)))
  narrowed <- rescale_table(encoded$x, NULL, NULL, seq_len(most))
  check_model_memory(narrowed, spec)
  key <- list(
    n_columns(encoded$x), most, spec[c("scale", "class_weights", "exclude")],
    needs_whole_spectrum(narrowed, spec)
  )
  training <- remembered(encoded$memo, key, scaled_training(encoded, spec, most))
  training$start <- remembered(
    encoded$memo, c(key, spec[c("prototypes", "curves", "points")]),
    first_start(training, spec, encoded$x)
  )
  training
}

scaled_training <- function(encoded, spec, most) {
  weights <- encoded$weights
  scaler <- spec$continued$scaler %||% encoded$scaler
  scaled <- if (is.null(scaler)) {
    screen <- function(x, scaler) screened(x, scaler, encoded$y, weights, most)
    learn_scaling(encoded$x, weights, spec$scale, screen, thread_count(spec$control))
  } else {
    list(scaler = scaler, x = standardise(encoded$x, scaler))
  }
  training <- new_training_data(scaled$x, encoded$y, weights, spec, scaled$scaler)
  training$scaler$gaps <- scaled$scaler$gaps %||% gap_model(training$spectrum, sum(weights))
  training$column_groups <- encoded$column_groups[scaled$scaler$active]
  training
}

# A sparse method may weigh only so many columns against each other.
most_columns <- function(spec, weight) {
  if (spec$sparse) default_of("most_columns", list(spec = spec, weight = weight))
}

# The columns whose class means differ most.
screened <- function(x, scaler, y, weights, most) {
  if (length(scaler$active) <= most) {
    return(scaler$active)
  }
  means <- core_class_means(scale_and_fill(x, scaler), core_labels(y), weights, nlevels(y), 1L)
  scores <- between_classes(means, class_totals(y, weights))
  sort(scaler$active[order(-scores)[seq_len(most)]])
}

between_classes <- function(means, totals) {
  drop(means[, totals > 0, drop = FALSE]^2 %*% totals[totals > 0])
}

#' @param x A standardised table without gaps.
#' @param y A factor.
#' @param case_weights A numeric vector.
#' @param spec A model spec.
#' @param scaler `NULL`, or the list from `learn_scaler()` that made `x`.
#' @noRd
new_training_data <- function(x, y, case_weights, spec, scaler = NULL) {
  whole <- needs_whole_spectrum(x, spec)
  targets <- weighted_targets(y, case_weights, spec$class_weights)
  threads <- thread_count(spec$control)
  list(
    x = x, y = y, case_weights = case_weights, labels = targets$labels, weights = targets$weights,
    means = core_class_means(x, core_labels(y), case_weights, nlevels(y), threads),
    spectrum = spectrum_of(x, case_weights, whole, threads), whole_spectrum = whole,
    scaler = scaler, excluded = if (!is.null(scaler)) excluded_basis(spec$exclude, scaler)
  )
}

# The core's `labels`, and the rows' `weights` with those of their classes.
weighted_targets <- function(y, weights, class_weights) {
  if (identical(class_weights, "balanced")) {
    totals <- class_totals(y, weights)
    class_weights <- ifelse(totals > 0, mean(totals[totals > 0]) / totals, 0)
  }
  soft <- soft_of(y)
  if (!is.null(class_weights)) {
    factors <- if (is.null(soft)) class_weights[y] else colSums(class_weights * soft)
    if (!is.null(soft)) soft <- scale_columns(class_weights * soft, 1 / factors)
    weights <- weights * factors
  }
  list(labels = core_labels(y, soft), weights = weights)
}
