# What resampling, tuning and the test of a gain share: fit on a split's training rows, and predict
# its test rows.

# Checks the whole request once, so that a mistake is one error and not a failure in every fold.
# Text becomes factors, because a fold may lack a rare label.
ready_task <- function(task, options, scheme) {
  if (inherits(options$start, "lvq")) {
    abort("argument", "A fit in `start` may have seen the test rows, so it cannot be resampled.")
  }
  job <- fitting_job(task, options)
  if (!is.null(job$hidden_design)) teaching_rows(job$problem)
  task$y <- job$problem$y
  task$checked <- TRUE
  task$data <- with_levels(task$data, job$design)
  hidden <- if (is.null(task$hidden_data)) "data" else "hidden_data"
  task[[hidden]] <- with_levels(task[[hidden]], job$hidden_design)
  if (identical(scheme$kind, "rolling")) task$time_gap <- scheme$gap
  task
}

with_levels <- function(data, design) {
  kinds <- design$kinds[setdiff(names(design$kinds), names(design$calls))]
  text <- Filter(
    function(values) is.character(plain_values(values)), frame_columns(data, names(kinds))
  )
  if (!length(text)) {
    return(data)
  }
  frame_with(
    data,
    Map(function(values, kind) factor(plain_values(values), kind$levels), text, kinds[names(text)])
  )
}

#' @param task A task from `ready_task()`.
#' @param split A list of `train` and `test` positions.
#' @param learner A function from a task to a fit.
#' @param keep `NULL`, or a function of the fit whose result is returned as `kept`.
#' @return The `held` rows as a data frame, or the message of the `failure`.
#' @noRd
hold_out <- function(task, split, learner, keep = NULL) {
  tryCatch(
    quietly({
      fit <- learner(task_rows(task, split$train))
      test <- task_rows(task, split$test)
      list(held = held_rows(fit, test), kept = if (!is.null(keep)) keep(fit))
    }),
    error = function(error) list(failure = conditionMessage(error))
  )
}

held_rows <- function(fit, test) {
  raw <- encode(fit$design, test$data)
  x <- standardise(raw, fit$scaler)
  held <- list(
    row = test$row, truth = test$y, predicted = predict_class(fit, x, "nearest"),
    weights = test$weights
  )
  if (!is.null(fit$link)) held$prob <- predict_probabilities(fit, x)
  new_frame(held, length(test$row))
}

has_failed <- function(results) vapply(results, function(result) !is.null(result$failure), TRUE)

# The held-out rows of several results, as one data frame.
pool <- function(results) {
  parts <- lapply(results, `[[`, "held")
  join <- function(name) {
    columns <- lapply(parts, `[[`, name)
    do.call(if (is.matrix(columns[[1]])) rbind else c, unname(columns))
  }
  new_frame(sapply(names(parts[[1]]), join, simplify = FALSE), sum(vapply(parts, nrow, 1L)))
}

#' Warn of the jobs that failed, or stop if all did
#' @param failures A character vector with each job's message, `NA` where it worked.
#' @param noun A string: what a job is called.
#' @noRd
report_failures <- function(failures, noun) {
  failed <- which(!is.na(failures))
  if (length(failed) == length(failures)) {
    abort("resample", "Every ", noun, " failed. The first said: ", failures[1])
  }
  if (length(failed)) {
    warn(
      "resample", counted(length(failed), noun), " of ", length(failures), " failed (",
      listed(failed), "); the others are kept. The first said: ", failures[failed[1]]
    )
  }
  data.frame(number = failed, message = failures[failed])
}

failure_messages <- function(results) {
  vapply(results, function(result) result$failure %||% NA_character_, "")
}

progress_wanted <- function(options) read_control(options$control %||% list())$progress

# Jobs show one bar for all their fits.
without_progress <- function(options) {
  if (!is.null(options$control)) options$control["progress"] <- list(NULL)
  options
}
