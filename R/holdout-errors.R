# Standard errors of what was measured on held-out rows. Each estimator answers its own question.
#
# * `standard_error()`: how would these models do on further rows? It needs each row's influence,
#   and is the sharpest. Intervals, comparisons, importance and the choice of a transfer use it.
# * `sign_flip_chance()`: could a difference on a few units be chance? It keeps a comparison from
#   being bolder than the exact test.
# * `error_over_splits()`: the same for a measure that is known only for each split as a whole. It
#   only ranks candidates, and is never shown as an interval.
# * `corrected_interval()`: how would this way of training do on another sample? A gain is a claim
#   about the method, so lvq_gain() uses it.

# The unit of evidence is the row, however often it was held out, or its group.
units_of <- function(rows) rows$group %||% rows$row

standard_error <- function(influence, rows) {
  sums <- rowsum(influence, units_of(rows))
  few_groups <- if (is.null(rows$group)) 1 else 1 + 1 / degrees_of_freedom(rows)
  sqrt(sum(sums^2) * few_groups * (rows$widening %||% 1))
}

# One less than the units. Of groups, only those count that carry the measure, by their rows'
# `leverage` on it: a sensitivity from 4 patients among 80 has 3. This is Satterthwaite's number.
degrees_of_freedom <- function(rows) {
  if (is.null(rows$group) || is.null(rows$leverage)) {
    return(length(unique(units_of(rows))) - 1)
  }
  squares <- proportions(rowsum(rows$leverage, rows$group))^2
  max(sum(squares)^2 / sum(squares^2) - 1, sum(squares > 0) > 1)
}

# Wilson's and DeLong's intervals are normal, unless groups leave few degrees of freedom.
critical_value <- function(level, rows, normal = FALSE) {
  freedom <- if (normal && is.null(rows$group)) Inf else degrees_of_freedom(rows)
  if (freedom > 0) stats::qt((1 + level) / 2, freedom) else NA
}

# Kish's effective number of units.
effective_count <- function(weights, units, rows) {
  sum(weights)^2 / sum(rowsum(weights, units)^2) / (rows$widening %||% 1)
}

# The chance of a sum as far from 0 if each unit's difference had either sign, which for differences
# of one size is McNemar's exact test. The sizes are rounded to a grid that has their usual ratios.
sign_flip_chance <- function(differences) {
  steps <- round(60 * differences / max(abs(differences)))
  chances <- 1
  for (step in abs(steps)) chances <- (c(chances, numeric(step)) + c(numeric(step), chances)) / 2
  sums <- 2 * (seq_along(chances) - 1) - sum(abs(steps))
  sum(chances[abs(sums) >= abs(sum(steps))])
}

# `helds` has each split's held-out rows. Repeats of the same rows are no new evidence, so the
# splits count as at most as many as would hold each row out once.
error_over_splits <- function(values, helds) {
  rows <- unlist(lapply(helds, `[[`, "row"))
  stats::sd(values, na.rm = TRUE) / sqrt(length(helds) * length(unique(rows)) / length(rows))
}

# Nadeau and Bengio's, which allows for the overlap of the splits' training sets.
corrected_interval <- function(gains, splits, level) {
  gains <- gains[!is.na(gains)]
  if (length(gains) < 2) {
    abort("resample", "Fewer than two splits have a value of the `measure`. Use larger test sets.")
  }
  error <- stats::sd(gains) * sqrt(1 / length(gains) + test_to_train(splits))
  reach <- stats::qt((1 + level) / 2, length(gains) - 1) * error
  mean(gains) + c(gain = 0, lower = -reach, upper = reach)
}

rows_in <- function(splits, side) sum(lengths(lapply(splits, `[[`, side)))

test_to_train <- function(splits) rows_in(splits, "test") / rows_in(splits, "train")
