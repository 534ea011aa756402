# Plots of the predictors' shares of the effect.

plot_fit_relevances <- function(fit, n, by, of) {
  shares <- relevances(fit, by %||% "column", of)
  if (is.null(by) && of != "privileged") {
    shares <- rowsum(shares, ranked_names(fit$design), reorder = FALSE)[, 1]
  }
  at <- if (is.null(n)) fit_wavelengths(fit, names(shares), has_band(fit) && of != "privileged")
  plot_relevances(data.frame(column = names(shares), mean = unname(shares), sd = NA), at, n)
}

plot_held_relevances <- function(result, n, by) {
  shares <- saved_field(result, "effects_by_split")
  names <- switch(by %||% "ranked", ranked = result$ranked_names, term = result$terms)
  table <- relevance_spread(t(rowsum(t(shares), names %||% colnames(shares), reorder = FALSE)))
  plot_relevances(table, if (is.null(n)) wavelengths(table$column), n)
}

#' @param table A data frame with each `column`, its `mean` share, and their `sd` over splits.
#' @param at `NULL`, or a numeric vector: the wavelengths.
#' @param n `NULL`, or a whole number: the most bars.
#' @noRd
plot_relevances <- function(table, at, n) {
  table$low <- pmax(table$mean - table$sd, 0)
  table$high <- table$mean + table$sd
  has_spread <- !anyNA(table$sd)
  shown <- if (is.null(at)) utils::head(order(-table$mean), n %||% 30) else seq_along(at)
  drawn <- if (is.null(at)) {
    relevance_bars(table[rev(shown), ], has_spread)
  } else {
    relevance_curve(cbind(table, at), has_spread)
  }
  drawn + caption(
    if (has_spread) "The spread is one standard deviation over the splits.",
    "Noise gets a share too: lvq_importance() is the test.",
    ranking_note(length(shown), nrow(table), "predictor")
  )
}

relevance_bars <- function(table, has_spread) {
  table$column <- in_given_order(table$column)
  canvas(table, x = "mean", y = "column") +
    ggplot2::geom_col(width = 0.7, fill = ink) +
    (if (has_spread) ggplot2::geom_linerange(mapping(xmin = "low", xmax = "high"))) +
    name_axis(nrow(table)) +
    ggplot2::labs(x = paste("The", ranking_name))
}

relevance_curve <- function(table, has_spread) {
  band <- mapping(ymin = "low", ymax = "high")
  canvas(table, x = "at", y = "mean") +
    (if (has_spread) ggplot2::geom_ribbon(band, fill = ink, alpha = 0.25)) +
    ggplot2::geom_line(colour = ink) +
    ggplot2::labs(x = "Number in the column's name", y = "Share of the effect")
}
