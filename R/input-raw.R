# Raw data are what the user asked to learn from, whichever way it was given. Nothing in them has
# been learnt from the rows, so splits can be cut from them.

#' @param frame,privileged_frame Frames: the data, and the privileged columns if they came apart.
#' @param ordinary,privileged Sides from `read_side()`; the second may be `NULL`.
#' @noRd
new_raw_data <- function(frame, privileged_frame, ordinary, privileged) {
  stopifnot(length(dim(frame)) == 2, NROW(privileged_frame %||% frame) == nrow(frame))
  declared(c(as.list(environment()), list(
    # For each row: its class, its weight, its group, and its number among the `size` that the user
    # gave. The case of a table of counts also has the `table_row` that it came from.
    y = NULL, weights = NULL, groups = NULL, row = seq_len(nrow(frame)), table_row = NULL,
    size = nrow(frame),
    # The response's name and frozen call, and whether its classes were numbers or no factor.
    formula = NULL, response = NULL, response_call = NULL, numbered = FALSE,
    invented_levels = FALSE,
    # What `with_units()` and `carried_arguments()` say, the gap that splits in time keep, and the
    # time of each of the `size` rows.
    weighting = NULL, tabulated = FALSE, repeated = FALSE, carried = NULL, time_lag = NULL,
    times = NULL,
    # The rows that are not here: without a response, left out, or in the chunks of a stream.
    unlabelled = NULL, dropped = 0L, stream = NULL
  )))
}

read_raw_data <- function(inputs) {
  raw <- self_contained(if (is.null(inputs$formula)) read_xy(inputs) else read_formula(inputs))
  check_sides(raw)
  weights <- evaluate_in(inputs$weights, raw$frame, "weights")
  raw$weights <- read_weights(weights, raw$size)
  raw$groups <- optional(group_numbers, group_values(inputs$groups, raw$frame))
  raw$times <- optional(read_times, inputs[["time"]], raw$frame)
  raw$carried <- carried_arguments(inputs, raw)
  raw <- data_rows(raw, read_subset(evaluate_in(inputs$subset, raw$frame, "subset"), raw$size))
  used <- intersect(side_inputs(raw$ordinary), frame_names(raw$frame))
  raw$weighting <- inputs$weighting %||% declared_weighting(weights) %||%
    guess_weighting(raw, used, all.vars(raw$formula[[2]]))
  apart <- privileged_frame(raw)
  privileged <- intersect(side_inputs(raw$privileged), frame_names(apart))
  raw <- with_units(raw, c(telling_readers(raw$frame, used), column_readers(apart, privileged)))
  with_scaled_weights(keep_usable_rows(raw, inputs$na_action))
}

# The `weights` and `groups` as code that finds them among the columns of other rows. Groups that
# came from elsewhere are only marked.
carried_arguments <- function(inputs, raw) {
  from_columns <- function(quosure) {
    code <- rlang::quo_squash(quosure)
    if (is_call_to(code, c("$", "[["))) code <- as.name(as.character(code[[3]])[1])
    is_own <- length(all.vars(code)) && all(all.vars(code) %in% frame_names(raw$frame))
    if (is_own && !is_data_written_out(code, "groups")) code
  }
  groups <- if (anyDuplicated(raw$groups)) {
    Find(length, lapply(inputs$groups, from_columns)) %||% as.name("<groups>")
  }
  list(weights = from_columns(inputs$weights), groups = groups)
}

read_formula <- function(inputs) {
  response <- split_formula(inputs$formula)$response
  env <- environment(inputs$formula) %||% globalenv()
  data <- if (!is.null(inputs$data)) as_frame(inputs$data, "data")
  computed <- inputs$response_call %||% response
  y <- evaluate_response(computed, data, env, variable_name(response))
  data <- data %||% new_frame(list(), NROW(y))
  raw <- formula_sides(inputs, data)
  frozen <- frozen_response(computed, data, env)
  if (!identical(frozen$call, response)) raw$response_call <- frozen$call
  raw$formula <- `environment<-`(inputs$formula, env)
  named <- intersect(all.vars(response), frame_names(raw$frame))
  raw <- with_response(raw, y, variable_name(response))
  check_response_apart(raw, if (length(named)) named else copies_of_response(raw))
  raw
}

