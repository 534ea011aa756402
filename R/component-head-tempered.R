# A mixture whose probabilities p are calibrated by a temperature T: they become proportional to
# p^T s^(1 - T), with s the classes' shares. So 1 leaves them as they are, and 0 gives the shares.
# Its model has the `temperature`, and for each prototype the log of its class's share as `priors`.

#' @param probabilities A matrix with one column a class.
#' @param shares A numeric vector: the classes' shares.
#' @return A function from a temperature to the calibrated probabilities.
#' @noRd
tempering <- function(probabilities, shares) {
  shares <- rep(shares, each = nrow(probabilities))
  lifts <- log(probabilities * (shares > 0) + 1e-300) - log(shares + (shares == 0))
  lifts <- lifts + row_minima(-lifts)
  function(temperature) {
    odds <- shares * exp(temperature * lifts)
    odds / drop(odds %*% rep(1, ncol(odds)))
  }
}

tempered_probabilities <- function(fit, x, threads) {
  model <- fit$model
  shares <- replace(numeric(length(fit$response$levels)), model$class, exp(model$priors))
  tempering(mixture_probabilities(fit, x, threads), shares)(model$temperature)
}

tempered_intercepts <- function(model) (1 - model$temperature) * model$priors

tempered_scores <- function(model, distances, owner) {
  model$temperature * mixture_scores(model, distances, owner) +
    rep(tempered_intercepts(model)[!duplicated(owner)], each = nrow(distances))
}

register_head(
  "tempered", tempered_probabilities, tempered_scores, "log odds",
  components$head$most_probable$decision,
  portable = function(fit) {
    model <- fit$model
    c(components$head$mixture$portable(fit), list(
      temperature = model$temperature,
      intercepts = as.list(tempered_intercepts(model)[!duplicated(model$class)])
    ))
  },
  is_sound = function(fit) {
    model <- fit$model
    components$head$mixture$is_sound(fit) && are_finite(model$temperature) &&
      model$temperature >= 0 && are_finite(model$priors, length(model$class))
  },
  shares = prototype_shares
)
