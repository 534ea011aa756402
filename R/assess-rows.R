# The rows of a study, made ready to be split.

#' @param inputs A list from `new_inputs()`.
#' @param arguments A named list of model arguments.
#' @param scheme `NULL`, or a list from `read_splits()`.
#' @param search `NULL`, or a list with any of a tuning's `grid`, `measure` and `splits`.
#' @return Raw data.
#' @noRd
study_rows <- function(inputs, arguments, scheme, search) {
  transfers <- if (is.list(search$grid)) search$grid$transfer
  inputs <- with_groups_of(inputs, c(list(scheme, search$splits, transfers), transfers))
  ready_for_splits(read_training_data(inputs, arguments), arguments, scheme)
}

# Checks the whole setup once, so that a mistake is one error and not a failure in every fold.
ready_for_splits <- function(raw, arguments, scheme) {
  if (!is.null(continued_fit(arguments))) {
    abort("argument", "A fit in `start` may have seen the test rows, so it cannot be resampled.")
  }
  setup <- read_setup(raw, arguments)
  warn_of_values(setup)
  if (reads_privileged(setup$spec$transfer)) usable_privileged_rows(setup$encoded)
  raw <- with_fixed_levels(setup)
  raw$time_lag <- scheme[["gap"]]
  if (raw$tabulated && identical(scheme$kind, "given")) check_whole_kinds(raw, scheme)
  as_cases(raw)
}

# Splits that the user gives are of a table's rows, and so cannot hold out single cases.
check_whole_kinds <- function(raw, scheme) {
  columns <- kind_columns(raw, all.vars(raw$formula[[2]]))
  kind <- first_alike(column_readers(raw$frame, columns), length(raw$y))
  parts <- function(split) any(kind[split$test] %in% kind[split$train])
  if (any(vapply(given_splits(scheme, raw), parts, TRUE))) {
    abort(
      "argument", "These `splits` part the rows of a table of counts that differ only in their ",
      "class, so each model would learn the opposite of its test rows. Give a scheme such as ",
      "`splits_kfold()`, which holds out single cases."
    )
  }
}

progress_wanted <- function(arguments) read_control(arguments$control)$progress
