# Whatever is computed from the columns must give a row the same value whichever rows come with it.
# input-freeze.R mends what it can, and this is the one check of the rest: of the response and the
# predictors, and in a table in chunks also of the weights, the subset and the groups.

#' Evaluate a call, on the complete rows alone if it cannot take the others
#'
#' poly() and the splines fail on missing values, on no rows, or on a single one.
#' @param call A call.
#' @param inputs A data frame.
#' @param env An environment.
#' @param whole A flag: are the other rows given `NA`? That drops the values' attributes.
#' @noRd
attempt_call <- function(call, inputs, env, whole = TRUE) {
  tryCatch(eval_frozen(call, inputs, env), error = function(error) {
    used <- inputs[intersect(all.vars(call), names(inputs))]
    complete <- if (length(used)) which(stats::complete.cases(used))
    if (!length(used) || length(complete) == max(2, nrow(inputs))) stop(error)
    rows <- if (length(complete) == 1) rep(complete, 2) else complete
    values <- if (length(rows)) eval_frozen(call, frame_rows(used, rows), env) else NA
    if (whole) take_rows(values, match(seq_len(nrow(inputs)), rows)) else values
  })
}

evaluate_call <- function(call, name, inputs, env) {
  # As one of ours, a warning names its term, and stays inside a fold.
  pass_on <- function(warning) {
    warn("column", "The term ", ticked(name), " gave a warning: ", conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  values <- withCallingHandlers(
    tryCatch(attempt_call(call, inputs, env), error = function(error) {
      abort("column", "The term ", ticked(name), " failed: ", conditionMessage(error))
    }),
    warning = pass_on
  )
  if (NROW(values) != nrow(inputs)) refuse_outside_term(name)
  values
}

refuse_outside_term <- function(name) {
  abort(
    "column", "The term ", ticked(name), " does not give one value for each row. ",
    "Compute it from the columns of `data`, without `$`."
  )
}

# A frozen call may use this one function of ours, which saved fits know by this name.
eval_frozen <- function(call, columns, env) {
  eval(call, columns, list2env(list(training_levels = training_levels), parent = env))
}

training_levels <- function(values, levels) {
  codes <- match_labels(if (is.factor(values)) values else as.character(values), levels)
  unseen <- unique(as.character(values[is.na(codes) & !is.na(values)]))
  if (length(unseen)) stop("it has the level ", quoted(unseen), ", which training did not see.")
  new_factor(codes, levels, is.ordered(values))
}

#' How a computation depends on the other rows, by a trial on a few of them
#' @param evaluate A function of some rows of `frame` that gives their values.
#' @param frame A frame with the columns that it reads.
#' @return `"none"`; `"rows"` if a value changes with the rows beside it, or fails without them; or
#'   `"outside"` if the values do not come from these rows at all.
#' @noRd
row_dependence <- function(evaluate, frame) {
  values <- suppressWarnings(evaluate(frame))
  plain <- function(x) as.vector(unlist(if (is.data.frame(x)) x else unclass_values(x)))
  for (rows in trial_rows(values, frame)) {
    alone <- try(suppressWarnings(evaluate(frame_rows(frame, rows))), silent = TRUE)
    if (inherits(alone, "try-error")) {
      return("rows")
    }
    if (NROW(alone) != length(rows)) {
      return("outside")
    }
    both <- list(plain(alone), plain(take_rows(values, rows)))
    if (!all(is.na(unlist(both))) && !isTRUE(all.equal(both[[1]], both[[2]]))) {
      return("rows")
    }
  }
  "none"
}

call_dependence <- function(call, inputs, env) {
  used <- inputs[intersect(all.vars(call), names(inputs))]
  row_dependence(function(rows) attempt_call(call, rows, env), used)
}

# Single rows that give different values, or that are extreme or missing in a column, since those
# are what a summary of the other rows changes most. And then a run of rows, for what follows their
# order.
trial_rows <- function(values, frame) {
  size <- nrow(frame)
  some <- spread_over(size, limits$summary_rows)
  first_column <- function(x) unclass_values(if (length(dim(x)) == 2) x[, 1, drop = TRUE] else x)
  telling <- function(x) {
    x <- first_column(x)
    c(match(TRUE, is.na(x)), if (is.numeric(x)) c(which.min(x), which.max(x)))
  }
  columns <- frame_columns(frame, utils::head(frame_names(frame), 5))
  distinct <- some[!duplicated(first_column(values)[some])]
  singles <- c(utils::head(distinct, 4), unlist(lapply(c(list(values), columns), telling)), size)
  if (size > 1) c(as.list(unique(singles[!is.na(singles)])), list(seq_len(min(50, size %/% 2))))
}

unclass_values <- function(x) {
  if (is.factor(x)) as.character(x) else unclass(densely(plain_values(x)))
}

# `subject` says what it is.
dependence_sentence <- function(subject) {
  paste(subject, "depends on the other rows, so a row's value changes with the rows beside it.")
}

refuse_dependence <- function(subject) {
  abort(
    c("rowwise", "column"), dependence_sentence(subject), " Write out its constants and levels, ",
    "or make it a column."
  )
}

#' Refuse a response or an argument that must be computed for each row alone, and is not
#' @param code An expression or a quosure.
#' @param name A string: the argument.
#' @param frame A frame.
#' @param evaluate A function of such a frame that gives the values.
#' @noRd
check_rowwise <- function(code, name, frame, evaluate = function(x) evaluate_in(code, x, name)) {
  expr <- rlang::quo_squash(code)
  used <- columns_used(expr, frame)
  if (is.null(expr) || (is.symbol(expr) && length(used))) {
    return()
  }
  frame <- new_frame(frame_columns(frame, used), nrow(frame))
  if (length(evaluate(frame)) && row_dependence(evaluate, frame) != "none") {
    refuse_dependence(paste0("The ", name, ", ", ticked(rlang::expr_text(expr, nlines = 1)), ","))
  }
}
