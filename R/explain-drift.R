#' Are new rows like the training rows?
#'
#' Compares each predictor, and the model's prediction, with its distribution in training. It needs
#' no response, so it can run on each day's rows before their outcomes are known. It finds a feed
#' that has stopped, a change of units, and a shift in the population. It cannot tell whether the
#' model is still right: that takes [lvq_evaluate()].
#'
#' The measure is the population stability index, `sum((now - then) * log(now / then))` over the
#' shares of some bins. Those are about the tenths of a number's training values, or a factor's
#' levels, and the missing values. Levels that had under 1% of the rows share a bin with new ones.
#' The prediction is the risk of the second class, the expected rank of ordered classes, or else the
#' most probable class.
#'
#' By a common rule, an index under 0.1 means little change, and one over 0.25 much. Few rows give a
#' large index by chance. So a term has `drifted` only if its index also passes a chi-squared test
#' at the 1% level, allowing for the number of terms. It has also drifted if clearly more values lie
#' outside the training range than chance would put there.
#'
#' A fit keeps the distributions of the 200 predictors that it uses most, from a sample of 2,000
#' rows, and none of a matrix column. A continued fit keeps those of its first table. The new rows
#' are weighted if they have the column that the fit was weighted by.
#'
#' @inheritParams lvq_evaluate
#' @param newdata A data frame or matrix with the predictors, or a table in [chunks][lvq_chunks].
#' @return A list of class `lvq_drift`, with the number of new `rows`, and the data frame `drift`,
#'   which `tidy()` returns. That has a row for each `term` and for `"(prediction)"`, the largest
#'   `psi` first. It has the shares `missing` now and `missing_in_training`, the share of the rows
#'   `outside` the training range or levels, and whether it has `drifted`.
#' @seealso [plot.lvq_drift()]
#' @examples
#' fit <- lvq(Species ~ ., iris[c(TRUE, FALSE), ])
#' later <- iris[c(FALSE, TRUE), ]
#' lvq_drift(fit, later)
#'
#' in_millimetres <- transform(later, Petal.Width = 10 * Petal.Width)
#' lvq_drift(fit, in_millimetres)
#' @export
lvq_drift <- function(fit, newdata) {
  fit <- as_fit(fit)
  if (missing(newdata)) abort("argument", "Give `newdata`: the rows to compare with training.")
  before <- fit$training$predictions %||% abort(
    "argument", "An earlier version saved this fit, without its distributions. Fit it again."
  )
  known <- c(fit$training$profile$distributions, list(`(prediction)` = before))
  caller <- parent.frame()
  tally <- function(rows) drift_totals(rows, fit, known, caller)
  chunks <- if (is_source(newdata)) {
    map_new_chunks(newdata, fit, tally, all.vars(fit$carried$weights))
  } else {
    list(tally(newdata))
  }
  totals <- Reduce(function(a, b) Map(`+`, a, b), chunks)
  size <- totals[[length(totals)]]
  if (!isTRUE(size[["weight"]] > 0)) abort("data", "`newdata` has no rows.")
  unit <- if (identical(fit$weighting, "counts")) 1 else size[["squares"]] / size[["weight"]]
  counts <- c(min(fit$resume$weight, limits$distribution_rows), size[["weight"]] / unit)
  shares <- lapply(totals[seq_along(known)], `/`, size[["weight"]])
  drift <- do.call(rbind, Map(term_drift, known, shares, list(counts), 0.01 / length(known)))
  drift <- data.frame(term = names(known), drift)[order(-drift$psi), ]
  new_result(list(drift = `rownames<-`(drift, NULL), rows = size[["rows"]]), "lvq_drift")
}

