# Plots of relevances, beside the shares that they began with.

plot_fit_relevances <- function(fit, n, by, of) {
  values <- t(rbind(relevances(fit, by, of)))
  source <- model_relevances(fit, of)
  first <- if (of == "privileged") proportions(source$values[, 1] > 0) else first_relevances(fit)
  if (by == "term") first <- rowsum(first, source$terms, reorder = FALSE)[, 1]
  at <- if (is.null(n)) fit_wavelengths(fit, rownames(values), has_band(fit) && of != "privileged")
  if (ncol(values) > 1) {
    return(plot_local_relevances(values, first, at, n %||% 30, by))
  }
  table <- data.frame(column = rownames(values), mean = values[, 1], first = unname(first))
  plot_relevances(table, at, n %||% 30, by)
}

plot_held_relevances <- function(result, n, by) {
  table <- result$relevances %||% abort("argument", "This method learns no relevances.")
  table$first <- result[["first_relevances"]] %||% proportions(table$mean > 0)
  if (by == "term") {
    terms <- result[["terms"]] %||% abort(
      "argument", "This resampling kept no terms. Run it again."
    )
    sums <- function(values) rowsum(values, terms, reorder = FALSE)
    first <- sums(table$first)[, 1]
    table <- cbind(relevance_spread(t(sums(t(result$relevances_by_split)))), first = first)
  }
  plot_relevances(table, if (is.null(n)) wavelengths(table$column), n %||% 30, by)
}

#' @param table A data frame with `column`, `mean`, `first` and perhaps `sd`.
#' @param at `NULL`, or a numeric vector: the wavelengths.
#' @param n A whole number: the most bars.
#' @param by A string: what the bars are.
#' @noRd
plot_relevances <- function(table, at, n, by) {
  spread <- !is.null(table$sd) && !anyNA(table$sd)
  if (spread) table[c("low", "high")] <- list(pmax(table$mean - table$sd, 0), table$mean + table$sd)
  title <- if (spread) "Relevance (mean and SD)" else "Relevance"
  if (!is.null(at)) {
    return(plot_relevance_curve(cbind(table, at = at), spread, title))
  }
  shown <- table[rev(most_risen(table$mean, table$first, n)), ]
  shown$column <- in_given_order(shown$column)
  shown$fill <- ifelse(has_risen(shown$mean, shown$first), ink, "grey70")
  canvas(shown, x = "mean", y = "column") +
    ggplot2::geom_col(mapping(fill = "fill"), width = 0.7) +
    (if (spread) ggplot2::geom_linerange(mapping(xmin = "low", xmax = "high"))) +
    ggplot2::geom_point(mapping(x = "first"), shape = 21, fill = "white", size = 1.7) +
    ggplot2::scale_fill_identity() +
    name_axis(nrow(shown)) +
    ggplot2::labs(x = title) +
    caption(width = 100, paste(
      "A dot is the share that the", by, "began with, and grey bars did not rise clearly above it.",
      chance_note, risen_note(nrow(shown), nrow(table), by)
    ))
}

chance_note <- "Some rise by chance: this is no test of importance."

# What never had any relevance comes last.
most_risen <- function(relevances, first, n) {
  utils::head(order(relevances == 0, first - relevances), n)
}

risen_note <- function(shown, all, by) {
  if (shown < all) paste0("The ", shown, " that rose most, of ", counted(all, by), ".")
}

plot_relevance_curve <- function(table, spread, title) {
  band <- ggplot2::geom_ribbon(mapping(ymin = "low", ymax = "high"), fill = ink, alpha = 0.25)
  canvas(table, x = "at", y = "mean") +
    (if (spread) band) +
    ggplot2::geom_line(colour = ink) +
    ggplot2::geom_line(mapping(y = "first"), linetype = "dashed", colour = "grey30") +
    ggplot2::expand_limits(y = 0) +
    ggplot2::labs(x = "Wavelength or channel", y = title) +
    caption("The dashed line is the share that each began with.", chance_note)
}

plot_local_relevances <- function(values, first, at, n, by) {
  shown <- if (is.null(at)) most_risen(rowMeans(values), first, n) else seq_along(at)
  values <- cbind(first, values)
  colnames(values) <- make.unique(c("(at the start)", colnames(values)[-1]))
  canvas(long_cells(values[shown, , drop = FALSE], at), x = "row", y = "column", fill = "value") +
    ggplot2::geom_raster() +
    ggplot2::scale_fill_viridis_c("Relevance", limits = c(0, NA)) +
    column_axis(at, length(shown)) +
    name_axis(ncol(values), "Metric", limits = rev, breaks = function(names) thinned(rev(names))) +
    caption(chance_note, risen_note(length(shown), nrow(values), by))
}
