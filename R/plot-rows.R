# Plots of new rows: what decided one, what would change it, and how they differ from training.

plot_contributions <- function(fit, data, axis, n) {
  frame <- optional(newdata_frame, data, fit$design, fit$scaler$active)
  if (NROW(frame) != 1) abort("argument", "Give `data` the one row to explain, as in `data[1, ]`.")
  values <- unclass(predict.lvq(fit, frame, "contributions", axis = axis))
  if (anyNA(values)) abort("data", "This row has no values, so it has no prediction to explain.")
  shown <- utils::head(order(-abs(values)), min(n %||% 12, max(1, sum(values != 0))))
  rest <- values[-shown]
  bars <- data.frame(
    label = c(
      shortened(valued_terms(fit, frame, shown), 48),
      if (any(rest != 0)) counted(sum(rest != 0), "other term"),
      paste0("(", baseline_name(fit), ")")
    ),
    value = c(values[shown], if (any(rest != 0)) sum(rest), attr(values, "baseline"))
  )
  sides <- c(attr(values, "winner"), attr(values, "rival"))
  bars$side <- factor(sides[1 + (bars$value < 0)], sides)
  bars$place <- factor(seq_len(nrow(bars)))
  canvas(bars, x = "value", y = "place", fill = "side") +
    ggplot2::geom_col(width = 0.7, show.legend = TRUE) +
    ggplot2::scale_fill_manual(
      "Speaks for", values = c(ink, "#E69F00"), labels = shortened, drop = FALSE
    ) +
    ggplot2::scale_y_discrete(
      NULL, limits = rev, labels = function(at) bars$label[as.integer(at)]
    ) +
    ggplot2::labs(x = paste("Contribution, in", head_of(fit)$score_unit)) +
    caption(
      paste0(
        "The bars add up to the lead of ", quoted(sides[1]), " over ", quoted(sides[2]), ": ",
        signif(attr(values, "lead"), 3), "."
      ),
      paste0("The predicted class is ", quoted(predict.lvq(fit, frame)), "."), width = 100
    )
}

plot_counterfactuals <- function(result) {
  changes <- record_of(result, "changes")
  if (!NROW(changes)) abort("argument", "No row was changed, so there is nothing to draw.")
  rows <- utils::head(unique(changes$row), max(1, sum(cumsum(table(changes$row)) <= 20)))
  shown <- changes[changes$row %in% rows, ]
  shown$label <- paste0(
    shortened(shown$column, 28), ": ", shortened(shown$from, 16), " to ", shortened(shown$to, 16)
  )
  shown$panel <- in_given_order(
    paste0("Row ", shown$row, " to\n", shortened(attr(result, "targets")[shown$row], 14))
  )
  canvas(shown, x = "size", y = "label") +
    ggplot2::geom_vline(xintercept = 0, colour = "grey50") +
    ggplot2::geom_col(data = shown[!is.na(shown$size), ], fill = ink, width = 0.6) +
    ggplot2::geom_point(data = shown[is.na(shown$size), ], x = 0, colour = ink, size = 2.5) +
    ggplot2::facet_grid("panel ~ .", scales = "free_y", space = "free_y") +
    ggplot2::theme(strip.text.y = ggplot2::element_text(angle = 0, hjust = 0)) +
    ggplot2::labs(x = "Change, in standard deviations", y = NULL) +
    caption(
      "Changes that would alter the model's class, and not always the truth.",
      if (anyNA(shown$size)) "A dot is a change of category.",
      if (length(rows) < nrow(result)) paste(length(rows), "of", nrow(result), "rows are shown.")
    )
}

plot_drift <- function(result, n) {
  shown <- utils::head(result$drift, n)
  shown$term <- in_given_order(shown$term)
  shown$colour <- ifelse(shown$drifted, "#D55E00", "grey65")
  canvas(shown, x = "psi", y = "term", fill = "colour") +
    ggplot2::geom_col(width = 0.7) +
    ggplot2::geom_vline(xintercept = 0.1, linetype = "dashed") +
    ggplot2::scale_fill_identity() +
    ggplot2::scale_x_sqrt(
      "Population stability index, on a square-root scale", c(0, 0.1, 0.25, 0.5, 2^(0:5)),
      labels = as.character
    ) +
    name_axis(nrow(shown), limits = rev) +
    caption(
      paste0("From ", counted(result$rows, "new row"), ". Orange terms have clearly drifted."),
      "An index under 0.1, the dashed line, means little change."
    )
}
