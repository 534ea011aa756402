# The map: rows, prototypes and regions on the metric's two leading axes.

plot_map <- function(fit, data) {
  class <- new_factor(fit$model$class, fit$response$levels, fit$response$ordered)
  points <- map_points(fit, as_table(t(fit$model$prototypes)), class)
  rows <- if (!is.null(data)) map_rows(fit, data)
  title <- if (isTRUE(attr(rows, "predicted"))) "Predicted" else shortened(fit$response$name)
  regions <- map_regions(fit, points, rows)
  canvas(points, x = "x", y = "y") +
    ggplot2::geom_raster(mapping(fill = "class"), regions, alpha = 0.18, show.legend = FALSE) +
    row_layer(rows) +
    prototype_layers(points, fit) +
    class_scale(class, title, c("colour", "fill")) +
    ggplot2::coord_cartesian(expand = FALSE) +
    ggplot2::theme(panel.grid = ggplot2::element_blank()) +
    map_labels(fit)
}

# With one axis, the second only spreads the rows out.
map_points <- function(fit, x, class, spread = 0) {
  coordinates <- project(fit$model, x, most = 2)
  scatter <- spread * ((seq_along(class) * 0.618034) %% 1 - 0.5)
  data.frame(
    x = coordinates[, 1], y = if (ncol(coordinates) > 1) coordinates[, 2] else scatter,
    class = class
  )
}

map_rows <- function(fit, data) {
  rows <- prediction_rows(fit, data)
  truth <- optional(drawn_classes, response_in(fit, as_frame(data, "data")), fit)
  shown <- setdiff(spread_over(n_rows(rows$x), 5000), rows$blank)
  x <- table_rows(rows$x, shown)
  points <- map_points(fit, x, truth[shown] %||% predict_class(fit, x), spread = 1)
  structure(points[!is.na(points$class), ], predicted = is.null(truth))
}

drawn_classes <- function(y, fit) {
  y <- as_fit_classes(y, fit)
  unknown <- attr(y, "unknown")
  if (length(unknown)) {
    warn("labels", "Rows of the unknown class ", quoted(unknown), " are not drawn.")
  }
  y
}

map_regions <- function(fit, points, rows) {
  across <- function(values) {
    margin <- 0.08 * if (diff(range(values)) > 0) diff(range(values)) else 1
    seq(min(values) - margin, max(values) + margin, length.out = 200)
  }
  grid <- expand.grid(x = across(c(points$x, rows$x)), y = across(c(points$y, rows$y)))
  fit$model <- new_model(
    rbind(points$x, points$y), fit$model$class, "euclidean", list(matrix(1, 1, 2)),
    offsets = fit$model$offsets, nu = fit$model$nu
  )
  grid$class <- predict_class(fit, new_table(list(grid$x, grid$y)))
  grid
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

# Under a likelihood, a prototype with a small share decides little, so it is drawn small.
prototype_layers <- function(points, fit) {
  shares <- fit$training$shares
  size <- if (is.null(fit$model$nu)) 4 else 1 + 3 * sqrt(shares / max(shares))
  if (nlevels(points$class) <= 8) {
    return(ggplot2::geom_point(mapping(fill = "class"), shape = 23, size = size, stroke = 0.8))
  }
  points$label <- shortened(points$class, 16)
  padding <- ggplot2::unit(0.1, "lines")
  ggplot2::geom_label(mapping(label = "label"), points, size = 2.8, label.padding = padding)
}

map_labels <- function(fit) {
  values <- metric_eigenvalues(fit$model)
  titles <- paste0(
    "Axis ", 1:2, " (", round(100 * values[1:2] / sum(values)), "% of the relevance)"
  )
  partial <- sum(values[-(1:2)]) > 0.01 * sum(values) || length(fit$model$omega) > 1
  sized <- !is.null(fit$model$nu) && length(fit$response$levels) <= 8
  notes <- c(
    mean_metric_note(fit), if (partial) "Regions approximate the model's.",
    if (sized) "Larger prototypes have larger shares."
  )
  ggplot2::labs(
    x = titles[1], y = if (length(values) > 1) titles[2] else "(spread out for legibility)",
    caption = if (length(notes)) paste(notes, collapse = " ")
  )
}
