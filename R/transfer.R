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
transfer_fusion <- function(weight = 0.7, use = NULL) {
  new_transfer("fusion", use, weight = check_number(weight, "weight", most = 1))
}

#' @rdname transfer_auto
#' @export
transfer_itml <- function(slack = 1, percentiles = c(10, 90), pairs = 300, sweeps = 10,
                          tolerance = NULL, widths = NULL, use = NULL) {
  sound <- is.numeric(percentiles) && length(percentiles) == 2
  if (!sound || !isTRUE(all(diff(c(0, percentiles, 100)) >= 0))) {
    refuse_argument("percentiles", "two rising numbers from 0 to 100", percentiles)
  }
  new_transfer(
    "itml", use,
    slack = check_positive(slack, "slack"), percentiles = percentiles,
    pairs = check_count(pairs, "pairs"), sweeps = check_count(sweeps, "sweeps"),
    tolerance = optional(check_count, tolerance, "tolerance", least = 0),
    widths = optional(check_positive, widths, "widths", count = 2, finite = FALSE)
  )
}

#' @rdname transfer_auto
#' @export
transfer_regression <- function(weight = 0.9, use = NULL) {
  new_transfer("regression", use, weight = check_number(weight, "weight", most = 1))
}

new_transfer <- function(name, use = NULL, ...) {
  use <- optional(check_choice, use, "use", c("extended", "basis"))
  transfer <- list(name = name, use = use, ...)
  class(transfer) <- "lvq_transfer"
  transfer
}

no_transfer <- function() new_transfer("none")

# The quosures with which a transfer or a scheme of splits names its groups.
grouping_of <- function(object) {
  if (inherits(object, c("lvq_transfer", "lvq_splits"))) object$groups else list()
}

read_transfer <- function(transfer, task, settings) {
  implicit <- is.null(transfer) || identical(transfer, "auto")
  if (implicit && (is.null(task$privileged) || inherits(settings$start, "lvq"))) {
    return(no_transfer())
  }
  transfer <- transfer %||% "auto"
  if (!inherits(transfer, "lvq_transfer")) {
    makers <- list(
      auto = transfer_auto, fusion = transfer_fusion, itml = transfer_itml,
      regression = transfer_regression, none = no_transfer
    )
    transfer <- makers[[check_choice(transfer, "transfer", names(makers))]]()
  }
  obstacle <- if (transfer$name != "none") transfer_obstacle(transfer, task, settings)
  if (!is.null(obstacle)) {
    abort("argument", "`transfer = \"", transfer$name, "\"` cannot be used: ", obstacle, ".")
  }
  transfer
}

transfer_obstacle <- function(transfer, task, settings) {
  if (is.null(task$privileged)) {
    "there are no privileged columns. Name them after a bar in the formula, or in `privileged`"
  } else if (settings$form == "band") {
    "a `band` metric cannot take a full one. Drop `band`, or use `transfer = \"none\"`"
  } else if (inherits(settings$start, "lvq")) {
    "a fit continued from `start` keeps the transfer that it had"
  } else if (!is.null(transfer$use) && !transfer$use %in% transfer_uses(settings)) {
    paste0("\"", settings$method, "\" needs `use = \"", transfer_uses(settings), "\"`")
  } else if (!settings$rule$ordinal && length(c(transfer$tolerance, transfer$widths))) {
    "its `tolerance` and `widths` need an ordered response"
  }
}

# The ways in which a method can use a transferred metric, the default first.
transfer_uses <- function(settings) {
  if (settings$form != "matrix") "basis" else c("extended", if (settings$local == "none") "basis")
}

consults_teacher <- function(settings) {
  settings$transfer$name != "none" || isTRUE(settings$transfer$tried)
}
