# Trains one model: into the core's coordinates, through the core, and back.

#' @param training Training data.
#' @param spec A model spec.
#' @param start A start.
#' @return A list from `new_learnt()`.
#' @noRd
train_model <- function(training, spec, start = training$start) {
  if (learns_shapes(spec)) {
    return(train_shapes(training, spec))
  }
  problem <- core_problem(training, spec, start)
  options <- problem$options
  search <- searcher(training, spec, options)
  result <- search(problem$inner, options)
  if (spec$sparse && !uses_columns(result)) {
    result <- out_of_trap(result, search, problem, sum(weighted_totals(training)))
  }
  check_divergence(result, spec)
  resume <- list(
    anchor = problem$anchor,
    gaussian_variance = if (isTRUE(spec$control$kernel)) options$rule$gaussian_variance,
    shape = problem$shape, weight = sum(training$totals) + start$absent
  )
  new_learnt(
    from_axes(result, problem), training, resume, result$history,
    result$converged && !result$diverged, result$kept
  )
}

# A function from a first model in the core's coordinates, and the core's options, to its result.
searcher <- function(training, spec, options, caller = parent.frame()) {
  if (spec$solver$shuffled) training <- shuffled_rows(training)
  report <- progress_reporter("Training", options$epochs, spec$control$progress, caller)
  function(model, options) {
    tryCatch(
      if (is.null(training$stream)) {
        core_train(model, training$x, training$labels, training$weights, options, report)
      } else {
        train_on_chunks(model, training, options, report)
      },
      `std::bad_alloc` = function(error) {
        abort("memory", "The machine ran out of memory in training. Lower `rank` or `prototypes`.")
      }
    )
  }
}

# Omega = 0 is a local minimum whatever the data: near it the loss falls with the square of Omega,
# and the price of columns rises with Omega itself. A long step can land there, so a search that
# ends there is made again with steps that cannot. Noise gains a little by that too, so the gain
# must exceed the price of a column, or 1% of the cost.
out_of_trap <- function(result, search, problem, weight) {
  again <- search(problem$inner, replace(problem$options, "cautious", TRUE))
  cost <- min(result$history)
  enough <- min(mean(problem$options$sparse_weights) / weight, 0.01 * cost)
  if (isTRUE(min(again$history) < cost - enough)) again else result
}

# The first `model` and its `anchor` on the columns, the model in the core's coordinates as `inner`,
# and the core's `options`.
core_problem <- function(training, spec, start = training$start) {
  metric <- components$metric[[start$form %||% spec$metric$name]]
  axes <- if (metric$full) training_axes(training, start$omega)
  own <- if (is.null(start$omega)) list(metric$start(training, spec, axes))
  omega <- start$omega %||% if (metric$full) lapply(own, on_columns, axes$vectors) else own
  # Curves and zeros belong to columns.
  if (!training$whole_spectrum || !is.null(start$curves) || spec$sparse) axes <- NULL
  context <- training_context(training, spec, start, axes)
  if (spec$rule$learns_size && !is.null(own)) {
    omega <- list(sized_omega(omega[[1]], context))
    own <- NULL
  }
  owners <- metric_owners(start$class, spec$local)
  model <- new_model(
    start$prototypes, start$class, metric$name, rep_len(omega, max(owners)), owners, start$curves,
    start$offsets %||% default_of("offsets", context), setting_of("nu", context)
  )
  inner <- to_axes(model, axes$vectors, own)
  if (!is.null(start$anchor)) start$anchor$offsets <- start$anchor$offsets %||% model$offsets
  options <- c(core_options(c(context, list(model = model)), training, start), list(
    basis = axes$vectors,
    anchor = optional(anchor_in_axes, start$anchor, axes$vectors) %||% anchor_at(inner)
  ))
  list(
    model = model, anchor = start$anchor %||% anchor_at(model), shape = context$shape,
    inner = inner, options = options
  )
}

# A metric whose size is learnt starts at a size of its own, and may stress some columns.
sized_omega <- function(omega, context) {
  emphasis <- if (is.null(context$spec$exclude)) default_of("emphasis", context)
  scale_columns(unit_trace(omega), default_of("metric_size", context) * sqrt(emphasis %||% 1))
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
from_axes <- function(result, problem) {
  model <- replace(problem$model, c("prototypes", "omega"), result[c("prototypes", "omega")])
  if (!is.null(model$offsets)) model$offsets <- result$offsets
  if (!is.null(model$curves)) model$curves$log_slopes <- result$log_slopes
  basis <- problem$options$basis
  if (!is.null(basis)) {
    moves <- basis %*% (result$prototypes - problem$inner$prototypes)
    model$prototypes <- problem$model$prototypes + moves
    model$omega <- lapply(result$omega, on_columns, basis)
  }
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
