#' How privileged columns reach the metric
#'
#' One model is fitted on the ordinary columns and one on the privileged columns. A transfer then
#' learns a new metric on the ordinary columns, guided by the distances of the privileged model.
#'
#' * `transfer_fusion()` matches the distances between all pairs of rows.
#' * `transfer_itml()` holds together pairs that are near in the privileged space and share a
#'   class, and pushes apart those that are far and do not. With an ordinal rule, classes within
#'   `tolerance` ranks count as shared.
#' * `transfer_regression()` predicts the privileged model's coordinates by ridge regression.
#' * `transfer_auto()` cross-validates these against no transfer, and keeps none unless the gain
#'   exceeds its standard error. It costs about as much as 50 plain fits on up to 2,000 rows.
#'
#' A gain over no transfer is not yet a gain from privileged information, since a transfer also
#' regularises differently. [lvq_gain()] runs the control. `vignette("methods")` has the equations.
#'
#' @param weight A number from 0 to 1: the privileged side's share. 0 keeps the ordinary metric.
#' @param use `NULL` or a string. `"extended"` fixes the new metric and retrains the prototypes;
#'   local matrix metrics start from it instead. `"basis"` maps the rows through the new metric and
#'   trains there from scratch. The default is `"extended"` for matrix methods, and `"basis"` for
#'   diagonal and Euclidean ones, which have no other way.
#' @param slack A positive number: the price of missing a pair's bound. Smaller values keep the
#'   metric nearer to the ordinary one.
#' @param percentiles Two rising numbers from 0 to 100: the percentiles of the pairwise distances
#'   that count as near and as far.
#' @param pairs A whole number: the most pairs of each kind.
#' @param sweeps A whole number: passes over the pairs.
#' @param tolerance `NULL` or a whole number. By default 1, or 0 for two classes.
#' @param widths `NULL` or two positive numbers: Gaussian widths over rank, by which nearer ranks
#'   are held closer and further ranks pushed further. By default infinite.
#' @param groups `NULL`, a column or a vector: rows of one group stay in one fold.
#' @param folds `NULL` for three repeats of five stratified folds, a whole number of folds, or
#'   anything that `splits` of [lvq_resample()] takes, such as [splits_rolling()] for a time series.
#'   Inside [lvq_resample()], the default follows the outer splits' time order, and groups named in
#'   either place hold for the folds of both.
#' @return A list of class `lvq_transfer`, for the `transfer` argument of [lvq()].
#' @examples
#' formula <- Species ~ Sepal.Length + Sepal.Width | Petal.Length + Petal.Width
#' lvq(formula, iris, transfer = transfer_fusion(weight = 0.5))
#' lvq(formula, iris, transfer = transfer_itml(slack = 0.1, use = "basis"))
#' lvq(formula, iris, transfer = transfer_regression(weight = 1))
#' lvq(formula, iris, transfer = transfer_auto(folds = 3))
#' @export
transfer_auto <- function(groups = NULL, folds = NULL) {
  if (is_number(folds)) folds <- splits_kfold(folds, repeats = 3)
  folds <- optional(read_splits, folds, "folds")
  new_transfer("auto", groups = c(rlang::enquo(groups), grouping_of(folds)), folds = folds)
}

#' @rdname transfer_auto
#' @export
transfer_fusion <- function(weight = 0.7, use = NULL) new_transfer("fusion", use, weight = weight)

#' @rdname transfer_auto
#' @export
transfer_itml <- function(slack = 1, percentiles = c(10, 90), pairs = 300, sweeps = 10,
                          tolerance = NULL, widths = NULL, use = NULL) {
  new_transfer(
    "itml", use,
    slack = slack, percentiles = percentiles, pairs = pairs, sweeps = sweeps,
    tolerance = tolerance, widths = widths
  )
}

#' @rdname transfer_auto
#' @export
transfer_regression <- function(weight = 0.9, use = NULL) {
  new_transfer("regression", use, weight = weight)
}

new_transfer <- function(name, use = NULL, ...) {
  structure(check_transfer(list(name = name, use = use, ...)), class = "lvq_transfer")
}

check_transfer <- function(transfer) {
  check_choice(transfer$name, "transfer", names(transfer_makers))
  check_fields(transfer, list(
    use = function(...) check_choice(..., c("extended", "basis")),
    weight = function(...) check_number(..., most = 1),
    tolerance = function(...) check_count(..., least = 0),
    widths = function(...) check_positive(..., count = 2, finite = FALSE),
    slack = check_positive, pairs = check_count, sweeps = check_count, folds = read_splits,
    percentiles = check_percentiles
  ))
}

check_percentiles <- function(value, name) {
  if (!is.numeric(value) || length(value) != 2 || !isTRUE(all(diff(c(0, value, 100)) >= 0))) {
    refuse_argument(name, "two rising numbers from 0 to 100", value)
  }
  value
}

no_transfer <- function() new_transfer("none")

transfer_makers <- list(
  auto = transfer_auto, fusion = transfer_fusion, itml = transfer_itml,
  regression = transfer_regression, none = no_transfer
)

read_transfer <- function(transfer, raw, spec) {
  implicit <- is.null(transfer) || identical(transfer, "auto")
  if (implicit && (is.null(raw$privileged) || !is.null(spec$continued))) {
    return(no_transfer())
  }
  transfer <- transfer %||% "auto"
  if (!inherits(transfer, "lvq_transfer")) {
    transfer <- transfer_makers[[check_choice(transfer, "transfer", names(transfer_makers))]]()
  }
  transfer <- check_transfer(transfer)
  obstacle <- if (transfer$name != "none") transfer_obstacle(transfer, raw, spec)
  if (!is.null(obstacle)) {
    abort("argument", "`transfer = \"", transfer$name, "\"` cannot be used: ", obstacle, ".")
  }
  transfer
}

transfer_obstacle <- function(transfer, raw, spec) {
  if (is.null(raw$privileged)) {
    "there are no privileged columns. Name them after a bar in the formula, or in `privileged`"
  } else if (!length(spec$metric$uses)) {
    "a `band` metric cannot take a full one. Drop `band`, or use `transfer = \"none\"`"
  } else if (!length(transfer_uses(spec))) {
    "a Euclidean metric takes it as a basis, which mixes the columns of `curves`"
  } else if (!is.null(spec$continued)) {
    "a fit continued from `start` keeps the transfer that it had"
  } else if (!is.null(transfer$use) && !transfer$use %in% transfer_uses(spec)) {
    paste0("\"", spec$method, "\" needs `use = \"", transfer_uses(spec), "\"`")
  } else if (!spec$rule$ordinal && length(c(transfer$tolerance, transfer$widths))) {
    "its `tolerance` and `widths` need an ordered response"
  }
}

# The ways in which a method can use a transferred metric, the default first.
transfer_uses <- function(spec) {
  if (spec$sparse || spec$curves) {
    # A basis would mix the columns that zeros and curves belong to.
    return(if (spec$metric$learnt && length(spec$metric$uses)) "extended")
  }
  if (is_local(spec)) spec$metric$uses[1] else spec$metric$uses
}

# Such a model starts from a transferred metric, which it could not keep fixed.
goes_on_learning <- function(spec) spec$sparse || spec$rule$probabilistic || !spec$metric$full

consults_teacher <- function(spec) spec$transfer$name != "none"
