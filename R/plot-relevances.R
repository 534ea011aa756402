# Plots of the predictors' shares of the effect, beside their relevances in the metric.

plot_fit_relevances <- function(fit, n, by, of) {
  read <- function(type) relevance_values(fit, by %||% "column", of, type)
  has_metric <- learns_metric(fit) || of != "ordinary"
  has_effects <- of == "ordinary" || !is.null(model_relevances(fit, of)$effects)
  values <- cbind(effect = if (has_effects) read("effect")[, 1], if (has_metric) {
    cbind(first = read("first")[, 1], read("metric"))
  })
  if (is.null(by) && of != "privileged") {
    values <- rowsum(values, ranked_names(fit$design), reorder = FALSE)
  }
  at <- if (is.null(n)) fit_wavelengths(fit, rownames(values), has_band(fit) && of != "privileged")
  if (ncol(values) > 3) {
    colnames(values) <- make.unique(c("(effect)", "(at the start)", metric_names(fit)))
    return(plot_local_relevances(values, at, n %||% 30))
  }
  if (has_metric) colnames(values)[ncol(values)] <- "mean"
  plot_relevances(data.frame(column = rownames(values), values, row.names = NULL), at, n %||% 30)
}

plot_held_relevances <- function(result, n, by) {
  by_split <- Filter(length, list(
    mean = result[["relevances_by_split"]], effect = result[["effects_by_split"]]
  ))
  table <- result$relevances %||% optional(relevance_spread, by_split$effect)["column"] %||%
    abort("argument", "This method learns no relevances.")
  if (!is.null(table$mean)) {
    table$first <- result[["first_relevances"]] %||% proportions(table$mean > 0)
  }
  names <- switch(by %||% "ranked", ranked = result[["ranked_names"]], term = result[["terms"]])
  if (identical(by, "term") && is.null(names)) {
    abort("argument", "This resampling kept no terms. Run it again.")
  }
  sums <- function(values) rowsum(values, names %||% table$column, reorder = FALSE)
  table <- data.frame(column = unique(names %||% table$column), sums(table[-1]), row.names = NULL)
  spreads <- c(mean = "sd", effect = "effect_sd")
  for (name in names(by_split)) {
    own <- rowsum(t(by_split[[name]]), names %||% table$column, reorder = FALSE)
    table[c(name, spreads[name])] <- relevance_spread(t(own))[-1]
  }
  plot_relevances(table, if (is.null(n)) wavelengths(table$column), n %||% 30)
}

#' @param table A data frame with each `column`, and its `effect`, its `mean` and `first` relevance,
#'   or both. `effect_sd` and `sd` are their spreads over splits, if there are any.
#' @param at `NULL`, or a numeric vector: the wavelengths.
#' @param n A whole number: the most bars.
#' @noRd
plot_relevances <- function(table, at, n) {
  all <- nrow(table)
  table$at <- at
  if (is.null(at)) {
    table <- table[rev(utils::head(order(-(table[["effect"]] %||% table$mean)), n)), ]
  }
  table$column <- in_given_order(table$column)
  panels <- Filter(length, list(
    relevance_panel(table, "mean", "sd", 2), relevance_panel(table, "effect", "effect_sd", 1)
  ))
  draw_panel <- if (is.null(at)) relevance_bars else relevance_curve
  canvas(panels[[1]]) +
    lapply(panels, draw_panel) +
    ggplot2::facet_wrap("panel", ncol = if (is.null(at)) 2 else 1) +
    (if (is.null(at)) name_axis(nrow(table))) +
    ggplot2::labs(
      x = if (is.null(at)) "Share" else "Number in the column's name", y = if (!is.null(at)) "Share"
    ) +
    caption(width = 100, paste(collapse = " ", c(
      if (!is.null(table$first)) {
        paste(
          if (is.null(at)) "A dot" else "The dashed line",
          "is the relevance that training started with. Rank by the blue panel."
        )
      },
      if (!all(is.na(panels[[1]]$low))) "The spread is one standard deviation over the splits.",
      chance_note, if (!is.null(table[["effect"]])) ranking_note(nrow(table), all, "predictor")
    )))
}

chance_note <- "Noise gets a share too: lvq_importance() is the test."

relevance_panel <- function(table, value, spread, place) {
  if (!is.null(table[[value]])) {
    titles <- c(paste("The", ranking_name), "Relevance in the metric")
    reach <- table[[spread]] %||% NA
    cbind(
      table, value = table[[value]], low = pmax(table[[value]] - reach, 0),
      high = table[[value]] + reach, panel = factor(titles[place], titles)
    )
  }
}

is_metric_panel <- function(panel) as.integer(panel$panel[1]) == 2

relevance_bars <- function(panel) {
  list(
    ggplot2::geom_col(
      mapping(x = "value", y = "column"), panel, width = 0.7,
      fill = if (is_metric_panel(panel)) "grey70" else ink
    ),
    if (!anyNA(panel$low)) {
      ggplot2::geom_linerange(mapping(y = "column", xmin = "low", xmax = "high"), panel)
    },
    if (is_metric_panel(panel)) {
      ggplot2::geom_point(
        mapping(x = "first", y = "column"), panel, shape = 21, fill = "white", size = 1.7
      )
    }
  )
}

relevance_curve <- function(panel) {
  colour <- if (is_metric_panel(panel)) "grey45" else ink
  list(
    if (!anyNA(panel$low)) {
      ggplot2::geom_ribbon(
        mapping(x = "at", ymin = "low", ymax = "high"), panel, fill = colour, alpha = 0.25
      )
    },
    ggplot2::geom_line(mapping(x = "at", y = "value"), panel, colour = colour),
    if (is_metric_panel(panel)) {
      ggplot2::geom_line(
        mapping(x = "at", y = "first"), panel, linetype = "dashed", linewidth = 0.3
      )
    }
  )
}

# `values` has the shares of the effect as its first column.
plot_local_relevances <- function(values, at, n) {
  shown <- if (is.null(at)) utils::head(order(-values[, 1]), n) else seq_along(at)
  canvas(long_cells(values[shown, , drop = FALSE], at), x = "row", y = "column", fill = "value") +
    ggplot2::geom_raster() +
    ggplot2::scale_fill_viridis_c("Share", limits = c(0, NA)) +
    column_axis(at, length(shown)) +
    name_axis(ncol(values), "Metric", limits = rev, breaks = function(names) thinned(rev(names))) +
    caption(
      paste0(
        "The top line is the ", ranking_name, ", and the others are relevances in each metric."
      ),
      chance_note, ranking_note(length(shown), nrow(values), "predictor")
    )
}
