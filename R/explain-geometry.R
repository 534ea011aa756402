# The metrics of a model, as matrices on the standardised columns that vary.

# The mean metric, as the `weights` on its diagonal and a `map` F that adds F'F. Either may be NULL.
mean_metric <- function(model) {
  parts <- lapply(model$omega, metric_of(model)$parts)
  each <- function(name) optional(function(x) lapply(parts, `[[`, name), parts[[1]][[name]])
  list(
    weights = optional(function(all) rowMeans(do.call(cbind, all)), each("weights")),
    map = optional(function(all) do.call(rbind, all) / sqrt(length(all)), each("map"))
  )
}

metric_times <- function(model, vectors) {
  metric <- mean_metric(model)
  (if (is.null(metric$weights)) 0 else metric$weights * vectors) +
    if (is.null(metric$map)) 0 else crossprod(metric$map, metric$map %*% vectors)
}

# The metric's axes are the eigenvectors of its map, and then its weighted columns, the greatest
# first. These are their squared lengths. With only one of the two parts, they are its eigenvalues.
# Shapes have the principal axes of their training rows' points, and the variances along them.
axis_sizes <- function(model) {
  if (has_shapes(model)) {
    return(model$shapes$variances)
  }
  metric <- mean_metric(model)
  c(optional(svd, metric$map, nu = 0, nv = 0)$d^2, sort(metric$weights, decreasing = TRUE))
}

# The leading axes, one a column. They are orthogonal, since they come from one part alone.
leading_axes <- function(model, most) {
  metric <- mean_metric(model)
  map <- model$shapes$axes %||% optional(principal_map, metric$map)
  if (!is.null(map)) {
    return(map[, seq_len(min(ncol(map), most)), drop = FALSE])
  }
  weights <- metric$weights
  sqrt(weights) * outer(seq_along(weights), utils::head(order(-weights), most), `==`)
}

project <- function(model, x) {
  metric <- if (has_shapes(model)) list(map = model$shapes$axes) else mean_metric(model)
  x <- model_points(model, x)
  # These axes are the columns themselves, which may be too many for a square matrix.
  weighted <- if (!is.null(metric$weights)) {
    check_memory(2 * n_rows(x) * n_columns(x), "The projection", "Predict the rows in chunks")
    columns <- order(-metric$weights)
    scale_columns(core_matrix(table_columns(x, columns)), sqrt(metric$weights[columns]))
  }
  mapped <- if (!is.null(metric$map)) core_project(x, leading_axes(model, Inf))
  coordinates <- do.call(cbind, Filter(is.matrix, list(mapped, weighted)))
  `colnames<-`(coordinates, paste0("axis", seq_len(ncol(coordinates))))
}

predict_score <- function(fit, x, axis = NULL) {
  ends <- axis_ends(fit, axis)
  span <- ends[, 2, drop = FALSE] - ends[, 1]
  direction <- metric_times(fit$model, span)
  if (sum(direction * span) <= 0) {
    abort("argument", "The two ends of `axis` coincide under the metric. Choose others.")
  }
  along <- core_project(model_points(fit$model, x), direction)
  drop(along - sum(direction * ends[, 1])) / sum(direction * span)
}

axis_ends <- function(fit, axis) {
  classes <- fit$response$levels[fit$model$class]
  axis <- axis %||% classes[c(1, length(classes))]
  among <- if (is.numeric(axis)) seq_along(classes) else classes
  if (length(axis) != 2 || !all(axis %in% among) || axis[1] == axis[2]) {
    refuse_argument("axis", "two different classes, or two row numbers of `prototypes()`", axis)
  }
  end <- function(i) rowMeans(fit$model$prototypes[, among == axis[i], drop = FALSE])
  cbind(end(1), end(2))
}
