#' Plot an LVQ model
#'
#' @param x,object A fit from [lvq()].
#' @param type `NULL` or a string. A default fit gets `"curves"`, unless you give `data` or it has a
#'   linear metric on many columns. Any other gets the `"map"`.
#'   * `"curves"`: how the log odds change along each leading predictor, in its own units, with the
#'     rows' distribution beneath. Missing values have a point of their own. Where the model
#'     interacts, a band shows how far the curves of single rows lie from their mean. Ordered
#'     classes get one curve, the mean over the cuts between levels. For a named method, this
#'     instead shows how robust scaling and the learnt curves bend each column.
#'   * `"effects"`: the same for the classes' probabilities, and for any method. Both average over
#'     200 rows of `data`. Without it, they make up rows in which each predictor has its training
#'     distribution, and varies independently of the others.
#'   * `"map"`: the prototypes on the metric's two leading axes, with arrows for the leading
#'     columns. The regions are the model's own when those axes carry all the relevance, and the
#'     caption says if they do not. Training rows look better separated than new ones, even if the
#'     labels are noise: [plot.lvq_resample()] draws held-out rows.
#'   * `"relevances"`: each predictor's share of the effect on the decisions. More than 30 columns
#'     with numbered names are drawn as a spectrum, unless you give `n`.
#'   * `"contributions"`: each term's part in the prediction of the one row in `data`, as in
#'     [predict.lvq()].
#'   * `"matrix"`: the relevance matrix of the leading columns, or 500 channels of a spectrum.
#'   * `"prototypes"`: each prototype in the units of the data, with the rows of its subgroup and
#'     against all the rows. See [subgroups()].
#'   * `"eigenvalues"`: how many directions the metric uses.
#'   * `"history"`: the cost in each epoch.
#'   * `"size"`: under `method = "auto"`, the held-out loss of each model that was tried.
#' @param data `NULL`, or a data frame or matrix. The map draws at most 5,000 of its rows, coloured
#'   by the response if `data` has it, and by the prediction if not.
#' @param ... Must be empty.
#' @param n `NULL`, or a whole number: the most columns, terms or axes to draw.
#' @param by,of `NULL`, or for `"relevances"` a string, as in [relevances()]. By default a
#'   factor is drawn as one, and the columns of a matrix each alone.
#' @param terms `NULL`, or for `"effects"` and `"curves"` a character vector: the ones to draw.
#' @param axis `NULL`, or for `"contributions"` as in [predict.lvq()].
#'
#' @details Where a plot has no room for every predictor, it draws those with the largest share of
#'   the effect: see [relevances()].
#'
#'   For a local model, the matrix, the eigenvalues and the map's axes are those of the mean
#'   of its metrics. Ordered classes get a sequential palette. The palettes suit colour-blind
#'   readers, and past eight classes nothing rests on colour alone.
#'
#' @return A ggplot object. `plot()` also draws it, and returns it invisibly.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' plot(fit)
#' plot(fit, "map", iris)
#' plot(fit, "effects", terms = "Petal.Length")
#' plot(fit, "contributions", iris[71, ])
#' ggplot2::autoplot(fit, "prototypes") + ggplot2::labs(title = "Three irises")
#' @export
plot.lvq <- function(x, type = NULL, data = NULL, ..., n = NULL, by = NULL, of = NULL,
                     terms = NULL, axis = NULL) {
  draw(autoplot.lvq(x, type, data, ..., n = n, by = by, of = of, terms = terms, axis = axis))
}

# The types of plot that each optional argument is for.
plot_arguments <- list(
  data = c("map", "curves", "effects", "contributions", "prototypes"),
  by = "relevances", of = "relevances",
  n = c("relevances", "effects", "curves", "contributions", "matrix", "prototypes", "eigenvalues"),
  terms = c("effects", "curves"), axis = "contributions"
)

#' @rdname plot.lvq
#' @exportS3Method ggplot2::autoplot lvq
autoplot.lvq <- function(object, type = NULL, data = NULL, ..., # nolint: object_name_linter.
                         n = NULL, by = NULL, of = NULL, terms = NULL, axis = NULL) {
  check_no_dots(..., .others = names(formals()))
  fit <- as_fit(object)
  type <- type %||% if (is.null(data) && length(curved_inputs(fit))) "curves" else "map"
  check_choice(type, "type", c("map", plot_arguments$n, "history", "size"))
  check_only_for(mget(names(plot_arguments)), type, plot_arguments)
  n <- optional(check_count, n, "n")
  if (length(n) && length(terms)) abort("argument", "Give `n` or `terms`, and not both.")
  if (!type %in% c("history", "size") && !uses_columns(fit$model)) {
    abort("argument", "This model uses no column, so there is nothing to draw. Lower `sparsity`.")
  }
  switch(type,
    map = plot_map(fit, data),
    relevances = plot_fit_relevances(fit, n, by, of %||% "ordinary"),
    effects = plot_effects(fit, data, terms, n, FALSE),
    curves = plot_curves(fit, data, terms, n),
    contributions = plot_contributions(fit, data, axis, n),
    matrix = plot_relevance_matrix(fit, n),
    prototypes = plot_prototypes(fit, data, n),
    eigenvalues = plot_eigenvalues(fit, n %||% 50),
    history = plot_history(fit),
    size = plot_sizes(fit)
  )
}

plot_curves <- function(fit, data, terms, n) {
  if (fit$spec$method == "auto") {
    return(plot_effects(fit, data, terms, n, TRUE))
  }
  if (!is.null(data)) abort("argument", "The curves of a named method take no `data`.")
  plot_bends(fit, terms, n)
}

plot_eigenvalues <- function(fit, n) {
  check_learns_metric(fit)
  all <- proportions(axis_sizes(fit$model))
  values <- utils::head(all, n)
  wide <- metric_of(fit$model)$wide
  canvas(data.frame(axis = seq_along(values), value = values), x = "axis", y = "value") +
    ggplot2::geom_col(fill = ink) +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    ggplot2::labs(x = "Axis", y = if (wide) "Share of the relevance" else "Eigenvalue") +
    caption(mean_metric_note(fit), if (wide) {
      "The directions come first, and then the columns' own weights."
    }, if (n < length(all)) {
      sprintf("The first %d of %d axes: %s of the relevance.", n, length(all), percent(sum(values)))
    })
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

plot_sizes <- function(fit) {
  table <- fit[["size"]]$table %||% abort(
    "argument", "This plot needs a size that `method = \"auto\"` chose on held-out rows."
  )
  tried <- best_by_size(table)[-1, ]
  tried$model <- in_given_order(tried$model)
  tried[c("lower", "upper")] <- list(tried$loss - tried$se, tried$loss + tried$se)
  shares <- paste0("The class shares alone have ", figure(table$loss[1]))
  canvas(tried, x = "loss", y = "model") +
    ggplot2::geom_pointrange(mapping(xmin = "lower", xmax = "upper"), colour = ink, size = 0.3) +
    ggplot2::geom_point(data = tried[tried$chosen, ], shape = 21, size = 5) +
    ggplot2::scale_y_discrete(NULL, limits = rev) +
    ggplot2::labs(x = paste("Held-out", size_measure(fit))) +
    caption(
      paste0(shares, if (table$chosen[1]) ", and were chosen." else ". The ring marks the choice."),
      "Bars are one standard error of the difference from it.",
      "These rows made the choice, so they flatter it a little."
    )
}
