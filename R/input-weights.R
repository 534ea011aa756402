# What the rows' weights mean. Training takes them as counts, and weighs its penalty against their
# sum, so weights of another kind are first brought to that scale.

#' The number by which the weights are divided
#' @param meaning `NULL` or a string, as `weights` of `lvq_control()`.
#' @param rows,total,squares Numbers: how many weights there are, their sum, and that of their
#'   squares.
#' @noRd
weight_unit <- function(meaning, rows, total, squares) {
  # Sampling weights then sum to their effective sample size. Small counts can only be relative.
  if (identical(meaning, "sampling")) squares / total else min(1, total / rows)
}

warn_unless_counts <- function(weights, meaning) {
  if (!is.null(meaning) || all(weights == 1)) {
    return()
  }
  counts <- weights / min(1, mean(weights))
  reason <- if (any(abs(counts - round(counts)) > 1e-8 * counts)) {
    "they are not whole numbers"
  } else if (mean(counts >= 100) > 0.9) {
    paste("they average", format(round(mean(counts)), big.mark = ",", scientific = FALSE))
  }
  if (!is.null(reason)) {
    warn(
      "weights", "The `weights` are taken as counts of identical rows, but ", reason, ". If they ",
      "are survey weights, use `control = lvq_control(weights = \"sampling\")`. If they are meant ",
      "as counts, `weights = \"counts\"` there silences this warning."
    )
  }
}

with_scaled_weights <- function(raw, meaning) {
  weights <- raw$weights
  warn_unless_counts(weights, meaning)
  # Relative to the largest, so that no square overflows.
  top <- if (identical(meaning, "sampling")) max(weights) else 1
  unit <- top * weight_unit(meaning, length(weights), sum(weights / top), sum((weights / top)^2))
  raw$weights <- weights / unit
  if (!is.null(raw$unlabelled)) raw$unlabelled$weights <- raw$unlabelled$weights / unit
  raw$sampling <- identical(meaning, "sampling")
  raw
}

# The independent pieces of evidence in some rows: their groups, their rows, or their cases.
evidence_count <- function(raw, rows = TRUE) {
  units <- raw$groups %||% if (raw$sampling) raw$row
  if (is.null(units)) sum(raw$weights[rows]) else as.double(length(unique(units[rows])))
}
