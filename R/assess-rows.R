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
  warn_of_counts(raw, setup$encoded$x)
  raw$hinted <- TRUE
  raw$wide <- is_wide(setup$design)
  raw$time <- expected_time(setup$encoded, setup$spec)
  fits <- c(5[is_chosen(setup$spec$transfer)], limits$ladder_fits[sizes_itself(arguments)])
  raw$time$seconds <- raw$time$seconds * max(1, sum(fits))
  raw
}

warn_of_counts <- function(raw, x) {
  if (is_table_of_counts(raw, x)) {
    warn(
      "resample", "These rows look like a table of counts. A row is held out with all its cases, ",
      "so the result will be far too poor. Give each case a row in place of `weights`, as in ",
      "`data[rep(seq_len(nrow(data)), data$count), ]`."
    )
  }
}

# A default search takes about this many fits.
search_fits <- 30

note_split_time <- function(raw, fits) {
  note_time(raw$time, fits, "fewer `splits` or `future::plan()`")
}

progress_wanted <- function(arguments) read_control(arguments$control)$progress
