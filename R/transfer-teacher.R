# What all transfers start from: a global matrix model of each side.

#' @param plain A list from `train_model()`: the model of the ordinary columns.
#' @param side A list of the privileged columns' `model` and `scaler`.
#' @param rows An integer vector: the rows that have privileged values.
#' @param coordinates A matrix: those rows under the privileged model.
#' @param training Training data.
#' @param ordinal A flag.
#' @return A list that also has, in the training axes, the ordinary rows `z` and their map `omega`,
#'   and `t`: the coordinates, scaled to the same mean distance as under that map.
#' @noRd
new_teacher <- function(plain, side, rows, coordinates, training, ordinal) {
  axes <- training_axes(training)
  teacher <- list(
    plain = plain, side = side, axes = axes,
    z = core_project(bend(training$x, plain$model$curves), axes$vectors),
    omega = plain$model$omega[[1]] %*% axes$vectors, rows = rows,
    weights = training$case_weights, y = training$y, ordinal = ordinal
  )
  c(teacher, list(t = matched_scale(coordinates, teacher)))
}

# A teacher, or NULL with a warning if the privileged columns cannot teach.
learn_teacher <- function(encoded, training, spec) {
  rows <- teaching_rows(encoded)
  if (is.null(rows)) {
    return(NULL)
  }
  spec <- global_matrix_spec(spec)
  side_spec <- replace(
    spec, c("scale", "curves", "sparse", "exclude", "points"),
    list(if (identical(spec$scale, "robust")) "robust" else TRUE, FALSE, FALSE, NULL, NULL)
  )
  taught <- data_rows(encoded, rows)
  taught[c("x", "column_groups")] <- taught[c("privileged_x", "privileged_groups")]
  taught[c("memo", "scaler")] <- NULL
  side <- prepare_training(taught, side_spec)
  model <- train_model(side, side_spec)$model
  plain <- train_model(training, spec)
  new_teacher(
    plain, list(model = model, scaler = side$scaler), rows,
    core_project(side$x, t(model$omega[[1]])), training, spec$rule$ordinal
  )
}

# The spec that stands in for the method's while the metric is learnt.
global_matrix_spec <- function(spec) {
  if (!spec$metric$full) spec$control["learn_rate"] <- list(NULL)
  replace(spec, c("metric", "local"), list(components$metric$matrix, "none"))
}

is_global_matrix <- function(spec) spec$metric$full && !is_local(spec)

# The rows that have privileged values, or NULL with a warning if they cannot teach.
teaching_rows <- function(encoded) {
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
taught_rows <- function(teacher) {
  weights <- teacher$weights[teacher$rows]
  z <- if (length(weights) < nrow(teacher$z)) teacher$z[teacher$rows, , drop = FALSE] else teacher$z
  list(z = centred(z, weights), weights = weights)
}

mapped <- function(rows, omega) core_project(as_table(rows), t(omega))

matched_scale <- function(coordinates, teacher) {
  taught <- taught_rows(teacher)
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
