# Chooses a transfer. A choice among near ties would follow the seed, so this has no random folds,
# asks first whether the privileged columns say anything, and leaves its favourite only for a clear
# reason.

# The least log Bayes factor for the privileged columns. Pure noise seldom reaches it.
least_evidence <- log(4)

# Weak evidence from so few tested rows with a label does not show that a column is idle.
has_few_labels <- function(record) isTRUE(record[["labels"]] < limits$telling_rows)

# Measured: a transferred metric does a likelihood model more harm than good. For the others,
# fusion, ITML, and distillation without many unlabelled rows would win one choice in thirty, at
# most of the cost.
transfer_candidates <- function(spec, unlabelled) {
  metrics <- length(transfer_uses(spec)) && !spec$rule$learns_size
  candidates <- list(
    none = no_transfer(), regression = transfer_regression(),
    `regression (weight 1)` = transfer_regression(weight = 1), distil = transfer_distil()
  )
  candidates[c(TRUE, metrics, metrics, takes_soft_targets(spec) && (unlabelled || !metrics))]
}

#' @inheritParams learn
#' @param explained A flag: is the table wanted even if the evidence has settled the choice?
#' @return A list with the chosen `transfer`, its `label`, the privileged columns' `evidence`, and
#'   the `table` of all candidates.
#' @noRd
choose_transfer <- function(teachers, spec, explained) {
  options <- transfer_options(teachers, spec, explained)
  transfer_verdict(options, compare_transfers(choice_subsample(teachers$encoded), spec, options))
}

# The `candidates` that are worth comparing, and what the verdict follows besides their losses.
transfer_options <- function(teachers, spec, explained) {
  evidence <- tryCatch(teachers$distillation$evidence, lvq_error_data = function(error) NULL)
  informative <- isTRUE(evidence > least_evidence)
  unlabelled <- length(teachers$encoded$unlabelled$row) >= length(teachers$encoded$y) / 4
  candidates <- transfer_candidates(spec, unlabelled)
  list(
    candidates = if (informative || explained) candidates else candidates[1], evidence = evidence,
    informative = informative, unlabelled = unlabelled
  )
}

transfer_verdict <- function(options, costs) {
  labels <- names(options$candidates)
  label <- labels[1]
  if (options$informative) label <- preferred_transfer(costs, labels, options$unlabelled)
  table <- data.frame(
    transfer = labels, cost = costs$losses, gain = costs$losses[1] - costs$losses,
    se = vapply(seq_along(labels), costs$error, 1, 1), row.names = NULL
  )
  list(
    transfer = options$candidates[[label]], label = label, evidence = options$evidence,
    table = table
  )
}

# The favourite is what has gained most on real tables, and must beat no transfer, which comes first
# among the `labels`. Unlabelled rows help so often that they are used unless they clearly harm.
preferred_transfer <- function(costs, labels, unlabelled) {
  favourites <- if (unlabelled) c("distil", "regression") else c("regression", "distil")
  favourite <- stats::na.omit(match(favourites, labels))[1]
  kept <- if (unlabelled && labels[favourite] == "distil") {
    close_to_best(costs, 2, c(favourite, 1))
  } else {
    close_to_best(costs, 0, c(1, favourite))
  }
  labels[c(close_to_best(costs, 2, union(c(kept, 1)[1], order(costs$losses))), 1)[1]]
}

# A comparison of the candidates' held-out costs, which are NA if no fold could teach.
compare_transfers <- function(encoded, spec, options) {
  candidates <- options$candidates
  splits <- make_splits(
    spec$transfer$folds %||% choice_splits(encoded, options$unlabelled), encoded
  )
  spec$control$tolerance <- spec$control$tolerance %||% rough_tolerance
  judge <- function(train, test) fold_costs(train, test, spec, candidates)
  found <- run_splits(
    encoded, splits, judge, "Choosing a transfer", spec$control$progress, remote = FALSE
  )
  costs <- lapply(found, `[[`, "value")
  rows <- unlist(lapply(splits[lengths(costs) > 0], `[[`, "test"))
  if (!length(rows)) {
    return(unknown_losses(length(candidates)))
  }
  judged <- sort(unique(rows))
  factors <- class_factors(spec$class_weights, class_totals(encoded$y, encoded$weights))
  compare_by_row(rowsum(do.call(rbind, costs), rows) / tabulate(rows)[judged], list(
    weights = weighted_targets(encoded$y, encoded$weights, factors)$weights[judged],
    group = encoded$groups[judged] %||% judged
  ))
}

# A matrix with one row a held-out row and one column a candidate; NULL with nothing to compare.
fold_costs <- function(train, test, spec, candidates) {
  if (length(candidates) < 2 || is.null(usable_privileged_rows(train))) {
    return(NULL)
  }
  teachers <- new_teachers(train, spec)
  # Teachers draw their seeds before any student, as in the final fit.
  mget(unlist(lapply(candidates, function(one) transfer_of(one)$teacher)), teachers)
  do.call(cbind, lapply(candidates, function(transfer) {
    learnt <- learn(teachers, spec, transfer)
    model <- learnt$model
    rule <- judging_options(spec, model, nlevels(test$y))
    distances <- distances_to(learnt, test$x, spec)
    core_rule(distances, model$class, core_labels(test$y), rule, model$offsets)$cost
  }))
}

# Rows with privileged values come first, up to half of the subsample. Each class has its share.
choice_subsample <- function(encoded) {
  encoded <- as_cases(encoded)
  extra <- optional(sampled_rows, encoded$unlabelled, limits$transfer_choice_rows / 4)
  encoded["unlabelled"] <- list(extra)
  if (length(encoded$y) <= limits$transfer_choice_rows) {
    return(encoded)
  }
  weights <- 0 * encoded$weights
  take <- function(rows, most) {
    rows <- rows[order(encoded$y[rows])]
    sample <- weighted_sample(encoded$weights[rows], most)
    replace(weights, rows[sample$rows], sample$weights)
  }
  blank <- blank_rows(encoded$privileged_x)
  room <- limits$transfer_choice_rows - min(length(blank), limits$transfer_choice_rows / 2)
  weights <- take(observed_rows(encoded$privileged_x), room)
  weights <- take(blank, limits$transfer_choice_rows - sum(weights > 0))
  data_rows(replace(encoded, "weights", list(weights)), which(weights > 0))
}

# Rows are dealt to the folds in an order that comes from their values, another in each repeat.
choice_splits <- function(encoded, unlabelled) {
  scheme <- inner_splits(encoded, if (unlabelled || length(encoded$y) > 200) 1 else 2)
  x <- table_columns(encoded$x, compact_columns(encoded))
  scaler <- new_scaler(core_summary(x, encoded$weights), TRUE)
  values <- core_matrix(rescale_table(x, scaler$center, scaler$scale))
  scheme$keys <- lapply(1:2, function(power) round(rowSums(values^power, na.rm = TRUE), 8))
  scheme
}
