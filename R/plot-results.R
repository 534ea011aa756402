#' Plot the results of resampling, tuning and the test of a gain
#'
#' @param x,object A result of [lvq_resample()], [lvq_tune()] or [lvq_gain()].
#' @param type A string. For resampling: the `"confusion"` table, `"roc"` curves or `"calibration"`
#'   of each class against the rest, or the `"relevances"` with their spread. For tuning: the
#'   `"results"` of the race, or any type of [plot.lvq()] for the best model.
#' @param ... For the best model of a tuning, the `data` of [plot.lvq()]. Otherwise must be empty.
#' @return A ggplot object. `plot()` also draws it, and returns it invisibly.
#' @examples
#' result <- lvq_resample(Species ~ ., iris)
#' plot(result)
#' plot(result, "roc")
#' plot(lvq_tune(Species ~ ., iris, grid = list(prototypes = 1:3), splits = 3))
#' @export
plot.lvq_resample <- function(x, type = "confusion", ...) draw(autoplot.lvq_resample(x, type, ...))

#' @rdname plot.lvq_resample
#' @export
plot.lvq_tune <- function(x, type = "results", ...) draw(autoplot.lvq_tune(x, type, ...))

#' @rdname plot.lvq_resample
#' @export
plot.lvq_gain <- function(x, ...) draw(autoplot.lvq_gain(x, ...))

# nolint start: object_name_linter. The linter cannot see ggplot2's generic.

#' @rdname plot.lvq_resample
#' @exportS3Method ggplot2::autoplot lvq_resample
autoplot.lvq_resample <- function(object, type = "confusion", ...) {
  check_no_dots(...)
  switch(check_choice(type, "type", c("confusion", "roc", "calibration", "relevances")),
    confusion = plot_confusion(object$confusion),
    roc = plot_roc(object$predictions),
    calibration = plot_calibration(object$predictions),
    relevances = plot_relevances(
      object$relevances %||% abort("argument", "This method learns no relevances.")
    )
  )
}

#' @rdname plot.lvq_resample
#' @exportS3Method ggplot2::autoplot lvq_tune
autoplot.lvq_tune <- function(object, type = "results", ...) {
  if (!identical(type, "results")) {
    return(autoplot.lvq(object$fit, type, ...))
  }
  check_no_dots(...)
  plot_race(object$results, object$measure)
}

#' @rdname plot.lvq_resample
#' @exportS3Method ggplot2::autoplot lvq_gain
autoplot.lvq_gain <- function(object, ...) {
  check_no_dots(...)
  differences <- all_differences(object)
  labels <- c("over no\nprivileged columns", paste0("over the\n", differences$over[-1], " control"))
  differences$over <- in_given_order(labels)
  canvas(differences, x = "gain", y = "over", xmin = "lower", xmax = "upper") +
    ggplot2::geom_vline(xintercept = 0, colour = "grey50") +
    ggplot2::geom_pointrange(colour = ink) +
    ggplot2::scale_y_discrete(NULL, limits = rev) +
    ggplot2::labs(
      x = paste0("Gain in ", object$measure, ", with its ", 100 * object$level, "% interval"),
      caption = paste(strwrap(object$verdict, 70), collapse = "\n")
    )
}

# nolint end

plot_confusion <- function(confusion) {
  cells <- long_cells(unclass(confusion))
  cells$share <- as.vector(confusion / pmax(rowSums(confusion), 1))
  cells$text <- ifelse(cells$share > 0.5, "white", "black")
  counts <- if (nrow(confusion) <= 12) {
    list(
      ggplot2::geom_text(mapping(label = "value", colour = "text")),
      ggplot2::scale_colour_identity()
    )
  }
  canvas(cells, x = "column", y = "row", fill = "share") +
    ggplot2::geom_tile(colour = "grey90") +
    counts +
    ggplot2::scale_fill_gradient("Share of\nthe truth", low = "white", high = ink, limits = 0:1) +
    ggplot2::scale_x_discrete("Predicted", labels = shortened) +
    ggplot2::scale_y_discrete("Truth", labels = shortened, limits = rev) +
    ggplot2::coord_equal() +
    (if (ncol(confusion) * max(nchar(colnames(confusion))) > 30) upright_labels())
}

# One `curve` of x and y for each class against the rest, beside the diagonal.
plot_by_class <- function(held, curve) {
  classes <- observed_classes(held$truth)
  if (nlevels(held$truth) == 2) classes <- 2L
  curves <- do.call(rbind, lapply(classes, function(class) {
    points <- curve(held$prob[, class], as.integer(held$truth) == class, held$weights)
    cbind(points, class = new_factor(class, levels(held$truth), is.ordered(held$truth)))
  }))
  canvas(curves, x = "x", y = "y", colour = "class") +
    ggplot2::geom_abline(colour = "grey70", linetype = "dashed") +
    ggplot2::geom_path() +
    (if (nlevels(held$truth) > 8) class_panels("class")) +
    class_scale(held$truth, "Class") +
    ggplot2::scale_x_continuous(breaks = c(0, 0.5, 1), labels = as.character) +
    ggplot2::scale_y_continuous(breaks = c(0, 0.5, 1), labels = as.character) +
    ggplot2::coord_equal(xlim = 0:1, ylim = 0:1)
}

plot_roc <- function(held) {
  plot_by_class(held, roc_points) +
    ggplot2::labs(x = "False positive rate", y = "True positive rate")
}

roc_points <- function(scores, positive, weights) {
  steps <- rowsum(weights * cbind(!positive, positive), -scores)
  rate <- function(counts) c(0, cumsum(unname(counts)) / sum(counts))
  data.frame(x = rate(steps[, 1]), y = rate(steps[, 2]))[spread_over(nrow(steps) + 1, 2000), ]
}

plot_calibration <- function(held) {
  plot_by_class(held, calibration_points) +
    ggplot2::geom_point(mapping(size = "rows")) +
    ggplot2::scale_size("Rows", range = c(0.5, 3)) +
    ggplot2::labs(x = "Predicted probability", y = "Observed share")
}

calibration_points <- function(scores, positive, weights) {
  bins <- min(10, max(4, round(sqrt(sum(positive)) / 2)))
  sums <- rowsum(weights * cbind(scores, positive, 1), pmin(floor(bins * scores), bins - 1))
  data.frame(
    x = sums[, 1] / sums[, 3], y = sums[, 2] / sums[, 3], rows = sums[, 3], row.names = NULL
  )
}

plot_race <- function(results, measure) {
  shown <- utils::head(results[is.na(results$failure), ], 40)
  settings <- shown[setdiff(names(shown), c("splits", "estimate", "failure"))]
  labels <- vapply(seq_len(nrow(shown)), function(i) {
    setting_label(Filter(Negate(is.na), lapply(settings, `[[`, i)))
  }, "")
  shown$label <- in_given_order(make.unique(sub("^method ", "", labels), " #"))
  shown$splits <- ordered(shown$splits)
  canvas(shown, x = "estimate", y = "label", colour = "splits") +
    ggplot2::geom_point(size = 2.2) +
    ggplot2::scale_colour_viridis_d("Splits run", direction = -1, end = 0.85) +
    ggplot2::scale_y_discrete(NULL, limits = rev, labels = function(names) shortened(names, 50)) +
    ggplot2::labs(x = paste("Held-out", measure), caption = "The chosen candidate is at the top.")
}
