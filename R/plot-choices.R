# Plots of choices: between candidates, between two models, of terms, and of a rule.

# `values` has an estimate and its two limits as its columns.
plot_intervals <- function(labels, values, title, note, colour = ink) {
  data <- data.frame(in_given_order(labels), values)
  names(data) <- c("label", "estimate", "lower", "upper")
  canvas(data, x = "estimate", y = "label", xmin = "lower", xmax = "upper") +
    ggplot2::geom_vline(xintercept = 0, colour = "grey50") +
    ggplot2::geom_pointrange(colour = colour, size = 0.3) +
    ggplot2::scale_y_discrete(NULL, limits = rev, labels = function(names) shortened(names, 40)) +
    ggplot2::labs(x = title) +
    caption(note)
}

plot_importance <- function(result, n) {
  shown <- utils::head(result$importance, n)
  title <- paste("Loss in held-out", measure_label(result))
  count <- counted(nrow(result$importance), "term")
  clear <- shown$term %in% clear_terms(result)
  notes <- c(
    paste0("The loss when a term is permuted, with its ", percent(result$level), " interval."),
    paste0(
      if (any(clear)) "Blue terms are" else "None is", " clearly needed, allowing for ", count, "."
    ),
    if (n < nrow(result$importance)) paste("The", n, "largest losses are shown.")
  )
  plot_intervals(
    shown$term, shown[c("loss", "lower", "upper")], title, notes, ifelse(clear, ink, "grey55")
  )
}

plot_selection <- function(result) {
  table <- result$performance
  canvas(table, x = "size", y = "estimate", ymin = "lower", ymax = "upper") +
    (if (nrow(table) > 1) ggplot2::geom_line(colour = ink)) +
    ggplot2::geom_pointrange(colour = ink, size = 0.3) +
    ggplot2::geom_point(data = table[table$size == result$size, ], shape = 21, size = 5) +
    ggplot2::scale_x_log10(
      "Terms kept", breaks = table$size, guide = sparing_axis()
    ) +
    ggplot2::labs(y = paste("Held-out", measure_label(result))) +
    caption(
      paste0(
        "Terms were chosen inside each split. Bars are ", percent(result$level), " intervals."
      ),
      "The ring marks the smallest panel within one paired standard error of the best."
    )
}

plot_race <- function(results, measure) {
  shown <- utils::head(results[is.na(results$failure), ], 40)
  settings <- shown[setdiff(names(shown), c("splits", "estimate", "failure", "se"))]
  shown$label <- in_given_order(make.unique(candidate_labels(settings), " #"))
  shown$splits <- ordered(shown$splits)
  shown[c("lower", "upper")] <- list(shown$estimate - shown$se, shown$estimate + shown$se)
  canvas(shown, x = "estimate", y = "label", colour = "splits") +
    ggplot2::geom_point(size = 2.2) +
    ggplot2::geom_linerange(mapping(xmin = "lower", xmax = "upper"), shown[!is.na(shown$se), ]) +
    ggplot2::scale_colour_viridis_d("Splits run", direction = -1, end = 0.85) +
    ggplot2::scale_y_discrete(NULL, limits = rev, labels = function(names) shortened(names, 50)) +
    ggplot2::labs(x = paste("Held-out", measure)) +
    caption(
      "The chosen candidate is at the top, and its estimate is optimistic.",
      if (!all(is.na(shown$se))) "Bars reach one standard error either way."
    )
}

plot_thresholds <- function(rule) {
  curve <- rule$curve
  lines <- data.frame(
    threshold = pmin(curve$threshold, 1), value = c(curve$sensitivity, curve$specificity),
    rate = rep(c("Sensitivity", "Specificity"), each = nrow(curve))
  )
  canvas(lines, x = "threshold", y = "value", colour = "rate", linetype = "rate") +
    ggplot2::geom_vline(xintercept = min(rule$threshold, 1), colour = "grey50") +
    ggplot2::geom_path() +
    ggplot2::scale_colour_manual(values = class_colours(unique(lines$rate), FALSE)) +
    ggplot2::labs(x = "Threshold on the risk", y = "Share of rows", colour = NULL, linetype = NULL)
}

plot_set_sizes <- function(rule) {
  canvas(rule$curve, x = "coverage", y = "set_size") +
    (if (nrow(rule$curve) > 1) ggplot2::geom_path(colour = ink)) +
    ggplot2::geom_point(data = data.frame(t(rule$achieved)), size = 2.5) +
    ggplot2::labs(x = "Share of sets that hold the true class", y = "Classes in a mean set")
}

plot_costs <- function(rule) {
  labels <- c("This rule", "As they were decided", "One class for all")
  canvas(data.frame(cost = rule$achieved, way = in_given_order(labels)), x = "cost", y = "way") +
    ggplot2::geom_col(fill = ink, width = 0.6) +
    ggplot2::scale_y_discrete(NULL, limits = rev) +
    ggplot2::labs(x = "Mean cost of a row")
}

