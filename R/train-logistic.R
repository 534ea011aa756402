# Firth's logistic regression, for what must have a right interval. It has finite estimates where a
# level has no events, and little bias where the rows are few. Coefficients have a column for each
# class, and the first class's is zero.

weighted_gram <- function(x, weights) {
  core_second_moment(as_table(x), weights + 1e-300) * sum(weights)
}

times <- function(x, matrix) core_project(as_table(x), as.matrix(matrix))

# The places of the columns that are no linear combination of earlier ones.
independent_columns <- function(gram) {
  found <- qr(gram, tol = 1e-9)
  sort(found$pivot[seq_len(found$rank)])
}

inverse_root <- function(gram) backsolve(chol(gram + diag(1e-9, nrow(gram))), diag(nrow(gram)))

softmax <- function(logits) {
  odds <- exp(logits + row_minima(-logits))
  odds / rowSums(odds)
}

#' @param x A matrix with independent columns, of which the first is constant.
#' @param y A matrix with each row's shares of the classes.
#' @param rows A list with the rows' `weights`, `NULL` or their `group`, and whether the weights are
#'   `counted` cases that are independent.
#' @param start `NULL`, or a matrix: the first rows of the coefficients to start from.
#' @return A list with the `coefficients`, and the `covariance` that those of the later classes have
#'   if the weights are counts; each row's `prob`, weighted `residuals`, `hat` value, and `total`
#'   weight with Firth's; and the `correlation` within a group.
#' @noRd
firth_logistic <- function(x, y, rows, start = NULL) {
  weights <- rows$weights
  shares <- colSums(proportions(weights) * y) + 1e-9
  start <- start %||% t(log(shares / shares[1]))
  beta <- rbind(start, matrix(0, ncol(x) - nrow(start), ncol(y)))
  total <- weights
  for (turn in 1:100) {
    prob <- softmax(times(x, beta))
    hats <- class_hats(x, prob, total)
    correlation <- group_correlation(y - prob, rows$group)
    # Firth adds half a case of each class for each coefficient. A case is as heavy as all that
    # varies with its row.
    added <- hats * joint_weights(rows, correlation) / 2
    total <- weights + rowSums(added)
    root <- inverse_root(logistic_information(x, prob, total))
    score <- core_cross(as_table(x), weights * y + added - total * prob)
    step <- crossprod(root, c(score[, -1]))
    if (sum(step^2) < 1e-3 * sum(added) / length(beta)) break
    step <- cbind(0, matrix(root %*% step, ncol(x)))
    beta <- beta + step * min(1, 3 / sqrt(sum(hats * rowSums(times(x, step)^2)) / sum(hats)))
  }
  beta[1, ] <- beta[1, ] + matching_intercepts(prob, shares, weights)
  list(
    coefficients = beta, covariance = tcrossprod(root), prob = prob, hat = -row_minima(-hats),
    residuals = weights * (y - prob), total = total, correlation = correlation
  )
}

# Each row's leverage on each class against the rest.
class_hats <- function(x, prob, weights) {
  hats <- vapply(seq_len(if (ncol(prob) == 2) 1 else ncol(prob)), function(k) {
    information <- weights * (prob[, k] * (1 - prob[, k]) + 1e-10)
    information * rowSums(times(x, inverse_root(weighted_gram(x, information)))^2)
  }, weights)
  matrix(hats, nrow(prob), ncol(prob))
}

# Only the upper triangle is filled, which is all that chol() reads.
logistic_information <- function(x, prob, weights) {
  place <- function(k) (k - 2) * ncol(x) + seq_len(ncol(x))
  information <- diag(0, ncol(x) * (ncol(prob) - 1))
  for (b in 2:ncol(prob)) {
    for (a in 2:b) {
      covariance <- prob[, a] * abs((a == b) - prob[, b])
      information[place(a), place(b)] <- (2 * (a == b) - 1) * weighted_gram(x, weights * covariance)
    }
  }
  information
}

