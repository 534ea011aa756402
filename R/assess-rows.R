# The rows of a study, made ready to be split.

#' @param inputs A list from `new_inputs()`.
#' @param arguments A named list of model arguments.
#' @param scheme `NULL`, or a list from `read_splits()`.
#' @param search `NULL`, or a list with any of a tuning's `grid`, `measure` and `splits`.
#' @return Raw data, with the expected `time` of one fit.
#' @noRd
study_rows <- function(inputs, arguments, scheme, search) {
  transfers <- if (is.list(search$grid)) search$grid$transfer
  inputs <- with_groups_of(inputs, c(list(scheme, search$splits, transfers), transfers))
  ready_for_splits(read_training_data(inputs, arguments), arguments, scheme)
}

# Checks the whole setup once, so that a mistake is one error and not a failure in every fold.
ready_for_splits <- function(raw, arguments, scheme) {
  if (inherits(arguments$start, "lvq")) {
    abort("argument", "A fit in `start` may have seen the test rows, so it cannot be resampled.")
  }
  setup <- read_setup(raw, arguments)
  if (reads_privileged(setup$spec$transfer)) usable_privileged_rows(setup$encoded)
  raw <- with_fixed_levels(raw, setup)
  raw["time_lag"] <- list(scheme[["gap"]])
  if (raw$tabulated && identical(scheme$kind, "given")) check_whole_kinds(raw, scheme)
  raw$wide <- setup$spec$metric$wide || length(setup$design$columns) > limits$shape_variables
  raw$time <- expected_time(setup$encoded, setup$spec)
  fits <- c(5[is_chosen(setup$spec$transfer)], limits$search_fits[sizes_itself(arguments)])
  raw$time$seconds <- raw$time$seconds * max(1, sum(fits))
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

# A default search takes about this many fits.
search_fits <- 30

note_split_time <- function(raw, fits) {
  note_time(raw$time, fits, "fewer `splits` or `future::plan()`")
}

progress_wanted <- function(arguments) read_control(arguments$control)$progress
