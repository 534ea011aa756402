#' Measures of a classifier's performance
#'
#' @param truth A factor, or a vector of labels. An ordered factor, or whole numbers, adds the
#'   ordinal measures. Whole numbers are their own ranks.
#' @param predicted A factor or a vector of labels, matched to `truth` by label.
#' @param prob `NULL`, or a numeric matrix of probabilities with one column a level, as from
#'   `predict(type = "prob")`.
#' @param weights `NULL`, or a numeric vector: how much each row counts.
#'
#' @param positive `NULL`, or the label of the class whose detection is measured. With two classes
#'   it is by default the second level, as in [glm()]. With more, it may be several labels,
#'   which are set against the rest, or a cut between ordered classes, such as `"mild or higher"`.
#' @param decision `NULL`, or a `decision` of [predict.lvq()], which then takes the classes from
#'   `prob`, in place of `predicted`.
#'
#' @details Rows whose truth or prediction is missing are left out, with a message.
#'
#' @return A named numeric vector. Measures that need `prob` are `NA` without it.
#'   * `accuracy`, and `balanced_accuracy`, its mean over the classes in `truth`.
#'   * `auc`: the area under the ROC curve; for more than two classes, the mean over all pairs of
#'     classes (Hand and Till's measure).
#'   * `log_loss`: the mean negative log of the true class's probability, floored at 1e-15.
#'   * `brier`: the mean squared error of the risk; for more than two classes, half its sum over
#'     them.
#'
#'   With a positive class, also:
#'   * `sensitivity` and `specificity`: the shares of the positive and of the negative rows that are
#'     classified correctly.
#'   * `ppv` and `npv`: the positive and negative predictive values. They hold only at the
#'     prevalence of these rows.
#'   * `calibration_intercept`: the shift in the risks' logits that would make their mean the
#'     prevalence. Above 0, the risks are too low.
#'   * `calibration_slope`: from a logistic regression on those logits. Below 1, the risks are too
#'     extreme. `NA` if they separate the classes.
#'
#'   For ordered classes, also:
#'   * `mae`: the mean absolute error in ranks. `macro_mae` is its mean over the classes in `truth`,
#'     and `worst_mae` that of the worst.
#'   * `within_one`: the share of rows that are missed by at most one rank.
#'   * `weighted_kappa`: Cohen's kappa with quadratic weights.
#'   * `rps`: the ranked probability score, averaged over the cuts between levels.
#'
#'   Under a rule that gives sets, also `coverage`, the share that hold the truth, and their mean
#'   `set_size`.
#' @seealso [lvq_evaluate()], which adds intervals and plots.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' lvq_measures(iris$Species, predict(fit, iris), predict(fit, iris, type = "prob"))
#' lvq_measures(iris$Species, predict(fit, iris), positive = "virginica")
#' lvq_measures(c(1, 1, 3), c(1, 2, 3))
#' @export
lvq_measures <- function(truth, predicted = NULL, prob = NULL, weights = NULL, positive = NULL,
                         decision = NULL) {
  if (is.data.frame(prob)) prob <- as.matrix(prob)
  truth <- plain_values(truth)
  decided <- reads_probabilities(decision)
  if (decided && is.null(prob)) abort("argument", "This `decision` needs `prob`.")
  if (decided) predicted <- predicted %||% colnames(prob)[max.col(prob, "first")] %||% truth
  held <- given_predictions(truth, plain_values(predicted), prob, weights)
  # Whole numbers leave levels between those that occur.
  used <- if (!is.null(prob)) unname(which(colSums(held$prob, na.rm = TRUE) > 0))
  seen <- new_factor(
    c(as.integer(held$truth), as.integer(held$predicted), used), levels(held$truth),
    is.ordered(held$truth)
  )
  judging <- read_judging(list(positive = positive, decision = decision), seen)
  if (decided) held <- with_decision(held, judging$decision)
  all_estimates(scored_rows(known_rows(held), judging$positive))
}

given_predictions <- function(truth, predicted, prob, weights) {
  if (!is.atomic(truth) || !is.atomic(predicted) || length(truth) != length(predicted)) {
    abort("argument", "`truth` and `predicted` must be vectors of the same length.")
  }
  levels <- measure_levels(truth, predicted, colnames(prob))
  classes <- function(labels) {
    new_factor(match(as_labels(labels), levels), levels, is.ordered(truth) || is.numeric(truth))
  }
  held <- list(
    row = seq_along(truth), truth = classes(truth), predicted = classes(predicted),
    weights = read_weights(weights, length(truth))
  )
  held$prob <- read_prob(prob, levels, length(truth))
  new_frame(held, length(truth))
}

known_rows <- function(held) {
  known <- !is.na(held$truth) & !is.na(held$predicted)
  if (!any(known & held$weights > 0)) abort("argument", "No row has both a truth and a prediction.")
  if (!all(known)) {
    inform("data", "Left out ", counted(sum(!known), "row"), " with a missing class.")
  }
  frame_rows(held, which(known & held$weights > 0))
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
  if (!is_whole(values) || !length(values) || diff(range(values)) >= limits$classes) {
    abort(
      "argument", "A numeric `truth` needs whole numbers throughout, less than ", limits$classes,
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
  full <- matrix(0, rows, length(levels), dimnames = list(NULL, levels))
  full[, match(colnames(prob) %||% levels, levels)] <- prob
  full
}
