# Effects with their intervals. A model that predicts well is shrunk, and refits of it would show
# how little it moves, and not how far it is from the truth. So both come from an unshrunk
# regression. Ordered classes get one for each cut between them.

#' @param raw Raw data.
#' @param fit Their fit.
#' @param contrasts A list from `read_contrasts()`.
#' @param level A number: the confidence level.
#' @return A list with the matrices `estimate`, `lower` and `upper`, laid out as by
#'   `mean_changes()`, and for each contrast `NA` or the `reason` why it has none.
#' @noRd
regression_effects <- function(raw, fit, contrasts, level) {
  basis <- regression_basis(raw, fit, contrasts)
  shifts <- setting_shifts(contrasts, basis, fit)
  table <- contrasts$table
  reason <- unlist(Map(
    unidentified, shifts[table$from], shifts[table$to], contrasts$sides, MoreArgs = list(basis)
  ))
  target <- target_matrix(response_rows(raw$y, basis$places))
  effects_on <- function(y, classes) {
    model <- grown_regression(y, basis)
    lapply(classes, class_effects, model, basis, shifts, contrasts, level)
  }
  seen <- which(colSums(target) > 0)
  if (has_cuts(fit$response) || ncol(target) == 2) {
    below <- asplit(pmin(cumulative(target), 1), 2)[-ncol(target)]
    cuts <- lapply(below, function(own) effects_on(cbind(own, 1 - own), 2)[[1]])
    none <- list(lapply(cuts[[1]], `*`, 0))
    each <- c(Map(between_cuts, c(none, cuts), c(cuts, none)), if (length(cuts) > 1) cuts)
  } else {
    each <- effects_on(target[, seen], seq_along(seen))
    each <- replace(rep(list(lapply(each[[1]], `*`, 0)), ncol(target)), seen, each)
  }
  stacked <- function(name) matrix(unlist(lapply(each, `[[`, name)), nrow(table))
  c(Map(stacked, c("estimate", "lower", "upper")), list(reason = reason))
}

# The logits that one regression has.
logit_count <- function(y) if (is.ordered(y)) 1 else length(observed_classes(y)) - 1

#' All the features' values in the rows that the regression learns from
#' @inheritParams regression_effects
#' @return A list with the `features`, their matrix `x` with each column's feature as its `owner`,
#'   and the same for the rows that effects are `averaged` over. The `base` columns are independent,
#'   with the `inverse` of their moments, and the `aliased` ones are those times `aliases`. `rows`
#'   is as `firth_logistic()` takes it, for these `places` in the raw data.
#' @noRd
regression_basis <- function(raw, fit, contrasts) {
  sample <- weighted_sample(
    raw$weights, limits$regression_cells %/% (length(fit$design$columns) + 200)
  )
  rows <- list(
    weights = sample$weights, group = raw$groups[sample$rows],
    counted = !identical(raw$weighting, "sampling") && length(sample$rows) == length(raw$y)
  )
  x <- quietly(encode(fit$design, raw$frame))
  events <- vapply(split(seq_along(raw$y), raw$y), evidence_count, 1, raw = raw)
  events <- min(sum(events) / 2, sum(events) - max(events)) / logit_count(raw$y)
  kinds <- regression_features(x, fit, raw$weights, events)
  features <- c(kinds$base, kinds$optional)
  values <- function(rows) c(list(1), feature_values(features, table_rows(x, rows)))
  all <- values(sample$rows)
  owner <- rep(seq_along(all) - 1, vapply(all, NCOL, 1L))
  all <- do.call(cbind, all)
  own <- which(owner <= length(kinds$base))
  gram <- weighted_gram(all[, own, drop = FALSE], proportions(rows$weights))
  base <- independent_columns(gram)
  inverse <- chol2inv(chol(gram[base, base]))
  list(
    features = features, x = all, owner = owner, averaged = do.call(cbind, values(contrasts$rows)),
    base = base, inverse = inverse, aliased = own[-base], optional = seq_along(owner)[-own],
    aliases = inverse %*% gram[base, -base, drop = FALSE], rows = rows, places = sample$rows
  )
}

# For each setting, the columns of the basis that it moves as `at`, and `by` how much in each row.
setting_shifts <- function(contrasts, basis, fit) {
  reads <- lapply(basis$features, `[[`, "reads")
  readers <- rep(seq_along(reads), lengths(reads))
  count <- length(contrasts$rows)
  unlist(recursive = FALSE, lapply(contrasts$inputs, function(input) {
    moved <- unique(readers[unlist(reads) %in% input$columns])
    at <- which(basis$owner %in% moved)
    values <- do.call(cbind, feature_values(basis$features[moved], input$x))
    lapply(seq_len(nrow(values) / count) - 1, function(k) {
      own <- values[k * count + seq_len(count), , drop = FALSE]
      list(at = at, by = own - basis$averaged[, at, drop = FALSE])
    })
  }))
}

# Why the rows cannot tell the effect of going `from` one setting `to` another, or NA. `sides` is
# NULL, or the rows that have each.
unidentified <- function(from, to, sides, basis) {
  # With unequal shares, changes of opposite signs cannot cancel.
  shares <- proportions(2 + sin(seq_len(nrow(to$by))))
  change <- replace(numeric(ncol(basis$x)), to$at, shares %*% (to$by - from$by))
  if (all(change == 0)) {
    "unchanged"
  } else if (any(abs(change[basis$aliased] - change[basis$base] %*% basis$aliases) > 1e-5)) {
    "redundant"
  } else if (length(sides) && lie_apart(sides, which(basis$base %in% to$at), basis)) {
    "apart"
  } else {
    NA_character_
  }
}

