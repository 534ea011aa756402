# The teacher of distillation: kernel ridge regression on both sides, averaged over mixtures of
# their kernels by marginal likelihood. A kernel is held as features, whose products it is, so the
# cost is linear in the rows. vignette("methods") has the equations.

# The privileged kernel's shares that are tried.
privileged_shares <- c(0.1, 0.4, 0.7, 0.93, 1)

#' @param features A list of numeric matrices: the ordinary kernel's, and then each privileged
#'   one's.
#' @param target A numeric matrix.
#' @param weights A numeric vector of frequencies.
#' @return A list of the `mixtures` that carry weight, each with its `posterior`; the `evidence`,
#'   a log Bayes factor for the privileged kernels; and the centres of `features` and `target`.
#' @noRd
fit_ridges <- function(features, target, weights) {
  centre <- function(matrix) drop(crossprod(weights, matrix)) / sum(weights)
  blocks <- lapply(features, function(block) sqrt(weights) * centred(block, weights))
  response <- sqrt(weights) * centred(target, weights)
  mix <- function(kernel, shares) ridge_mixtures(blocks, kernel, shares, response, sum(weights))
  mixtures <- c(mix(1, 0), unlist(lapply(seq_along(blocks)[-1], mix, privileged_shares), FALSE))
  logs <- vapply(mixtures, `[[`, 1, "log_likelihood")
  posterior <- proportions(exp(logs - max(logs)))
  kept <- posterior > 1e-3
  list(
    mixtures = Map(c, mixtures[kept], posterior = proportions(posterior[kept])),
    evidence = log(mean(exp(logs[-1] - max(logs[-1])))) + max(logs[-1]) - logs[1],
    centres = lapply(features, centre), intercept = centre(target)
  )
}

# The mixtures of the ordinary kernel with one other. They share an orthonormal basis of the rows,
# in which each takes one small eigendecomposition.
ridge_mixtures <- function(blocks, kernel, shares, response, total) {
  used <- unique(c(1, kernel))
  basis <- factor_spectrum(do.call(cbind, blocks[used]))$vectors
  # Each kernel gets a mean diagonal of 1.
  sizes <- vapply(blocks[used], function(block) max(sum(block^2) / total, 1e-300), 1)
  loadings <- lapply(blocks[used], function(block) crossprod(basis, block))
  grams <- lapply(loadings, tcrossprod)
  projected <- crossprod(basis, response)
  lapply(shares, function(share) {
    factors <- c(1 - share, share)[seq_along(used)] / sizes
    axes <- eigen(Reduce(`+`, Map(`*`, factors, grams)), symmetric = TRUE)
    values <- pmax(axes$values, 0)
    scores <- crossprod(axes$vectors, projected)
    best <- likeliest_ridge(values, rowSums(scores^2), sum(response^2), total)
    dual <- axes$vectors %*% (scores / (values + best$ridge))
    c(best, list(
      kernels = used, share = share, basis = basis, axes = axes$vectors,
      shrinkage = values / (values + best$ridge),
      coefficients = Map(function(factor, own) factor * crossprod(own, dual), factors, loadings)
    ))
  })
}

# The marginal likelihood for one output, up to a constant, with the noise at its best size and one
# row's worth spent on the intercept.
likeliest_ridge <- function(values, squares, total_square, rows) {
  ridges <- 10^seq(-3, 4, by = 0.25)
  ratios <- outer(values, ridges, `/`)
  residuals <- pmax(total_square - colSums(squares * ratios / (1 + ratios)), 1e-300)
  logs <- -((rows - 1) * log(residuals) + colSums(log1p(ratios))) / 2
  list(ridge = ridges[which.max(logs)], log_likelihood = max(logs))
}

predict_ridges <- function(ridges, features, mixtures = ridges$mixtures) {
  predictions <- matrix(ridges$intercept, nrow(features[[1]]), length(ridges$intercept), TRUE)
  total <- sum(vapply(mixtures, `[[`, 1, "posterior"))
  for (kernel in seq_along(features)) {
    own <- lapply(mixtures, function(mixture) {
      at <- match(kernel, mixture$kernels)
      if (is.na(at)) 0 else mixture$posterior / total * mixture$coefficients[[at]]
    })
    coefficients <- Reduce(`+`, own)
    if (is.matrix(coefficients)) {
      ones <- rep(1, ncol(features[[kernel]]))
      x <- rescale_table(as_table(features[[kernel]]), ridges$centres[[kernel]], ones)
      predictions <- predictions + core_project(x, coefficients)
    }
  }
  predictions
}

# Each row's prediction by the ridges without one copy of it, or without its whole group.
left_out_predictions <- function(ridges, features, target, weights, groups = NULL) {
  Reduce(`+`, lapply(ridges$mixtures, function(mixture) {
    residuals <- target - predict_ridges(ridges, features, list(mixture))
    # The hat matrix of the weighted rows is the product of this with its transpose.
    root <- cbind(
      sqrt(weights / sum(weights)),
      core_project(as_table(mixture$basis), scale_columns(mixture$axes, sqrt(mixture$shrinkage)))
    )
    if (is.null(groups)) {
      residuals <- residuals / (1 - rowSums(root^2) / pmax(weights, 1))
    }
    for (rows in if (!is.null(groups)) split(seq_along(groups), groups)) {
      own <- sqrt(weights[rows]) * residuals[rows, , drop = FALSE]
      residuals[rows, ] <- without_group(root[rows, , drop = FALSE], own) / sqrt(weights[rows])
    }
    mixture$posterior * (target - residuals)
  }))
}

# (I - R R')^-1 times the residuals, through the smaller of R R' and R'R.
without_group <- function(root, residuals) {
  if (nrow(root) <= ncol(root)) {
    return(solve(diag(1 + 1e-10, nrow(root)) - tcrossprod(root), residuals))
  }
  inner <- diag(1 + 1e-10, ncol(root)) - crossprod(root)
  residuals + root %*% solve(inner, crossprod(root, residuals))
}