formula_sides <- function(inputs, data) {
  sides <- split_formula(inputs$formula)
  if (isTRUE(inputs$privileged)) {
    abort(
      "argument", "Here `privileged` names columns. To judge a model that uses their values, see ",
      "the ceiling of `lvq_gain()`, or `lvq_evaluate(privileged = TRUE)`."
    )
  }
  if (!is.null(sides$privileged) && !is.null(inputs$privileged)) {
    abort("argument", "Name the privileged columns after a bar or in `privileged`, not in both.")
  }
  source <- read_privileged(inputs$privileged, data)
  if (!is.null(sides$privileged)) source$pieces <- side_pieces(sides$privileged)
  taken <- c(all.vars(sides$response), reserved_columns(inputs))
  env <- environment(inputs$formula) %||% globalenv()
  read_sides(side_pieces(sides$ordinary), source, data, taken, env)
}

read_xy <- function(inputs) {
  x <- inputs$x
  if (is.atomic(x) && is.null(dim(x))) x <- list(x = x)
  data <- as_frame(x, "x")
  source <- read_privileged(inputs$privileged, data)
  raw <- read_sides(side_pieces(quote(.)), source, data, reserved_columns(inputs), globalenv())
  raw <- with_response(raw, inputs$y, "y")
  check_response_apart(raw, copies_of_response(raw))
  raw
}

# Privileged columns are either `pieces` of the same data, or a `frame` of their own.
read_privileged <- function(privileged, data) {
  if (is.null(privileged)) {
    list()
  } else if (inherits(privileged, "formula") && length(privileged) == 2) {
    list(pieces = side_pieces(privileged[[2]]), env = environment(privileged))
  } else if (is.character(privileged) && is.null(dim(privileged)) && length(privileged)) {
    check_columns(data, privileged, "data")
    list(pieces = list(exprs = lapply(privileged, as.name), signs = rep(1, length(privileged))))
  } else if (length(dim(privileged)) == 2) {
    list(frame = own_privileged_frame(privileged, nrow(data)))
  } else {
    refuse_argument("privileged", "a one-sided formula, column names or a table", privileged)
  }
}

own_privileged_frame <- function(privileged, rows) {
  if (nrow(privileged) != rows) {
    abort(
      "argument", "`privileged` has ", counted(nrow(privileged), "row"), ", but the predictors ",
      "have ", rows, ". Rows without privileged values take `NA`."
    )
  }
  as_frame(privileged, "privileged")
}

# Each side is evaluated where its formula was written.
read_sides <- function(pieces, source, data, taken, env) {
  ordinary_variables <- piece_variables(pieces)
  privileged_variables <- piece_variables(source$pieces)
  if ("." %in% ordinary_variables && "." %in% privileged_variables) {
    abort("formula", "A dot can stand among the predictors or the privileged columns, not both.")
  }
  check_removed(pieces, data)
  check_removed(source$pieces, data)
  free <- setdiff(frame_names(data), taken)
  ordinary <- read_side(pieces, setdiff(free, privileged_variables), env)
  privileged <- if (!is.null(source$frame)) {
    list(terms = as.list(unique(frame_names(source$frame))), env = env)
  } else if (!is.null(source$pieces)) {
    read_side(source$pieces, setdiff(free, ordinary_variables), source$env %||% env)
  }
  data <- with_outside_columns(data, ordinary)
  if (is.null(source$frame)) data <- with_outside_columns(data, privileged)
  new_raw_data(data, source$frame, ordinary, privileged)
}

# As in lm(), a variable may live beside the formula. It becomes a column, so prediction needs it.
with_outside_columns <- function(data, side) {
  absent <- setdiff(side_inputs(side), frame_names(data))
  if (!length(absent)) {
    return(data)
  }
  found <- mget(absent, side$env, ifnotfound = list(NULL), inherits = TRUE)
  found <- Filter(function(value) is.atomic(value) && NROW(value) == nrow(data), found)
  if (length(found)) frame_with(data, tidied_columns(found)) else data
}
