#' How privileged columns reach the model
#'
#' `transfer_distil()` fits a teacher that sees both sides, and trains the model on the teacher's
#' probabilities. **The teacher also labels the rows that have privileged values and no response**,
#' which is where the large gains are. It needs a method with a cost. In resampling, no test row
#' teaches, nor a row of a test group, nor, in time order, a row from the `gap` on.
#'
#' The other transfers fit one model on each side, and then learn a new metric on the ordinary
#' columns, guided by the distances of the privileged model. They use labelled rows only.
#'
#' * `transfer_fusion()` matches the distances between all pairs of rows.
#' * `transfer_itml()` holds together pairs that are near in the privileged space and share a
#'   class, and pushes apart those that are far and do not. With an ordinal rule, classes within
#'   `tolerance` ranks count as shared.
#' * `transfer_regression()` predicts the privileged model's coordinates by ridge regression.
#'
#' `transfer_auto()` takes no transfer unless the teacher finds that the privileged columns say
#' something about the class that the others do not. It then cross-validates, on at most 2,000 rows.
#' It tries regression, and distillation if there are many rows without a response or the method has
#' a likelihood, and then favours that. Fusion and ITML are used only when asked for. Its folds come
#' from the data and not from the seed. On a small table it costs about ten plain fits.
#'
#' A gain over no transfer is not yet a gain from privileged information, since a transfer also
#' regularises differently. [lvq_gain()] runs the control. `vignette("methods")` has the equations.
#'
#' @param weight A number from 0 to 1: the privileged side's share. 0 keeps the ordinary metric.
#'   For distillation, the teacher's share in the target of a row that has a label.
#' @param use `NULL` or a string. `"extended"` fixes the new metric and retrains the prototypes;
#'   local matrix metrics start from it instead. `"basis"` maps the rows through the new metric and
#'   trains there from scratch. The default is `"extended"` for matrix methods, and `"basis"` for
#'   diagonal and Euclidean ones. A model with sparsity or a likelihood starts from the new metric.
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
#' @param folds `NULL` for five stratified folds, a whole number of random folds (drawn thrice), or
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
#'
#' # Four labels in five are withheld, and those rows still teach
#' few <- transform(iris, Species = replace(Species, seq_len(150) %% 5 > 0, NA))
#' lvq(formula, few, transfer = transfer_distil())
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

#' @rdname transfer_auto
#' @export
transfer_distil <- function(weight = 0.5) new_transfer("distil", weight = weight)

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
  regression = transfer_regression, distil = transfer_distil, none = no_transfer
)

read_transfer <- function(transfer, raw, spec) {
  settled <- settled_transfer(transfer %||% "auto", raw, spec$continued)
  if (!is.null(settled)) {
    return(settled)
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
  } else if (transfer$name == "distil" && spec$rule$cost == "none") {
    paste0("it needs a method with a cost, and \"", spec$method, "\" has none")
  } else if (!length(transfer_uses(spec)) && !may_distil(spec, transfer)) {
    paste(
      "a `band` metric, or a Euclidean one with `curves`, cannot take a full one.",
      "Use `transfer = \"distil\"` or `\"none\"`"
    )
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
goes_on_learning <- function(spec) spec$sparse || spec$rule$learns_size || !spec$metric$full

consults_teacher <- function(spec) spec$transfer$name != "none"

may_distil <- function(spec, transfer = spec$transfer) {
  transfer$name %in% c("auto", "distil") && spec$rule$cost != "none"
}

# What there is no choice about. A transferred metric is in the fit that is continued, but a teacher
# is not, and must give its targets again.
settled_transfer <- function(transfer, raw, continued) {
  distilled <- identical(continued$privileged$use, "targets") && !is.null(raw$privileged)
  if (distilled && is_one_of(transfer, c("auto", "distil"))) {
    transfer_distil(continued$privileged$weight)
  } else if (identical(transfer, "auto") && (is.null(raw$privileged) || !is.null(continued))) {
    no_transfer()
  }
}
