# Plots over the columns: relevances, their matrix, and the prototypes' profiles.

plot_fit_relevances <- function(fit) {
  values <- model_relevances(fit)$values
  banded <- has_band(fit)
  if (ncol(values) > 1) {
    return(plot_local_relevances(`colnames<-`(values, metric_names(fit)), banded))
  }
  plot_relevances(data.frame(column = rownames(values), mean = values[, 1]), banded)
}

#' @param relevances A data frame with `column`, `mean` and perhaps `sd`.
#' @param banded A flag: are the columns known to be in order?
#' @noRd
plot_relevances <- function(relevances, banded = FALSE) {
  spread <- !is.null(relevances$sd) && !anyNA(relevances$sd)
  if (spread) {
    relevances$low <- pmax(relevances$mean - relevances$sd, 0)
    relevances$high <- relevances$mean + relevances$sd
  }
  title <- if (spread) "Relevance (mean and SD)" else "Relevance"
  relevances$at <- wavelengths(relevances$column, banded)
  if (!is.null(relevances$at)) {
    return(plot_relevance_curve(relevances, spread, title))
  }
  shown <- utils::tail(relevances[order(relevances$mean), ], 30)
  shown$column <- in_given_order(shown$column)
  canvas(shown, x = "mean", y = "column") +
    ggplot2::geom_col(fill = ink, width = 0.7) +
    (if (spread) ggplot2::geom_linerange(mapping(xmin = "low", xmax = "high"))) +
    ggplot2::scale_y_discrete(labels = shortened) +
    ggplot2::labs(x = title, y = NULL, caption = leading_note(nrow(shown), nrow(relevances)))
}

plot_relevance_curve <- function(relevances, spread, title) {
  band <- ggplot2::geom_ribbon(mapping(ymin = "low", ymax = "high"), fill = ink, alpha = 0.25)
  canvas(relevances, x = "at", y = "mean") +
    (if (spread) band) +
    ggplot2::geom_line(colour = ink) +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(x = "Wavelength or channel", y = title)
}

plot_local_relevances <- function(values, banded) {
  at <- wavelengths(rownames(values), banded)
  shown <- if (is.null(at)) utils::head(order(-rowMeans(values)), 30) else seq_along(at)
  cells <- long_cells(values[shown, , drop = FALSE])
  if (!is.null(at)) cells$row <- as.integer(cells$row)
  canvas(cells, x = "row", y = "column", fill = "value") +
    ggplot2::geom_raster() +
    ggplot2::scale_fill_viridis_c("Relevance", limits = c(0, NA)) +
    column_axis(at) +
    ggplot2::scale_y_discrete(labels = shortened, limits = rev, breaks = thinned) +
    ggplot2::labs(y = "Metric", caption = leading_note(length(shown), nrow(values)))
}

# A matrix as one row a cell.
long_cells <- function(values) {
  data.frame(
    row = in_given_order(rownames(values)[row(values)]),
    column = in_given_order(colnames(values)[col(values)]), value = as.vector(values)
  )
}

thinned <- function(labels) labels[seq(1, length(labels), by = ceiling(length(labels) / 30))]

# An x axis of column names, or of positions that are labelled with their wavelengths.
column_axis <- function(at) {
  if (is.null(at)) {
    names <- ggplot2::scale_x_discrete(NULL, labels = shortened, breaks = thinned)
    return(list(names, upright_labels()))
  }
  ticks <- spread_over(length(at), 5)
  ggplot2::scale_x_continuous("Wavelength or channel", breaks = ticks, labels = at[ticks])
}

plot_relevance_matrix <- function(fit) {
  check_learns_metric(fit)
  spectrum <- !is.null(wavelengths(fit$design$columns, has_band(fit)))
  shown <- sort(leading_columns(fit, if (spectrum) 500 else 30))
  active <- match(shown, fit$scaler$active)
  picks <- matrix(0, length(fit$scaler$active), length(shown))
  picks[cbind(active, seq_along(shown))] <- 1
  lambda <- metric_times(fit$model, picks)[active, , drop = FALSE] /
    mean(colSums(metric_diagonals(fit$model)))
  dimnames(lambda) <- rep(list(fit$design$columns[shown]), 2)
  notes <- c(mean_metric_note(fit), leading_note(length(shown), varying_columns(fit)))
  canvas(long_cells(lambda), x = "row", y = "column", fill = "value") +
    ggplot2::geom_raster() +
    ggplot2::scale_fill_gradient2("Relevance", low = "#D55E00", high = ink) +
    column_axis(NULL) +
    ggplot2::scale_y_discrete(NULL, labels = shortened, limits = rev, breaks = function(l) {
      thinned(rev(l))
    }) +
    ggplot2::coord_equal() +
    ggplot2::labs(caption = if (length(notes)) paste(notes, collapse = " "))
}

plot_profiles <- function(fit) {
  columns <- fit$design$columns[fit$scaler$active]
  at <- wavelengths(columns, has_band(fit))
  y <- new_factor(fit$model$class, fit$response$levels, fit$response$ordered)
  many <- nlevels(y) > 8
  shown <- if (is.null(at)) sort(leading_columns(fit, if (many) 8 else 20)) else fit$scaler$active
  values <- fit$model$prototypes[match(shown, fit$scaler$active), , drop = FALSE]
  cells <- long_cells(`dimnames<-`(values, list(fit$design$columns[shown], seq_along(y))))
  cells$class <- y[as.integer(cells$column)]
  if (!is.null(at)) cells$row <- as.integer(cells$row)
  bent <- !is.null(fit$model$curves) || !is.null(fit$scaler$compression)
  note <- leading_note(length(shown), varying_columns(fit))
  title <- if (bent) "Transformed and standardised value" else "Standardised value"
  canvas(cells, x = "row", y = "value", colour = "class", group = "column") +
    ggplot2::geom_hline(yintercept = 0, colour = "grey70") +
    (if (length(shown) > 1) ggplot2::geom_line()) +
    (if (is.null(at)) ggplot2::geom_point(size = if (many) 0.8 else 1.8)) +
    (if (many) class_panels("class")) +
    class_scale(y, shortened(fit$response$name)) +
    column_axis(at) +
    ggplot2::labs(y = title, caption = note)
}
