# What each row counts for in training, with the weight of its class.

# `NULL`, or each class's weight. `totals` are the classes' case weights.
class_factors <- function(class_weights, totals) {
  if (!identical(class_weights, "balanced")) {
    return(class_weights)
  }
  ifelse(totals > 0, mean(totals[totals > 0]) / totals, 0)
}

weighted_totals <- function(training) training$totals * (training$class_factors %||% 1)

# The core's `labels`, and the rows' `weights` with the `class_factors()`.
weighted_targets <- function(y, weights, factors) {
  soft <- soft_of(y)
  if (!is.null(factors)) {
    own <- if (is.null(soft)) factors[y] else colSums(factors * soft)
    if (!is.null(soft)) soft <- scale_columns(factors * soft, 1 / own)
    weights <- weights * own
  }
  list(labels = core_labels(y, soft), weights = weights)
}

# For each prototype. A class without rows has a weight of 0, which changed nothing.
log_class_weights <- function(factors, class) {
  if (is.null(factors)) 0 else log(replace(factors, factors == 0, 1))[class]
}
