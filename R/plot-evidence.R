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

# One result's curves, or those of several `results` together, which are named.
plot_risk_curves <- function(results, type, positive) {
  contrasts <- unlist(Map(outcome_contrasts, results, list(positive), names(results)), FALSE)
  drawn <- switch(type, roc = plot_roc, calibration = plot_calibration, decision = plot_net_benefit)
  drawn(contrasts)
}

# A list of `evidence_rows()` as two classes, each with the name of its `panel` and its `model`: for
# the positive class, for each cut between ordered classes, or for each class against the rest.
outcome_contrasts <- function(result, positive, model) {
  rows <- evidence_rows(result, positive)
  y <- result$predictions$truth
  seen <- sort(unique(rows$truth))
  sets <- if (!is.null(rows$positive)) {
    list(rows$positive)
  } else if (is.ordered(y)) {
    lapply(seen[-1], seq, nlevels(y))
  } else {
    as.list(seen)
  }
  if (length(seen) < 2 || length(unique(seen %in% sets[[1]])) < 2) {
    abort("data", "This plot needs held-out rows of both the positive class and another.")
  }
  lapply(sets, function(set) {
    panel <- paste(positive_names(levels(y)[set], y), collapse = " or ")
    c(as_two_classes(rows, set), panel = panel, model = model)
  })
}

names_in <- function(contrasts, field) unique(vapply(contrasts, `[[`, "", field))

is_one_panel <- function(contrasts) length(names_in(contrasts, "panel")) == 1

# What `make` gives for each contrast, as one data frame that says whose each row is.
by_contrast <- function(contrasts, make) {
  do.call(rbind, lapply(unname(contrasts), function(rows) {
    data.frame(
      make(rows), panel = factor(rows$panel, names_in(contrasts, "panel")),
      model = factor(rows$model, names_in(contrasts, "model")), row.names = NULL
    )
  }))
}

# A panel for each contrast, or the one's name in the title of an axis.
contrast_panels <- function(contrasts, ...) if (!is_one_panel(contrasts)) class_panels("panel", ...)

of_class <- function(title, contrasts) {
  paste(title, if (is_one_panel(contrasts)) shortened(contrasts[[1]]$panel) else "each outcome")
}

model_scale <- function(contrasts) {
  models <- names_in(contrasts, "model")
  ggplot2::scale_colour_manual(
    "Model", values = class_colours(models, FALSE), aesthetics = c("colour", "fill"),
    guide = if (length(models) > 1) "legend" else "none"
  )
}

interval_band <- function(data) {
  ggplot2::geom_ribbon(
    mapping(x = "x", ymin = "lower", ymax = "upper", fill = "model"), data, inherit.aes = FALSE,
    alpha = 0.2
  )
}

unit_breaks <- function(contrasts) if (is_one_panel(contrasts)) 0:5 / 5 else 0:2 / 2

unit_square <- function(contrasts, top = 1) {
  breaks <- top * unit_breaks(contrasts)
  list(
    ggplot2::geom_abline(colour = "grey60", linetype = "dashed"),
    ggplot2::scale_x_continuous(breaks = breaks, labels = as.character),
    ggplot2::scale_y_continuous(breaks = breaks, labels = as.character),
    ggplot2::coord_equal(xlim = c(0, top), ylim = c(0, top)), contrast_panels(contrasts),
    model_scale(contrasts)
  )
}

# "0.81 (95% CI 0.76 to 0.86)"
estimate_phrase <- function(name, rows) {
  values <- sprintf("%.2f", c(statistic_of(name, rows)$estimate, measure_limits(name, rows, 0.95)))
  paste0(values[1], if (values[2] != "NA") paste0(" (95% CI ", values[2], " to ", values[3], ")"))
}

