# What a fit can tell of rows that it should not be trusted on.

# One value for each row: the risk of the second class, the expected rank, or the likeliest class.
prediction_values <- function(fit, x) {
  prob <- predict_probabilities(fit, x)
  if (ncol(prob) == 2 || fit$response$ordered) {
    drop(prob %*% (seq_len(ncol(prob)) - 1))
  } else {
    response_of(fit, max.col(prob, "first"))
  }
}

prediction_distribution <- function(fit, encoded) {
  if (gives_probabilities(fit)) {
    sample <- weighted_sample(encoded$weights, limits$distribution_rows)
    values <- prediction_values(fit, table_rows(encoded$seen, sample$rows))
    new_distribution(values, sample$weights, weighted_sample(sample$weights, Inf))
  }
}

# Those of the `leading` inputs that tell the class by themselves.
giveaway_inputs <- function(raw, design, leading) {
  rows <- sampled_rows(raw, limits$summary_rows)
  columns <- frame_columns(described_frame(design, rows$frame), utils::head(leading, 5))
  names(Filter(function(values) gives_away(plain_values(values), rows$y), columns))
}

# Whether each class has values of its own, or for a number a stretch of them, in nearly all rows.
gives_away <- function(values, y) {
  if (input_type(values) == "other" || length(y) < 30) {
    return(FALSE)
  }
  places <- match(values, sort(unique(values), na.last = TRUE))
  counts <- rowsum(diag(nlevels(y))[y, ], places)
  class <- max.col(counts, "first")
  errors <- length(y) - sum(counts[cbind(seq_along(class), class)])
  # A level of one row is pure by chance.
  breaks <- if (input_type(values) == "numbers") {
    sum(diff(class) != 0) - length(unique(class)) + 1
  } else {
    sum(rowSums(counts) == 1)
  }
  errors + breaks <= 0.01 * (length(y) - max(tabulate(y)))
}

# A feed that has stopped looks like so many missing values, which the model would take calmly.
warn_lost_columns <- function(fit, frame) {
  known <- if (nrow(frame) >= 50) fit$training$profile$distributions
  complete <- names(Filter(function(own) utils::tail(own$shares, 1) < 0.2, known))
  columns <- frame_columns(frame, intersect(complete, frame_names(frame)))
  lost <- names(Filter(function(values) is_all_missing(plain_values(values)), columns))
  if (length(lost)) {
    warn(
      "column", "All ", counted(nrow(frame), "row"), " lack ", ticked(lost), ", which training ",
      "rows seldom did. Check where the data come from, and see `lvq_drift()`."
    )
  }
}

# Far from every prototype the probabilities level out, so a gross value reads as doubt. Far is
# beyond the training range by more than its width, and further if few rows made that range.
warn_far_rows <- function(fit, table) {
  active <- fit$scaler$active
  ranges <- fit$training$ranges[, active, drop = FALSE]
  reach <- (ranges[2, ] - ranges[1, ]) * (1 + 20 / fit$training$rows)
  # A rare count has shown little of its range.
  reach <- reach * ifelse(active %in% which(fit$scaler$sparse %||% FALSE), 100, 1)
  bounds <- ranges + outer(c(-1, 1), reach)
  columns <- function(at) table_columns(table, active[at])
  found <- core_ranges(columns(TRUE))
  far <- which((found[1, ] < bounds[1, ] | found[2, ] > bounds[2, ]) & reach > 0)
  if (length(far)) {
    # A few columns are enough to word the warning, though the rows may then be more.
    others <- length(far) > limits$named_columns
    far <- utils::head(far, limits$named_columns)
    values <- t(core_matrix(columns(far)))
    outside <- (values < bounds[1, far] | values > bounds[2, far]) & !is.na(values)
    rows <- max.col(outside, "first")
    findings <- sprintf(
      "`%s` is %.4g in row %d (training had %.4g to %.4g)", fit$design$columns[active[far]],
      values[cbind(seq_along(far), rows)], rows, ranges[1, far], ranges[2, far]
    )
    warn(
      "column", if (others) "At least ", counted(sum(colSums(outside) > 0), "row lies", "rows lie"),
      " far outside the training rows: ", listed(findings, 3), ". Probabilities there are not to ",
      "be trusted. Check the units, or make the value `NA`."
    )
  }
}
