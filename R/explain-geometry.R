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

project <- function(model, x, most = Inf) {
  first <- function(count) seq_len(min(count, most))
  coordinates <- if (metric_of(model)$diagonal) {
    relevances <- rowMeans(metric_diagonals(model))
    columns <- order(-relevances)[first(length(relevances))]
    scale_columns(core_matrix(x)[, columns, drop = FALSE], sqrt(relevances[columns]))
  } else {
    map <- principal_map(mean_omega(model))
    core_project(x, map[, first(ncol(map)), drop = FALSE])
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
