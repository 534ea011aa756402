# Every prototype has a share of a row, and a class's probability is the sum of its prototypes'.

# The log of each prototype's unnormalised share.
log_shares <- function(model, distances) {
  rep(model$offsets, each = nrow(distances)) -
    if (model$nu == Inf) distances else model$nu * log1p(distances / model$nu)
}

mixture_probabilities <- function(fit, x, threads) {
  shares <- core_shares(fit$model, x, length(fit$response$levels), TRUE, threads)
  if (anyNA(shares)) refuse_overflow(which(is.na(rowSums(shares))))
  shares
}

# The log of each owner's summed shares.
mixture_scores <- function(model, distances, owner) {
  logs <- log_shares(model, distances)
  sums <- lapply(unique(owner), function(k) log_row_sums(logs[, owner == k, drop = FALSE]))
  matrix(unlist(sums), nrow(logs), length(sums))
}

# Each prototype's mean share of the rows.
prototype_shares <- function(model, x, weights, classes) {
  sample <- weighted_sample(weights, limits$summary_rows)
  shares <- core_shares(model, table_rows(x, sample$rows), classes, FALSE, 1L)
  drop(sample$weights %*% shares) / sum(sample$weights)
}

register_mixture <- function(name, decision) {
  register_head(
    name, mixture_probabilities, mixture_scores, "log odds", decision,
    portable = function(fit) list(kind = "likelihood", nu = if (fit$model$nu < Inf) fit$model$nu),
    is_sound = function(fit) {
      model <- fit$model
      is.double(model$nu) && isTRUE(model$nu > 0) && are_finite(model$offsets, length(model$class))
    },
    shares = prototype_shares
  )
}

# The literature's methods give the class of the nearest prototype all the same.
register_mixture("mixture", function(fit) "nearest")
register_mixture("most_probable", function(fit) if (rule_of(fit)$ordinal) "median" else "mode")
