# A problem is a task in numbers: the tables `x` and `privileged` in their original units, with the
# task's targets. A sample is a problem made ready for training. The folds that a single fit draws
# for itself are cut from the problem, and prepare their own samples.

new_problem <- function(task, design, hidden_design = NULL) {
  problem <- task[c("y", "weights", "row", "size")]
  problem[c("groups", "time_gap")] <- list(task$groups, task$time_gap)
  problem$x <- encode(design, task$data)
  if (!is.null(hidden_design)) {
    problem$privileged <- encode(hidden_design, task$hidden_data %||% task$data)
  }
  problem
}

problem_rows <- function(problem, rows) {
  problem$x <- table_rows(problem$x, rows)
  if (!is.null(problem$privileged)) problem$privileged <- table_rows(problem$privileged, rows)
  target_rows(problem, rows)
}

#' @param problem A list from `new_problem()`.
#' @param settings A list from `model_settings()`.
#' @noRd
prepare_sample <- function(problem, settings) {
  check_model_memory(problem$x, settings)
  scaler <- settings$start$scaler %||%
    learn_scaler(problem$x, problem$weights, settings$scale, thread_count(settings$control))
  if (!length(scaler$active)) abort("data", "No predictor varies: each is constant or missing.")
  if (problem$x$gaps && is.null(scaler$gaps)) {
    scaler$gaps <- learn_gap_model(problem$x, scaler, problem$weights)
  }
  sample <- new_sample(standardise(problem$x, scaler), problem$y, problem$weights, settings)
  scaler$gaps <- scaler$gaps %||% gap_model(sample$spectrum, sum(problem$weights))
  c(sample, list(scaler = scaler, excluded = excluded_basis(settings$exclude, scaler)))
}

new_sample <- function(x, y, case_weights, settings) {
  whole <- needs_whole_spectrum(x, settings)
  labels <- as.integer(y) - 1L
  threads <- thread_count(settings$control)
  list(
    x = x, y = y, labels = labels, case_weights = case_weights,
    weights = training_weights(y, case_weights, settings$class_weights),
    means = core_class_means(x, labels, case_weights, nlevels(y), threads),
    spectrum = spectrum_of(x, case_weights, whole, threads), whole_spectrum = whole
  )
}

training_weights <- function(y, case_weights, class_weights) {
  if (identical(class_weights, "balanced")) {
    totals <- class_totals(y, case_weights)
    class_weights <- mean(totals[totals > 0]) / totals
  }
  if (is.null(class_weights)) case_weights else case_weights * class_weights[y]
}

#' Everything that is learnt from a problem, but the link
#' @inheritParams prepare_sample
#' @return A list with the `sample`, the `model`, the record of the `run`, and what the
#'   `privileged` columns did.
#' @noRd
learn <- function(problem, settings) {
  sample <- prepare_sample(problem, settings)
  teacher <- if (consults_teacher(settings)) learn_teacher(problem, sample, settings)
  c(list(sample = sample), train_with(sample, settings, settings$transfer, teacher))
}

# The distances from some of a problem's rows to prototypes that were learnt without them.
held_out_distances <- function(model, sample, problem, rows, settings) {
  x <- standardise(table_rows(problem$x, rows), sample$scaler)
  core_distances(model, x, thread_count(settings$control))
}