# The added cases pull the probabilities towards equal shares, which these shifts undo.
matching_intercepts <- function(prob, shares, weights) {
  odds <- rep(1, ncol(prob))
  for (turn in 1:50) {
    ratios <- shares / (odds * drop(crossprod(prob, proportions(weights) / (prob %*% odds))))
    odds <- odds * ratios
    if (max(abs(ratios - 1)) < 1e-4) break
  }
  log(odds / odds[1])
}

# The mean correlation of two rows of one group.
group_correlation <- function(residuals, group) {
  if (is.null(group)) {
    return(0)
  }
  sizes <- tabulate(group_numbers(group))
  across <- sum(rowsum(residuals, group)^2) / sum(residuals^2) - 1
  min(max(across * length(group) / max(sum(sizes * (sizes - 1)), 1), 0), 1)
}

joint_weights <- function(rows, correlation = 0) {
  if (is.null(rows$group)) {
    return(if (rows$counted) 1 else rows$weights)
  }
  totals <- rowsum(rows$weights, rows$group, reorder = FALSE)[group_numbers(rows$group)]
  rows$weights + correlation * (totals - rows$weights)
}

#' The spread of a weighted sum of a regression's residuals
#'
#' Its `variance` is the larger of what the model expects and what the residuals show. The first is
#' too small if the model is wrong, and the second if events are few.
#' @param factors A matrix like the residuals.
#' @param model A list from `firth_logistic()`.
#' @inheritParams firth_logistic
#' @return A list that also has the sum's `third` moment, its degrees of `freedom`, and each unit's
#'   `influence`.
#' @noRd
score_spread <- function(factors, model, rows) {
  factors <- factors - rowSums(factors * model$prob)
  squares <- model$total * model$prob * factors * factors
  each <- rowSums(squares)
  influence <- rowSums(factors * model$residuals) / sqrt(1 - pmin(model$hat, 0.9))
  if (is.null(rows$group)) {
    influence <- influence * sqrt(joint_weights(rows) / rows$weights)
    expected <- sum(each * joint_weights(rows))
    freedom <- Inf
  } else {
    influence <- rowsum(influence, rows$group)
    together <- rowsum(factors * sqrt(model$total * model$prob * rows$weights), rows$group)
    by_group <- (1 - model$correlation) * rowsum(each * rows$weights, rows$group) +
      model$correlation * rowSums(together^2)
    expected <- sum(by_group)
    freedom <- max(expected^2 / (sum(by_group^2) + 1e-300) - 1, 1)
  }
  list(
    variance = max(expected, sum(influence^2)), third = sum(squares * factors), freedom = freedom,
    influence = c(influence)
  )
}

#' The interval of a function of a regression's coefficients
#'
#' It is the function's value where the coefficients are at the ends of theirs, which follows its
#' curvature as the delta method does not.
#' @param value A function of a matrix of coefficients.
#' @param gradient A matrix: its derivatives at the estimate.
#' @param level A number: the confidence level.
#' @param extra A number: a variance to add.
#' @inheritParams firth_logistic
#' @inheritParams score_spread
#' @return A list with the `limits`, and each unit's `influence`.
#' @noRd
logistic_interval <- function(value, gradient, x, model, rows, level, extra = 0) {
  direction <- cbind(0, matrix(model$covariance %*% c(gradient[, -1]), nrow(gradient)))
  plain <- sum(gradient * direction) + 1e-100
  spread <- score_spread(times(x, direction), model, rows)
  reach <- stats::qt((1 + level) / 2, spread$freedom) * sqrt(spread$variance + extra) / plain
  # With few events the likelihood is skewed, and the interval is longer on the side of fewer.
  lean <- min(max(reach * spread$third / plain / 6, -0.45), 0.45)
  at <- function(step) value(model$coefficients + step * direction)
  steps <- reach * c(-1 - lean, 1 - lean)
  list(limits = range(vapply(steps, at, 1)), influence = spread$influence)
}
