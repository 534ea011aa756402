# The metrics of a model, as matrices on the standardised columns that vary.

is_diagonal <- function(model) model$form %in% c("diagonal", "euclidean")

# Omega as an ordinary matrix.
dense_omega <- function(omega, form) {
  if (form == "matrix") {
    return(omega)
  }
  size <- ncol(omega)
  check_memory(3 * size^2, "A full matrix over these columns", "Use `relevances()`")
  at <- cbind(as.vector(row(omega) + col(omega)) - (nrow(omega) + 1) / 2, as.vector(col(omega)))
  inside <- at[, 1] >= 1 & at[, 1] <= size
  dense <- matrix(0, size, size)
  dense[at[inside, , drop = FALSE]] <- omega[inside]
  dense
}

# A factor F of the mean metric, F'F.
mean_omega <- function(model) {
  do.call(rbind, lapply(model$omega, dense_omega, model$form)) / sqrt(length(model$omega))
}

# The diagonal of each metric, a column each.
metric_diagonals <- function(model) {
  matrix(
    vapply(model$omega, function(o) colSums(o^2), numeric(nrow(model$prototypes))),
    ncol = length(model$omega)
  )
}

metric_times <- function(model, vectors) {
  if (is_diagonal(model)) {
    return(rowMeans(metric_diagonals(model)) * vectors)
  }
  omega <- mean_omega(model)
  crossprod(omega, omega %*% vectors)
}

metric_eigenvalues <- function(model) {
  if (is_diagonal(model)) {
    return(sort(rowMeans(metric_diagonals(model)), decreasing = TRUE))
  }
  svd(mean_omega(model), nu = 0, nv = 0)$d^2
}

# The mean metric's eigenvectors, each as long as the root of its eigenvalue, with its largest
# entry positive.
principal_map <- function(omega) {
  found <- svd(omega, nu = 0)
  largest <- found$v[cbind(max.col(t(abs(found$v)), "first"), seq_along(found$d))]
  scale_columns(found$v, found$d * sign(largest))
}

project <- function(model, x, most = Inf) {
  first <- function(count) seq_len(min(count, most))
  coordinates <- if (is_diagonal(model)) {
    relevances <- rowMeans(metric_diagonals(model))
    columns <- order(-relevances)[first(length(relevances))]
    scale_columns(core_matrix(x)[, columns, drop = FALSE], sqrt(relevances[columns]))
  } else {
    map <- principal_map(mean_omega(model))
    core_project(x, map[, first(ncol(map)), drop = FALSE])
  }
  `colnames<-`(coordinates, paste0("axis", seq_len(ncol(coordinates))))
}