plot_forest <- function(result, n) {
  shown <- shown_effects(result, n)
  named <- contrast_labels(result, n, 44)
  all <- glance.lvq_effects(result)$contrasts
  shown$class <- in_given_order(shown$class)
  shown$place <- factor(shown$place)
  shown$colour <- ifelse(shown$clear, ink, "grey55")
  is_one <- nlevels(shown$class) == 1
  canvas(shown, x = "estimate", y = "place", xmin = "lower", xmax = "upper", colour = "colour") +
    ggplot2::geom_vline(xintercept = 0, colour = "grey50") +
    ggplot2::geom_linerange(data = shown[!is.na(shown$lower), ]) +
    ggplot2::geom_point(size = 1.6, na.rm = TRUE) +
    ggplot2::geom_point(
      mapping(x = "in_model"), shape = 4, size = 1.1, colour = "grey30",
      position = ggplot2::position_nudge(y = -0.25)
    ) +
    ggplot2::scale_colour_identity() +
    ggplot2::scale_y_discrete(
      NULL, limits = rev, labels = function(at) named$labels[as.integer(at)]
    ) +
    ggplot2::scale_x_continuous(breaks = if (is_one) pretty else breaks_beside_zero) +
    (if (!is_one) class_panels("class", min(5, nlevels(shown$class)), 40)) +
    ggplot2::theme(panel.spacing.x = ggplot2::unit(0.9, "lines")) +
    ggplot2::labs(x = paste0(
      "Average change in the probability", if (is_one) paste(" of", quoted(levels(shown$class)))
    )) +
    caption(width = 100, paste(
      paste0("Bars are ", percent(result$level), " intervals, and blue ones exclude 0."),
      "Crosses are the fitted model's own effects.",
      if (anyNA(shown$estimate)) "A contrast without a bar has no estimate: the print says why.",
      "These are associations, and not causes.", named$note,
      ranking_note(length(named$labels), all, "contrast")
    ))
}

# A narrow panel has room for 0, and for a round number on a side that is long enough.
breaks_beside_zero <- function(ends) {
  round <- pretty(ends, 6)
  outermost <- range(round[round >= ends[1] & round <= ends[2]], 0)
  c(0, outermost[abs(outermost) > 0.3 * diff(ends)])
}

plot_learning_curve <- function(result) {
  curve <- result$curve
  has_arms <- !is.null(curve[["arm"]])
  if (!is.null(result[["further"]])) curve <- rbind(curve, cbind(arm = "without", result$further))
  arms <- c(with = "With them", without = "Without them", `self-taught` = "Self-taught control")
  curve$arm <- factor(curve[["arm"]] %||% "with", names(arms), arms)
  # Side by side, so that no interval hides another.
  curve$place <- curve$labels * 1.025^(has_arms * (as.integer(curve$arm) - 2))
  canvas(curve, x = "place", y = "estimate", ymin = "lower", ymax = "upper", colour = "arm") +
    ggplot2::geom_line(data = curve[curve$arm %in% curve$arm[duplicated(curve$arm)], ]) +
    ggplot2::geom_pointrange(size = 0.25) +
    ggplot2::scale_colour_manual(
      "Privileged columns", values = stats::setNames(c(ink, "#D55E00", "grey60"), arms),
      guide = if (has_arms) "legend" else "none"
    ) +
    ggplot2::scale_x_log10("Labels", breaks = unique(curve$labels), guide = sparing_axis()) +
    ggplot2::labs(y = paste("Held-out", measure_label(result))) +
    caption(width = 100, paste0(
      gsub("`", "", result$verdict), " Bars are ", percent(result$level), " intervals",
      if (has_arms) ", and may overlap where the paired difference is clear", "."
    ))
}

plot_testing <- function(gain) {
  testing <- saved_field(gain, "testing")
  lines <- data.frame(
    share = testing$share, value = c(testing$chosen, testing$random),
    rows = rep(in_given_order(c("with most to gain", "at random")), each = nrow(testing))
  )
  canvas(lines, x = "share", y = "value", colour = "rows", linetype = "rows") +
    ggplot2::geom_line(linewidth = 0.7) +
    ggplot2::scale_colour_manual(values = c(ink, "grey45")) +
    ggplot2::scale_x_continuous("Share of the rows that are tested", labels = percent) +
    ggplot2::labs(
      y = paste("Held-out", measure_label(gain)), colour = "Test those", linetype = "Test those"
    ) +
    caption(if (isTRUE(gain$ceiling[["lower"]] > 0)) {
      testing_sentence(testing)
    } else {
      unclear_ceiling_sentence(gain$ceiling)
    })
}
