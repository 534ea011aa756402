#' Measures of a classifier's performance
#'
#' @param truth A factor, or a vector of labels. An ordered factor, or whole numbers, adds the
#'   ordinal measures. Whole numbers are their own ranks.
#' @param predicted A factor or a vector of labels, matched to `truth` by label.
#' @param prob `NULL`, or a numeric matrix of probabilities with one column a level, as from
#'   `predict(type = "prob")`.
#' @param weights `NULL`, or a numeric vector: how many times each row counts.
#'
#' @details Rows whose truth or prediction is missing are left out, with a message.
#'
#' @return A named numeric vector. Measures that need `prob` are `NA` without it.
#'   * `accuracy`, and `balanced_accuracy`, its mean over the classes in `truth`.
#'   * `auc`: the area under the ROC curve; for more than two classes, the mean over all pairs of
#'     classes (Hand and Till's measure).
#'   * `log_loss`: the mean negative log of the true class's probability, floored at 1e-15.
#'
#'   For ordered classes, also:
#'   * `mae`: the mean absolute error in ranks, and `macro_mae`, its mean over the classes in
#'     `truth`.
#'   * `weighted_kappa`: Cohen's kappa with quadratic weights.
#'   * `rps`: the ranked probability score, averaged over the cuts between levels.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' lvq_measures(iris$Species, predict(fit, iris), predict(fit, iris, type = "prob"))
#' lvq_measures(c(1, 1, 3), c(1, 2, 3))
#' @export
lvq_measures <- function(truth, predicted, prob = NULL, weights = NULL) {
  truth <- plain_values(truth)
  if (!is.atomic(truth) || !is.atomic(predicted) || length(truth) != length(predicted)) {
    abort("argument", "`truth` and `predicted` must be vectors of the same length.")
  }
  if (is.data.frame(prob)) prob <- as.matrix(prob)
  levels <- measure_levels(truth, predicted, colnames(prob))
  rows <- list(
    truth = match(as_labels(truth), levels), predicted = match(as_labels(predicted), levels),
    weights = read_weights(weights, length(truth)), prob = read_prob(prob, levels, length(truth))
  )
  known <- !is.na(rows$truth) & !is.na(rows$predicted)
  if (!any(known & rows$weights > 0)) abort("argument", "No row has both a truth and a prediction.")
  if (!all(known)) {
    inform("data", "Left out ", counted(sum(!known), "row"), " with a missing class.")
  }
  rows <- frame_rows(Filter(Negate(is.null), rows), which(known & rows$weights > 0))
  c(nominal_measures(rows), if (is.ordered(truth) || is.numeric(truth)) ordinal_measures(rows))
}

measure_levels <- function(truth, predicted, columns) {
  labels <- as_labels(unique(predicted[!is.na(predicted)]))
  if (is.numeric(truth)) {
    return(number_levels(c(unique(truth[!is.na(truth)]), labels, columns)))
  }
  own <- levels(as.factor(truth))
  unknown <- setdiff(c(labels, columns), own)
  columns_related <- is.null(columns) || any(columns %in% own)
  related <- any(c(labels, levels(predicted)) %in% own) && columns_related
  if (length(unknown) && (is.ordered(truth) || !related)) {
    abort(
      "argument", "`predicted` or the column names of `prob` have ", quoted(unknown),
      ", which is not a level of `truth`."
    )
  }
  c(own, unknown)
}

# Every whole number in their range is a level, so that a rank error is a difference.
number_levels <- function(labels) {
  values <- suppressWarnings(as.numeric(labels))
  if (!is_whole(values) || !length(values) || diff(range(values)) >= most_classes) {
    abort(
      "argument", "A numeric `truth` needs whole numbers throughout, less than ", most_classes,
      " apart. Otherwise make it a factor."
    )
  }
  as_labels(seq(min(values), max(values)))
}

