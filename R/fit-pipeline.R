# From raw data to a fit.

#' @param raw Raw data.
#' @param arguments A named list of model arguments.
#' @param link A flag: will probabilities be wanted?
#' @noRd
fit_model <- function(raw, arguments, link = TRUE) {
  request <- read_request(raw, arguments)
  spec <- request$spec
  encoded <- request$encoded
  choice <- if (spec$transfer$name == "auto") choose_transfer(encoded, spec)
  transfer <- choice$transfer %||% spec$transfer
  learnt <- learn(encoded, spec, transfer)
  report_remarks(learnt, spec, levels(encoded$y))
  fit <- list(
    format = current_format,
    call = NULL,
    formula = raw$formula,
    spec = c(
      spec[c("method", "local", "rank", "band", "control", "arguments")],
      list(rule = spec$rule$name, solver = spec$solver$name)
    ),
    response = list(
      name = raw$response, levels = levels(encoded$y), ordered = is.ordered(encoded$y)
    ),
    design = request$design,
    scaler = learnt$scaler,
    model = learnt$model,
    resume = learnt$resume,
    link = if (link) learn_link(learnt, encoded, spec, transfer),
    history = learnt$run$history,
    converged = learnt$run$converged,
    training = training_record(learnt, raw, spec),
    privileged = privileged_record(learnt, choice, request, raw)
  )
  structure(fit, class = "lvq")
}

# Checks everything, and returns the `spec`, the designs and the `encoded` data.
read_request <- function(raw, arguments) {
  continued <- if (inherits(arguments$start, "lvq")) validate_fit(arguments$start)
  if (is.null(continued)) {
    check_two_classes(raw)
  } else {
    raw <- continued_data(raw, continued)
    arguments <- continued_arguments(arguments, continued)
  }
  design <- continued$design %||% learn_design(raw$ordinary, raw$frame, raw$env)
  spec <- model_spec(arguments, raw, design, continued)
  if (is.null(arguments$ordinal) && !raw$hinted) hint_at_order(raw)
  if (spec$rule$ordinal) raw$y <- new_factor(as.integer(raw$y), levels(raw$y), TRUE)
  privileged_design <- if (consults_teacher(spec)) {
    learn_design(raw$privileged, raw$privileged_frame %||% raw$frame, raw$privileged_env)
  }
  list(
    spec = spec, design = design, privileged_design = privileged_design,
    encoded = new_encoded_data(raw, design, privileged_design)
  )
}

hint_at_order <- function(raw) {
  if (raw$numbered && nlevels(raw$y) > 2 && !is.ordered(raw$y)) {
    inform(
      "response", "The numbers in ", ticked(raw$response), " are taken as unordered classes. If ",
      "their order matters, use `ordered()` or `ordinal = TRUE`."
    )
  }
}

report_remarks <- function(learnt, spec, levels) {
  short <- short_classes(learnt$training$start, spec)
  if (any(short)) {
    inform(
      "prototypes", "Used fewer prototypes than asked for ", quoted(levels[short]),
      ", which has too few distinct rows."
    )
  }
  if (learnt$run$kept == 0 && length(learnt$run$history) > 1) {
    inform("diverged", "No epoch lowered the training error, so the model is its start.")
  }
}

short_classes <- function(start, spec) {
  asked <- !is.null(spec$arguments$prototypes) && is.null(spec$continued)
  asked & tabulate(start$class, length(spec$prototypes)) < spec$prototypes
}

# What print() and summary() say about the rows, which the fit does not keep.
training_record <- function(learnt, raw, spec) {
  training <- learnt$training
  winners <- core_winners(learnt$model, training$x, thread_count(spec$control))
  errors <- abs(learnt$model$class[winners] - 1L - training$labels)
  size <- length(learnt$model$class)
  list(
    rows = length(winners), weight = sum(training$case_weights), dropped = raw$dropped,
    kept = learnt$run$kept, counts = tabulate(training$y, nlevels(training$y)),
    means = training$means, fewer = any(short_classes(training$start, spec)),
    wins = tabulate(winners, size), right_wins = tabulate(winners[errors == 0], size),
    error = stats::weighted.mean(errors > 0, training$case_weights),
    mae = stats::weighted.mean(errors, training$case_weights)
  )
}

# What a fit remembers of its privileged columns.
privileged_record <- function(learnt, choice, request, raw) {
  if (!is.null(request$spec$continued) || is.null(raw$privileged)) {
    return(request$spec$continued$privileged)
  }
  done <- learnt$privileged
  record <- list(
    terms = term_labels(raw$privileged), asked = request$spec$transfer$name,
    transfer = done$transfer %||% "none", use = done$use %||% "none", rows = done$rows %||% 0L,
    choice = choice$table, chosen = choice$label
  )
  if (!is.null(done)) {
    record$relevances <- list(
      before = column_relevances(done$before, learnt$scaler, request$design),
      privileged = column_relevances(done$side$model, done$side$scaler, request$privileged_design)
    )
  }
  record
}
