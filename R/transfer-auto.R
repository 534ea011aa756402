#' How privileged columns reach the model
#'
#' `transfer_distil()` fits a teacher that sees both sides, and trains the model on the teacher's
#' probabilities. **The teacher also labels the rows that have privileged values and no response**,
#' which is where the large gains are. It needs a method with a cost. In resampling, no test row
#' teaches, nor a row of a test group, nor, in time order, a row from the `gap` on. A warning says
#' when a column's values in those rows are unlike its values in the labelled ones.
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

register_transfer(
  "auto", transfer_auto, list(folds = read_splits),
  obstacle = function(transfer, spec) {
    if (!takes_soft_targets(spec)) metric_obstacle(transfer, spec)
  },
  choose = function(...) choose_transfer(...), unlabelled = TRUE
)