read_prob <- function(prob, levels, rows) {
  if (is.null(prob)) {
    return(NULL)
  }
  shaped <- is.matrix(prob) && is.numeric(prob) && nrow(prob) == rows
  if (!shaped || (is.null(colnames(prob)) && ncol(prob) != length(levels))) {
    refuse_argument("prob", "a matrix with one row a row and one column a level", prob)
  }
  if (any(prob < 0, abs(rowSums(prob) - 1) > 1e-4, na.rm = TRUE)) {
    abort("argument", "Each row of `prob` must hold probabilities that sum to 1.")
  }
  full <- matrix(0, rows, length(levels))
  full[, match(colnames(prob) %||% levels, levels)] <- prob
  full
}

mean_over <- function(values, rows) sum(values * rows$weights) / sum(rows$weights)

mean_over_classes <- function(values, rows) {
  mean(rowsum(values * rows$weights, rows$truth) / rowsum(rows$weights, rows$truth))
}

nominal_measures <- function(rows) {
  right <- rows$truth == rows$predicted
  chance <- rows$prob[cbind(seq_along(right), rows$truth)]
  c(
    accuracy = mean_over(right, rows),
    balanced_accuracy = mean_over_classes(right, rows),
    auc = if (is.null(chance)) NA else pairwise_auc(rows),
    log_loss = if (is.null(chance)) NA else mean_over(-log(pmax(chance, 1e-15)), rows)
  )
}

ordinal_measures <- function(rows) {
  errors <- rows$predicted - rows$truth
  variance <- function(ranks) mean_over((ranks - mean_over(ranks, rows))^2, rows)
  by_chance <- variance(rows$truth) + variance(rows$predicted) + mean_over(errors, rows)^2
  c(
    mae = mean_over(abs(errors), rows),
    macro_mae = mean_over_classes(abs(errors), rows),
    weighted_kappa = if (by_chance > 0) 1 - mean_over(errors^2, rows) / by_chance else NA,
    rps = if (is.null(rows$prob)) NA else ranked_probability_score(rows)
  )
}

ranked_probability_score <- function(rows) {
  errors <- cumulative(rows$prob) - (col(rows$prob) >= rows$truth)
  mean_over(rowSums(errors^2), rows) / (ncol(rows$prob) - 1)
}

# For each class, the chance that it ranks one of its rows above a row of each other class.
pairwise_auc <- function(rows) {
  classes <- sort(unique(rows$truth))
  if (length(classes) < 2 || anyNA(rows$prob)) {
    return(NA)
  }
  totals <- rowsum(rows$weights, rows$truth)[, 1]
  mean(vapply(seq_along(classes), function(i) {
    scores <- rows$prob[, classes[i]]
    tie <- match(scores, sort(unique(scores), decreasing = TRUE))
    own <- rowsum(rows$weights * (rows$truth == classes[i]), tie)[, 1]
    beaten <- rowsum(rows$weights * (cumsum(own) - own / 2)[tie], rows$truth)[, 1]
    mean((beaten / totals)[-i]) / totals[[i]]
  }, 1))
}

#' One measure to compare models by
#' @param measure `NULL`, a measure's name, or a function of `truth`, `predicted` and `prob` that
#'   is lower for better models.
#' @param ordinal A flag: is the response ordered?
#' @return A list with its `name`, the `value` as a function of held-out rows, the `sign` that makes
#'   it a loss, and whether it needs `prob`.
#' @noRd
read_measure <- function(measure, ordinal) {
  if (is.function(measure)) {
    return(list(name = "loss", sign = 1, prob = TRUE, value = function(held) {
      value <- tryCatch(measure(held$truth, held$predicted, held$prob), error = function(error) {
        abort("argument", "`measure(truth, predicted, prob)` failed: ", conditionMessage(error))
      })
      if (!is_number(value)) refuse_argument("measure", "a function that returns one number", value)
      value
    }))
  }
  names <- c("accuracy", "balanced_accuracy", "auc", "log_loss")
  if (ordinal) names <- c("mae", "macro_mae", "weighted_kappa", "rps", names)
  name <- check_choice(measure %||% names[1], "measure", names)
  list(
    name = name, sign = if (name %in% c("log_loss", "mae", "macro_mae", "rps")) 1 else -1,
    prob = name %in% c("auc", "log_loss", "rps"),
    value = function(held) held_measures(held)[[name]]
  )
}

held_measures <- function(held) {
  quietly(lvq_measures(held$truth, held$predicted, held$prob, held$weights))
}
