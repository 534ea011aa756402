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

#' @param problem A list from `new_problem()`.
#' @param settings A list from `model_settings()`.
#' @return A list with the chosen `transfer`, its `label`, and the `table` of all candidates.
#' @noRd
choose_transfer <- function(problem, settings) {
  candidates <- transfer_candidates()
  problem <- problem_rows(problem, choice_subsample(problem))
  scheme <- settings$transfer$folds %||% inner_splits(problem, repeats = 3)
  splits <- make_splits(scheme, problem)
  shown <- settings$control$progress
  settings$control$progress <- FALSE
  judge <- function(split) fold_costs(problem, split, settings, candidates)
  costs <- map_jobs(splits, judge, "Choosing a transfer", shown, remote = FALSE)
  table <- gain_table(costs, splits, problem, settings, names(candidates))
  clear <- which(table$gain > table$se)
  best <- if (length(clear)) clear[which.max(table$gain[clear])] else 1
  # The teacher is still learnt when none wins, for relevances(of = "privileged").
  list(
    transfer = c(candidates[[best]], tried = TRUE), label = names(candidates)[best], table = table
  )
}

# Rows with privileged values come first, up to half of the subsample.
choice_subsample <- function(problem) {
  count <- length(problem$y)
  if (count <= choice_rows) {
    return(seq_len(count))
  }
  some <- function(rows, most) rows[sample.int(length(rows), min(length(rows), most))]
  blank <- blank_rows(problem$privileged)
  taught <- some(filled_rows(problem$privileged), choice_rows - min(length(blank), choice_rows / 2))
  sort(c(taught, some(blank, choice_rows - length(taught))))
}

# A matrix with one row a held-out row and one column a candidate; NULL if the fold cannot teach.
fold_costs <- function(problem, split, settings, candidates) {
  training <- problem_rows(problem, split$train)
  if (length(observed_classes(training$y)) < 2) {
    return(NULL)
  }
  sample <- tryCatch(prepare_sample(training, settings), lvq_error_data = function(error) NULL)
  teacher <- if (!is.null(sample)) quietly(learn_teacher(training, sample, settings))
  if (is.null(teacher)) {
    return(NULL)
  }
  labels <- as.integer(problem$y)[split$test] - 1L
  rule <- judging_rule(settings, problem$y)
  do.call(cbind, lapply(candidates, function(transfer) {
    model <- train_with(sample, settings, transfer, teacher)$model
    distances <- held_out_distances(model, sample, problem, split$test, settings)
    core_rule(distances, model$class, labels, rule)$cost
  }))
}

# The default cost for this kind of response, whatever the rule that trained the model.
judging_rule <- function(settings, y) {
  list(
    name = if (settings$rule$ordinal) "thresholds" else "margin", classes = nlevels(y),
    activation = "logistic", slope = default_slope(settings$rule), negligible = 0,
    tolerance = 0L, widths = c(1, 1, 1), gas_range = 0, kernel_variance = 0
  )
}

# Each candidate's mean held-out cost, and its paired gain over none with a standard error over
# rows, or over groups if there are any.
gain_table <- function(costs, splits, problem, settings, labels) {
  rows <- unlist(lapply(splits[lengths(costs) > 0], `[[`, "test"))
  if (!length(rows)) {
    return(data.frame(transfer = labels, cost = NA_real_, gain = NA_real_, se = NA_real_))
  }
  judged <- sort(unique(rows))
  costs <- rowsum(do.call(rbind, costs), rows) / tabulate(rows)[judged]
  weights <- training_weights(problem$y, problem$weights, settings$class_weights)[judged]
  weights <- weights / sum(weights)
  gains <- costs[, 1] - costs
  errors <- rowsum(weights * centred(gains, weights), problem$groups[judged] %||% judged)
  data.frame(
    transfer = labels, cost = colSums(weights * costs), gain = colSums(weights * gains),
    se = sqrt(colSums(errors^2) * nrow(errors) / (nrow(errors) - 1)), row.names = NULL
  )
}
