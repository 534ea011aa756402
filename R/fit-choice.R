# Chooses a transfer. A choice among near ties would follow the seed, so this has no random folds,
# asks first whether the privileged columns say anything, and leaves its favourite only for a clear
# reason.

# The least log Bayes factor for the privileged columns. Pure noise seldom reaches it.
least_evidence <- log(4)

# Measured: a transferred metric does a likelihood model more harm than good. For the others,
# fusion, ITML, and distillation without many unlabelled rows would win one choice in thirty, at
# most of the cost.
transfer_candidates <- function(spec, unlabelled) {
  metrics <- length(transfer_uses(spec)) && !spec$rule$learns_size
  candidates <- list(
    none = no_transfer(), regression = transfer_regression(),
    `regression (weight 1)` = transfer_regression(weight = 1), distil = transfer_distil()
  )
  candidates[c(TRUE, metrics, metrics, may_distil(spec) && (unlabelled || !metrics))]
}

#' @inheritParams learn
#' @return A list with the chosen `transfer`, its `label`, the `table` of all candidates, and the
#'   list from `distillation()` as `distilled`.
#' @noRd
choose_transfer <- function(encoded, spec) {
  distilled <- tryCatch(distillation(encoded, spec$rule$ordinal), lvq_error_data = function(e) NULL)
  unlabelled <- length(encoded$unlabelled$row) >= length(encoded$y) / 4
  candidates <- transfer_candidates(spec, unlabelled)
  encoded <- choice_subsample(encoded)
  splits <- make_splits(spec$transfer$folds %||% choice_splits(encoded, unlabelled), encoded)
  spec$control$tolerance <- spec$control$tolerance %||% rough_tolerance
  judge <- function(split) fold_costs(encoded, split, spec, candidates)
  costs <- map_jobs(splits, judge, "Choosing a transfer", spec$control$progress, remote = FALSE)
  gains_over <- gain_tables(costs, splits, encoded, spec, names(candidates))
  informative <- isTRUE(distilled$evidence > least_evidence)
  label <- if (informative) preferred_transfer(gains_over, unlabelled) else "none"
  list(transfer = candidates[[label]], label = label, table = gains_over(1), distilled = distilled)
}

# The favourite is what has gained most on real tables. Unlabelled rows help so often that they are
# used unless they clearly harm.
preferred_transfer <- function(gains_over, unlabelled) {
  table <- gains_over(1)
  favourites <- if (unlabelled) c("distil", "regression") else c("regression", "distil")
  at <- stats::na.omit(match(favourites, table$transfer))[1]
  allowance <- if (unlabelled && table$transfer[at] == "distil") 2 * table$se[at] else 0
  if (!isTRUE(table$gain[at] > -allowance)) at <- 1
  rivals <- gains_over(at)
  clear <- which(rivals$gain > 2 * rivals$se)
  table$transfer[c(clear[which.max(rivals$gain[clear])], at)[1]]
}

# Rows with privileged values come first, up to half of the subsample. Each class has its share.
choice_subsample <- function(encoded) {
  kept <- spread_over(length(encoded$unlabelled$row), limits$transfer_choice_rows / 4)
  encoded["unlabelled"] <- list(optional_rows(encoded$unlabelled, kept))
  if (length(encoded$y) <= limits$transfer_choice_rows) {
    return(encoded)
  }
  some <- function(rows, most) rows[order(encoded$y[rows])][spread_over(length(rows), most)]
  blank <- blank_rows(encoded$privileged_x)
  room <- limits$transfer_choice_rows - min(length(blank), limits$transfer_choice_rows / 2)
  taught <- some(observed_rows(encoded$privileged_x), room)
  data_rows(encoded, sort(c(taught, some(blank, limits$transfer_choice_rows - length(taught)))))
}

# Rows are dealt to the folds in an order that comes from their values, another in each repeat.
choice_splits <- function(encoded, unlabelled) {
  scheme <- inner_splits(encoded, if (unlabelled || length(encoded$y) > 200) 1 else 2)
  scaler <- new_scaler(core_summary(encoded$x, encoded$weights), TRUE)
  values <- core_matrix(rescale_table(encoded$x, scaler$center, scaler$scale))
  scheme$keys <- lapply(1:2, function(power) round(rowSums(values^power, na.rm = TRUE), 8))
  scheme
}

# A matrix with one row a held-out row and one column a candidate; NULL if the fold cannot teach.
fold_costs <- function(encoded, split, spec, candidates) {
  hold_out(encoded, split, function(train, test) {
    if (is.null(teaching_rows(train))) {
      return(NULL)
    }
    training <- prepare_training(train, spec)
    teacher <- if ("regression" %in% names(candidates)) learn_teacher(train, training, spec)
    do.call(cbind, lapply(candidates, function(transfer) {
      learnt <- learn_with(train, training, spec, transfer, teacher)
      distances <- distances_to(learnt, test$x, spec)
      rule <- judging_options(spec, learnt$model, nlevels(test$y))
      core_rule(distances, learnt$model$class, core_labels(test$y), rule, learnt$model$offsets)$cost
    }))
  })$value
}

# A function from one candidate's place to a table: each one's mean held-out cost, and its paired
# gain over that candidate with a standard error over rows, or over groups if there are any.
gain_tables <- function(costs, splits, encoded, spec, labels) {
  rows <- unlist(lapply(splits[lengths(costs) > 0], `[[`, "test"))
  if (!length(rows)) {
    unknown <- data.frame(transfer = labels, cost = NA_real_, gain = NA_real_, se = NA_real_)
    return(function(base) unknown)
  }
  judged <- sort(unique(rows))
  costs <- rowsum(do.call(rbind, costs), rows) / tabulate(rows)[judged]
  factors <- class_factors(spec$class_weights, class_totals(encoded$y, encoded$weights))
  weights <- weighted_targets(encoded$y, encoded$weights, factors)$weights[judged]
  weights <- weights / sum(weights)
  function(base) {
    gains <- costs[, base] - costs
    errors <- rowsum(weights * centred(gains, weights), encoded$groups[judged] %||% judged)
    data.frame(
      transfer = labels, cost = colSums(weights * costs), gain = colSums(weights * gains),
      se = sqrt(colSums(errors^2) * nrow(errors) / (nrow(errors) - 1)), row.names = NULL
    )
  }
}
