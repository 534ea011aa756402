#' Intervals for the measures of a resampling or an evaluation
#'
#' @section What they are intervals of:
#' For [lvq_evaluate()], the performance of *that fit* on further rows from the source of
#' `newdata`. For [lvq_resample()], the performance that a model fitted to a training set of these
#' splits' size has on further rows from the same source. The model of all the rows is usually a
#' little better. Neither says how a model will do in another population.
#'
#' @section Method:
#' The rows, or their `groups`, are taken as independent observations. A row counts once however
#' often it was held out, so repeated cross-validation steadies an estimate but hardly narrows its
#' interval. Copies of a row count once too. Sampling weights do not add to the sample size, and get
#' the linearised variance of a survey. In a table of counts, each case is an observation. Beyond
#' 50,000 cases, a few are taken together, which widens the intervals.
#' Rows in time order are taken as independent. With groups, the degrees of freedom come from those
#' that carry the measure: a sensitivity rests on the patients who are cases, however many others
#' there are.
#'
#' Each variance comes from the influence function of its measure. Proportions get Wilson's
#' interval. The AUC gets DeLong's, on the logit scale where that would pass 0 or 1. Losses get
#' theirs on the log scale, and kappa on Fisher's. No random numbers are used.
#'
#' In a resampling, each row also trains the models that judge the others, which makes the errors
#' move together. So the variance is multiplied by one plus the result's `instability`, which is the
#' share of the variation in the probabilities that comes from the training sample. Sensitivity,
#' specificity, their mean and the predictive values also change with the place of each model's
#' boundary. Their variance is therefore at least the plain one plus the result's `drift`, which is
#' their jackknife variance between the splits' models. These intervals tend to be conservative, and
#' are very wide if many risks lie near the threshold. [lvq_evaluate()] gives narrower ones for one
#' fit.
#'
#' A resampled calibration slope has no interval. It varies mostly with the training sample, in a
#' way that one table cannot show. [lvq_evaluate()] gives one for a fit on new rows.
#'
#' @param object A result of [lvq_resample()] or [lvq_evaluate()].
#' @param parm A character vector of measures, or their positions. By default all.
#' @param level A number between 0 and 1: the confidence level.
#' @param ... Must be empty.
#' @param positive `NULL`, a class, or a cut between ordered classes such as `"mild or higher"`. The
#'   measures are then those of telling it from the rest.
#' @return A matrix with one row a measure, and the lower and upper limits as its columns.
#' @examples
#' set.seed(1)
#' held <- lvq_resample(factor(vs) ~ wt + qsec, mtcars, splits = splits_kfold(5, repeats = 3))
#' confint(held, c("auc", "sensitivity"))
#' @name confint.lvq_resample
#' @aliases confint.lvq_evaluation
#' @importFrom stats confint
#' @export
confint.lvq_evidence <- function(object, parm, level = 0.95, ..., positive = NULL) {
  check_no_dots(..., .others = "positive")
  check_share(level, "level")
  rows <- evidence_rows(object, positive)
  if (!is.null(positive)) rows <- as_two_classes(rows, rows$positive)
  known <- measures_for(rows)
  names <- if (missing(parm)) known else if (is.numeric(parm)) known[parm] else parm
  if (!is.character(names) || !all(names %in% known)) {
    refuse_argument("parm", paste("among", listed(known, Inf)), parm)
  }
  limits <- vapply(names, function(name) measure_limits(name, rows, level), numeric(2))
  `colnames<-`(t(limits), paste(format(50 + c(-50, 50) * level, trim = TRUE, digits = 3), "%"))
}

# A result's `scored_rows()`, with the factor by which their variances are widened.
evidence_rows <- function(result, positive = NULL) {
  check_evidence(result, "object")
  rows <- scored_rows(result$predictions, positive_of(result, positive), result[["loss"]])
  own <- identical(positive_of(result, positive), result[["positive"]])
  rows$drift <- if (own) result[["drift"]]
  resampled <- !inherits(result, "lvq_evaluation")
  c(rows, widening = 1 + current_result(result)$instability, resampled = resampled)
}

check_evidence <- function(result, name) {
  if (!is_child_of(result, "lvq_evidence")) {
    refuse_argument(name, "a result of `lvq_resample()` or `lvq_evaluate()`", result)
  }
}

positive_of <- function(result, positive = NULL) {
  if (is.null(positive) && "positive" %in% names(result)) {
    return(result$positive)
  }
  read_positive(positive, result$predictions$truth)
}

measure_limits <- function(name, rows, level) {
  statistic_limits(statistic_of(name, rows), measures[[name]]$scale, rows, level)
}

