# The metrics of a model, as matrices on the standardised columns that vary.

# A factor F of the mean metric, F'F.
mean_omega <- function(model) {
  do.call(rbind, lapply(model$omega, metric_of(model)$dense)) / sqrt(length(model$omega))
}

metric_times <- function(model, vectors) {
  if (metric_of(model)$diagonal) {
    return(rowMeans(metric_diagonals(model)) * vectors)
  }
  omega <- mean_omega(model)
  crossprod(omega, omega %*% vectors)
}

metric_eigenvalues <- function(model) {
  if (metric_of(model)$diagonal) {
    return(sort(rowMeans(metric_diagonals(model)), decreasing = TRUE))
  }
  svd(mean_omega(model), nu = 0, nv = 0)$d^2
}

# The leading axes of the mean metric, one a column, each as long as the root of its eigenvalue.
leading_axes <- function(model, most) {
  if (!metric_of(model)$diagonal) {
    map <- principal_map(mean_omega(model))
    return(map[, seq_len(min(ncol(map), most)), drop = FALSE])
  }
  relevances <- rowMeans(metric_diagonals(model))
  sqrt(relevances) * outer(seq_along(relevances), utils::head(order(-relevances), most), `==`)
}

project <- function(model, x) {
  coordinates <- if (metric_of(model)$diagonal) {
    # Its axes are the columns themselves, which may be too many for a square matrix.
    relevances <- rowMeans(metric_diagonals(model))
    columns <- order(-relevances)
    scale_columns(core_matrix(x)[, columns, drop = FALSE], sqrt(relevances[columns]))
  } else {
    core_project(x, leading_axes(model, Inf))
  }
  `colnames<-`(coordinates, paste0("axis", seq_len(ncol(coordinates))))
}

predict_score <- function(fit, x, axis = NULL) {
  ends <- axis_ends(fit, axis)
  span <- ends[, 2, drop = FALSE] - ends[, 1]
  direction <- metric_times(fit$model, span)
  if (sum(direction * span) <= 0) {
    abort("argument", "The two ends of `axis` coincide under the metric. Choose others.")
  }
  drop(core_project(x, direction) - sum(direction * ends[, 1])) / sum(direction * span)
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
