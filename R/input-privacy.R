# Keeps rows and identifiers out of what a fit stores of its formula. ?lvq says what a fit holds.

# Raw data whose calls need no table from beside the formula, and whose environments have only what
# those calls need.
self_contained <- function(raw) {
  for (side in c("ordinary", if (!is.null(raw$privileged)) "privileged")) {
    own <- without_outside_rows(raw[[side]]$calls, raw[[side]]$env, raw$frame)
    if (length(own$kept_rows)) refuse_kept_rows(own$kept_rows[1])
    if (length(own$calls)) raw[[side]]$calls <- own$calls
    raw[[side]]$env <- own$env
  }
  if (is.null(raw$formula)) {
    return(raw)
  }
  # The response is computed again only to judge new rows, whose classes can also be given.
  response <- Filter(is.call, list(raw$response_call %||% raw$formula[[2]]))
  calls <- c(response, raw$ordinary$calls, raw$privileged$calls)
  own <- without_outside_rows(calls, environment(raw$formula), raw$frame)
  if (length(response) && !identical(own$calls[[1]], raw$formula[[2]])) {
    raw$response_call <- own$calls[[1]]
  }
  if (length(own$kept_rows)) rm(list = own$kept_rows, envir = own$env)
  environment(raw$formula) <- own$env
  raw
}

#' @param calls A list of calls.
#' @param env An environment: where they were written.
#' @param frame A frame: the training rows.
#' @return A list of the `calls` and their lean `env`, in which summaries of outside tables have
#'   become constants, and the names there that have `kept_rows` all the same.
#' @noRd
without_outside_rows <- function(calls, env, frame) {
  calls <- lapply(calls, with_outside_summaries, env, frame_names(frame), frame)
  summarised <- function(fun) {
    own <- c(names(formals(fun)), bound_names(body(fun)))
    code <- with_outside_summaries(body(fun), environment(fun), own, frame)
    if (!identical(code, body(fun))) body(fun) <- code
    fun
  }
  lean <- lean_environment(calls, env, frame_names(frame), summarised)
  kept <- if (!identical(lean, topenv(lean))) as.list(lean, all.names = TRUE)
  list(calls = calls, env = lean, kept_rows = names(Filter(function(x) holds_rows(x, frame), kept)))
}

# A piece of code such as mean(train$age) becomes its value, if that needs none of the `own` names.
with_outside_summaries <- function(code, env, own, frame) {
  outside <- mget(setdiff(all.vars(code), c(own, "...")), env, ifnotfound = NA, inherits = TRUE)
  if (!is.call(code) || !holds_rows(Filter(Negate(is.function), outside), frame)) {
    return(code)
  }
  value <- value_without(own, code, env)
  if (is.atomic(value) && length(value) %in% seq_len(limits$frozen_values)) {
    return(if (holds_rows(value, frame)) code else value)
  }
  for (i in which(vapply(code, is.call, TRUE))) {
    code[[i]] <- with_outside_summaries(code[[i]], env, c(own, bound_names(code)), frame)
  }
  code
}

# NULL if the code reads one of these names, or does more than give a value.
value_without <- function(names, code, env) {
  if (!length(bound_names(code)) && !"return" %in% all.names(code)) {
    barred <- new.env(parent = env)
    for (name in intersect(names, all.vars(code))) makeActiveBinding(name, stop, barred)
    tryCatch(eval(code, barred), error = function(error) NULL)
  }
}

# The names that some code assigns, loops over, or gives to a function's arguments.
bound_names <- function(code) {
  if (!is.call(code)) {
    return(NULL)
  }
  own <- if (is_call_to(code, c("<-", "=", "<<-", "for"))) {
    c(all.vars(code[[2]]), as.character(code[[2]]))[1]
  } else if (is_call_to(code, "function")) {
    names(code[[2]])
  }
  c(own, unlist(lapply(Filter(is.call, as.list(code)), bound_names)))
}

# Whether a value has, at any depth, a vector as long as the table or a part of the table itself.
holds_rows <- function(value, frame) {
  is_rows <- function(part) {
    NROW(part) >= max(nrow(frame), 20) ||
      (length(dim(part)) == 2 && sum(colnames(part) %in% frame_names(frame)) > 1 && nrow(part) > 1)
  }
  any(vapply(data_within(value), is_rows, TRUE))
}

# Every vector and table that would be saved with a value: in its elements, its attributes, its code
# and its environments.
data_within <- function(value) {
  seen <- list()
  inside <- function(value) {
    if (is.environment(value)) {
      is_known <- identical(value, emptyenv()) || identical(value, topenv(value)) ||
        any(vapply(seen, identical, TRUE, value))
      seen <<- c(seen, value)
      return(if (!is_known) inside(c(as.list.environment(value, TRUE), parent.env(value))))
    }
    pieces <- if (typeof(value) == "closure") {
      list(environment(value), body(value))
    } else if (is.list(value) || is.call(value)) {
      as.list(unclass(value))
    }
    c(
      if (is.atomic(value) || is.data.frame(value)) list(value),
      unlist(lapply(Filter(Negate(is.symbol), c(pieces, attributes(value))), inside), FALSE, FALSE)
    )
  }
  inside(value)
}

refuse_kept_rows <- function(name) {
  abort(
    "formula", "The formula reads ", ticked(name), ", which holds rows of data, and a fit keeps ",
    "none. Compute the term from the columns of `data`, without `$`, or make it a column."
  )
}

# `design` is from `learn_design()` on this side and frame. Text that was typed into the formula is
# part of it.
check_no_identifiers <- function(design, side, frame) {
  if (!is.data.frame(frame)) {
    return()
  }
  texts <- function(value) unlist(Filter(is.character, data_within(value)))
  for (name in intersect(side_inputs(side), names(frame))) {
    values <- frame[[name]]
    if (input_type(values) != "categories" || !is_identifier(values)) next
    levels <- lapply(design$kinds, `[[`, "levels")
    stored <- texts(list(levels, design$shapes, design$calls, design$env))
    kept <- intersect(as.character(values), setdiff(stored, texts(side$calls)))
    if (length(kept) >= limits$least_described_rows) {
      abort(
        "column", ticked(name), " has a different value in nearly every row, such as ",
        quoted(kept[1]), ", and a fit keeps no identifiers. Leave it out with ", removal(name),
        " in the formula, or make what is computed from it a column."
      )
    }
  }
}
