#' Did the privileged columns help?
#'
#' Fits three models on the same splits: with the privileged columns, without them, and with their
#' rows shuffled within each class. The shuffled columns still carry the label, and still change
#' how the model is regularised, but say nothing about any one row. Only a model that beats both
#' others has gained from privileged information.
#'
#' Training sets overlap, so the splits' results are not independent. The intervals allow for that
#' with Nadeau and Bengio's corrected variance, which errs on the wide side.
#'
#' @inheritParams lvq_resample
#' @param measure As in [lvq_tune()].
#' @param level A number between 0 and 1: the intervals' confidence level.
#' @inheritSection lvq_resample Parallel work
#' @return A list of class `lvq_gain`, with
#'   * `estimates`: a named vector, the measure's mean over the splits for `with`, `without` and
#'     `shuffled`.
#'   * `differences`: a data frame with the `gain` over each control, positive where the privileged
#'     columns did better, and its `lower` and `upper` limits.
#'   * `helped`: whether both intervals lie above 0.
#'   * `verdict`: the result in a sentence.
#'   * `by_split`, `measure`, `level` and `failures`.
#' @seealso [plot.lvq_gain()]
#' @examples
#' set.seed(1)
#' lvq_gain(
#'   Species ~ Sepal.Length + Sepal.Width | Petal.Length + Petal.Width, iris,
#'   transfer = "regression", splits = splits_kfold(5, repeats = 2)
#' )
#' @export
lvq_gain <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                     weights = NULL, subset = NULL,
                     na.action = stats::na.pass, # nolint: object_name_linter.
                     splits = splits_kfold(5, repeats = 3), measure = NULL, level = 0.95) {
  arguments <- given_arguments(..., .others = names(formals()))
  scheme <- read_splits(splits, "splits")
  check_share(level, "level")
  raw <- raw_data_of(environment(), c(grouping_of(scheme), grouping_of(arguments$transfer)))
  check_has_privileged(raw)
  if (identical(arguments$transfer, "none")) {
    abort("argument", "With `transfer = \"none\"` there is no gain to test.")
  }
  raw <- ready_for_splits(raw, arguments, scheme)
  measure <- read_measure(measure, is.ordered(raw$y))
  splits <- make_splits(scheme, raw)
  if (length(splits) < 2) abort("argument", "`splits` must give at least two, for an interval.")
  work <- gain_work(raw, arguments, if (measure$prob) "full" else "none")
  results <- map_jobs(splits, work, "Comparing", progress_wanted(arguments))
  gain_result(results, splits, measure, level)
}

gain_work <- function(raw, arguments, link) {
  pack_for_workers(raw, arguments, link)
  learners <- list(
    with = function(part) fit_model(part, arguments, link),
    without = function(part) fit_model(part, replace(arguments, "transfer", "none"), link),
    shuffled = function(part) fit_model(shuffle_within_classes(part), arguments, link)
  )
  function(split) {
    hold_out(raw, split, function(part, test) {
      lapply(learners, function(learner) held_rows(learner(part), test))
    })
  }
}

# Rows without privileged values stay without, so that the same rows teach.
shuffle_within_classes <- function(raw) {
  privileged <- raw$privileged_frame %||% raw$frame
  inputs <- intersect(side_inputs(raw$privileged), frame_names(privileged))
  privileged <- new_frame(frame_columns(privileged, inputs), nrow(privileged))
  rows <- seq_along(raw$y)
  present <- rowSums(!is.na(privileged)) > 0
  for (members in split(rows[present], raw$y[present])) {
    rows[members] <- members[sample.int(length(members))]
  }
  raw$privileged_frame <- frame_rows(privileged, rows)
  raw
}

gain_result <- function(results, splits, measure, level) {
  failures <- report_failures(failure_messages(results), "split")
  kept <- !has_failed(results)
  by_split <- t(sapply(results[kept], function(result) vapply(result$value, measure$value, 1)))
  rows <- function(part) sum(lengths(lapply(splits[kept], `[[`, part)))
  gains <- measure$sign * (by_split[, -1, drop = FALSE] - by_split[, 1])
  limits <- apply(gains, 2, corrected_interval, rows("test") / rows("train"), level)
  differences <- data.frame(over = colnames(gains), t(limits), row.names = NULL)
  structure(
    list(
      estimates = colMeans(by_split, na.rm = TRUE), differences = differences,
      helped = isTRUE(all(differences$lower > 0)), verdict = gain_verdict(differences),
      by_split = by_split, measure = measure$name, level = level, failures = failures
    ),
    class = "lvq_gain"
  )
}

# `overlap` is the ratio of test rows to training rows.
corrected_interval <- function(gains, overlap, level) {
  gains <- gains[!is.na(gains)]
  if (length(gains) < 2) {
    abort("resample", "Fewer than two splits have a value of the `measure`. Use larger test sets.")
  }
  error <- stats::sd(gains) * sqrt(1 / length(gains) + overlap)
  reach <- stats::qt((1 + level) / 2, length(gains) - 1) * error
  mean(gains) + c(gain = 0, lower = -reach, upper = reach)
}

gain_verdict <- function(differences) {
  clear <- differences$lower > 0
  if (all(clear)) {
    "The privileged columns helped: the model beat both the one without them and the shuffled one."
  } else if (clear[1]) {
    paste(
      "The transfer beat the model without it, but not clearly the shuffled control, so the gain",
      "cannot be credited to the privileged columns."
    )
  } else if (differences$upper[1] < 0) {
    "The privileged columns did harm: the model without them was clearly better."
  } else {
    "There is no clear gain: the difference from the model without them could be chance."
  }
}

#' @export
print.lvq_gain <- function(x, ...) {
  cat(
    "Gain from privileged columns: ", x$measure, " over ", counted(nrow(x$by_split), "split"),
    "\n\n", sep = ""
  )
  print(round(x$estimates, 3))
  cat("\nGain over each control, with its ", 100 * x$level, "% interval:\n", sep = "")
  print(cbind(x$differences[1], round(x$differences[-1], 3)), row.names = FALSE)
  cat("", strwrap(x$verdict), sep = "\n")
  invisible(x)
}
