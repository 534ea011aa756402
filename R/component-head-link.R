# The nearest prototype decides, and a link that is fitted after training gives the probabilities.
# src/lvq/heads/link.h has its equations.

fit_link <- function(distances, labels, weights, ranks) {
  unit <- sum(weights * row_minima(distances)) / sum(weights)
  unit <- max(unit, 1e-6 * mean(distances), .Machine$double.xmin)
  parameters <- core_fit_link(t(distances) / unit, labels - 1L, weights, ranks)
  list(parameters = parameters, unit = unit, ranks = ranks)
}

link_probabilities <- function(fit, x, threads) {
  class <- fit$model$class
  distances <- class_distances(checked_distances(fit$model, x, threads), class)
  probabilities <- matrix(0, n_rows(x), length(fit$response$levels))
  probabilities[, unique(class)] <- core_probabilities(
    t(distances) / fit$link$unit, fit$link$ranks, fit$link$parameters
  )
  probabilities
}

# The core fits unconstrained numbers, from which the link's own follow.
portable_link <- function(fit) {
  free <- fit$link$parameters
  tail <- list(width = exp(free[1]) * fit$link$unit, power = exp(free[2]) * (1 + exp(free[1])))
  if (is.null(fit$link$ranks)) {
    return(c(kind = "nominal", tail, list(intercepts = as.list(free[-(1:2)]))))
  }
  c(kind = "ordinal", tail, list(
    intercepts = as.list(0 * fit$link$ranks), slope = exp(free[3]),
    cuts = as.list(cumsum(c(free[4], exp(free[-(1:4)]))))
  ))
}

is_sound_link <- function(fit) {
  classes <- unique(fit$model$class)
  all(
    identical(fit$link$ranks, if (rule_of(fit)$ordinal) classes + 0),
    are_finite(fit$link$parameters, 2 + length(classes)), are_finite(fit$link$unit),
    fit$link$unit > 0, is.null(fit$model$nu), is.null(fit$model$offsets)
  )
}

register_head(
  "link", link_probabilities, function(model, distances, owner) -class_distances(distances, owner),
  "squared distance", function(fit) "nearest", portable_link, is_sound_link,
  calibrate = fit_link
)
