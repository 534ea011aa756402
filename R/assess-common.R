# What resampling, tuning and the test of a gain share.

# Checks the whole request once, so that a mistake is one error and not a failure in every fold.
# Text becomes factors, because a fold may lack a rare label.
ready_for_splits <- function(raw, arguments, scheme) {
  if (inherits(arguments$start, "lvq")) {
    abort("argument", "A fit in `start` may have seen the test rows, so it cannot be resampled.")
  }
  request <- read_request(raw, arguments)
  if (consults_teacher(request$spec)) teaching_rows(request$encoded)
  raw$y <- request$encoded$y
  raw$frame <- with_levels(raw$frame, request$design)
  frame <- if (is.null(raw$privileged_frame)) "frame" else "privileged_frame"
  raw[[frame]] <- with_levels(raw[[frame]], request$privileged_design)
  if (identical(scheme$kind, "rolling")) raw$time_lag <- scheme$gap
  raw$hinted <- TRUE
  raw
}

# Several data frames of held-out rows, as one.
pool <- function(parts) {
  join <- function(name) {
    columns <- lapply(parts, `[[`, name)
    do.call(if (is.matrix(columns[[1]])) rbind else c, unname(columns))
  }
  new_frame(sapply(names(parts[[1]]), join, simplify = FALSE), sum(vapply(parts, nrow, 1L)))
}

#' Warn of the splits or candidates that failed, or stop if all did
#' @param failures A character vector with each one's message, `NA` where it worked.
#' @param noun A string: what they are called.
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

progress_wanted <- function(arguments) read_control(arguments$control)$progress

# A fit's predictions for held-out raw data, as a data frame.
held_rows <- function(fit, test) {
  x <- model_rows(encode(fit$design, test$frame), fit)
  held <- list(
    row = test$row, truth = `attr<-`(test$y, "soft", NULL), predicted = predict_class(fit, x),
    weights = test$weights
  )
  if (!is.null(fit$link %||% fit$model$nu)) held$prob <- predict_probabilities(fit, x)
  new_frame(held, length(test$row))
}

# The dots of the functions that pass arguments on to the model.
given_arguments <- function(..., .others) {
  check_known(dots_unevaluated(...), model_arguments, .others)
  list(...)
}
