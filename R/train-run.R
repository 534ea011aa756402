# One training run: into the core's coordinates, through the core, and back.

#' @param training Training data.
#' @param spec A model spec.
#' @param start A start.
#' @return A list with the `model`, what a fit needs to `resume`, and the record of the `run`.
#' @noRd
train_model <- function(training, spec, start = training$start) {
  run <- prepare_run(training, spec, start)
  if (spec$solver$shuffled) training <- shuffled_rows(training)
  report <- progress_reporter("Training", run$options$epochs, spec$control$progress)
  result <- tryCatch(
    if (is.null(training$stream)) {
      core_train(run$inner, training$x, training$labels, training$weights, run$options, report)
    } else {
      train_on_parts(run, training, report)
    },
    `std::bad_alloc` = function(error) {
      abort("memory", "The machine ran out of memory in training. Lower `rank` or `prototypes`.")
    }
  )
  check_divergence(result, spec)
  estimated <- if (isTRUE(spec$control$kernel)) run$options$rule$gaussian_variance
  list(
    model = from_axes(result, run),
    resume = list(
      anchor = run$anchor, gaussian_variance = estimated, shape = run$shape,
      weight = sum(training$totals) + start$absent
    ),
    run = list(
      history = result$history, converged = result$converged && !result$diverged,
      kept = result$kept
    )
  )
}

# The first `model` and its `anchor` on the columns, the model in the core's coordinates as `inner`,
# and the core's `options`.
prepare_run <- function(training, spec, start = training$start) {
  metric <- parts$metric[[start$form %||% spec$metric$name]]
  axes <- if (metric$full) training_axes(training, start$omega)
  own <- if (is.null(start$omega)) list(metric$start(training, spec, axes))
  omega <- start$omega %||% if (metric$full) lapply(own, on_columns, axes$vectors) else own
  # Curves and zeros belong to columns.
  if (!training$whole_spectrum || !is.null(start$curves) || spec$sparse) axes <- NULL
  run <- new_run(training, spec, start, axes)
  if (spec$rule$probabilistic && !is.null(own)) {
    omega <- list(sized_omega(omega[[1]], run))
    own <- NULL
  }
  run$model <- first_model(training, start, metric$name, omega, run)
  inner <- to_axes(run$model, axes$vectors, own)
  options <- c(core_options(run, training, start), list(
    basis = axes$vectors,
    anchor = optional(anchor_in_axes, start$anchor, axes$vectors) %||% anchor_at(inner)
  ))
  list(
    model = run$model, anchor = start$anchor %||% anchor_at(run$model), shape = run$shape,
    inner = inner, options = options
  )
}

# A likelihood model's first metric has a size of its own, and may stress some columns.
sized_omega <- function(omega, run) {
  emphasis <- if (is.null(run$spec$exclude)) default_of("emphasis", run)
  scale_columns(unit_trace(omega), default_of("metric_size", run) * sqrt(emphasis %||% 1))
}

first_model <- function(training, start, form, omega, run) {
  class <- start$class
  owners <- metric_owners(class, run$spec$local)
  offsets <- if (isTRUE(default_of("offsets", run))) {
    totals <- weighted_totals(training)
    log(totals / sum(totals) / tabulate(class, length(totals)))[class]
  } else if (run$spec$rule$probabilistic) {
    numeric(length(class))
  }
  new_model(
    start$prototypes, class, form, rep_len(omega, max(owners)), owners, start$curves,
    start$offsets %||% offsets, setting_of("nu", run)
  )
}

metric_owners <- function(class, local) {
  switch(local,
    none = rep(1L, length(class)),
    class = match(class, unique(class)),
    prototype = seq_along(class)
  )
}

# `own` is the metric's own start, which is in the axes already.
to_axes <- function(model, basis, own) {
  if (!is.null(basis)) {
    model$prototypes <- crossprod(basis, model$prototypes)
    rotated <- own %||% lapply(model$omega, function(o) sqrt(sum(o^2)) * unit_trace(o %*% basis))
    model$omega <- rep_len(rotated, length(model$omega))
  }
  model
}

anchor_in_axes <- function(anchor, basis) {
  if (is.null(basis)) {
    return(anchor)
  }
  anchor$prototypes <- crossprod(basis, anchor$prototypes)
  anchor$omega <- anchor$omega %*% basis
  anchor
}

# What the start had outside the axes stays with the prototypes.
from_axes <- function(result, run) {
  model <- run$model
  if (!is.null(model$offsets)) model$offsets <- result$offsets
  if (!is.null(model$curves)) model$curves$log_slopes <- result$log_slopes
  basis <- run$options$basis
  if (is.null(basis)) {
    return(replace(model, c("prototypes", "omega"), result[c("prototypes", "omega")]))
  }
  model$prototypes <- model$prototypes + basis %*% (result$prototypes - run$inner$prototypes)
  model$omega <- lapply(result$omega, on_columns, basis)
  model
}

shuffled_rows <- function(training) {
  rows <- sample.int(n_rows(training$x))
  training$x <- table_rows(training$x, rows)
  training$labels <- response_rows(training$labels, rows)
  training$weights <- training$weights[rows]
  training
}

# A rule without a cost can run away at any rate. At the default one, its best epoch is the answer.
check_divergence <- function(result, spec) {
  epochs <- length(result$history) - 1
  excused <- spec$rule$cost == "none" && is.null(spec$control$learn_rate) && epochs > 0
  if (result$diverged && !excused) {
    at_start <- "The cost is not finite at the start: check `start`, `scale` and `log_det`."
    advice <- if (epochs == 0) at_start else spec$solver$advice
    abort("diverged", "Training diverged in epoch ", epochs, ". ", advice)
  }
}
