# Training data are encoded data made ready for the core: standardised, filled, and with their
# principal axes. Every fold prepares its own.

prepare_training <- function(encoded, spec) {
  check_model_memory(encoded$x, spec)
  scaler <- spec$continued$scaler %||%
    learn_scaler(encoded$x, encoded$weights, spec$scale, thread_count(spec$control))
  if (!length(scaler$active)) abort("data", "No predictor varies: each is constant or missing.")
  if (encoded$x$gaps && is.null(scaler$gaps)) {
    scaler$gaps <- learn_gap_model(encoded$x, scaler, encoded$weights)
  }
  x <- standardise(encoded$x, scaler)
  training <- new_training_data(x, encoded$y, encoded$weights, spec, scaler)
  training$scaler$gaps <- scaler$gaps %||% gap_model(training$spectrum, sum(encoded$weights))
  training$start <- first_start(training, spec)
  training
}

#' @param x A standardised table without gaps.
#' @param y A factor.
#' @param case_weights A numeric vector.
#' @param spec A model spec.
#' @param scaler `NULL`, or the list from `learn_scaler()` that made `x`.
#' @noRd
new_training_data <- function(x, y, case_weights, spec, scaler = NULL) {
  whole <- needs_whole_spectrum(x, spec)
  labels <- as.integer(y) - 1L
  threads <- thread_count(spec$control)
  list(
    x = x, y = y, labels = labels, case_weights = case_weights,
    weights = training_weights(y, case_weights, spec$class_weights),
    means = core_class_means(x, labels, case_weights, nlevels(y), threads),
    spectrum = spectrum_of(x, case_weights, whole, threads), whole_spectrum = whole,
    scaler = scaler, excluded = if (!is.null(scaler)) excluded_basis(spec$exclude, scaler)
  )
}

training_weights <- function(y, case_weights, class_weights) {
  if (identical(class_weights, "balanced")) {
    totals <- class_totals(y, case_weights)
    class_weights <- mean(totals[totals > 0]) / totals
  }
  if (is.null(class_weights)) case_weights else case_weights * class_weights[y]
}

check_model_memory <- function(x, spec) {
  rows <- as.double(n_rows(x))
  columns <- as.double(n_columns(x))
  span <- min(rows, columns)
  rotated <- spec$metric$full && needs_whole_spectrum(x, spec)
  inputs <- if (rotated) span else columns
  prototypes <- if (is.null(spec$continued)) sum(pmin(spec$prototypes, rows))
  prototypes <- max(prototypes, length(spec$points$class), length(spec$continued$model$class))
  metrics <- switch(spec$local, none = 1, class = sum(spec$prototypes > 0), prototype = prototypes)
  height <- metrics * spec$metric$height(spec, span)
  # L-BFGS holds about 28 vectors of parameters, and the pass up to 32 partial gradients.
  batch <- min(rows, spec$control$batch_size %||% 224)
  solver <- (28 + min(32, ceiling(rows / (8 * batch)))) * inputs * (prototypes + height)
  workspace <- batch * (2 * prototypes + 3 * inputs)
  spectrum <- if (rotated) 3 * span * (span + columns) else 0
  check_memory(
    rows * inputs + solver + workspace + spectrum + height * columns,
    "This model", "Lower `rank`, `prototypes` or `batch_size`, use fewer rows"
  )
}