statistic_limits <- function(statistic, scale, rows, level) {
  estimate <- statistic$estimate
  rows$leverage <- statistic$leverage
  critical <- critical_value(level, rows, scale %in% c("share", "area"))
  if (is.na(estimate + critical)) {
    return(c(NA_real_, NA_real_))
  }
  if (!is.null(statistic$rivals)) {
    return(greatest_limits(statistic$rivals, scale, rows, level))
  }
  ends <- switch(scale, linear = NULL, log = 0, correlation = 1, 0:1)
  if (any(abs(estimate - ends) < 1e-12)) {
    # A perfect score has no variance, and is still not certain.
    count <- effective_count(statistic$support, units_of(rows), rows)
    return(wilson_limits(round(estimate), count, critical))
  }
  error <- with_drift(standard_error(statistic$influence, rows), rows, statistic$drift)
  if (scale == "log" && isTRUE(error < 1e-12)) {
    # Rows that all have one loss leave room for a small share that would differ by 1.
    count <- effective_count(statistic$support, units_of(rows), rows)
    return(pmax(estimate + c(-1, 1) * wilson_limits(0, count, critical)[2], 0))
  }
  reach <- c(-1, 1) * critical * error
  switch(scale,
    share = wilson_limits(estimate, critical = critical, min(
      estimate * (1 - estimate) / error^2, effective_count(statistic$support, rows$row, rows)
    )),
    area = area_limits(estimate, reach),
    log = estimate * exp(reach / estimate),
    correlation = tanh(atanh(estimate) + reach / (1 - estimate^2)),
    # No spread at all shows too few rows, and not certainty.
    linear = estimate + if (isTRUE(error > 0)) reach else c(NA, NA)
  )
}

# `drift` is NULL, or the variances that come from where the models put their boundaries.
with_drift <- function(error, rows, drift) {
  max(error, sqrt(error^2 / (rows$widening %||% 1) + sum(drift)))
}

wilson_limits <- function(share, count, critical) {
  added <- critical^2 / count
  reach <- sqrt(added * share * (1 - share) + added^2 / 4)
  limits <- (share + added / 2 + c(-reach, reach)) / (1 + added)
  # At 0 and 1, rounding could leave the share itself outside.
  pmin(pmax(limits, c(0, share)), c(share, 1))
}

area_limits <- function(area, reach) {
  if (all(area + reach > 0 & area + reach < 1)) {
    return(area + reach)
  }
  stats::plogis(stats::qlogis(area) + reach / (area * (1 - area)))
}

# The greatest of several estimates is too high, since it was picked for that: the lower limit
# allows for their number.
greatest_limits <- function(rivals, scale, rows, level) {
  limit <- function(side, level) {
    max(vapply(rivals, function(rival) statistic_limits(rival, scale, rows, level)[side], 1))
  }
  c(limit(1, 1 - (1 - level) / length(rivals)), limit(2, level))
}

# The rows on which the splits' models are compared with each other.
probe_rows <- function(raw) sampled_rows(raw, limits$probe_rows, order(raw$y))

#' The share of the spread in the probabilities that comes from the training sample
#' @param probes A list with each split's matrix of probabilities for the `probe_rows()`.
#' @param splits A list of those splits.
#' @noRd
instability_of <- function(probes, splits) {
  if (length(probes) < 2) {
    return(0)
  }
  centre <- Reduce(`+`, probes) / length(probes)
  between <- sum(vapply(probes, function(p) sum((p - centre)^2), 1)) / (length(probes) - 1)
  spread <- sum(scale(centre, scale = FALSE)^2) + between
  # As in a jackknife, models that share most rows differ by less than independent ones would.
  overlap <- 1 / test_to_train(splits)
  if (spread > 0) min(1, overlap * between / spread) else 0
}

# The measures that move with the place of a model's boundary.
boundary_measures <- c("sensitivity", "specificity", "balanced_accuracy", "ppv", "npv")

#' The variance that the training sample gives to the `boundary_measures`
#' @param rates A list with each split's vector of those for the `probe_rows()`.
#' @inheritParams instability_of
#' @noRd
drift_of <- function(rates, splits) {
  if (length(rates) > 1) {
    variances <- apply(do.call(rbind, rates), 2, stats::var, na.rm = TRUE)
    overlap <- 1 / test_to_train(splits)
    as.list(overlap * (1 - 1 / (1 + overlap)) * variances[!is.na(variances)])
  }
}

measure_table <- function(result, level = 0.95) {
  rows <- evidence_rows(result)
  table <- vapply(measures_for(rows), function(name) {
    statistic <- statistic_of(name, rows)
    c(statistic$estimate, statistic_limits(statistic, measures[[name]]$scale, rows, level))
  }, c(estimate = 0, lower = 0, upper = 0))
  data.frame(measure = colnames(table), t(table), row.names = NULL)
}
