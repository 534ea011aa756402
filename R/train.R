# One training run: into the core's coordinates, through the core, and back.

#' @param sample A list from `prepare_sample()`.
#' @param settings A list from `model_settings()`.
#' @param omega `NULL`, or a matrix: the metric to start from.
#' @param fixed A flag: keep the metric as it starts?
#' @return A list with the `model` and the record of its `run`.
#' @noRd
train_model <- function(sample, settings, omega = NULL, fixed = isTRUE(settings$start$fixed)) {
  job <- training_job(sample, settings, omega, fixed)
  rows <- if (settings$solver == "adam") sample.int(n_rows(sample$x))
  if (!is.null(rows)) sample <- shuffled_sample(sample, rows)
  report <- progress_reporter("Training", job$plan$epochs, settings$control$progress)
  result <- tryCatch(
    core_train(job$inner, sample$x, sample$labels, sample$weights, job$plan, report),
    `std::bad_alloc` = function(error) {
      abort("memory", "The machine ran out of memory in training. Lower `rank` or `prototypes`.")
    }
  )
  check_divergence(result, settings)
  list(
    model = from_axes(result, job),
    run = list(
      history = result$history, converged = result$converged && !result$diverged,
      kept = result$kept
    )
  )
}

# The starting `model` on the columns, the same as `inner` in the core's coordinates, and the plan.
training_job <- function(sample, settings, omega = NULL, fixed = FALSE) {
  model <- starting_model(sample, settings)
  if (!is.null(omega)) model$omega <- rep(list(omega), max(model$metric))
  axes <- if (model$form == "matrix") training_axes(sample, model$omega)
  inner <- NULL
  if (is.null(model$omega) && is.null(axes)) {
    model$omega <- rep(list(column_start(settings, n_columns(sample$x))), max(model$metric))
  } else if (is.null(model$omega)) {
    inner <- rep(list(matrix_start(sample, axes, settings$rank)), max(model$metric))
    model$omega <- rep(list(on_columns(inner[[1]], axes$vectors)), max(model$metric))
  }
  if (!sample$whole_spectrum) axes <- NULL
  learn_metric <- !fixed && model$form != "euclidean"
  list(
    model = model, inner = to_axes(model, axes$vectors, inner),
    plan = training_plan(sample, settings, model, axes, learn_metric)
  )
}

to_axes <- function(model, basis, omega = NULL) {
  if (!is.null(basis)) {
    model$prototypes <- crossprod(basis, model$prototypes)
    model$omega <- omega %||% lapply(model$omega, function(o) {
      sqrt(sum(o^2)) * unit_trace(o %*% basis)
    })
  }
  model
}

# What the start had outside the axes stays with the prototypes.
from_axes <- function(result, job) {
  model <- job$model
  basis <- job$plan$basis
  if (is.null(basis)) {
    return(replace(model, c("prototypes", "omega"), result[c("prototypes", "omega")]))
  }
  model$prototypes <- model$prototypes + basis %*% (result$prototypes - job$inner$prototypes)
  model$omega <- lapply(result$omega, on_columns, basis)
  model
}

# omega %*% t(basis). On wide tables, the reference BLAS would take most of the fit over it.
on_columns <- function(omega, basis) t(core_project(as_table(basis), t(omega)))

unit_trace <- function(omega) omega / sqrt(sum(omega^2))

# Adam's batches are runs of rows, so rows that are sorted by class must be mixed first.
shuffled_sample <- function(sample, rows) {
  list(x = table_rows(sample$x, rows), labels = sample$labels[rows], weights = sample$weights[rows])
}

# A Hebbian rule can run away at any rate. At the default one, its best epoch is the answer.
check_divergence <- function(result, settings) {
  rate <- settings$control$learn_rate
  if (!result$diverged || (settings$hebbian && is.null(rate) && length(result$history) > 1)) {
    return()
  }
  advice <- if (length(result$history) == 1) {
    "The cost is not finite at the start: check `start`, `scale` and `log_det`."
  } else if (settings$solver == "lbfgs") {
    "Raise `penalty`, or use the logistic `activation`."
  } else {
    "Lower `learn_rate` in `lvq_control()`."
  }
  abort("diverged", "Training diverged in epoch ", length(result$history) - 1, ". ", advice)
}
