# Chooses a transfer by cross-validation. Each fold learns its own scaling, gaps, models and
# transfers, and is judged by the smooth cost of its held-out rows, which varies less than their
# error.

# A larger table is subsampled for the choice.
choice_rows <- 2000

transfer_candidates <- function() {
  list(
    none = no_transfer(), fusion = transfer_fusion(), itml = transfer_itml(),
    regression = transfer_regression(), `regression (weight 1)` = transfer_regression(weight = 1)
  )
}

#' @inheritParams learn
#' @return A list with the chosen `transfer`, its `label`, and the `table` of all candidates.
#' @noRd
choose_transfer <- function(encoded, spec) {
  candidates <- transfer_candidates()
  encoded <- data_rows(encoded, choice_subsample(encoded))
  scheme <- spec$transfer$folds %||% inner_splits(encoded, repeats = 3)
  splits <- make_splits(scheme, encoded)
  judge <- function(split) fold_costs(encoded, split, spec, candidates)
  costs <- map_jobs(splits, judge, "Choosing a transfer", spec$control$progress, remote = FALSE)
  table <- gain_table(costs, splits, encoded, spec, names(candidates))
  clear <- which(table$gain > table$se)
  best <- if (length(clear)) clear[which.max(table$gain[clear])] else 1
  list(transfer = candidates[[best]], label = names(candidates)[best], table = table)
}

# Rows with privileged values come first, up to half of the subsample.
choice_subsample <- function(encoded) {
  count <- length(encoded$y)
  if (count <= choice_rows) {
    return(seq_len(count))
  }
  some <- function(rows, most) rows[sample.int(length(rows), min(length(rows), most))]
  blank <- blank_rows(encoded$privileged_x)
  room <- choice_rows - min(length(blank), choice_rows / 2)
  taught <- some(filled_rows(encoded$privileged_x), room)
  sort(c(taught, some(blank, choice_rows - length(taught))))
}

# A matrix with one row a held-out row and one column a candidate; NULL if the fold cannot teach.
fold_costs <- function(encoded, split, spec, candidates) {
  hold_out(encoded, split, function(train, test) {
    training <- prepare_training(train, spec)
    teacher <- learn_teacher(train, training, spec)
    do.call(cbind, lapply(if (!is.null(teacher)) candidates, function(transfer) {
      model <- train_with(training, spec, transfer, teacher)$model
      distances <- distances_to(model, training$scaler, test$x, spec)
      rule <- judging_rule(spec, model, test$y)
      core_rule(distances, model$class, core_labels(test$y), rule, model$offsets)$cost
    }))
  })$value
}

# A likelihood model's own cost; for the others, the default one for this kind of response.
judging_rule <- function(spec, model, y) {
  if (spec$rule$probabilistic) {
    return(c(spec$rule$options(list(spec = spec, model = model)), classes = nlevels(y)))
  }
  rule <- parts$rule[[if (spec$rule$ordinal) "thresholds" else "margin"]]
  shared <- list(name = rule$name, classes = nlevels(y), negligible = 0)
  c(shared, rule$defaults[c("activation", "slope")])
}

# Each candidate's mean held-out cost, and its paired gain over none with a standard error over
# rows, or over groups if there are any.
gain_table <- function(costs, splits, encoded, spec, labels) {
  rows <- unlist(lapply(splits[lengths(costs) > 0], `[[`, "test"))
  if (!length(rows)) {
    return(data.frame(transfer = labels, cost = NA_real_, gain = NA_real_, se = NA_real_))
  }
  judged <- sort(unique(rows))
  costs <- rowsum(do.call(rbind, costs), rows) / tabulate(rows)[judged]
  weights <- weighted_targets(encoded$y, encoded$weights, spec$class_weights)$weights[judged]
  weights <- weights / sum(weights)
  gains <- costs[, 1] - costs
  errors <- rowsum(weights * centred(gains, weights), encoded$groups[judged] %||% judged)
  data.frame(
    transfer = labels, cost = colSums(weights * costs), gain = colSums(weights * gains),
    se = sqrt(colSums(errors^2) * nrow(errors) / (nrow(errors) - 1)), row.names = NULL
  )
}
