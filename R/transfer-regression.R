# The regression transfer: the metric of the privileged coordinates, as the ordinary columns
# predict them.

#' @rdname transfer_auto
#' @export
transfer_regression <- function(weight = 0.9, use = NULL) {
  new_transfer("regression", use, weight = weight)
}

regression_omega <- function(teacher, transfer) {
  taught <- paired_rows(teacher)
  coefficients <- ridge_regression(taught$z, teacher$t, taught$weights)
  metric <- transfer$weight * tcrossprod(coefficients) +
    (1 - transfer$weight) * crossprod(teacher$omega)
  metric_root(metric, nrow(teacher$omega))
}

#' Ridge coefficients, at the ridge of least leave-one-out error
#' @param z,target Centred numeric matrices.
#' @param weights A numeric vector of frequencies: one copy of a row is left out at a time.
#' @noRd
ridge_regression <- function(z, target, weights) {
  moments <- weighted_products(list(z, target), weights)
  own <- seq_len(ncol(z))
  axes <- leading_eigen(moments[own, own, drop = FALSE])
  if (!length(axes$values)) {
    return(matrix(0, ncol(z), ncol(target)))
  }
  products <- crossprod(axes$vectors, moments[own, -own, drop = FALSE])
  # Every row fits the coefficients, but a few thousand are enough to judge a ridge.
  sample <- weighted_sample(weights, limits$summary_rows)
  rows <- sample$rows
  scores <- core_project(table_rows(as_table(z), rows), axes$vectors)
  error_at <- function(ridge) {
    shrinkage <- 1 / (axes$values + ridge)
    leverage <- 1 / sum(weights) + drop(scores^2 %*% shrinkage)
    residuals <- target[rows, , drop = FALSE] - core_project(as_table(scores), shrinkage * products)
    sum(sample$weights * rowSums(residuals^2) / (1 - pmin(weights[rows], 1) * leverage)^2)
  }
  ridges <- mean(axes$values) * 10^seq(-6, 2, by = 0.5)
  ridge <- ridges[which.min(vapply(ridges, error_at, 1))]
  axes$vectors %*% (products / (axes$values + ridge))
}

register_metric_transfer(
  "regression", transfer_regression, regression_omega, list(weight = check_fraction)
)
