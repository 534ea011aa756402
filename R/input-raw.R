# Raw data are what the user asked to learn from, whichever way it was given. Nothing in them has
# been learnt from the rows, so splits can be cut from them.

#' @param frame,privileged_frame Frames: the data, and the privileged columns if they came apart.
#' @param ordinary,privileged Sides from `read_side()`; the second may be `NULL`.
#' @param env,privileged_env Environments, in which each side's calls are evaluated.
#' @return A list of these and of the fields that later steps fill in: the response `y` and its
#'   name; `weights` and `groups`; each `row`'s number among the `size` that the user gave; and
#'   the `unlabelled` rows, which have no response.
#' @noRd
new_raw_data <- function(frame, privileged_frame, ordinary, privileged, env, privileged_env) {
  c(as.list(environment()), list(
    formula = NULL, y = NULL, response = NULL, numbered = FALSE, invented_levels = FALSE,
    size = nrow(frame), row = seq_len(nrow(frame)), weights = NULL, groups = NULL,
    grouping = NULL, time_lag = NULL, unlabelled = NULL, dropped = 0L, hinted = FALSE
  ))
}

#' Read the arguments that every fitting function shares
#' @param frame An environment: that of a call with the arguments `x`, `y`, `formula`, `data`,
#'   `privileged`, `weights`, `subset` and `na.action`, as in `lvq()`.
#' @param groups A list of quosures that name grouping columns.
#' @noRd
raw_data_of <- function(frame, groups = list()) {
  read_raw_data(
    mget(c("x", "y", "formula", "data"), frame), frame$privileged,
    eval(quote(rlang::enquo(weights)), frame), eval(quote(rlang::enquo(subset)), frame),
    frame$na.action, groups
  )
}

read_raw_data <- function(inputs, privileged, weights, subset, na_action, groups) {
  inputs <- route_inputs(inputs)
  grouping <- unlist(lapply(groups, all.vars))
  reader <- if (is.null(inputs$formula)) read_xy else read_formula
  raw <- reader(inputs, privileged, reserved_columns(weights, groups))
  raw$grouping <- intersect(grouping, frame_names(raw$frame))
  check_sides(raw)
  raw$weights <- read_weights(evaluate_in(weights, raw$frame, "weights"), raw$size)
  raw["groups"] <- list(read_groups(groups, raw$frame))
  raw <- data_rows(raw, read_subset(evaluate_in(subset, raw$frame, "subset"), raw$size))
  keep_usable_rows(raw, na_action)
}

# The columns that a dot does not stand for.
reserved_columns <- function(weights, groups) {
  c(unlist(lapply(groups, all.vars)), if (rlang::quo_is_symbol(weights)) rlang::as_name(weights))
}

# The first two arguments may be a formula and data in either order, or x and y.
route_inputs <- function(inputs) {
  loose <- Filter(Negate(is.null), inputs[c("x", "y")])
  is_formula <- vapply(loose, inherits, TRUE, "formula")
  if (is.null(inputs$formula) && is.null(inputs$data) && !any(is_formula)) {
    if (length(loose) < 2) abort("argument", "Give a `formula` and `data`, or both `x` and `y`.")
    return(loose)
  }
  formulas <- c(list(inputs$formula)[!is.null(inputs$formula)], loose[is_formula])
  frames <- c(list(inputs$data)[!is.null(inputs$data)], loose[!is_formula])
  if (length(formulas) != 1 || length(frames) > 1) {
    abort("argument", "Give one `formula` and its `data`, or `x` and `y`, and not a mixture.")
  }
  if (!inherits(formulas[[1]], "formula")) refuse_argument("formula", "a formula", formulas[[1]])
  list(formula = formulas[[1]], data = if (length(frames)) frames[[1]])
}

read_formula <- function(inputs, privileged, reserved) {
  parts <- formula_parts(inputs$formula)
  env <- environment(inputs$formula) %||% globalenv()
  data <- if (!is.null(inputs$data)) as_frame(inputs$data, "data")
  y <- evaluate_response(parts$response, data, env)
  data <- data %||% new_frame(list(), NROW(y))
  raw <- formula_sides(parts, privileged, data, reserved, env)
  calls <- c(Filter(is.call, list(parts$response)), raw$ordinary$calls, raw$privileged$calls)
  raw$formula <- `environment<-`(
    inputs$formula, lean_environment(calls, env, frame_names(raw$frame))
  )
  named <- intersect(all.vars(parts$response), frame_names(raw$frame))
  raw <- with_response(raw, y, variable_name(parts$response))
  check_response_apart(raw, if (length(named)) named else copies_of_response(raw))
  raw
}

formula_sides <- function(parts, privileged, data, reserved, env) {
  if (!is.null(parts$privileged) && !is.null(privileged)) {
    abort("argument", "Name the privileged columns after a bar or in `privileged`, not in both.")
  }
  source <- read_privileged(privileged, data)
  if (!is.null(parts$privileged)) source$pieces <- side_pieces(parts$privileged)
  taken <- c(all.vars(parts$response), reserved)
  read_sides(side_pieces(parts$ordinary), source, data, taken, env)
}

read_xy <- function(inputs, privileged, reserved) {
  x <- inputs$x
  if (is.atomic(x) && is.null(dim(x))) x <- list(x = x)
  data <- as_frame(x, "x")
  source <- read_privileged(privileged, data)
  raw <- read_sides(side_pieces(quote(.)), source, data, reserved, globalenv())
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
    list(pieces = named_pieces(privileged))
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
  ordinary <- read_side(pieces, setdiff(free, privileged_variables))
  privileged <- if (!is.null(source$frame)) {
    list(terms = as.list(unique(frame_names(source$frame))))
  } else if (!is.null(source$pieces)) {
    read_side(source$pieces, setdiff(free, ordinary_variables))
  }
  data <- with_outside_columns(data, ordinary, env)
  if (is.null(source$frame)) data <- with_outside_columns(data, privileged, source$env %||% env)
  home <- function(side, env) lean_environment(side$calls, env, frame_names(data))
  new_raw_data(
    data, source$frame, ordinary, privileged, home(ordinary, env),
    home(privileged, source$env %||% env)
  )
}

# As in lm(), a variable may live beside the formula. It becomes a column, so prediction needs it.
with_outside_columns <- function(data, side, env) {
  absent <- setdiff(side_inputs(side), frame_names(data))
  if (!length(absent)) {
    return(data)
  }
  found <- mget(absent, env, ifnotfound = list(NULL), inherits = TRUE)
  found <- Filter(function(value) is.atomic(value) && NROW(value) == nrow(data), found)
  if (length(found)) frame_with(data, without_declared_missing(found)) else data
}
