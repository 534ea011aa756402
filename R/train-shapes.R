# Trains the metric that learns shapes. src/lvq/model/factors.h has the equations, and
# vignette("methods") the reasons.

# A model's first parameters besides its tables, and the `settings` of its training.
shape_form <- function(training, spec) {
  width <- shape_width(spec)
  start <- training$start
  counts <- spec$prototypes[training$order]
  class <- rep(seq_along(counts), counts)
  prototypes <- zero_padded(start$prototypes, width, length(class))
  if (length(spec$monotone) && is.null(start$prototypes)) {
    prototypes[1, ] <- (rank(training$order)[class] - (max(class) + 1) / 2) / sqrt(max(class) - 1)
  }
  list(
    class = class, nu = setting_of("nu", list(spec = spec)), ordinal = spec$rule$ordinal,
    prototypes = prototypes,
    log_weights = zero_padded(start$log_weights, width, max(metric_owners(class, spec$local))),
    offsets = start$offsets %||% log(proportions(training$totals[training$order]) / counts)[class],
    settings = shape_settings(training, spec, width)
  )
}

# The dimensions of the points. One metric for all the classes needs fewer.
shape_width <- function(spec) if (is_local(spec)) 32 else 16

zero_padded <- function(values, rows, columns = ncol(values)) {
  `[<-`(matrix(0, rows, columns), seq_len(NROW(values)), , values %||% 0)
}

# vignette("methods") lists these. The rates are multiples of the first.
shape_settings <- function(training, spec, width) {
  rows <- sum(training$totals)
  unit <- 1 / sqrt((length(training$basis$starts) - 1) * width)
  spread <- training$start$spread
  batch <- spec$control$batch_size %||% if (rows < 10000) 32 * min(max(rows %/% 256, 1), 4) else 256
  list(
    batch_size = batch, rate = unname(spec$control$learn_rate$parts) %||% 0.02, decay = 0.13,
    attraction = 0.01, slope_spread = spread * 0.5 * unit,
    prototype_spread = spread * 0.5 / sqrt(width), slope_rate = 2 * unit, step_rate = 12 * unit,
    level_rate = 3 * unit, line_rate = 1.5 / sqrt(max(1, ncol(training$basis$whitening)) * width),
    prototype_rate = 0.25, weight_rate = 2.5, gate_rate = 0.45, first_steps = spread * 8,
    patience = 1.3, spare_steps = 70,
    most_steps = min(
      ceiling(spec$control$epochs * rows / batch), limits$shape_steps * max(1, rows / 20000)
    )
  )
}

#' Train some models on folds, each until its held-out loss has stopped falling
#' @param training Training data.
#' @param specs A list of model specs.
#' @param folds A list, each with encoded data to `train` and to `test` on.
#' @return For each spec, the best number of `steps`, and each fold's held-out `probabilities`.
#' @noRd
try_shapes <- function(training, specs, folds) {
  control <- specs[[1]]$control
  threads <- thread_count(control)
  trials <- core_try_shapes(
    core_basis(training, specs[[1]]), lapply(specs, shape_form, training = training),
    lapply(folds, function(fold) lapply(fold[c("train", "test")], slot_rows, training, threads)),
    list(threads = threads),
    progress_reporter("Choosing a model", NA, control$progress)
  )
  on_levels <- function(own) `[<-`(matrix(0, nrow(own), nlevels(training$y)), , training$order, own)
  weight <- mean(vapply(folds, function(fold) sum(fold$train$weights), 1))
  lapply(trials, function(trial) {
    list(
      steps = trial$steps, weight = weight, probabilities = lapply(trial$probabilities, on_levels)
    )
  })
}

core_basis <- function(training, spec) {
  c(training$basis, list(earlier = optional(zero_padded, training$start$values, shape_width(spec))))
}

#' @param training Training data.
#' @param spec A model spec. Its `stop` is `NULL`, or what `try_shapes()` found.
#' @return A list from `new_learnt()`.
#' @noRd
train_shapes <- function(training, spec) {
  form <- shape_form(training, spec)
  stop <- spec[["stop"]] %||% own_stop(training, spec)
  batch <- form$settings$batch_size
  epoch <- sum(training$totals) / batch
  # More rows take more steps. Where a sample chose those, they must still reach every row.
  growth <- sum(training$totals) / stop$weight
  steps <- max(stop$steps * growth^0.8, if (growth > 2) total_rows(training) / batch)
  steps <- ceiling(min(steps, spec$control$epochs * epoch))
  rounds <- training_rounds(training, steps, thread_count(spec$control))
  found <- core_train_shapes(core_basis(training, spec), form, rounds)
  by_epoch <- as.double(tapply(found$losses, ceiling(seq_len(steps) / max(epoch, 1)), mean))
  new_learnt(
    shape_model(found, form, training, spec), training, list(weight = sum(training$totals)),
    c(found$losses[1], by_epoch), stop$steps < form$settings$most_steps, length(by_epoch)
  )
}

# For a model whose steps no search has chosen. Too few rows get a few steps.
own_stop <- function(training, spec) {
  rows <- search_rows(declared(training))
  folds <- lapply(search_splits(rows), new_fold, data = rows)
  if (length(folds)) {
    try_shapes(training, list(spec), folds)[[1]]
  } else {
    list(steps = training$start$blind_steps, weight = sum(training$totals))
  }
}
