# Judges the rungs of a ladder on held-out rows.

# An environment with what a climb needs. It collects the arguments that it has `seen`, and the
# outcomes of the rungs that it has `tried`.
new_ladder <- function(raw, arguments, setup) {
  is_counts <- is.null(raw$time_lag) && is_table_of_counts(raw, setup$encoded$x)
  if (is_counts) raw <- as_cases(raw, limits$ladder_rows / 2)
  table <- ladder_size(raw, setup$design)
  raw <- data_rows(raw, spread_over(length(raw$y), limits$ladder_rows))
  splits <- ladder_splits(raw)
  rows <- as.integer(unlist(lapply(splits, `[[`, "test")))
  totals <- class_totals(raw$y, raw$weights)
  factors <- class_factors(setup$spec$class_weights, totals)
  y <- response_rows(raw$y, rows)
  # These fits are only compared and calibrated.
  arguments$control <- read_control(arguments$control)
  arguments$control$tolerance <- arguments$control$tolerance %||% rough_tolerance
  list2env(list(
    raw = raw, arguments = arguments, table = replace(table, "weight", sum(totals)),
    splits = splits, ordinal = setup$spec$rule$ordinal, seen = list(), tried = list(),
    first_count = max(length(setup$spec$points$class), sum(setup$spec$prototypes)),
    shares = proportions(totals * (factors %||% 1)), target = target_matrix(y),
    held = list(
      weights = weighted_targets(y, raw$weights[rows], factors)$weights, row = raw$row[rows],
      group = raw$groups[rows]
    )
  ))
}

# Five folds of a small table, three of a larger one, and one quarter of a large one, unless that
# would hold few groups. Rows are dealt in their order. NULL if they are too few.
ladder_splits <- function(raw) {
  rows <- length(raw$y)
  units <- length(unique(raw$groups %||% raw$row))
  if (rows < limits$least_ladder_rows || units < 2) {
    return(NULL)
  }
  scheme <- inner_splits(raw, 1)
  if (is.null(raw$time_lag)) {
    scheme$folds <- min(units, c(5, 3, 4)[findInterval(rows, c(0, limits$ladder_fold_rows))])
    scheme$keys <- list(as.double(seq_len(rows)))
  }
  splits <- quietly(make_splits(scheme, raw))
  # Where each class lies in a group of its own, no split can judge it.
  judged <- unlist(lapply(splits, function(split) raw$y[split$test] %in% raw$y[split$train]))
  if (mean(judged) < 0.5) {
    return(NULL)
  }
  if (min(rows, 10 * units) >= limits$ladder_fold_rows[2]) splits[length(splits)] else splits
}

# Fits the rungs that are new in every split, and returns the places of those that could be fitted.
# A rung that the user's own settings rule out cannot.
judge_rungs <- function(ladder, rungs) {
  candidates <- lapply(rungs, rung_arguments, ladder$arguments, ladder$table)
  fresh <- !duplicated(c(ladder$seen, candidates))[length(ladder$seen) + seq_along(candidates)]
  if (!any(fresh)) {
    return(integer())
  }
  ladder$seen <- c(ladder$seen, unname(candidates[fresh]))
  results <- run_splits(
    ladder$raw, ladder$splits, judge_rung, "Choosing a size", ladder$arguments$control$progress,
    candidates[fresh], remote = FALSE
  )
  by_rung <- split(results, rep_len(seq_len(sum(fresh)), length(results)))
  found <- Filter(length, Map(rung_outcome, rungs[fresh], candidates[fresh], by_rung, list(ladder)))
  places <- stats::setNames(length(ladder$tried) + seq_along(found), names(found))
  ladder$tried <- c(ladder$tried, unname(found))
  places
}

judge_rung <- function(train, test, arguments) {
  fit <- fit_as_given(train, arguments, record = FALSE)
  x <- model_rows(add_flags(measured_table(test, fit$design), fit$design), fit)
  predict_probabilities(fit, x)
}

# A rung's held-out `losses` at its best `temperature`. It is NULL if it failed in every split, and
# gives the class shares in a split where it failed, or whose training rows lack a row's class.
rung_outcome <- function(rung, arguments, results, ladder) {
  if (all(has_failed(results))) {
    return(NULL)
  }
  probabilities <- do.call(rbind, Map(function(result, split) {
    result$value %||% matrix(0, length(split$test), length(ladder$shares))
  }, results, ladder$splits))
  unknown <- rowSums(ladder$target * probabilities) == 0
  probabilities[unknown, ] <- rep(ladder$shares, each = sum(unknown))
  losses_at <- function(temperature, target = ladder$target) {
    row_losses(tempered(probabilities, temperature, ladder$shares), target, ladder$ordinal)
  }
  temperature <- best_temperature(losses_at, ladder)
  losses <- losses_at(temperature)
  list(rung = rung, arguments = arguments, temperature = temperature, losses = losses)
}

# The rows' log losses: over the classes, or on average over the cuts between ordered ones.
row_losses <- function(probabilities, target, ordinal) {
  loss <- function(p, target) -rowSums(target * log(pmax(p, 1e-15)))
  if (!ordinal) {
    return(loss(probabilities, target))
  }
  cuts <- function(values) cumulative(values)[, -ncol(values), drop = FALSE]
  below <- cuts(probabilities)
  (loss(below, cuts(target)) + loss(1 - below, 1 - cuts(target))) / ncol(below)
}

# Half a row is spread over the classes, so that rows without an error give a finite temperature.
best_temperature <- function(losses_at, ladder) {
  weights <- ladder$held$weights
  doubt <- 0.5 / (sum(weights) + 1)
  target <- (1 - doubt) * ladder$target + rep(doubt * ladder$shares, each = length(weights))
  loss <- function(temperature) sum(weights * losses_at(temperature, target))
  stats::optimize(loss, c(0, 8), tol = 0.01)$minimum
}

# The rungs that were tried, and last the class shares.
ladder_comparison <- function(ladder) {
  shares <- outer(rep(1, nrow(ladder$target)), ladder$shares)
  losses <- lapply(ladder$tried, `[[`, "losses")
  losses <- c(losses, list(row_losses(shares, ladder$target, ladder$ordinal)))
  compare_by_row(do.call(cbind, losses), ladder$held)
}
