# From what the user gave to all that a fit needs, with every check that can be made before
# training.

#' Raw data, unless a sparse matrix is too large for the model
#' @param inputs A list from `new_inputs()`.
#' @inheritParams fit_as_given
#' @noRd
read_training_data <- function(inputs, arguments) {
  data <- inputs$x %||% inputs$data
  whole <- is.null(inputs$formula) || "." %in% all.vars(inputs$formula)
  start <- continued_fit(arguments)
  if (inherits(data, "Matrix") && whole && is.null(start)) check_sparse_size(dim(data), arguments)
  # A continued fit keeps the meaning that its response had.
  same <- identical(start$formula[[2]], inputs$formula[[2]])
  inputs$response_call <- if (same) start$response$call
  check_whole_table(read_raw_data(with_row_settings(inputs, arguments)), arguments)
}

# NULL unless `start` is a fit.
continued_fit <- function(arguments) {
  if (inherits(arguments$start, "lvq")) validate_fit(arguments$start)
}

# The model arguments that bear on the rows: a transfer's groups, and what the weights mean.
with_row_settings <- function(inputs, arguments) {
  lent <- continued_fit(arguments)$weighting
  inputs$weighting <- read_control(arguments$control)$weights %||% lent
  with_groups_of(inputs, arguments["transfer"])
}

# A lower bound, from the shape alone, before the matrix is made dense.
check_sparse_size <- function(size, arguments) {
  method <- read_method(arguments$method)
  if (metric_for(arguments)$takes_cells || sizes_itself(arguments)) {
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

#' @param raw Raw data.
#' @param arguments A named list of model arguments.
#' @param design `NULL`, or the `ordinary_design()` of these rows if it is at hand.
#' @return A list from `new_setup()`: the `raw` data, the `spec`, the two designs and the `encoded`
#'   data.
#' @noRd
read_setup <- function(raw, arguments, design = NULL) {
  check_two_classes(raw)
  design <- design %||% ordinary_design(raw)
  arguments <- with_first_metric(arguments, table_facts(raw, design))
  design <- design_for(arguments, raw, design)
  new_setup(raw, hinted_spec(arguments, raw, design), design)
}

new_setup <- function(raw, spec, design) {
  if (spec$rule$ordinal) class(raw$y) <- c("ordered", "factor")
  privileged_design <- if (reads_privileged(spec$transfer)) {
    learn_design(raw$privileged, privileged_frame(raw), !is.null(raw$stream))
  }
  if (!is.null(raw$stream)) check_stream_size(raw, design, spec)
  unlabelled <- transfer_of(spec$transfer)$unlabelled && takes_soft_targets(spec)
  encoded <- transform_rows(raw, new_encoded_data, design, privileged_design, unlabelled)
  list(
    raw = raw, spec = spec, design = design, privileged_design = privileged_design,
    encoded = store_rows(encoded, "Encoding")
  )
}

# A metric may read factors as cells, and a method may flag the columns whose missing values tell
# the class.
design_for <- function(arguments, raw, design) {
  if (metric_for(arguments)$takes_cells) design <- with_cells(design)
  if (!wants_flags(arguments)) {
    return(design)
  }
  with_flags(design, reduce_rows(raw, missing_counts, design, label = "Gaps"))
}

# If the default method refuses the arguments, the error names the first method that takes them.
hinted_spec <- function(arguments, raw, design) {
  takes_them <- function(method) {
    named <- replace(arguments, "method", method)
    tryCatch(is.list(model_spec(named, raw, design)), lvq_error = function(error) FALSE)
  }
  hint <- function(error) {
    named <- setdiff(c("gmlvq", "lgmlvq", names(components$method)), "auto")
    method <- if (sizes_itself(arguments)) Find(takes_them, named)
    if (!is.null(method)) {
      abort(
        "argument", conditionMessage(error), " Name a method that takes it, such as `method = \"",
        method, "\"`."
      )
    }
  }
  withCallingHandlers(model_spec(arguments, raw, design), lvq_error_argument = hint)
}

# For the rows as the user gave them, and not for those of a fold.
warn_of_values <- function(setup) {
  spec <- setup$spec
  learns_scale <- is.null(setup$encoded$scaler)
  if (!identical(spec$scale, "robust") && !learns_shapes(spec) && learns_scale) {
    warn_wild_values(wild_values(setup$encoded), setup$design)
  }
  if (!is.null(setup$encoded$unlabelled)) {
    warn_unlike_rows(setup$encoded, setup[c("design", "privileged_design")])
  }
}

# Returns the raw data. A continued fit has settled what its columns and classes are.
check_whole_table <- function(raw, arguments) {
  if (is.null(continued_fit(arguments))) {
    if (is.null(arguments$ordinal)) note_numbered_classes(raw)
    check_side(raw$ordinary, raw$frame, raw$stream)
    if (!identical(arguments$transfer, "none")) {
      check_side(raw$privileged, privileged_frame(raw), raw$stream)
    }
  }
  raw
}

note_numbered_classes <- function(raw) {
  if (raw$numbered && is.null(soft_of(raw$y)) && !is.ordered(raw$y) && nlevels(raw$y) > 2) {
    inform(
      "response", "The numbers in ", ticked(raw$response), " are taken as unordered classes. If ",
      "their order matters, use `ordered()` or `ordinal = TRUE`."
    )
  }
}

# A design is learnt only if a column looks like an identifier.
check_side <- function(side, frame, stream) {
  # A sample has a row of every level, however many rows there are.
  if (!isFALSE(stream$whole)) check_no_identifiers(quietly(learn_design(side, frame)), side, frame)
  plain <- if (is.data.frame(frame)) .subset(frame, names(frame) %in% side_variables(side))
  categories <- Filter(function(values) input_type(values) == "categories", plain)
  # A stream has made factors of its text.
  type <- if (is.null(stream)) "a factor" else "text"
  Map(check_categories, categories, names(categories), MoreArgs = list(type))
}
