# A fit that goes on from an earlier one. It keeps that one's design, scaler, size and calibration,
# and what it learnt about privileged values. R/train-start.R has where its training begins.

#' @param earlier A fit.
#' @inheritParams read_setup
#' @noRd
continue_fit <- function(earlier, raw, arguments) {
  setup <- continued_setup(earlier, raw, arguments)
  spec <- setup$spec
  warn_of_values(setup)
  learnt <- learn(new_teachers(setup$encoded, spec), spec, spec$transfer)
  settled <- intersect(c("temperature", "priors", "averages"), names(earlier$model))
  learnt$model[settled] <- earlier$model[settled]
  learnt <- finish_model(learnt, spec, setup$encoded)
  report_remarks(learnt)
  fit <- new_fit(setup, learnt)
  fit[c("link", "privileged", "informed")] <- list(
    learn_link(learnt, setup$encoded, spec) %||% earlier$link,
    optional(replace, earlier$privileged, "unlabelled", learnt$privileged$unlabelled %||% 0L),
    earlier[["informed"]]
  )
  fit$training <- with_earlier_rows(training_record(fit, learnt, setup), earlier$training)
  fit
}

continued_setup <- function(earlier, raw, arguments) {
  raw <- continued_data(raw, earlier)
  spec <- continued_spec(continued_arguments(earlier, arguments), raw, earlier)
  setup <- new_setup(raw, spec, earlier$design)
  setup$encoded$scaler <- earlier$scaler
  setup
}

# New rows are checked against the first ones, within the ranges of all.
with_earlier_rows <- function(record, earlier) {
  first <- Filter(length, list(profile = earlier$profile, predictions = earlier$predictions))
  record$ranges <- wider_ranges(earlier$ranges, record$ranges)
  replace(record, names(first), first)
}
