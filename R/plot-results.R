#' Plot held-out predictions
#'
#' @param x,object A result of [lvq_resample()] or [lvq_evaluate()].
#' @param type A string:
#'   * `"confusion"`: the rows of each true class by their prediction, in numbers and per cent. A
#'     row counts once, however often it was held out.
#'   * `"roc"`: the ROC curve, with a pointwise 95% band, its AUC, and the point at which the
#'     `decision` operates.
#'   * `"calibration"`: the observed share against the risk, as a smooth curve with a pointwise
#'     95% band, and for groups of rows of like risk.
#'   * `"by"`: the leading measures in each group of the result's `by`, with their intervals.
#'   * `"decision"`: Vickers and Elkin's decision curve. The net benefit of acting on the rows whose
#'     risk passes a threshold is the share that are true positives, less that of false ones at the
#'     threshold's odds. A model is of use where it beats acting on all and on none.
#'   * `"relevances"`: as in [plot.lvq()], with their spread over the splits of a resampling.
#'   * `"map"`: the rows of a resampling, each on the leading axes of a model that did not learn
#'     from it. Classes that lie apart here do so in new rows too.
#' @param ... Must be empty.
#' @param positive `NULL` for that of the result, or as in [lvq_measures()]. Without one, each cut
#'   between ordered classes has a panel of its own, or else each class against the rest.
#' @param n,by For `"relevances"`, as in [plot.lvq()].
#' @return A ggplot object. `plot()` also draws it, and returns it invisibly.
#' @seealso [plot.lvq_tune()] for the other results.
#' @examples
#' result <- lvq_resample(Species ~ Sepal.Length + Sepal.Width, iris)
#' plot(result)
#' plot(result, "roc", positive = "virginica")
#' plot(result, "calibration")
#' @name plot.lvq_resample
#' @aliases plot.lvq_evaluation autoplot.lvq_resample autoplot.lvq_evaluation
#' @export
plot.lvq_evidence <- function(x, type = "confusion", ..., positive = NULL, n = NULL, by = NULL) {
  draw(ggplot2::autoplot(x, type, ..., positive = positive, n = n, by = by))
}

#' Plot the other results
#'
#' Each result is drawn as its main table, with intervals where it has them. A rule shows what it
#' trades on the held-out rows, counterfactuals the changes of the first rows, and subgroups their
#' medians and shares against those of all the rows.
#'
#' @param x,object A result of [lvq_tune()], [lvq_gain()], [lvq_compare()], [lvq_decision()],
#'   [lvq_importance()], [lvq_select()], [counterfactuals()], [subgroups()], [lvq_effects()],
#'   [lvq_learning_curve()] or [lvq_drift()].
#' @param type A string: the `"results"` of a tuning or a selection, or any type of [plot.lvq()] for
#'   its winner. For a comparison, the `"results"`, or `"roc"`, `"calibration"` or `"decision"`.
#'   For a gain, the `"results"`, or `"testing"`: the performance by the share of rows tested.
#' @param positive For a comparison's curves, as in [plot.lvq_resample()].
#' @param n A whole number: the most terms, variables or contrasts to draw.
#' @param ... For `plot()`, the arguments of the `autoplot()` method. For a winner, the other
#'   arguments of [plot.lvq()]. Otherwise must be empty.
#' @return A ggplot object. `plot()` also draws it, and returns it invisibly.
#' @examples
#' plot(lvq_tune(Species ~ ., iris, grid = list(prototypes = 1:3), splits = 3))
#' @name plot.lvq_tune
#' @aliases plot.lvq_selection plot.lvq_gain plot.lvq_comparison plot.lvq_decision
#'   plot.lvq_importance plot.lvq_counterfactuals plot.lvq_subgroups plot.lvq_effects
#'   plot.lvq_learning_curve plot.lvq_drift
#' @export
plot.lvq_result <- function(x, ...) draw(ggplot2::autoplot(x, ...))

#' @rdname plot.lvq_tune
#' @export
plot.lvq_with_fit <- plot.lvq_result

curve_types <- c("roc", "calibration", "decision")

# nolint start: object_name_linter. The linter cannot see ggplot2's generic.