# For each of the `known` distributions, the weight in each bin and then that outside the training
# values. Last comes the size of these rows.
drift_totals <- function(newdata, fit, known, caller) {
  design <- fit$design
  design$kinds <- lapply(design$kinds, c, unseen_as_missing = TRUE)
  frame <- newdata_frame(newdata, design, fit$scaler$active)
  quosure <- carried_quosures(fit, frame, caller)$weights
  weights <- read_weights(optional(evaluate_in, quosure, frame, "weights"), nrow(frame))
  predicted <- prediction_values(fit, model_rows(quietly(encode(design, frame)), fit))
  columns <- frame_columns(described_frame(design, frame), utils::head(names(known), -1))
  totals <- Map(function(own, values) {
    bins <- bin_totals(values, own, weights)
    numbers <- if (!is.character(own$values)) as_numbers(values, own$values)
    ends <- if (length(numbers)) range(as.double(own$values), NA, na.rm = length(own$values) > 0)
    c(bins, bins[length(bins)] + sum(weights[which(numbers < ends[1] | numbers > ends[2])]))
  }, known, c(lapply(columns, plain_values), list(predicted)))
  c(totals, list(c(rows = nrow(frame), weight = sum(weights), squares = sum(weights^2))))
}

#' @param known A list from `new_distribution()`.
#' @param shares A numeric vector: the new rows' shares, in the order of `drift_totals()`.
#' @param counts A numeric vector: how many rows the training and the new shares are worth.
#' @param chance A number: the level of the tests.
#' @noRd
term_drift <- function(known, shares, counts, chance) {
  bins <- seq_along(known$values)
  observed <- known$shares[bins]
  merged <- if (is.character(known$values)) {
    bins * (observed >= 0.01)
  } else {
    1 + floor(10 * (cumsum(observed) - observed / 2) / sum(observed))
  }
  both <- rowsum(cbind(c(known$shares, 0), utils::head(shares, -1)), c(merged, -1, 0))
  # An empty bin counts as half a row.
  both <- pmax(both[rowSums(both) > 0, , drop = FALSE], 0.5 / min(counts))
  psi <- sum((both[, 2] - both[, 1]) * log(both[, 2] / both[, 1]))
  outside <- shares[length(shares)]
  # The share of a population beyond a sample's range seldom exceeds this.
  beyond <- min(
    1, stats::qgamma(1 - chance, 2 + sum(observed * counts[1] < 1.5) * known$exact) / counts[1]
  )
  data.frame(
    psi, missing = shares[length(bins) + 1], missing_in_training = known$shares[length(bins) + 1],
    outside,
    drifted = psi > max(0.1, stats::qchisq(1 - chance, nrow(both) - 1) * sum(1 / counts)) ||
      outside > max(0.01, stats::qbinom(1 - chance, ceiling(counts[2]), beyond) / counts[2])
  )
}

#' @export
print.lvq_drift <- function(x, ...) {
  drift <- x$drift
  say(paste0("Drift of ", counted(x$rows, "new row"), " from the training rows:"), "")
  shown <- drift[drift$drifted | seq_len(nrow(drift)) <= limits$shown_variables, ]
  print_rounded(utils::head(shown, limits$shown_contrasts))
  found <- utils::head(drift[drift$drifted, ], limits$shown_variables)
  found <- found[order(found$term == "(prediction)"), ]
  say("", if (nrow(found)) drift_sentences(found) else "Nothing has clearly drifted.")
  invisible(x)
}

drift_sentences <- function(drift) {
  is_prediction <- drift$term == "(prediction)"
  missing <- paste0(
    "is missing in ", rough_percent(drift$missing), " of the rows, and was in ",
    rough_percent(drift$missing_in_training), "."
  )
  outside <- paste0(
    "lies outside its training values in ", rough_percent(drift$outside),
    " of the rows. Check its units or codes."
  )
  is_gap <- abs(drift$missing - drift$missing_in_training) > pmin(0.2, drift$psi / 8)
  is_far <- !is_prediction & drift$outside > pmin(0.2, drift$psi / 4)
  paste(
    ifelse(is_prediction, "The prediction", paste0("`", drift$term, "`")),
    ifelse(is_far, outside, ifelse(is_gap, missing, "has shifted."))
  )
}

#' @export
tidy.lvq_drift <- function(x, ...) {
  check_no_dots(...)
  x$drift
}

#' @export
glance.lvq_drift <- function(x, ...) {
  data.frame(terms = nrow(x$drift), drifted = sum(x$drift$drifted), nobs = x$rows)
}
