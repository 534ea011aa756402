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
  shares <- core_shares(model, x, nlevels(rows$y), FALSE, 1L) + 1e-300
  distances <- core_distances(model, x, 1L)
  target <- target_matrix(rows$y)
  own <- rowSums(shares * target[, model$class])
  total <- rowSums(shares)
  loss <- function(own, total) -sum(rows$weights * log(own / total + 1e-15))
  allowance <- if (asked) -Inf else 0.001 * loss(own, total) + 0.5
  kept <- rep(TRUE, length(model$class))
  members <- function(k) {
    kin <- which(kept & model$class == model$class[k])
    at <- which(as.integer(rows$y) == model$class[k])
    at[kin[max.col(-distances[at, kin, drop = FALSE], "first")] == k]
  }
  cases <- if (isTRUE(rows$tabulated)) rows$weights else rep(length(encoded$y) / length(rows$y), length(rows$y))
  for (k in order(colSums(rows$weights * shares))) {
    kin <- setdiff(which(kept & model$class == model$class[k]), k)
    if (!length(kin)) next
    others <- shares[, kin, drop = FALSE]
    host <- kin[which.max(crossprod(others, shares[, k]) / sqrt(colSums(others^2) + 1e-300))]
    gain <- sum(rows$weights * shares[, k]) / sum(rows$weights * shares[, host])
    change <- gain * shares[, host] - shares[, k]
    after <- list(own = pmax(own + change * target[, model$class[k]], 0), total = pmax(total + change, 1e-300))
    is_small <- sum(cases[members(k)]) < limits$least_described_rows
    if (is_small || loss(after$own, after$total) - loss(own, total) < allowance) {
      kept[k] <- FALSE
      shares[, host] <- (1 + gain) * shares[, host]
      model$offsets[host] <- model$offsets[host] + log1p(gain)
      own <- after$own
      total <- after$total
    }
  }
  anchor <- learnt$resume$anchor
  if (length(anchor)) {
    learnt$resume$anchor[c("prototypes", "offsets")] <- list(anchor$prototypes[, kept, drop = FALSE], anchor$offsets[kept])
  }
  replace(learnt, "model", list(some_prototypes(model, which(kept))))
}
