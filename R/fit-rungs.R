# Judges the rungs of a ladder on held-out rows.

# An environment with what a climb needs. It collects the arguments that it has `seen`, and the
# outcomes of the rungs that it has `tried`. Once there are any, it is `at` one of them.
new_ladder <- function(raw, arguments, setup) {
  raw <- as_cases(raw, limits$ladder_rows / 2)
  table <- ladder_size(raw, setup$design)
  raw <- sampled_rows(raw, limits$ladder_rows)
  splits <- ladder_splits(raw)
  rows <- as.integer(unlist(lapply(splits, `[[`, "test")))
  totals <- class_totals(raw$y, raw$weights)
  y <- response_rows(raw$y, rows)
  arguments$control <- read_control(arguments$control)
  list2env(list(
    arguments = arguments, table = replace(table, "weight", sum(totals)),
    folds = lapply(splits, split_sides, data = raw, memo = TRUE),
    ordinal = setup$spec$rule$ordinal, seen = list(), tried = list(),
    first_count = max(length(setup$spec$points$class), sum(setup$spec$prototypes)),
    shares = proportions(totals), target = target_matrix(y),
    held = list(weights = raw$weights[rows], row = raw$row[rows], group = raw$groups[rows])
  ))
}

# Five folds of a small table, three of a larger one, and one quarter of a large one, unless that
# would hold few groups, or few rows outside the largest class. Rows are dealt in their order. NULL
# if they are too few.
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
  size <- min(rows, 10 * units, 4 * (rows - max(tabulate(raw$y))))
  if (size >= limits$ladder_fold_rows[2]) splits[length(splits)] else splits
}

# Fits a rung in every fold, and adds its outcome to those tried. Returns FALSE instead if it is not
# new, or if the user's own settings rule it out. Its prototypes stay free, since averaging them
# changes the loss little and would double the time.
judge_rung <- function(ladder, rung) {
  arguments <- rung_arguments(rung, ladder$arguments, ladder$table)
  if (any(vapply(ladder$seen, identical, TRUE, arguments))) {
    return(FALSE)
  }
  ladder$seen <- c(ladder$seen, list(arguments))
  if (!is.null(ladder$report)) ladder$report(length(ladder$tried))
  # These fits are only compared and calibrated, and so they stop sooner than the final one.
  arguments <- rung_arguments(rung, ladder$arguments, ladder$table, 1e-3 * cost_scale(ladder))
  earlier <- earlier_results(ladder, rung)
  results <- in_folds(ladder, function(train, test, fold) {
    setup <- read_setup(train, arguments)
    spec <- setup$spec
    teachers <- new_teachers(setup$encoded, spec)
    learnt <- learn(teachers, spec, spec$transfer, earlier[[fold]]$value$learnt)
    shares <- held_shares(learnt, setup$design, test)
    list(learnt = learnt, spec = spec, design = setup$design, probabilities = shares)
  })
  if (all(has_failed(results))) {
    return(FALSE)
  }
  outcome <- list(rung = rung, arguments = arguments, results = results)
  ladder$tried <- c(ladder$tried, list(c(outcome, calibrated(ladder, results))))
  TRUE
}

# A rung starts from the models of the current one. Measured: metrics that part from a trained
# shared one end worse than those that start afresh, and a plain metric has axes of its own.
earlier_results <- function(ladder, rung) {
  current <- if (!is.null(ladder$at)) ladder$tried[[ladder$at]]
  if (!rung$plain && identical(current$rung$local, rung$local)) current$results
}

# About the cost at which a fit will end, so that a nearly perfect model still trains to its end.
cost_scale <- function(ladder) {
  losses <- if (is.null(ladder$at)) 0.7 * share_losses(ladder) else ladder$tried[[ladder$at]]$losses
  cuts <- if (ladder$ordinal) length(ladder$shares) - 1 else 1
  cuts * max(0.02, stats::weighted.mean(losses, ladder$held$weights))
}

# The temperature of the current rung once its prototypes are averages.
averaged_temperature <- function(ladder) {
  results <- ladder$tried[[ladder$at]]$results
  calibrated(ladder, in_folds(ladder, function(train, test, fold) {
    found <- results[[fold]]$value
    learnt <- finish_model(found$learnt, found$spec)
    list(probabilities = held_shares(learnt, found$design, test))
  }))$temperature
}

in_folds <- function(ladder, judge) {
  work <- function(fold) hold_out(ladder$folds[[fold]], judge, fold)
  map_jobs(as.list(seq_along(ladder$folds)), work, NULL, progress = FALSE, remote = FALSE)
}

held_shares <- function(learnt, design, test) {
  x <- remembered(test$memo, list(design$columns, learnt$scaler), {
    standardise(add_flags(measured_table(test, design), design), learnt$scaler)
  })
  core_shares(learnt$model, bend(x, learnt$model$curves), nlevels(test$y), TRUE, 1L)
}

# The held-out `losses` at the best `temperature`. A fold that failed gives the class shares, and so
# does one whose training rows lack a row's class.
calibrated <- function(ladder, results) {
  probabilities <- do.call(rbind, Map(function(result, fold) {
    result$value$probabilities %||% matrix(0, length(fold$test$y), length(ladder$shares))
  }, results, ladder$folds))
  unknown <- !(rowSums(ladder$target * probabilities) > 0) %in% TRUE
  probabilities[unknown, ] <- rep(ladder$shares, each = sum(unknown))
  at <- tempering(probabilities, ladder$shares)
  temperature <- best_temperature(at, ladder)
  losses <- row_losses(at(temperature), ladder$target, ladder$ordinal)
  list(temperature = temperature, losses = losses)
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
best_temperature <- function(probabilities_at, ladder) {
  weights <- ladder$held$weights
  doubt <- 0.5 / (sum(weights) + 1)
  target <- (1 - doubt) * ladder$target + rep(doubt * ladder$shares, each = length(weights))
  counts <- weights * scored_events(target, ladder$ordinal)
  loss <- function(temperature) {
    -sum(counts * log(scored_events(probabilities_at(temperature), ladder$ordinal) + 1e-15))
  }
  stats::optimize(loss, c(0, 8), tol = 0.02)$minimum
}

# The losses of giving every row the class shares.
share_losses <- function(ladder) {
  row_losses(outer(rep(1, nrow(ladder$target)), ladder$shares), ladder$target, ladder$ordinal)
}

# The rungs that were tried, and last the class shares.
ladder_comparison <- function(ladder) {
  losses <- c(lapply(ladder$tried, `[[`, "losses"), list(share_losses(ladder)))
  compare_by_row(do.call(cbind, losses), ladder$held)
}
