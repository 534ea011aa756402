# The map: rows, prototypes and regions on the metric's two leading axes.

plot_map <- function(fit, data) {
  class <- prototype_classes(fit)
  axes <- leading_axes(fit$model, 2)
  points <- map_points(crossprod(fit$model$prototypes, axes), class)
  rows <- optional(map_rows, data, fit, axes)
  grid <- map_grid(c(0, points$x, rows$x), c(0, points$y, rows$y), length(class))
  regions <- map_regions(fit, axes, grid)
  # Where the prototypes have labels, there is no room for more.
  arrows <- if (nlevels(class) <= 8) loading_arrows(fit, axes, lapply(grid, range))
  title <- if (isTRUE(attr(rows, "predicted"))) "Predicted" else shortened(fit$response$name)
  canvas(points, x = "x", y = "y") +
    ggplot2::geom_raster(
      mapping(fill = "class"), regions$cells, alpha = 0.18, show.legend = FALSE
    ) +
    row_layer(rows) +
    prototype_layers(points, fit) +
    ggplot2::geom_path(
      mapping(group = "line"), regions$borders, colour = "grey55", linewidth = 0.4
    ) +
    optional(arrow_layers, arrows) +
    class_scale(class, title, c("colour", "fill")) +
    ggplot2::coord_cartesian(expand = FALSE) +
    ggplot2::theme(panel.grid = ggplot2::element_blank()) +
    axis_titles(fit, ncol(axes)) +
    caption(
      paste(c(attr(rows, "notes"), map_notes(fit, !is.null(arrows))), collapse = " "), width = 100
    )
}

# With one axis, the second only spreads the rows out.
map_points <- function(coordinates, class, spread = 0) {
  scatter <- spread * ((seq_along(class) * 0.618034) %% 1 - 0.5)
  data.frame(
    x = coordinates[, 1], y = if (ncol(coordinates) > 1) coordinates[, 2] else scatter,
    class = class
  )
}

map_rows <- function(data, fit, axes) {
  rows <- prediction_rows(fit, data)
  truth <- optional(drawn_classes, response_in(fit, as_frame(data, "data")), fit)
  shown <- setdiff(spread_over(n_rows(rows$x), limits$plotted_rows), rows$blank)
  x <- table_rows(rows$x, shown)
  places <- core_project(model_points(fit$model, x), axes)
  points <- map_points(places, truth[shown] %||% predict_class(fit, x), spread = 1)
  points <- untied(points[!is.na(points$class), ])
  labelled <- if (is.null(truth)) rows$table else table_rows(rows$table, which(!is.na(truth)))
  note <- if (are_training_rows(fit, labelled)) {
    "These are the training rows, so the classes look better separated than new rows would."
  } else {
    "Any rows that the model learnt from look better separated than new ones."
  }
  structure(points, predicted = is.null(truth), notes = c(note, attr(points, "notes")))
}

drawn_classes <- function(y, fit) {
  y <- as_fit_classes(y, fit)
  unknown <- attr(y, "unknown")
  if (length(unknown)) {
    warn("labels", "Rows of the unknown class ", quoted(unknown), " are not drawn.")
  }
  y
}

# Where many rows share a place, they wind around it like a sunflower's seeds.
untied <- function(points) {
  places <- paste(signif(points$x, 8), signif(points$y, 8))
  if (sum(duplicated(places)) <= 0.1 * length(places)) {
    return(points)
  }
  turn <- stats::ave(as.integer(points$class), places, FUN = function(k) rank(k, TRUE, "first")) - 1
  radius <- sqrt(turn) * min(0.018, 0.1 / sqrt(max(turn)))
  points$x <- points$x + 0.65 * radius * cos(2.39996 * turn) * extent(points$x)
  points$y <- points$y + radius * sin(2.39996 * turn) * extent(points$y)
  structure(points, notes = "Rows that coincide are spread around their place.")
}

row_layer <- function(rows) {
  if (!is.null(rows)) {
    crowded <- nrow(rows) > 1000
    ggplot2::geom_point(
      mapping(colour = "class"), rows,
      shape = 16, size = if (crowded) 0.8 else 1.6, alpha = if (crowded) 0.4 else 0.75
    )
  }
}

# Where prototypes share each row, one with a small share decides little, and is drawn small.
prototype_layers <- function(points, fit) {
  shares <- fit$training$shares
  shared <- !is.null(head_of(fit)$shares)
  size <- if (shared) 1 + 3 * sqrt(shares / max(shares)) else 4
  if (nlevels(points$class) <= 8) {
    return(ggplot2::geom_point(mapping(fill = "class"), shape = 23, size = size, stroke = 0.8))
  }
  largest <- order(-shares)
  class_labels(points[if (shared) largest[!duplicated(points$class[largest])] else TRUE, ])
}

class_labels <- function(points) {
  points$label <- shortened(points$class, 16)
  padding <- ggplot2::unit(0.1, "lines")
  ggplot2::geom_label(mapping(label = "label"), points, size = 2.8, label.padding = padding)
}