#' @rdname plot.lvq_resample
#' @exportS3Method ggplot2::autoplot lvq_evidence
autoplot.lvq_evidence <- function(object, type = "confusion", ..., positive = NULL, n = NULL,
                                  by = NULL) {
  check_no_dots(..., .others = names(formals()))
  of_models <- if (!is.null(object$by_split) && is.null(object[["outside"]])) c("relevances", "map")
  check_choice(type, "type", c("confusion", curve_types, of_models, intersect("by", names(object))))
  users <- list(positive = curve_types, n = "relevances", by = "relevances")
  check_only_for(mget(names(users)), type, users)
  switch(type,
    confusion = plot_confusion(object$predictions),
    by = plot_by(object),
    map = plot_held_map(object),
    relevances = plot_held_relevances(
      object, optional(check_count, n, "n"), optional(check_choice, by, "by", c("column", "term"))
    ),
    plot_risk_curves(list(`the model` = object), type, positive)
  )
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_tune
autoplot.lvq_tune <- function(object, type = "results", ...) {
  if (!identical(type, "results")) {
    return(autoplot.lvq(object$fit, type, ...))
  }
  check_no_dots(...)
  plot_race(race_table(object), measure_label(object))
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_gain
autoplot.lvq_gain <- function(object, type = "results", ...) {
  check_no_dots(...)
  if (check_choice(type, "type", c("results", "testing")) == "testing") {
    return(plot_testing(object))
  }
  differences <- all_differences(object)
  labels <- c("over no\nprivileged columns", paste0("over the\n", differences$over[-1], " control"))
  title <- paste0(
    "Gain in ", measure_label(object), ", with its ", percent(object$level), " interval"
  )
  plot_intervals(labels, differences[c("gain", "lower", "upper")], title, object$verdict)
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_comparison
autoplot.lvq_comparison <- function(object, type = "results", ..., positive = NULL) {
  check_no_dots(..., .others = names(formals()))
  check_choice(type, "type", c("results", curve_types))
  check_only_for(list(positive = positive), type, list(positive = curve_types))
  if (type != "results") {
    return(plot_risk_curves(saved_field(object, "sides"), type, positive %||% object$positive))
  }
  table <- object$differences
  signs <- vapply(measures[table$measure], `[[`, 1, "sign")
  shown <- signs != 0 & !is.na(table$difference)
  leads <- -signs * table[c("difference", "lower", "upper")]
  title <- paste0(
    "Lead of a over b, with its ", percent(object$level), " interval (right: a is better)"
  )
  plot_intervals(table$measure[shown], leads[shown, ], title, gsub("`", "", object$verdict))
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_decision
autoplot.lvq_decision <- function(object, ...) {
  check_no_dots(...)
  drawn <- switch(object$kind, costs = plot_costs, coverage = plot_set_sizes, plot_thresholds)
  drawn(object) + caption(
    paste0("The rule: ", decision_phrase(object), "."),
    paste0("From ", counted(object$rows, "held-out row"), ".")
  )
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_importance
autoplot.lvq_importance <- function(object, n = 20, ...) {
  check_no_dots(...)
  plot_importance(object, check_count(n, "n"))
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_selection
autoplot.lvq_selection <- function(object, type = "results", ...) {
  if (!identical(type, "results")) {
    return(autoplot.lvq(object$fit, type, ...))
  }
  check_no_dots(...)
  plot_selection(object)
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_counterfactuals
autoplot.lvq_counterfactuals <- function(object, ...) {
  check_no_dots(...)
  plot_counterfactuals(object)
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_subgroups
autoplot.lvq_subgroups <- function(object, n = NULL, ...) {
  check_no_dots(...)
  plot_subgroups(record_of(object, "record"), optional(check_count, n, "n"))
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_effects
autoplot.lvq_effects <- function(object, n = 20, ...) {
  check_no_dots(...)
  plot_forest(object, check_count(n, "n"))
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_learning_curve
autoplot.lvq_learning_curve <- function(object, ...) {
  check_no_dots(...)
  plot_learning_curve(object)
}

#' @rdname plot.lvq_tune
#' @exportS3Method ggplot2::autoplot lvq_drift
autoplot.lvq_drift <- function(object, n = 20, ...) {
  check_no_dots(...)
  plot_drift(object, check_count(n, "n"))
}

# nolint end
