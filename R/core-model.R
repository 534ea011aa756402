#' A model, as the core takes it
#' @param prototypes A matrix on the standardised columns that vary, one prototype a column.
#' @param class An integer vector: each prototype's level, in rising order.
#' @param form A string: the name of the metric.
#' @param omega A list of matrices: the metrics' parameters, as the core lays them out.
#' @param metric An integer vector: each prototype's place in that list.
#' @param curves `NULL`, or a list from `new_curves()`. The prototypes lie among the bent rows.
#' @param offsets,nu `NULL`, or for a likelihood model each prototype's offset and a number.
#' @noRd
new_model <- function(prototypes, class, form, omega, metric = rep(1L, length(class)),
                      curves = NULL, offsets = NULL, nu = NULL) {
  list(
    prototypes = prototypes, class = class, form = form, omega = omega, metric = metric,
    curves = curves, offsets = offsets, nu = nu
  )
}

metric_owners <- function(class, local) {
  switch(local,
    none = rep(1L, length(class)),
    class = match(class, unique(class)),
    prototype = seq_along(class)
  )
}

some_prototypes <- function(model, kept) {
  metrics <- unique(model$metric[kept])
  model$class <- model$class[kept]
  model$omega <- model$omega[metrics]
  model$metric <- match(model$metric[kept], metrics)
  some_points(model, kept)
}

# Of a model or its anchor.
some_points <- function(own, kept) {
  replace(
    own, c("prototypes", "offsets"), list(own$prototypes[, kept, drop = FALSE], own$offsets[kept])
  )
}

# Measures plain distances to some points, a column each.
euclidean_model <- function(points) {
  new_model(points, seq_len(ncol(points)), "euclidean", list(matrix(1, 1, nrow(points))))
}

# From one column a prototype to one a class.
class_distances <- function(distances, class) {
  if (!anyDuplicated(class)) {
    return(distances)
  }
  nearest <- lapply(split(seq_along(class), class), function(k) {
    do.call(pmin.int, lapply(k, function(j) distances[, j]))
  })
  matrix(unlist(nearest, use.names = FALSE), nrow(distances), length(nearest))
}

row_minima <- function(matrix) matrix[cbind(seq_len(nrow(matrix)), max.col(-matrix, "first"))]

# omega %*% t(basis). On wide tables, the reference BLAS would take most of the fit over it.
on_columns <- function(omega, basis) t(core_project(as_table(basis), t(omega)))

uses_columns <- function(model) any(vapply(model$omega, function(o) any(o != 0), TRUE))

unit_trace <- function(omega) omega / sqrt(sum(omega^2))

# The diagonal of each metric, a column each.
metric_diagonals <- function(model) {
  matrix(
    vapply(model$omega, function(o) colSums(o^2), numeric(nrow(model$prototypes))),
    ncol = length(model$omega)
  )
}

# The log of the sum of each row's exponentials.
log_row_sums <- function(logs) {
  top <- -row_minima(-logs)
  top + log(rowSums(exp(logs - top)))
}

checked_distances <- function(model, x, threads) {
  check_memory(
    as.double(n_rows(x)) * length(model$class), "The matrix of distances",
    "Predict the rows in chunks"
  )
  distances <- core_distances(model, x, threads)
  if (!is.finite(max(distances, 0))) refuse_overflow(which(!is.finite(rowSums(distances))))
  distances
}

refuse_overflow <- function(rows) {
  abort("data", "Row ", listed(rows), " of `newdata` has values too large to give a distance.")
}
