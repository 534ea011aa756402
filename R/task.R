# A task is what the user asked to learn from, whichever way it was given: the frames, the two
# sides, the response and the weights, on the rows that count. Nothing in it has been learnt from
# data, so folds can be cut from it.

#' Read the arguments that every fitting function shares
#' @param frame An environment: that of a call with the arguments `x`, `y`, `formula`, `data`,
#'   `privileged`, `weights`, `subset` and `na.action`, as in `lvq()`.
#' @param groups A list of quosures that name grouping columns.
#' @noRd
task_of <- function(frame, groups = list()) {
  new_task(
    mget(c("x", "y", "formula", "data"), frame), frame$privileged,
    eval(quote(rlang::enquo(weights)), frame), eval(quote(rlang::enquo(subset)), frame),
    frame$na.action, groups
  )
}

new_task <- function(inputs, privileged, weights, subset, na_action, groups) {
  inputs <- route_inputs(inputs)
  grouping <- unlist(lapply(groups, all.vars))
  reserved <- c(grouping, if (rlang::quo_is_symbol(weights)) rlang::as_name(weights))
  reader <- if (is.null(inputs$formula)) read_xy else read_formula
  task <- reader(inputs, privileged, reserved)
  task$grouping <- intersect(grouping, frame_names(task$data))
  check_sides(task)
  task$size <- nrow(task$data)
  task$row <- seq_len(task$size)
  task$weights <- read_weights(evaluate_in(weights, task$data, "weights"), task$size)
  task$groups <- read_groups(groups, task$data)
  task <- task_rows(task, read_subset(evaluate_in(subset, task$data, "subset"), task$size))
  keep_usable_rows(task, na_action)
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
  if (!is.null(parts$privileged) && !is.null(privileged)) {
    abort("argument", "Name the privileged columns after a bar or in `privileged`, not in both.")
  }
  hidden <- read_privileged(privileged, data)
  if (!is.null(parts$privileged)) hidden$pieces <- side_pieces(parts$privileged)
  taken <- c(all.vars(parts$response), reserved)
  task <- read_sides(side_pieces(parts$ordinary), hidden, data, taken)
  task <- with_environments(task, data, env, hidden$env %||% env)
  calls <- c(Filter(is.call, list(parts$response)), task$ordinary$calls, task$privileged$calls)
  task$formula <- `environment<-`(
    inputs$formula, lean_environment(calls, env, frame_names(task$data))
  )
  named <- intersect(all.vars(parts$response), frame_names(task$data))
  task <- with_response(task, y, variable_name(parts$response))
  check_response_apart(task, if (length(named)) named else copies_of_response(task))
  task
}

read_xy <- function(inputs, privileged, reserved) {
  x <- inputs$x
  if (is.atomic(x) && is.null(dim(x))) x <- list(x = x)
  data <- as_frame(x, "x")
  hidden <- read_privileged(privileged, data)
  task <- read_sides(side_pieces(quote(.)), hidden, data, reserved)
  task <- with_environments(task, data, globalenv(), hidden$env %||% globalenv())
  task <- with_response(task, inputs$y, "y")
  check_response_apart(task, copies_of_response(task))
  task
}

# Each side is evaluated where its formula was written.
with_environments <- function(task, data, env, hidden_env) {
  data <- with_outside_columns(data, task$ordinary, env)
  if (is.null(task$hidden_data)) data <- with_outside_columns(data, task$privileged, hidden_env)
  task$env <- lean_environment(task$ordinary$calls, env, frame_names(data))
  task$hidden_env <- lean_environment(task$privileged$calls, hidden_env, frame_names(data))
  task$data <- data
  task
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
    list(frame = privileged_frame(privileged, nrow(data)))
  } else {
    refuse_argument("privileged", "a one-sided formula, column names or a table", privileged)
  }
}

privileged_frame <- function(privileged, rows) {
  if (nrow(privileged) != rows) {
    abort(
      "argument", "`privileged` has ", counted(nrow(privileged), "row"), ", but the predictors ",
      "have ", rows, ". Rows without privileged values take `NA`."
    )
  }
  as_frame(privileged, "privileged")
}

read_sides <- function(pieces, hidden, data, taken) {
  shown <- piece_variables(pieces)
  concealed <- piece_variables(hidden$pieces)
  if ("." %in% shown && "." %in% concealed) {
    abort("formula", "A dot can stand among the predictors or the privileged columns, not both.")
  }
  check_removed(pieces, data)
  check_removed(hidden$pieces, data)
  free <- setdiff(frame_names(data), taken)
  task <- list(ordinary = read_side(pieces, setdiff(free, concealed)), hidden_data = hidden$frame)
  if (!is.null(hidden$frame)) {
    task$privileged <- list(terms = as.list(unique(frame_names(hidden$frame))))
  } else if (!is.null(hidden$pieces)) {
    task$privileged <- read_side(hidden$pieces, setdiff(free, shown))
  }
  task
}

# As in lm(), a variable may live beside the formula. It becomes a column, so prediction needs it.
with_outside_columns <- function(data, side, env) {
  absent <- setdiff(side_inputs(side), frame_names(data))
  if (!length(absent)) {
    return(data)
  }
  found <- mget(absent, env, ifnotfound = list(NULL), inherits = TRUE)
  found <- Filter(function(value) is.atomic(value) && NROW(value) == nrow(data), found)
  if (length(found)) frame_with(data, found) else data
}
