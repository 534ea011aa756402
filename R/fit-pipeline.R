# From a setup to a fit, once any search has ended.

#' @param setup A list from `read_setup()`.
#' @param link A string: `"full"`; `"quick"` never to cross-fit the probabilities; or `"none"`.
#' @param record A flag: is the fit for the user, and not only to be judged on held-out rows?
#' @param found `NULL`, or a list from `search_model()`.
#' @noRd
fit_as_given <- function(setup, link = "full", record = TRUE, found = NULL) {
  spec <- replace(setup$spec, "stop", list(found$stop))
  encoded <- setup$encoded
  if (record) warn_of_values(setup)
  teachers <- new_teachers(encoded, spec)
  choice <- found$transfer %||% if (is_chosen(spec$transfer)) {
    choose_transfer(teachers, spec, record)
  }
  transfer <- choice$transfer %||% spec$transfer
  both_sides <- (record || is.null(found)) && has_both_sides(teachers, spec)
  learnt <- settled_model(learn(teachers, spec, transfer), spec, encoded, found)
  short <- if (is.null(found)) short_classes(learnt$training$start, spec)
  report_remarks(learnt, levels(encoded$y)[short])
  fit <- new_fit(setup, learnt, found$record)
  fit[c("link", "privileged")] <- list(
    if (link != "none") learn_link(learnt, encoded, spec, link == "full", transfer),
    privileged_record(setup, learnt, choice, if (both_sides) teachers)
  )
  if (record) {
    fit$training <- training_record(fit, learnt, setup, any(short))
    fit$resume$anchor <- private_anchor(fit, encoded)
  }
  fit
}

short_classes <- function(start, spec) {
  is_short <- tabulate(start$class, length(spec$prototypes)) < spec$prototypes
  is_short & !is.null(spec$arguments$prototypes)
}

# Whatever the transfer, this trains a model of each side, which `relevances(of = )` reads.
has_both_sides <- function(teachers, spec) {
  reads_privileged(spec$transfer) && !is.null(teachers$side) && !is.null(teachers$plain)
}

# The `link`, the `informed` model and the records of the `privileged` columns and of `training` are
# filled in after.
new_fit <- function(setup, learnt, size = NULL) {
  raw <- setup$raw
  spec <- setup$spec
  y <- setup$encoded$y
  fit <- list(
    format = current_format,
    call = NULL,
    formula = raw$formula,
    spec = c(
      spec[c("method", "local", "rank", "band", "control", "arguments")],
      rule = spec$rule$name, solver = spec$solver$name, curves = length(learnt$model$curves$columns)
    ),
    response = c(
      list(name = raw$response, levels = levels(y), ordered = is.ordered(y)),
      call = raw$response_call
    ),
    design = setup$design, scaler = learnt$scaler, model = learnt$model, resume = learnt$resume,
    weighting = raw$weighting, carried = raw$carried,
    link = NULL, history = learnt$history, converged = learnt$converged, privileged = NULL,
    training = NULL, size = size, informed = NULL
  )
  structure(fit, class = "lvq")
}

# `short` are the classes that got fewer prototypes than were asked for.
report_remarks <- function(learnt, short = NULL) {
  if (length(short)) {
    inform(
      "prototypes", "Used fewer prototypes than asked for ", quoted(short),
      ", which has too few distinct rows."
    )
  }
  warn_no_column(learnt$model)
  if (learnt$kept == 0 && length(learnt$history) > 1) {
    inform("diverged", "No epoch lowered the training error, so the model keeps its start.")
  }
}

warn_no_column <- function(model) {
  if (!uses_columns(model)) {
    warn(
      "sparsity", "The model uses no column, so it gives every row the same probabilities. The ",
      "predictors may say nothing of the class. If they should, lower `sparsity`."
    )
  }
}
