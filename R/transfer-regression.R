# The regression transfer: the metric of the privileged coordinates, as the ordinary columns
# predict them.

regression_omega <- function(teacher, transfer) {
  taught <- taught_rows(teacher)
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
  axes <- leading_eigen(weighted_products(list(z), weights))
  if (!length(axes$values)) {
    return(matrix(0, ncol(z), ncol(target)))
  }
  scores <- core_project(as_table(z), axes$vectors)
  products <- crossprod(scores, weights * target)
  squares <- as_table(scores^2)
  error_at <- function(ridge) {
    shrinkage <- 1 / (axes$values + ridge)
    leverage <- 1 / sum(weights) + core_project(squares, cbind(shrinkage))[, 1]
    residuals <- target - core_project(as_table(scores), shrinkage * products)
    sum(weights * rowSums(residuals^2) / (1 - pmin(weights, 1) * leverage)^2)
  }
  ridges <- mean(axes$values) * 10^seq(-6, 2, by = 0.5)
  ridge <- ridges[which.min(vapply(ridges, error_at, 1))]
  axes$vectors %*% (products / (axes$values + ridge))
}
