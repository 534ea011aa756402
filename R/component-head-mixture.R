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
  rows <- spread_over(n_rows(x), limits$summary_rows)
  shares <- core_shares(model, table_rows(x, rows), classes, FALSE, 1L)
  drop(weights[rows] %*% shares) / sum(weights[rows])
}

# A distance's weight changes on the way from the mean row. It is taken as a secant over each of
# several steps, so that the contributions still add up exactly.
mixture_lead <- function(model, z, distances, sides, steps = 16) {
  at <- function(share) core_distances(model, as_table(share * z), 1L)
  ends <- list(at(0), at(0.5), distances)
  along <- function(s) {
    parabola <- c((1 - s) * (1 - 2 * s), 4 * s * (1 - s), s * (2 * s - 1))
    pmax(Reduce(`+`, Map(`*`, parabola, ends)), 0)
  }
  squares <- products <- 0 * distances
  for (step in seq_len(steps)) {
    stretch <- lapply((step - 1:0) / steps, along)
    weights <- secants(model, stretch, sides$winner) - secants(model, stretch, sides$rival)
    squares <- squares + weights * (2 * step - 1) / steps^2
    products <- products + weights / steps
  }
  lead <- function(logs) side_sums(logs, sides$winner) - side_sums(logs, sides$rival)
  list(
    squares = squares, products = products, lead = lead(log_shares(model, distances)),
    baseline = lead(log_shares(model, ends[[1]]))
  )
}

side_sums <- function(logs, side) log_row_sums(replace(logs, !side, -Inf))

# Weights under which the changes in the distances over a `stretch` add up to that in the log of one
# side's summed shares.
secants <- function(model, stretch, side) {
  logs <- lapply(stretch, log_shares, model = model)
  damping <- log_log_mean(lapply(stretch, function(distances) log1p(distances / model$nu)))
  totals <- log_log_mean(lapply(logs, side_sums, side))
  replace(-exp(log_log_mean(logs) - totals - damping), !side, 0)
}

# The log of (a - b) / (log a - log b), from the two logs.
log_log_mean <- function(logs) {
  apart <- pmax(abs(logs[[1]] - logs[[2]]), 1e-300)
  pmax(logs[[1]], logs[[2]]) + log(-expm1(-apart) / apart)
}

register_mixture <- function(name, decision) {
  register_head(
    name, mixture_probabilities, mixture_scores, "log probability", mixture_lead, decision,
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
