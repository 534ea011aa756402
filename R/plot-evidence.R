# Plots of held-out predictions.

plot_confusion <- function(held) {
  counts <- confusion_of(held, once_each(held))
  cells <- long_cells(unclass(counts))
  cells$share <- as.vector(counts / pmax(rowSums(counts), 1e-300))
  cells$text <- ifelse(cells$share > 0.6, "white", "black")
  cells$label <- paste0(
    round(cells$value, 1), if (nrow(counts) <= 7) paste0("\n(", round(100 * cells$share), "%)")
  )
  labels <- ggplot2::geom_text(
    mapping(label = "label", colour = "text"), cells[cells$value > 0 | nrow(counts) <= 7, ],
    size = min(3.9, 1 + 15 / nrow(counts)), lineheight = 0.9
  )
  canvas(cells, x = "column", y = "row", fill = "share") +
    ggplot2::geom_tile(colour = "grey90") +
    (if (nrow(counts) <= 12) list(labels, ggplot2::scale_colour_identity())) +
    ggplot2::scale_fill_gradient(
      "Share of the\ntrue class", low = "white", high = ink, limits = 0:1, labels = percent
    ) +
    ggplot2::scale_x_discrete("Predicted", labels = shortened) +
    ggplot2::scale_y_discrete("Truth", labels = shortened, limits = rev) +
    ggplot2::coord_equal() +
    (if (ncol(counts) * max(nchar(colnames(counts))) > 30) upright_labels()) +
    caption(paste0(
      counted(length(unique(held$row)), "held-out row"), if (any(held$weights != 1)) ", weighted",
      if (anyDuplicated(held$row)) ", each averaged over the times that it was held out", "."
    ))
}

# A named list of `evidence_rows()` as two classes, the second positive: for the positive class, or
# for each class against the rest.
class_contrasts <- function(result, positive) {
  rows <- evidence_rows(result, positive)
  sets <- if (is.null(rows$positive)) as.list(sort(unique(rows$truth))) else list(rows$positive)
  contrasts <- lapply(sets, function(set) {
    risks <- risk_of(rows$prob, set)
    utils::modifyList(rows, list(
      truth = 1L + rows$truth %in% set, predicted = 1L + rows$predicted %in% set,
      prob = cbind(1 - risks, risks), positive = 2L
    ))
  })
  if (length(unique(contrasts[[1]]$truth)) < 2) {
    abort("data", "This plot needs held-out rows of both the positive class and another.")
  }
  levels <- levels(result$predictions$truth)
  stats::setNames(contrasts, vapply(sets, function(set) paste(levels[set], collapse = " or "), ""))
}

# What `make` gives for each contrast, as one data frame that says whose each row is.
by_contrast <- function(contrasts, make) {
  tables <- lapply(unname(contrasts), make)
  panel <- rep(in_given_order(names(contrasts)), vapply(tables, nrow, 1L))
  data.frame(do.call(rbind, tables), panel = panel, row.names = NULL)
}

# A panel for each contrast, or the one's name in the title of an axis.
contrast_panels <- function(contrasts, ...) if (length(contrasts) > 1) class_panels("panel", ...)

of_class <- function(title, contrasts) {
  paste(title, if (length(contrasts) > 1) "each class" else shortened(names(contrasts)))
}

unit_breaks <- function(contrasts) if (length(contrasts) > 1) 0:2 / 2 else 0:5 / 5

unit_square <- function(contrasts) {
  breaks <- unit_breaks(contrasts)
  list(
    ggplot2::geom_abline(colour = "grey60", linetype = "dashed"),
    ggplot2::scale_x_continuous(breaks = breaks, labels = as.character),
    ggplot2::scale_y_continuous(breaks = breaks, labels = as.character),
    ggplot2::coord_equal(xlim = 0:1, ylim = 0:1), contrast_panels(contrasts)
  )
}

# "0.81 (95% CI 0.76 to 0.86)"
estimate_phrase <- function(name, rows) {
  values <- sprintf("%.2f", c(statistic_of(name, rows)$estimate, measure_limits(name, rows, 0.95)))
  paste0(values[1], " (95% CI ", values[2], " to ", values[3], ")")
}

plot_roc <- function(contrasts) {
  single <- length(contrasts) == 1
  marks <- by_contrast(contrasts, function(rows) {
    rate <- function(name) statistic_of(name, rows)$estimate
    auc <- if (single) estimate_phrase("auc", rows) else sprintf("%.2f", rate("auc"))
    data.frame(x = 1 - rate("specificity"), y = rate("sensitivity"), label = paste("AUC", auc))
  })
  band <- mapping(x = "x", ymin = "lower", ymax = "upper")
  canvas(by_contrast(contrasts, roc_points), x = "x", y = "y") +
    ggplot2::geom_ribbon(
      band, by_contrast(contrasts, roc_band), inherit.aes = FALSE, fill = ink, alpha = 0.2
    ) +
    ggplot2::geom_path(colour = ink) +
    unit_square(contrasts) +
    ggplot2::geom_point(data = marks, size = if (single) 2.5 else 1.5) +
    ggplot2::geom_text(
      mapping(label = "label"), marks, x = 1, y = 0.02, hjust = 1, vjust = 0,
      size = if (length(contrasts) > 6) 2.4 else 3.4
    ) +
    ggplot2::labs(x = "1 - specificity", y = of_class("Sensitivity for", contrasts)) +
    caption("The band is a pointwise 95% interval.", "The dot is where the decision operates.")
}

