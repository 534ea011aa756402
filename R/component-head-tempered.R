# A mixture whose probabilities p are calibrated by a temperature T: they become proportional to
# p^T s^(1 - T), with s the classes' shares. So 1 leaves them as they are, and 0 gives the shares.
# Its model has the `temperature`, and for each prototype the log of its class's share as `priors`.

#' @param probabilities A matrix with one column a class.
#' @param temperature A number.
#' @param shares A numeric vector: the classes' shares.
#' @noRd
tempered <- function(probabilities, temperature, shares) {
  logs <- temperature * log(probabilities + 1e-300) +
    rep((1 - temperature) * log(shares + 1e-300), each = nrow(probabilities))
  logs[, shares == 0] <- -Inf
  odds <- exp(logs + row_minima(-logs))
  odds / rowSums(odds)
}

tempered_probabilities <- function(fit, x, threads) {
  model <- fit$model
  shares <- replace(numeric(length(fit$response$levels)), model$class, exp(model$priors))
  tempered(mixture_probabilities(fit, x, threads), model$temperature, shares)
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