plot_roc <- function(contrasts) {
  single <- is_one_panel(contrasts)
  marks <- by_contrast(contrasts, function(rows) {
    rate <- function(name) statistic_of(name, rows)$estimate
    auc <- if (single) estimate_phrase("auc", rows) else sprintf("%.2f", rate("auc"))
    data.frame(x = 1 - rate("specificity"), y = rate("sensitivity"), label = paste("AUC", auc))
  })
  marks$line <- 0.02 + (nlevels(marks$model) - as.integer(marks$model)) * if (single) 0.06 else 0.12
  canvas(by_contrast(contrasts, roc_points), x = "x", y = "y", colour = "model") +
    interval_band(by_contrast(contrasts, roc_band)) +
    ggplot2::geom_path() +
    unit_square(contrasts) +
    ggplot2::geom_point(data = marks, size = if (single) 2.5 else 1.5) +
    ggplot2::geom_text(
      mapping(label = "label", y = "line"), marks, x = 1, hjust = 1, vjust = 0,
      size = if (nlevels(marks$panel) > 6) 2.4 else 3.4, show.legend = FALSE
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
  figures <- if (is_one_panel(contrasts)) {
    vapply(contrasts, function(rows) {
      phrases <- sapply(c("calibration_intercept", "calibration_slope"), estimate_phrase, rows)
      known <- paste0(c("Intercept ", "Slope "), phrases, ".")[phrases != "NA"]
      paste(c(if (length(contrasts) > 1) paste0(rows$model, ":"), known), collapse = " ")
    }, "")
  }
  curves <- by_contrast(contrasts, calibration_curve)
  points <- by_contrast(contrasts, calibration_points)
  # Rare outcomes would fill only a corner.
  top <- c(0.05, 0.1, 0.25, 0.5, 1)
  top <- top[top >= min(1, max(curves$x, curves$y, points$y))][1]
  canvas(points, x = "x", y = "y", colour = "model") +
    unit_square(contrasts, top) +
    interval_band(curves) +
    ggplot2::geom_line(data = curves) +
    ggplot2::geom_rug(data = by_contrast(contrasts, risk_marks), sides = "b", alpha = 0.15) +
    ggplot2::geom_point(size = if (nlevels(points$panel) > 6) 0.8 else 1.8) +
    ggplot2::labs(x = of_class("Predicted probability of", contrasts), y = "Observed share") +
    caption(
      "The smooth curve has a pointwise 95% band. Dots are groups of rows.",
      "The marks beneath show where the rows are.", figures
    )
}

risk_marks <- function(rows) {
  data.frame(x = sort(rows$prob[, 2])[spread_over(nrow(rows$prob), limits$band_points)], y = 0)
}

# The outcome is regressed on a natural spline of the risk's logit, over the middle 99% of the
# risks.
calibration_curve <- function(rows) {
  logits <- pmin(pmax(risk_logits(rows), -12), 12)
  rarer <- min(tabulate(rows$truth[!duplicated(rows$row)]))
  shares <- seq(0.05, 0.95, length.out = 2 + findInterval(rarer, c(20, 100)))
  curve <- natural_spline(unique(stats::quantile(logits, shares, names = FALSE)))
  ends <- stats::quantile(logits, c(0.005, 0.995), names = FALSE)
  grid <- stats::qlogis(seq(stats::plogis(ends[1]), stats::plogis(ends[2]), length.out = 41))
  x <- cbind(1, curve(logits))
  kept <- independent_columns(weighted_gram(x, rows$weights))
  x <- x[, kept, drop = FALSE]
  group <- if (anyDuplicated(units_of(rows))) units_of(rows)
  units <- list(weights = rows$weights, group = group, counted = FALSE)
  model <- firth_logistic(x, diag(2)[rows$truth, ], units)
  found <- apply(cbind(1, curve(grid))[, kept, drop = FALSE], 1, function(at) {
    risk <- function(beta) stats::plogis(sum(at * beta[, 2]))
    c(risk(model$coefficients), logistic_interval(risk, cbind(0, at), x, model, units, 0.95)$limits)
  })
  data.frame(x = stats::plogis(grid), y = found[1, ], lower = found[2, ], upper = found[3, ])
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
  sums <- rowsum(rows$weights * cbind(1, risks, case), group)
  data.frame(x = sums[, 2] / sums[, 1], y = sums[, 3] / sums[, 1])
}

plot_net_benefit <- function(contrasts) {
  lines <- by_contrast(contrasts, net_benefits)
  models <- levels(lines$model)
  lines <- lines[lines$model == models[1] | lines$strategy %in% models, ]
  lines$strategy <- factor(lines$strategy, c(models, "all", "none"))
  canvas(lines, x = "threshold", y = "benefit", colour = "strategy", linetype = "strategy") +
    ggplot2::geom_line(na.rm = TRUE) +
    ggplot2::scale_colour_manual(
      values = c(unname(class_colours(models, FALSE)), "grey45", "black")
    ) +
    ggplot2::scale_linetype_manual(values = c(rep("solid", length(models)), "dashed", "dotted")) +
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
    strategy = rep(c(rows$model, "all", "none"), each = length(thresholds))
  )
}

plot_by <- function(result) {
  names <- leading_measures(result)
  shown <- result$by[result$by$measure %in% names & !is.na(result$by$estimate), ]
  all <- result$measures[result$measures$measure %in% names, ]
  shown$measure <- factor(shown$measure, names)
  all$measure <- factor(all$measure, names)
  shown$by <- in_given_order(paste0(shown$by, " (", prettyNum(shown$rows, big.mark = ","), ")"))
  canvas(shown, x = "estimate", y = "by") +
    ggplot2::geom_vline(mapping(xintercept = "estimate"), all, colour = "grey50", na.rm = TRUE) +
    ggplot2::geom_linerange(mapping(xmin = "lower", xmax = "upper"), colour = ink, na.rm = TRUE) +
    ggplot2::geom_point(colour = ink) +
    class_panels("measure", 2, scales = "free_x") +
    name_axis(nlevels(shown$by), limits = rev) +
    ggplot2::labs(x = NULL) +
    caption("Each group has its rows and a 95% interval. The grey line is for all.")
}
