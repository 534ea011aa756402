# From a task to a fit.

#' @param task A task.
#' @param options A named list of model arguments.
#' @param link A flag: will probabilities be wanted?
#' @noRd
fit_task <- function(task, options, link = TRUE) {
  job <- fitting_job(task, options)
  settings <- job$settings
  problem <- job$problem
  choice <- if (settings$transfer$name == "auto") choose_transfer(problem, settings)
  settings$transfer <- choice$transfer %||% settings$transfer
  learnt <- learn(problem, settings)
  report_remarks(learnt, settings, levels(problem$y))
  fit <- list(
    format = current_format,
    call = NULL,
    formula = task$formula,
    settings = settings[c(
      "method", "local", "rule", "solver", "rank", "band", "control", "options"
    )],
    response = list(
      name = task$response, levels = levels(problem$y), ordered = is.ordered(problem$y)
    ),
    design = job$design,
    scaler = learnt$sample$scaler,
    model = learnt$model,
    link = if (link) learn_link(learnt, problem, settings),
    history = learnt$run$history,
    converged = learnt$run$converged,
    training = training_record(learnt, task, settings),
    privileged = privileged_record(learnt, choice, job, options$start)
  )
  class(fit) <- "lvq"
  fit
}

# The checked `settings`, the designs and the `problem`.
fitting_job <- function(task, options) {
  before <- if (inherits(options$start, "lvq")) validate_fit(options$start)
  if (is.null(before)) check_two_classes(task) else task <- continue_task(task, before)
  settings <- model_settings(options, task)
  if (settings$rule$ordinal) task$y <- new_factor(as.integer(task$y), levels(task$y), TRUE)
  design <- before$design %||% learn_design(task$ordinary, task$data, task$env)
  settings <- settle_columns(settings, design$columns)
  settings["start"] <- list(read_start(options$start, design, task$y))
  hidden_design <- if (settings$transfer$name != "none") {
    learn_design(task$privileged, task$hidden_data %||% task$data, task$hidden_env)
  }
  hint_at_order(task, options)
  list(
    settings = settings, design = design, hidden_design = hidden_design,
    hidden_terms = if (!is.null(task$privileged)) term_labels(task$privileged),
    problem = new_problem(task, design, hidden_design)
  )
}

hint_at_order <- function(task, options) {
  if (isTRUE(task$checked)) {
    return()
  }
  if (task$numbered && nlevels(task$y) > 2 && is.null(options$ordinal) && !is.ordered(task$y)) {
    inform(
      "response", "The numbers in ", ticked(task$response), " are taken as unordered classes. If ",
      "their order matters, use `ordered()` or `ordinal = TRUE`."
    )
  }
}

report_remarks <- function(learnt, settings, levels) {
  short <- short_classes(learnt$model, settings)
  if (any(short)) {
    inform(
      "prototypes", "Used fewer prototypes than asked for ", quoted(levels[short]),
      ", which has too few distinct rows."
    )
  }
  if (learnt$run$kept == 0 && settings$hebbian && length(learnt$run$history) > 1) {
    inform("diverged", "No epoch lowered the training error, so the model is its start.")
  }
}

# What print() and summary() say about the rows, which the fit does not keep.
training_record <- function(learnt, task, settings) {
  sample <- learnt$sample
  winners <- core_winners(learnt$model, sample$x, thread_count(settings$control))
  gaps <- abs(learnt$model$class[winners] - 1L - sample$labels)
  size <- length(learnt$model$class)
  list(
    rows = length(winners), dropped = task$dropped, kept = learnt$run$kept,
    counts = tabulate(sample$y, nlevels(sample$y)), means = sample$means,
    fewer = any(short_classes(learnt$model, settings)),
    wins = tabulate(winners, size), right_wins = tabulate(winners[gaps == 0], size),
    error = stats::weighted.mean(gaps > 0, sample$case_weights),
    mae = stats::weighted.mean(gaps, sample$case_weights)
  )
}

short_classes <- function(model, settings) {
  is.null(settings$start) & tabulate(model$class, length(settings$prototypes)) < settings$prototypes
}
