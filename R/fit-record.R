# What a fit remembers of its rows, which it does not keep.

# `fewer` says that there are fewer prototypes than were asked for.
training_record <- function(fit, learnt, setup, fewer = FALSE) {
  raw <- setup$raw
  encoded <- setup$encoded
  scaler <- learnt$training$scaler
  # The training data's own means serve if they have the true labels and every column, on a straight
  # scale. Otherwise the means are those of the observed values.
  own_means <- keeps_every_column(scaler) && is.null(scaler$compression) &&
    !is_relabelled(learnt) && !has_shapes(fit$model)
  bare <- fit[c("spec", "response", "scaler", "model", "link")]
  encoded$seen <- model_rows(encoded$x, fit)
  tally <- reduce_rows(
    encoded, tally_rows, bare, !own_means, combine = merged_tallies, label = "Measuring"
  )
  # A column that only unlabelled rows have is known by its centre.
  unseen <- intersect(scaler$active, which(tally$ranges[1, ] == Inf))
  centre <- original_units(matrix(0, length(scaler$active)), scaler)
  tally$ranges[, unseen] <- rep(centre[unseen], each = 2)
  means <- if (own_means) original_units(learnt$training$means, scaler)
  means <- means %||% (tally$sums / tally$observed)
  means[individuals(encoded, encoded$y, nlevels(encoded$y)) < limits$least_described_rows, ] <- NA
  fit$training$effects <- column_effects(fit, fit$design, encoded$seen, encoded$weights)
  leading <- leading_inputs(fit, limits$distributed_inputs)
  c(
    list(
      rows = tally$rows, dropped = raw$dropped - (learnt$privileged$unlabelled %||% 0L),
      kept = learnt$kept, means = means, ranges = tally$ranges,
      profile = profile_inputs(raw$frame, setup$design, encoded$weights, leading),
      predictions = prediction_distribution(fit, encoded),
      giveaway = if (tally$error < 0.02 * tally$weight) giveaway_inputs(raw, fit$design, leading),
      fewer = fewer, effects = fit$training$effects,
      subgroups = describe_subgroups(fit, c(encoded, raw["frame"]), leading)
    ),
    tally[c("counts", "totals", "filled", "predicted", "wins", "right_wins")],
    lapply(tally[c("shares", "error", "mae")], `/`, tally$weight)
  )
}

#' Counts and sums over some rows, and their `ranges`
#' @param encoded Encoded data: those in memory, which have been `seen` by the model, or a chunk.
#' @param fit A fit, which needs no record.
#' @param means A flag: are the classes' `sums` and `observed` weights wanted?
#' @noRd
tally_rows <- function(encoded, fit, means) {
  x <- encoded[["seen"]] %||% model_rows(encoded$x, fit)
  y <- encoded$y
  weights <- encoded$weights
  model <- fit$model
  winners <- core_winners(model, x, thread_count(fit$spec$control))
  is_nearest <- identical(own_decision(fit), "nearest")
  predicted <- if (is_nearest) model$class[winners] else predict_class(fit, x)
  errors <- abs(as.integer(predicted) - as.integer(y))
  size <- length(model$class)
  c(if (means) class_sums(encoded$x, y, weights)[c("sums", "observed")], list(
    rows = length(winners), weight = sum(weights), filled = missing_cells(encoded),
    totals = class_totals(y, weights),
    counts = tabulate(rows_by_class(y, weights)$class, nlevels(y)), ranges = core_ranges(encoded$x),
    predicted = tabulate(predicted, nlevels(y)), wins = tabulate(winners, size),
    right_wins = tabulate(winners[model$class[winners] == as.integer(y)], size),
    shares = if (is.null(head_of(fit)$shares)) {
      class_totals(new_factor(winners, as.character(seq_len(size))), weights)
    } else {
      sum(weights) * head_of(fit)$shares(model, x, weights, nlevels(y))
    },
    error = sum(weights[errors > 0]), mae = sum(weights * errors)
  ))
}

merged_tallies <- function(a, b) {
  replace(add_up(a, b), "ranges", list(wider_ranges(a$ranges, b$ranges)))
}

# A factor's missing value is one cell.
missing_cells <- function(encoded) {
  x <- encoded$x
  first <- which(!duplicated(encoded$column_groups))
  if (x$has_missing) sum(core_missing_by_row(table_columns(x, first))) else 0
}

# What a fit remembers of its privileged columns. `teachers` is NULL unless they could teach.
privileged_record <- function(setup, learnt, choice, teachers) {
  raw <- setup$raw
  done <- learnt$privileged
  spec <- setup$spec
  if (is.null(raw$privileged)) {
    return(NULL)
  }
  record <- list(
    terms = term_labels(raw$privileged), asked = spec$transfer$name,
    transfer = if (is.null(done)) "none" else (choice$transfer %||% spec$transfer)$name,
    use = done$use %||% "none", rows = 0L, weight = done$weight,
    unlabelled = done$unlabelled %||% 0L, evidence = choice$evidence, choice = choice$table,
    chosen = choice$label, labels = length(optional(observed_rows, setup$encoded$privileged_x))
  )
  if (!is.null(teachers)) {
    side <- teachers$side
    record$rows <- setup$encoded$stream$privileged_rows %||% length(side$rows)
    record$relevances <- list(
      before = teacher_relevances(teachers$plain, setup$design),
      privileged = teacher_relevances(side, setup$privileged_design)
    )
  }
  record
}

# `learnt` is from `train_model()`.
teacher_relevances <- function(learnt, design) {
  x <- bend(learnt$training$x, learnt$model$curves)
  effects <- column_effects(learnt, design, x, learnt$training$case_weights)
  c(column_relevances(learnt$model, learnt$scaler, design), list(effects = effects))
}
