# The arguments that say which rows to learn from, and the call that a fit records of them.

#' The inputs that every fitting function shares
#' @param x,y,formula,data,privileged As in `lvq()`. The first two may be a formula and its data in
#'   either order, which are then moved to their own fields.
#' @param weights,subset,groups As in `lvq()`, passed in double braces. They are kept as quosures,
#'   and `groups` as a list of those, since splits and transfers may name groups too.
#' @param na_action A function, or its name.
#' @noRd
new_inputs <- function(x = NULL, y = NULL, formula = NULL, data = NULL, privileged = NULL,
                       weights = NULL, subset = NULL, groups = NULL, na_action = stats::na.pass) {
  loose <- Filter(Negate(is.null), list(x = x, y = y))
  is_formula <- vapply(loose, inherits, TRUE, "formula")
  if (is.null(formula) && is.null(data) && !any(is_formula)) {
    if (length(loose) < 2) abort("argument", "Give a `formula` and `data`, or both `x` and `y`.")
  } else {
    formulas <- c(list(formula)[!is.null(formula)], loose[is_formula])
    frames <- c(list(data)[!is.null(data)], loose[!is_formula])
    if (length(formulas) != 1 || length(frames) > 1) {
      abort("argument", "Give one `formula` and its `data`, or `x` and `y`, and not a mixture.")
    }
    formula <- formulas[[1]]
    if (!inherits(formula, "formula")) refuse_argument("formula", "a formula", formula)
    data <- if (length(frames)) frames[[1]]
    x <- y <- NULL
  }
  list(
    x = x, y = y, formula = formula, data = data, privileged = privileged,
    weights = rlang::enquo(weights), subset = rlang::enquo(subset),
    groups = list(rlang::enquo(groups)), na_action = na_action,
    moved = if (!is.null(formula)) ifelse(is_formula, "formula", "data")
  )
}

# The same from the frame of a function that has those arguments under the names of lvq().
inputs_in_frame <- function(frame = parent.frame()) {
  eval(quote(new_inputs(
    x, y, formula, data, privileged, {{ weights }}, {{ subset }}, {{ groups }}, na.action
  )), frame)
}

# Adds the groups and the time that some transfers or schemes of splits name.
with_groups_of <- function(inputs, objects) {
  inputs$time <- inputs[["time"]] %||% Find(length, lapply(objects, time_of_splits))
  replace(inputs, "groups", list(c(inputs$groups, do.call(c, lapply(objects, grouping_of)))))
}

# The columns that a dot does not stand for.
reserved_columns <- function(inputs) {
  weights <- if (rlang::quo_is_symbol(inputs$weights)) rlang::as_name(inputs$weights)
  c(unlist(lapply(inputs$groups, all.vars)), all.vars(inputs[["time"]]), weights)
}

# Names the first two arguments for what they were, so that update() can replace them, and drops
# the data that do.call() writes into a call.
tidy_call <- function(call, inputs, own = quote(lvq::lvq)) {
  for (name in names(inputs$moved)) names(call)[names(call) == name] <- inputs$moved[[name]]
  if (is.function(call[[1]])) call[[1]] <- own
  for (name in setdiff(names(call), "")) call[name] <- list(lean_argument(call[[name]], name))
  call
}

lean_argument <- function(value, name) {
  if (inherits(value, "formula")) {
    return(as.call(as.list(value)))
  }
  if (is_data_written_out(value, name)) as.name(paste0("<", name, ">")) else value
}

# A setting is a few plain values, or a package's function. Anything else may hold rows.
is_data_written_out <- function(value, name) {
  if (inherits(value, "formula")) {
    return(!is.null(rlang::get_expr(value)))
  }
  switch(typeof(value),
    `NULL` = , symbol = , builtin = , special = FALSE,
    closure = !isNamespace(environment(value)),
    environment = TRUE,
    language = {
      inner <- Filter(Negate(rlang::is_scalar_atomic), as.list(value))
      !is_call_to(value, "function") && any(vapply(inner, is_data_written_out, TRUE, name))
    },
    is_table_written_out(value, name)
  )
}

is_table_written_out <- function(value, name) {
  by_row <- c("x", "y", "data", "weights", "subset", "groups", "start")
  is_own_list <- is.list(value) && (!is.data.frame(value) || name == "grid")
  any(
    name %in% by_row, inherits(value, "cluster"),
    name == "splits" & is.atomic(value) & length(value) > 1,
    if (is_own_list) vapply(value, is_data_written_out, TRUE, name) else length(dim(value)) == 2
  )
}

# A call has no usable record of data that do.call() wrote into it, or of a wrapper's dots.
check_repeatable <- function(call) {
  is_lost <- function(value) is.symbol(value) && grepl("^(<.+>|\\.\\.[0-9]+)$", as.character(value))
  lost <- names(Filter(is_lost, as.list(call)[-1]))
  if (length(lost)) {
    abort(
      "argument", "The fit does not keep ", ticked(lost), ", which came through `do.call()` or ",
      "`...`. Give it again."
    )
  }
  call
}
