# Plots over the columns: the relevance matrix, and the prototypes' profiles.

plot_relevance_matrix <- function(fit, n) {
  check_learns_metric(fit)
  at <- if (is.null(n)) fit_wavelengths(fit, fit$design$columns)
  shown <- if (is.null(at)) sort(leading_columns(fit, n %||% 20)) else fit$scaler$active
  shown <- shown[spread_over(length(shown), max(n, limits$plotted_channels))]
  active <- match(shown, fit$scaler$active)
  lambda <- metric_times(fit$model, outer(seq_along(fit$scaler$active), active, `==`) + 0)
  lambda <- lambda[active, , drop = FALSE] / mean(colSums(metric_diagonals(fit$model)))
  dimnames(lambda) <- rep(list(fit$design$columns[shown]), 2)
  cells <- long_cells(lambda, at)
  if (!is.null(at)) cells$column <- as.integer(cells$column)
  canvas(cells, x = "row", y = "column", fill = "value") +
    ggplot2::geom_raster() +
    ggplot2::scale_fill_gradient2("Relevance", low = "#D55E00", high = ink) +
    column_axis(at[shown], length(shown)) +
    matrix_rows(at[shown], length(shown)) +
    ggplot2::coord_equal() +
    caption(mean_metric_note(fit), if (is.null(at)) {
      leading_note(length(shown), varying_columns(fit))
    } else if (length(shown) < length(fit$scaler$active)) {
      paste(length(shown), "evenly spaced channels are shown.")
    })
}

matrix_rows <- function(at, count) {
  if (is.null(at)) {
    return(name_axis(count, limits = rev))
  }
  ticks <- round_ticks(at)
  ggplot2::scale_y_reverse(NULL, breaks = ticks$places, labels = ticks$labels)
}

plot_profiles <- function(fit, n) {
  at <- if (is.null(n)) fit_wavelengths(fit, fit$design$columns[fit$scaler$active])
  y <- prototype_classes(fit)
  many <- nlevels(y) > 8
  shown <- if (is.null(at)) sort(leading_columns(fit, n %||% if (many) 6 else 20))
  shown <- shown %||% fit$scaler$active
  values <- fit$model$prototypes[match(shown, fit$scaler$active), , drop = FALSE]
  cells <- long_cells(`dimnames<-`(values, list(fit$design$columns[shown], seq_along(y))))
  cells$class <- y[as.integer(cells$column)]
  bent <- !is.null(fit$model$curves) || !is.null(fit$scaler$compression)
  title <- if (bent) "Transformed and standardised value" else "Standardised value"
  (if (is.null(at)) profile_dots(cells, title, many) else profile_lines(cells, title, at)) +
    (if (many) class_panels("class")) +
    class_scale(y, shortened(fit$response$name)) +
    caption(
      "Prototypes may exaggerate how the classes differ. 0 is the mean row.",
      leading_note(length(shown), varying_columns(fit))
    )
}

profile_dots <- function(cells, title, many) {
  canvas(cells, x = "value", y = "row", colour = "class") +
    ggplot2::geom_vline(xintercept = 0, colour = "grey70") +
    ggplot2::geom_point(size = if (many) 1.2 else 2.2, alpha = 0.8, shape = 16) +
    name_axis(nlevels(cells$row) * if (many) 4 else 1, limits = rev) +
    ggplot2::labs(x = title)
}

profile_lines <- function(cells, title, at) {
  cells$at <- at[cells$row]
  canvas(cells, x = "at", y = "value", colour = "class", group = "column") +
    ggplot2::geom_hline(yintercept = 0, colour = "grey70") +
    ggplot2::geom_line() +
    ggplot2::labs(x = "Wavelength or channel", y = title)
}
