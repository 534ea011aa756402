# From raw data to a fit, once its size is settled.

#' @param raw Raw data.
#' @param arguments A named list of model arguments.
#' @param link A string: `"full"`; `"quick"` never to cross-fit the probabilities; or `"none"`.
#' @param record A flag: is the fit for the user, and not only to be judged on held-out rows?
#' @param settled A list of what has been chosen already: any of a `transfer`, as from
#'   `settle_transfer()`, a `temperature`, where shapes `stop` training, and whether the user
#'   `asked` for the number of prototypes.
#' @noRd
fit_as_given <- function(raw, arguments, link = "full", record = TRUE, settled = list()) {
  setup <- read_setup(raw, arguments)
  spec <- c(setup$spec, list(stop = settled$stop))
  encoded <- setup$encoded
  if (record) note_time(expected_time(encoded, spec), 1 + 2 * reads_privileged(spec$transfer))
  teachers <- new_teachers(encoded, spec)
  choice <- settled$transfer %||% settle_transfer(teachers, spec, record)
  transfer <- choice$transfer %||% spec$transfer
  # Whatever the transfer, this trains a model of each side, which `relevances(of = )` reads.
  both_sides <- (record || !method_of(spec)$sizes_itself) && has_both_sides(teachers, spec)
  learnt <- learn(teachers, spec, transfer)
  if (method_of(spec)$sizes_itself) learnt <- finish_searched(learnt, encoded, spec, settled)
  learnt <- finish_model(learnt, spec)
  report_remarks(learnt, spec, levels(encoded$y))
  fit <- new_fit(raw, setup, learnt)
  if (link != "none" && !is.null(spec$head$calibrate)) {
    fit$link <- learn_link(learnt, encoded, spec, transfer, full = link == "full")
  }
  fit["privileged"] <- list(privileged_record(raw, setup, learnt, choice, if (both_sides) teachers))
  if (record) fit$training <- training_record(fit, learnt, setup, raw)
  if (record && isTRUE(settled$asked)) {
    fit$training$fewer <- length(fit$model$class) < sum(spec$prototypes)
  }
  if (record && is.null(spec$continued)) fit$resume$anchor <- private_anchor(fit, encoded)
  fit
}

has_both_sides <- function(teachers, spec) {
  reads_privileged(spec$transfer) && is.null(spec$continued) && !is.null(teachers$side) &&
    !is.null(teachers$plain)
}

# NULL unless the transfer stands for a choice.
settle_transfer <- function(teachers, spec, explained) {
  if (is_chosen(spec$transfer)) transfer_of(spec$transfer)$choose(teachers, spec, explained)
}

# The `link` and the records of the `privileged` columns and of `training` are filled in after.
new_fit <- function(raw, setup, learnt) {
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
    training = NULL
  )
  structure(fit, class = "lvq")
}

#' Raw data, unless a sparse matrix is too large for the model
#' @param inputs A list from `new_inputs()`.
#' @inheritParams fit_as_given
#' @noRd
read_training_data <- function(inputs, arguments) {
  data <- inputs$x %||% inputs$data
  whole <- is.null(inputs$formula) || "." %in% all.vars(inputs$formula)
  start <- if (inherits(arguments$start, "lvq")) validate_fit(arguments$start)
  if (inherits(data, "Matrix") && whole && is.null(start)) check_sparse_size(dim(data), arguments)
  # A continued fit keeps the meaning that its response had.
  same <- identical(start$formula[[2]], inputs$formula[[2]])
  inputs$response_call <- if (same) start$response$call
  read_raw_data(with_row_settings(inputs, arguments))
}

# The model arguments that bear on the rows: a transfer's groups, and what the weights mean.
with_row_settings <- function(inputs, arguments) {
  lent <- if (inherits(arguments$start, "lvq")) validate_fit(arguments$start)$weighting
  inputs$weighting <- read_control(arguments$control)$weights %||% lent
  with_groups_of(inputs, arguments["transfer"])
}

