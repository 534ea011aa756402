#' Results as tidy data frames
#'
#' @param x A result of [lvq_resample()], [lvq_evaluate()], [lvq_tune()], [lvq_gain()],
#'   [lvq_compare()], [lvq_decision()], [lvq_importance()] or [lvq_select()].
#' @param level A number between 0 and 1: the intervals' confidence level.
#' @param ... Must be empty.
#' @return A data frame. `glance()` gives one row that sums the result up. `tidy()` gives:
#'   * for a resampling or an evaluation, each `measure` with its `estimate`, `lower` and `upper`.
#'     With `by`, those of all the rows come first, and then those of each group;
#'   * for a tuning, its `results` with their `se`. For the winner, use `tidy(x$fit)`;
#'   * for a gain or a comparison, its `differences`;
#'   * for a rule, each `measure` that it achieved on the held-out rows, as `estimate`;
#'   * for an importance or a selection, its `importance` or its `performance`.
#' @examples
#' held <- lvq_resample(Species ~ ., iris)
#' tidy(held, level = 0.9)
#' glance(held)
#' @name tidy.lvq_resample
#' @aliases tidy.lvq_evaluation glance.lvq_resample
#' @export
tidy.lvq_evidence <- function(x, level = 0.95, ...) {
  check_no_dots(..., .others = "level")
  all <- measure_table(x, check_share(level, "level"))
  by <- measures_by(x, level)
  if (is.null(by)) all else rbind(data.frame(by = "(all)", rows = glance(x)$nobs, all), by)
}

#' @rdname tidy.lvq_resample
#' @export
glance.lvq_evidence <- function(x, ...) {
  estimates <- stats::setNames(as.list(x$measures$estimate), x$measures$measure)
  data.frame(c(estimates, nobs = length(unique(x$predictions$row)), splits = nrow(x$by_split)))
}

#' @export
tidy.lvq_tune <- function(x, ...) {
  check_no_dots(...)
  race_table(x)
}

#' @export
glance.lvq_tune <- function(x, ...) {
  data.frame(
    glance(as_fit(x)), measure = x$measure, estimate = x$results$estimate[1],
    candidates = nrow(x$results)
  )
}

#' @export
tidy.lvq_gain <- function(x, ...) {
  check_no_dots(...)
  `rownames<-`(all_differences(x), NULL)
}

#' @export
glance.lvq_gain <- function(x, ...) {
  data.frame(measure = x$measure, t(x$estimates), helped = x$helped, splits = nrow(x$by_split))
}

#' @export
tidy.lvq_comparison <- function(x, ...) {
  check_no_dots(...)
  x$differences
}

#' @export
glance.lvq_comparison <- function(x, ...) {
  data.frame(
    x$differences[x$differences$measure == x$measure, ], better = x$better, row.names = NULL
  )
}

#' @export
tidy.lvq_decision <- function(x, ...) {
  check_no_dots(...)
  data.frame(measure = names(x$achieved), estimate = unname(x$achieved))
}

#' @export
glance.lvq_decision <- function(x, ...) {
  data.frame(
    kind = x$kind, target = x$target %||% NA_real_, threshold = x$threshold %||% NA_real_,
    t(x$achieved), nobs = x$rows
  )
}

#' @export
tidy.lvq_importance <- function(x, ...) {
  check_no_dots(...)
  x$importance
}

#' @export
glance.lvq_importance <- function(x, ...) {
  data.frame(
    measure = x$measure, estimate = x$estimate, terms = nrow(x$importance),
    needed = length(clear_terms(x))
  )
}

#' @export
tidy.lvq_selection <- function(x, ...) {
  check_no_dots(...)
  x$performance
}

#' @export
glance.lvq_selection <- function(x, ...) {
  data.frame(measure = x$measure, x$performance[x$performance$size == x$size, ], row.names = NULL)
}

#' @export
tidy.lvq_learning_curve <- function(x, ...) {
  check_no_dots(...)
  x$curve
}

#' @export
glance.lvq_learning_curve <- function(x, ...) {
  data.frame(measure = x$measure, most_labels = max(x$curve$labels), splits = x$splits)
}

#' @rdname counterfactuals
#' @export
tidy.lvq_counterfactuals <- function(x, ...) {
  check_no_dots(...)
  record_of(x, "changes")
}

#' @export
glance.lvq_counterfactuals <- function(x, ...) {
  data.frame(rows = nrow(x), found = sum(record_of(x, "found")), changes = nrow(tidy(x)))
}