# Whether the base columns other than their `own` tell two sets of rows apart without an error.
lie_apart <- function(sides, own, basis) {
  sides <- lapply(sides, function(rows) which(basis$places %in% rows))
  if (!length(own) || min(lengths(sides)) == 0) {
    return(FALSE)
  }
  x <- lapply(sides, table_rows, x = table_columns(as_table(basis$x), basis$base))
  means <- lapply(x, function(one) core_summary(one, rep(1, n_rows(one)))$mean)
  gap <- means[[2]] - means[[1]]
  axis <- basis$inverse %*% gap
  axis <- axis - basis$inverse[, own, drop = FALSE] %*% solve(basis$inverse[own, own], axis[own])
  by_chance <- stats::qchisq(0.999, length(gap)) * sum(1 / lengths(sides))
  sum(axis * gap) > by_chance && max(core_project(x[[1]], axis)) < min(core_project(x[[2]], axis))
}

# The regression on the base columns, and on those optional ones that a score test clearly asks for.
# It has the `used` columns, and their matrix `x`.
grown_regression <- function(y, basis) {
  used <- basis$base
  model <- NULL
  for (round in 0:limits$regression_rounds) {
    x <- basis$x[, used, drop = FALSE]
    model <- c(firth_logistic(x, y, basis$rows, model$coefficients), list(used = used, x = x))
    wanted <- if (round < limits$regression_rounds) wanted_columns(model, basis)
    if (!length(wanted)) break
    used <- c(used, wanted)
  }
  model
}

# At most one column of each feature.
wanted_columns <- function(model, basis) {
  used <- model$used
  others <- setdiff(basis$optional, used)
  spreads <- model$total * model$prob * (1 - model$prob)
  gram <- weighted_gram(basis$x, rowSums(spreads))
  fitted <- tcrossprod(inverse_root(gram[used, used])) %*% gram[used, others, drop = FALSE]
  left <- gram[others, others, drop = FALSE] - crossprod(gram[used, others, drop = FALSE], fitted)
  scores <- core_cross(as_table(basis$x), model$residuals)
  scores <- scores[others, , drop = FALSE] - crossprod(fitted, scores[used, , drop = FALSE])
  # A rough test is cheap, and picks the few that get the right one.
  rough <- scale_columns(scores^2, 1 / colSums(spreads)) / diag(left)
  best <- intersect(order(row_minima(-rough)), which(diag(left) > 1e-6 * diag(gram)[others]))
  least <- stats::qchisq(1 - 0.05 / length(others) / (ncol(scores) - 1), 1)
  best <- Filter(function(at) {
    class <- which.max(rough[at, ])
    own <- basis$x[, others[at]] - drop(times(model$x, fitted[, at]))
    factors <- outer(own, seq_len(ncol(scores)) == class)
    scores[at, class]^2 > least * score_spread(factors, model, basis$rows)$variance
  }, utils::head(best[!duplicated(basis$owner[others[best]])], 6))
  if (length(best)) {
    others[best[independent_columns(stats::cov2cor(left[best, best, drop = FALSE]))]]
  }
}

# Each contrast's `estimate`, `lower` and `upper` limit, and the `influence` of each unit on it.
class_effects <- function(class, model, basis, shifts, contrasts, level) {
  shares <- contrasts$shares
  x <- basis$averaged[, model$used, drop = FALSE]
  logits <- times(x, model$coefficients)
  each <- Map(function(from, to) {
    kept <- to$at %in% model$used
    at <- match(to$at[kept], model$used)
    moves <- list(from$by[, kept, drop = FALSE], to$by[, kept, drop = FALSE])
    chances <- function(beta, logits = times(x, beta)) {
      lapply(moves, function(by) softmax(logits + by %*% beta[at, , drop = FALSE]))
    }
    changes <- function(prob) prob[[2]][, class] - prob[[1]][, class]
    fitted <- chances(model$coefficients, logits)
    slopes <- lapply(fitted, function(prob) shares * prob[, class] * ((col(prob) == class) - prob))
    gradient <- core_cross(as_table(x), slopes[[2]] - slopes[[1]])
    gradient[at, ] <- gradient[at, ] + crossprod(moves[[2]], slopes[[2]]) -
      crossprod(moves[[1]], slopes[[1]])
    estimate <- sum(shares * changes(fitted))
    # The rows that are averaged over are a sample too.
    extra <- sum(shares * (changes(fitted) - estimate)^2) / contrasts$worth
    found <- logistic_interval(
      function(beta) sum(shares * changes(chances(beta))), gradient, model$x, model, basis$rows,
      level, extra
    )
    list(
      estimate = estimate, lower = min(found$limits, estimate), upper = max(found$limits, estimate),
      influence = found$influence
    )
  }, shifts[contrasts$table$from], shifts[contrasts$table$to])
  sapply(names(each[[1]]), function(name) sapply(each, `[[`, name), simplify = FALSE)
}

# The effects on the level that lies between two cuts. The limits are Zou and Donner's.
between_cuts <- function(low, high) {
  product <- function(a, b) colSums(a$influence * b$influence)
  correlation <- product(low, high) / sqrt(product(low, low) * product(high, high) + 1e-300)
  reach <- function(a, b) sqrt(pmax(a^2 + b^2 - 2 * correlation * a * b, 0))
  estimate <- low$estimate - high$estimate
  list(
    estimate = estimate,
    lower = pmax(estimate - reach(low$estimate - low$lower, high$upper - high$estimate), -1),
    upper = pmin(estimate + reach(low$upper - low$estimate, high$estimate - high$lower), 1)
  )
}