# A lower bound, from the shape alone, before the matrix is made dense.
check_sparse_size <- function(size, arguments) {
  method <- read_method(arguments$method)
  if (metric_for(arguments)$wide || method$sizes_itself) {
    return()
  }
  spec <- list(
    metric = metric_for(arguments),
    rank = optional(check_count, arguments$rank, "rank"), local = "none", prototypes = 2,
    transfer = no_transfer()
  )
  # A method that screens its columns copies them all first, to scale them.
  screens <- !is.null(method$most_columns)
  x <- list(height = size[1], columns = seq_len(if (screens) 1 else size[2]))
  check_model_memory(x, spec, besides = prod(size) * (1 + screens))
}

# Checks everything, and returns the `spec`, the designs and the `encoded` data.
read_setup <- function(raw, arguments) {
  continued <- if (inherits(arguments$start, "lvq")) validate_fit(arguments$start)
  if (is.null(continued)) {
    check_two_classes(raw)
  } else {
    raw <- continued_data(raw, continued)
    arguments <- continued_arguments(arguments, continued)
  }
  raw$memo <- raw$memo %||% new_memo()
  asked <- arguments
  if (sizes_itself(arguments)) {
    arguments <- with_first_metric(arguments, table_facts(raw, ordinary_design(raw, FALSE, FALSE)))
  }
  flags <- wants_flags(arguments)
  design <- continued$design %||% ordinary_design(raw, flags, metric_for(arguments)$takes_cells)
  spec <- withCallingHandlers(
    model_spec(arguments, raw, design, continued),
    lvq_error_argument = function(error) if (sizes_itself(asked)) suggest_method(error, asked, raw)
  )
  if (spec$rule$ordinal) class(raw$y) <- c("ordered", "factor")
  privileged_design <- if (reads_privileged(spec$transfer)) {
    learn_design(raw$privileged, privileged_frame(raw), raw$privileged_env, !is.null(raw$stream))
  }
  if (!raw$checked) check_whole_table(raw, spec, design, privileged_design)
  if (!is.null(raw$stream)) check_stream_size(raw, design, spec)
  unlabelled <- transfer_of(spec$transfer)$unlabelled && takes_soft_targets(spec)
  encoded <- transform_rows(raw, new_encoded_data, design, privileged_design, unlabelled)
  encoded <- store_rows(encoded, "Encoding")
  encoded$memo <- raw$memo
  if (!identical(spec$scale, "robust") && !learns_shapes(spec) && is.null(continued)) {
    remembered(raw$memo, "wild", warn_wild_values(wild_values(encoded), design))
  }
  if (!is.null(encoded$unlabelled)) {
    remembered(raw$memo, "unlike", warn_unlike_rows(encoded, list(design, privileged_design)))
  }
  list(spec = spec, design = design, privileged_design = privileged_design, encoded = encoded)
}

# Adds to an error the first named method that would take these arguments, if there is one.
suggest_method <- function(error, arguments, raw) {
  takes_them <- function(method) {
    named <- replace(arguments, "method", method)
    design <- ordinary_design(raw, FALSE, metric_for(named)$wide)
    tryCatch(is.list(model_spec(named, raw, design)), lvq_error = function(error) FALSE)
  }
  method <- Find(takes_them, setdiff(c("gmlvq", "lgmlvq", names(components$method)), "auto"))
  if (!is.null(method)) {
    abort(
      "argument", conditionMessage(error), " Name a method that takes it, such as `method = \"",
      method, "\"`."
    )
  }
}

# What need not be asked again of the rows of a fold.
check_whole_table <- function(raw, spec, design, privileged_design) {
  if (is.null(spec$arguments$ordinal)) hint_at_order(raw)
  # A sample has a row of every level, however many rows there are.
  if (is.null(spec$continued) && !isFALSE(raw$stream$whole)) {
    check_no_identifiers(design, raw$ordinary, raw$frame)
    check_no_identifiers(privileged_design, raw$privileged, privileged_frame(raw))
  }
}

hint_at_order <- function(raw) {
  if (raw$numbered && is.null(soft_of(raw$y)) && nlevels(raw$y) > 2 && !is.ordered(raw$y)) {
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
