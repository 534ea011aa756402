# The plot of the relevance matrix.

plot_relevance_matrix <- function(fit, n) {
  check_learns_metric(fit)
  at <- if (is.null(n)) fit_wavelengths(fit, fit$design$columns)
  shown <- if (is.null(at)) ranked_columns(fit, n %||% 20) else fit$scaler$active
  shown <- shown[spread_over(length(shown), max(n, limits$plotted_channels))]
  active <- match(shown, fit$scaler$active)
  model <- column_metrics(fit$model)
  lambda <- metric_times(model, outer(seq_along(fit$scaler$active), active, `==`) + 0)
  lambda <- lambda[active, , drop = FALSE] / mean(colSums(metric_diagonals(model)))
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
      ranking_note(length(shown), varying_columns(fit))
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
