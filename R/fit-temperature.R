# The losses of held-out probabilities, once a temperature has calibrated them.

#' The best `temperature`, and the held-out rows' `probabilities` and `losses` at it
#'
#' A fold that failed gives the class shares, and so does one whose training rows lack a row's
#' class.
#' @param by_fold A list with each fold's probabilities, or `NULL`.
#' @param trial A list from `new_trial()`.
#' @noRd
calibrated <- function(by_fold, trial) {
  probabilities <- do.call(rbind, Map(function(own, split) {
    own %||% matrix(0, length(split$test), length(trial$shares))
  }, by_fold, trial$splits))
  unknown <- !(rowSums(trial$target * probabilities) > 0) %in% TRUE
  probabilities[unknown, ] <- rep(trial$shares, each = sum(unknown))
  temperature <- best_temperature(probabilities, trial)
  tempered <- tempering(probabilities, trial$shares)(temperature)
  list(
    temperature = temperature, probabilities = tempered,
    losses = row_losses(tempered, trial$target, trial$ordinal)
  )
}

# The rows' log losses: over the classes, or on average over the cuts between ordered ones.
row_losses <- function(probabilities, target, ordinal) {
  -rowSums(scored_events(target, ordinal) * log(scored_events(probabilities, ordinal) + 1e-15)) /
    if (ordinal) ncol(target) - 1 else 1
}

# The probabilities of each class, or of each side of each cut.
scored_events <- function(probabilities, ordinal) {
  if (!ordinal) {
    return(probabilities)
  }
  below <- cumulative(probabilities)[, -ncol(probabilities), drop = FALSE]
  cbind(below, abs(1 - below))
}

# Half a row is spread over the classes, so that rows without an error give a finite temperature.
# A prior keeps it from 0, so that a weak signal gives a timid model and not an empty one.
best_temperature <- function(probabilities, trial) {
  sample <- weighted_sample(trial$held$weights, limits$summary_rows)
  weights <- sample$weights
  doubt <- 0.5 / (sum(weights) + 1)
  target <- (1 - doubt) * trial$target[sample$rows, , drop = FALSE] +
    rep(doubt * trial$shares, each = length(weights))
  cuts <- if (trial$ordinal) ncol(target) - 1 else 1
  counts <- weights * scored_events(target, trial$ordinal) / cuts
  at <- tempering(probabilities[sample$rows, , drop = FALSE], trial$shares)
  loss <- function(log_temperature) {
    0.5 * log_temperature^2 -
      sum(counts * log(scored_events(at(exp(log_temperature)), trial$ordinal) + 1e-15))
  }
  exp(stats::optimize(loss, c(-4, 2), tol = 0.02)$minimum)
}

# The losses of giving every row the class shares.
share_losses <- function(trial) {
  row_losses(outer(rep(1, nrow(trial$target)), trial$shares), trial$target, trial$ordinal)
}
