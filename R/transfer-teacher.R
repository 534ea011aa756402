# The teacher of the transfers that give a metric: a global matrix model of each side.

# The model of the privileged columns, as `train_model()` gives it, with the `rows` that have them.
# It is NULL, with a warning, if they cannot teach.
privileged_model <- function(encoded, spec) {
  rows <- usable_privileged_rows(encoded)
  if (is.null(rows)) {
    return(NULL)
  }
  if (learns_shapes(spec)) {
    spec[c("metric", "solver", "scale")] <- list(
      components$metric$matrix, components$solver$lbfgs, "robust"
    )
    spec$control <- spec$control[c("threads", "progress")]
    spec$prototypes <- pmin(spec$prototypes, 1)
  }
  side_spec <- replace(
    global_matrix_spec(spec), c("metric", "scale", "curves", "sparse", "exclude", "points"), list(
      components$metric$matrix, if (identical(spec$scale, "robust")) "robust" else TRUE, FALSE,
      FALSE, NULL, NULL
    )
  )
  taught <- data_rows(encoded, rows)
  taught[c("x", "column_groups")] <- taught[c("privileged_x", "privileged_groups")]
  taught[c("scaler", "takes_cells")] <- list(NULL, FALSE)
  c(train_model(prepare_training(taught, side_spec), side_spec), list(rows = rows))
}

#' @param side `NULL`, or a list from `privileged_model()`.
#' @param plain A list from `train_model()`: the global matrix model of the ordinary columns. It is
#'   evaluated only if the privileged columns can teach, and after their model.
#' @param spec A model spec.
#' @return `NULL` if they cannot. Otherwise a list with the `rows` that have privileged values. In
#'   the training `axes`, it has the ordinary rows `z` and their map `omega`. `t` holds the
#'   privileged model's coordinates, scaled to the same mean distance as under that map.
#' @noRd
metric_teacher <- function(side, plain, spec) {
  if (is.null(side)) {
    return(NULL)
  }
  training <- plain$training
  axes <- training_axes(training)
  teacher <- list(
    axes = axes,
    z = core_project(bend(training$x, plain$model$curves), axes$vectors),
    omega = plain$model$omega[[1]] %*% axes$vectors, rows = side$rows,
    weights = training$case_weights, y = training$y, ordinal = spec$rule$ordinal
  )
  coordinates <- core_project(side$training$x, t(side$model$omega[[1]]))
  c(teacher, list(t = matched_scale(coordinates, teacher)))
}

# The spec that stands in for the method's while the metric is learnt. Shapes stay as they are.
global_matrix_spec <- function(spec) {
  if (learns_shapes(spec)) {
    return(spec)
  }
  if (spec$metric$teacher != spec$metric$name) spec$control["learn_rate"] <- list(NULL)
  replace(spec, c("metric", "local"), list(components$metric[[spec$metric$teacher]], "none"))
}

is_global_matrix <- function(spec) spec$metric$full && !is_local(spec)

# The rows that have privileged values, or NULL with a warning if they cannot teach.
usable_privileged_rows <- function(encoded) {
  rows <- observed_rows(encoded$privileged_x)
  taught <- data_rows(encoded, rows)
  obstacle <- if (length(rows) < 6) {
    paste("too few rows have them, only", length(rows))
  } else if (length(observed_classes(taught$y)) < 2) {
    "only one class has them"
  } else if (!any(core_summary(taught$privileged_x, taught$weights)$deviation > 0)) {
    "they are constant"
  }
  if (is.null(obstacle)) {
    return(rows)
  }
  warn("privileged", "The model is fitted without the privileged columns: ", obstacle, ".")
  NULL
}

centred <- function(rows, weights) {
  means <- drop(crossprod(weights, rows)) / sum(weights)
  core_matrix(rescale_table(as_table(rows), means, rep(1, ncol(rows))))
}

# The ordinary rows that have privileged data, centred, and their weights.
paired_rows <- function(teacher) {
  weights <- teacher$weights[teacher$rows]
  z <- if (length(weights) < nrow(teacher$z)) teacher$z[teacher$rows, , drop = FALSE] else teacher$z
  list(z = centred(z, weights), weights = weights)
}

mapped <- function(rows, omega) core_project(as_table(rows), t(omega))

matched_scale <- function(coordinates, teacher) {
  taught <- paired_rows(teacher)
  coordinates <- centred(coordinates, taught$weights)
  moment <- function(rows) core_second_moment(as_table(rows), taught$weights)
  ordinary <- sum(moment(taught$z) * crossprod(teacher$omega))
  coordinates * sqrt(ordinary / max(sum(diag(moment(coordinates))), 1e-300))
}

# The map of the nearest metric of this rank to a symmetric one.
metric_root <- function(metric, rank) {
  found <- eigen(metric, symmetric = TRUE)
  kept <- seq_len(rank)
  t(found$vectors[, kept, drop = FALSE]) * sqrt(pmax(found$values[kept], 0))
}
