#' Plot an LVQ model
#'
#' @param x,object A fit from [lvq()].
#' @param type A string:
#'   * `"map"`: the prototypes on the metric's two leading axes. A region holds the points nearest
#'     to a prototype on those axes; it is the model's own decision region when they carry all the
#'     relevance.
#'   * `"relevances"`: the 30 largest; or all, over the numbers in their names, for a spectrum.
#'   * `"matrix"`: the relevance matrix of the 30 most relevant columns, or 500 of a spectrum.
#'   * `"prototypes"`: their profiles over the standardised columns.
#'   * `"eigenvalues"`: how many directions the metric uses.
#'   * `"history"`: the cost in each epoch.
#' @param data `NULL`, or a data frame or matrix whose rows the map draws, at most 5,000 of them.
#'   They are coloured by the response if `data` has it, and by the prediction if not.
#' @param ... Must be empty.
#'
#' @details For a local model, the map, the matrix and the eigenvalues show the mean of its metrics.
#'   Ordered classes get a sequential palette. The palettes suit colour-blind readers, and past
#'   eight classes the map labels its prototypes, so that nothing rests on colour alone.
#'
#' @return A ggplot object. `plot()` also draws it, and returns it invisibly.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' plot(fit, data = iris)
#' plot(fit, "relevances")
#' ggplot2::autoplot(fit, "prototypes") + ggplot2::labs(title = "Three irises")
#' @export
plot.lvq <- function(x, type = "map", data = NULL, ...) draw(autoplot.lvq(x, type, data, ...))

#' @rdname plot.lvq
#' @exportS3Method ggplot2::autoplot lvq
autoplot.lvq <- function(object, type = "map", data = NULL, ...) { # nolint: object_name_linter.
  check_no_dots(...)
  fit <- validate_fit(object)
  types <- c("map", "relevances", "matrix", "prototypes", "eigenvalues", "history")
  check_choice(type, "type", types)
  if (!is.null(data) && type != "map") abort("argument", "`data` is only for `type = \"map\"`.")
  if (type != "history" && !any(fit$model$omega[[1]] != 0)) {
    abort("argument", "This model uses no column, so there is nothing to draw. Lower `sparsity`.")
  }
  switch(type,
    map = plot_map(fit, data),
    relevances = plot_fit_relevances(fit),
    matrix = plot_relevance_matrix(fit),
    prototypes = plot_profiles(fit),
    eigenvalues = plot_eigenvalues(fit),
    history = plot_history(fit)
  )
}

plot_eigenvalues <- function(fit) {
  check_learns_metric(fit)
  values <- utils::head(proportions(metric_eigenvalues(fit$model)), 50)
  canvas(data.frame(axis = seq_along(values), value = values), x = "axis", y = "value") +
    ggplot2::geom_col(fill = ink) +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::labs(x = "Axis", y = "Eigenvalue", caption = mean_metric_note(fit))
}

plot_history <- function(fit) {
  history <- data.frame(epoch = seq_along(fit$history) - 1, cost = fit$history)
  measured <- if (rule_of(fit)$cost == "none") "Training error" else "Mean cost"
  canvas(history, x = "epoch", y = "cost") +
    (if (nrow(history) > 1) ggplot2::geom_line(colour = ink)) +
    ggplot2::geom_point(data = history[fit$training$kept + 1, ], colour = ink) +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::labs(x = "Epoch", y = measured)
}