# The leading columns, as far as they move a row on the map and their labels have room.
loading_arrows <- function(fit, axes, ranges) {
  spans <- vapply(ranges, diff, 1)
  if (has_shapes(fit$model)) axes <- crossprod(shape_lines(fit$model$shapes), axes)
  moves <- cbind(axes, 0)[, 1:2, drop = FALSE]
  lengths <- sqrt(rowSums(moves^2))
  chosen <- match(ranked_columns(fit), fit$scaler$active)
  chosen <- utils::head(chosen[lengths[chosen] > 0], 8)
  chosen <- chosen[lengths[chosen] > 0.1 * max(lengths[chosen])]
  moves <- t(moves[chosen, , drop = FALSE])
  room <- ifelse(moves > 0, vapply(ranges, max, 1), -vapply(ranges, min, 1))
  moves <- moves * 0.7 * min(room / abs(moves))
  level <- if (ncol(axes) == 1) ranges$y[1] * (1 - seq_along(chosen) / 8) * 0.95 else 0
  arrows <- data.frame(
    x = moves[1, ], y = moves[2, ] + level, from = level,
    label = shortened(fit$design$columns[fit$scaler$active[chosen]], 20)
  )
  widths <- 0.014 * nchar(arrows$label) * spans[1]
  left <- arrows$x - widths * (1 - sign(arrows$x)) / 2
  arrows$left <- pmax(pmin(left, ranges$x[2] - widths), ranges$x[1])
  arrows$at <- arrows$y + 0.03 * spans[2] * ifelse(moves[2, ] < 0, -1, 1)
  arrows[utils::head(unobstructed(arrows$left, widths, arrows$at, 0.055 * spans[2]), 5), ]
}

# The boxes that overlap no earlier one that is kept.
unobstructed <- function(left, widths, middles, height) {
  kept <- integer()
  for (i in seq_along(left)) {
    beside <- left[kept] > left[i] + widths[i] | left[i] > left[kept] + widths[kept]
    if (all(beside | abs(middles[kept] - middles[i]) > height)) kept <- c(kept, i)
  }
  kept
}

arrow_layers <- function(arrows) {
  list(
    ggplot2::geom_segment(
      mapping(y = "from", xend = "x", yend = "y"), arrows, x = 0, linewidth = 0.4,
      arrow = ggplot2::arrow(length = ggplot2::unit(0.3, "lines"))
    ),
    ggplot2::geom_label(
      mapping(x = "left", y = "at", label = "label"), arrows, hjust = 0, size = 2.7, alpha = 0.6,
      label.padding = ggplot2::unit(0.1, "lines"), colour = "grey15"
    )
  )
}

axis_titles <- function(fit, count) {
  values <- 100 * proportions(axis_sizes(fit$model))[1:2]
  shown <- ifelse(values < 0.5 & values > 0, "under 1", round(values))
  titles <- paste0("Axis ", 1:2, " (", shown, "% of the relevance)")
  ggplot2::labs(x = titles[1], y = if (count > 1) titles[2] else "(spread out for legibility)")
}

map_notes <- function(fit, arrows) {
  values <- proportions(axis_sizes(fit$model))
  local <- length(fit$model$omega) > 1
  sliced <- is_sliced(fit$model)
  partial <- sum(values[-(1:2)]) > if (sliced) 1e-6 else 0.01
  c(
    if (partial) paste("Only 2 of", counted(length(values), "axis", "axes"), "are shown,"),
    if (partial && !sliced) "so a row may lie outside the region of its predicted class.",
    if (partial && sliced) "so the regions are the model's on one plane, near the prototypes.",
    if (!partial) "The regions are the model's predictions.",
    if (local) "The axes are those of the mean of the local metrics.",
    if (nlevels(response_of(fit)) <= 8) {
      sized <- !is.null(head_of(fit)$shares)
      paste0("Diamonds are prototypes", if (sized) ", sized by their shares", ".")
    },
    if (arrows) {
      paste0(
        "Arrows show where a rise moves a row, for the columns with the largest ", ranking_name, "."
      )
    }
  )
}

plot_held_map <- function(result) {
  places <- saved_field(result, "map")
  held <- result$predictions
  shown <- which(!duplicated(held$row))
  shown <- shown[spread_over(length(shown), limits$plotted_rows)]
  used <- if (all(abs(places[, 2]) < 1e-9)) 1 else 1:2
  points <- untied(map_points(places[shown, used, drop = FALSE], held$truth[shown], spread = 1))
  middles <- stats::aggregate(points[c("x", "y")], points["class"], stats::median)
  canvas(points, x = "x", y = "y") +
    row_layer(points) +
    (if (nlevels(held$truth) > 8) class_labels(middles)) +
    class_scale(held$truth, "Truth") +
    ggplot2::labs(
      x = "Axis 1", y = if (length(used) > 1) "Axis 2" else "(spread out for legibility)"
    ) +
    caption(
      "Each row is placed by a model that did not learn from it.",
      "Only each model's two leading axes are shown, turned to match the first's.",
      attr(points, "notes")
    )
}
