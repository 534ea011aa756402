# Takes out the prototypes of a self-sizing model that a reader would not miss.

#' A prototype goes if it has very few rows of its own, or if another of its class can stand in
#' @param learnt A list from `new_learnt()`.
#' @param encoded Encoded data.
#' @param asked A flag: did the user ask for so many? Then only those without rows go.
#' @noRd
pruned <- function(learnt, encoded, asked) {
  model <- learnt$model
  if (!anyDuplicated(model$class)) {
    return(learnt)
  }
  rows <- sampled_rows(encoded, limits$summary_rows, order(encoded$y))
  x <- model_rows(rows$x, learnt)
  distances <- core_distances(model, x, 1L)
  mixture <- new_mixture(core_shares(model, x, nlevels(rows$y), FALSE, 1L), model$class, rows)
  allowance <- if (asked) -Inf else 0.001 * mixture$loss + 0.5
  kept <- seq_along(model$class)
  for (k in order(mixture$masses)) {
    kin <- setdiff(kept[model$class[kept] == model$class[k]], k)
    if (!length(kin)) next
    after <- handed_over(mixture, k, kin)
    at <- which(as.integer(rows$y) == model$class[k])
    own <- at[distances[at, k] < row_minima(distances[at, kin, drop = FALSE])]
    is_small <- individuals(data_rows(rows, own), 1 + 0 * own, 1) < limits$least_described_rows
    if (is_small || after$loss - mixture$loss < allowance) {
      kept <- setdiff(kept, k)
      mixture <- after
    }
  }
  model$offsets <- model$offsets + log(mixture$factors)
  learnt$resume$anchor <- optional(some_points, learnt$resume$anchor, kept)
  replace(learnt, "model", list(some_prototypes(model, kept)))
}

# The prototypes' `shares` of some rows, each to be multiplied by its one of the `factors`. Their
# sum over a row's own class, and over all, give the `loss`.
new_mixture <- function(shares, class, rows) {
  target <- target_matrix(rows$y)[, class, drop = FALSE]
  shares <- shares + 1e-100
  with_loss(list(
    shares = shares, target = target, weights = rows$weights, factors = rep(1, length(class)),
    masses = colSums(rows$weights * shares), own = rowSums(shares * target), all = rowSums(shares)
  ))
}

with_loss <- function(mixture) {
  right <- pmax(mixture$own, 0) / pmax(mixture$all, mixture$own, 1e-100)
  replace(mixture, "loss", -sum(mixture$weights * log(right + 1e-15)))
}

# The mixture once the most similar of its `kin` has taken over prototype k's mass.
handed_over <- function(mixture, k, kin) {
  shares <- mixture$shares
  others <- shares[, kin, drop = FALSE]
  heir <- kin[which.max(crossprod(others, shares[, k]) / sqrt(colSums(others^2)))]
  gain <- mixture$masses[k] / mixture$masses[heir]
  mixture$factors[heir] <- mixture$factors[heir] + gain * mixture$factors[k]
  change <- mixture$factors[k] * (gain * shares[, heir] - shares[, k])
  mixture$own <- mixture$own + change * mixture$target[, k]
  mixture$all <- mixture$all + change
  with_loss(mixture)
}