roc_points <- function(rows) {
  curve <- thinned_curve(threshold_curve(rows))
  data.frame(x = 1 - curve$specificity, y = curve$sensitivity)
}

# Both rates are uncertain at each threshold. The band wraps the ellipses that their intervals span.
roc_band <- function(rows) {
  curve <- roc_points(rows)
  curve <- curve[spread_over(nrow(curve), limits$band_points), ]
  reach <- function(rates, side) {
    count <- effective_count(rows$weights * side, units_of(rows), rows)
    t(vapply(rates, wilson_limits, c(0, 0), count, stats::qnorm(0.975))) - rates
  }
  across <- reach(curve$x, !is_case(rows))
  up <- reach(curve$y, is_case(rows))
  angles <- seq(0, pi / 2, length.out = 9)
  arc <- function(side) {
    list(
      x = curve$x + outer(across[, 3 - side], sin(angles)),
      y = curve$y + outer(up[, side], cos(angles))
    )
  }
  grid <- 0:200 / 200
  low <- arc(1)
  high <- arc(2)
  data.frame(
    x = grid, lower = vapply(grid, function(at) min(low$y[low$x >= at - 1e-9]), 1),
    upper = vapply(grid, function(at) max(high$y[high$x <= at + 1e-9]), 1)
  )
}

plot_calibration <- function(contrasts) {
  figures <- if (length(contrasts) == 1) {
    phrases <- lapply(
      c("calibration_intercept", "calibration_slope"), estimate_phrase, contrasts[[1]]
    )
    known <- !startsWith(unlist(phrases), "NA")
    paste0(c("Intercept ", "Slope "), phrases, ".")[known]
  }
  canvas(by_contrast(contrasts, calibration_points), x = "x", y = "y") +
    unit_square(contrasts) +
    ggplot2::geom_linerange(mapping(ymin = "lower", ymax = "upper"), colour = ink, na.rm = TRUE) +
    ggplot2::geom_point(colour = ink, size = if (length(contrasts) > 6) 0.8 else 1.8) +
    ggplot2::labs(x = of_class("Predicted probability of", contrasts), y = "Observed share") +
    caption("Rows are grouped by their probability. Bars are 95% intervals.", figures)
}

# A group's size is half by rows and half by expected cases, so that a rare class is not all in the
# last one.
calibration_points <- function(rows) {
  risks <- rows$prob[, 2]
  case <- is_case(rows)
  rarer <- min(tabulate(rows$truth[!duplicated(rows$row)]))
  groups <- min(10, max(3, round(sqrt(rarer))))
  steps <- match(risks, sort(unique(risks)))
  mass <- rowsum(proportions(rows$weights) + proportions(rows$weights * risks), steps)[, 1] / 2
  group <- floor(groups * (cumsum(mass) - mass / 2))[steps]
  do.call(rbind, lapply(sort(unique(group)), function(own) {
    observed <- mean_statistic(case, rows, group == own)
    limits <- statistic_limits(observed, "share", rows, 0.95)
    data.frame(
      x = mean_statistic(risks, rows, group == own)$estimate, y = observed$estimate,
      lower = limits[1], upper = limits[2]
    )
  }))
}

plot_net_benefit <- function(contrasts) {
  lines <- by_contrast(contrasts, net_benefits)
  canvas(lines, x = "threshold", y = "benefit", colour = "strategy", linetype = "strategy") +
    ggplot2::geom_line(na.rm = TRUE) +
    ggplot2::scale_colour_manual(values = c(ink, "grey45", "black")) +
    ggplot2::scale_linetype_manual(values = c("solid", "dashed", "dotted")) +
    ggplot2::scale_x_continuous(breaks = unit_breaks(contrasts), labels = as.character) +
    contrast_panels(contrasts, scales = "free_y") +
    ggplot2::labs(
      x = of_class("Threshold on the probability of", contrasts), y = "Net benefit",
      colour = "Act on", linetype = "Act on"
    )
}

# A line is left off once it is well below acting on none.
net_benefits <- function(rows) {
  thresholds <- 0:190 / 200
  gain <- function(acting, threshold) {
    mean_over(acting * ifelse(is_case(rows), 1, -threshold / (1 - threshold)), rows)
  }
  benefits <- c(
    vapply(thresholds, function(at) gain(rows$prob[, 2] >= at, at), 1),
    vapply(thresholds, gain, 1, acting = TRUE), 0 * thresholds
  )
  data.frame(
    threshold = thresholds, benefit = replace(benefits, benefits < -0.25 * benefits[1], NA),
    strategy = rep(in_given_order(c("the model", "all", "none")), each = length(thresholds))
  )
}
