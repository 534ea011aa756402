# From what the core has trained to a model with shapes. No step here changes a prediction for the
# training rows: each only chooses the coordinates in which the model is easiest to read.

shape_model <- function(found, form, training, spec) {
  shapes <- training$basis[c("starts", "between", "columns", "knots", "weights")]
  sample <- sampled_rows(training[c("x", "y", "weights", "row")], limits$whitening_rows)
  points <- function(values) core_look_up(sample$x, c(shapes, list(values = values)))
  found <- centred_shapes(found, shapes)
  if (form$nu == Inf && !is_local(spec) && !anyDuplicated(form$class)) {
    sums <- class_sums(as_table(points(found$values)), sample$y, sample$weights)
    means <- t(sums$sums / pmax(sums$observed, 1e-300))[, training$order]
    shares <- proportions(training$totals[training$order])
    found <- additive_coordinates(found, means, shares, length(spec$monotone) > 0)
  }
  moments <- core_second_moment(as_table(points(found$values)), sample$weights)
  axes <- eigen(moments, symmetric = TRUE)
  shapes[c("values", "axes", "variances")] <- list(found$values, axes$vectors, pmax(axes$values, 0))
  class <- training$order[form$class]
  rising <- order(class)
  metrics <- if (is_local(spec)) order(training$order) else 1
  model <- new_model(
    found$prototypes[, rising, drop = FALSE], class[rising], "shapes",
    lapply(metrics, function(k) t(sqrt(found$weights[, k]))),
    metric_owners(class[rising], spec$local), offsets = found$offsets[rising], nu = form$nu
  )
  c(model, list(shapes = shapes))
}

# Each variable's points are centred on the training rows, and a slot that had none is at that
# centre. The mean metric becomes Euclidean.
centred_shapes <- function(found, shapes) {
  owner <- slot_owners(shapes)
  shares <- shapes$weights / rowsum(shapes$weights, owner)[owner]
  centres <- unname(t(rowsum(shares * t(found$values), owner)))
  unit <- sqrt(rowMeans(found$weights))
  list(
    values = unit * scale_columns(found$values - centres[, owner, drop = FALSE], shares > 0),
    prototypes = unit * (found$prototypes - found$base - rowSums(centres)),
    weights = found$weights / unit^2, offsets = found$offsets
  )
}

#' An additive model in the fewest dimensions, with its prototypes among their rows
#'
#' Its log odds follow only the products of the points with the prototypes' differences. So the
#' points can be stretched if the prototypes are shrunk alike, until both have the same scatter.
#' @param found A list from `centred_shapes()`.
#' @param means A matrix with each class's mean point as a column.
#' @param shares A numeric vector: the classes' shares.
#' @param monotone A flag: must the first dimension stay as it is, for the fit to be continued?
#' @noRd
additive_coordinates <- function(found, means, shares, monotone = FALSE) {
  if (monotone) {
    stacked <- c("values", "prototypes", "weights")
    rest <- replace(found, stacked, lapply(found[stacked], function(all) all[-1, , drop = FALSE]))
    rest <- additive_coordinates(rest, means[-1, , drop = FALSE], shares)
    with_first <- function(all, own) rbind(all[1, ], own)
    return(replace(rest, stacked, Map(with_first, found[stacked], rest[stacked])))
  }
  apart <- found$prototypes - drop(found$prototypes %*% shares)
  span <- svd(apart, min(nrow(apart), ncol(apart) - 1), 0)$u
  scatter <- function(points) {
    own <- tcrossprod(scale_columns(crossprod(span, points), sqrt(shares)))
    own + diag(1e-4 * sum(diag(own)) + 1e-8, nrow(own))
  }
  power <- function(matrix, exponent) {
    axes <- eigen(matrix, symmetric = TRUE)
    axes$vectors %*% (pmax(axes$values, 1e-300)^exponent * t(axes$vectors))
  }
  root <- power(scatter(means), 0.5)
  stretch <- solve(root, t(solve(root, power(root %*% scatter(apart) %*% root, 0.5))))
  prototypes <- power(stretch, -0.5) %*% crossprod(span, apart)
  offsets <- found$offsets - colSums(found$prototypes^2) + colSums(prototypes^2)
  list(
    values = power(stretch, 0.5) %*% crossprod(span, found$values), prototypes = prototypes,
    weights = matrix(1, ncol(span)), offsets = offsets - max(offsets)
  )
}
