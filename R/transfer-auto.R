#' How privileged columns are used
#'
#' A *transfer* passes what privileged columns know to the model of the ordinary predictors. Give
#' one as the `transfer` of [lvq()], by its name (`"auto"`, `"distil"`, `"regression"`, `"fusion"`,
#' `"itml"` or `"none"`), or by one of these functions to change its settings.
#'
#' @section Distillation:
#' `transfer_distil()` first fits a *teacher*, a model that sees the predictors and the privileged
#' columns. The LVQ model is then trained on the teacher's probabilities. **The teacher also labels
#' the rows that have privileged values and no response**, which is where the large gains are. So
#' leave such rows in the data, with `NA` as their response. A warning says if their values are
#' unlike those of the labelled rows. Distillation needs the margin or the likelihood rule.
#'
#' In resampling, test rows never teach. Neither do other rows of a test group, nor, under
#' [splits_rolling()], rows that come after the training rows.
#'
#' @section Transferred metrics:
#' The other transfers use labelled rows only. They fit one model to the predictors and another to
#' the privileged columns. They then learn a metric of the predictors that imitates the distances of
#' the privileged model.
#'
#' * `transfer_regression()` predicts the privileged model's coordinates by ridge regression.
#' * `transfer_fusion()` matches the distances between all pairs of rows.
#' * `transfer_itml()` keeps together the pairs that are near in the privileged model and share a
#'   class, and pushes apart those that are far and do not. With ordered classes, those within
#'   `tolerance` ranks count as the same. With plenty of labels, its metric can classify worse than
#'   the ordinary one, since it serves the pairs and not the classes. `use = "basis"` or a smaller
#'   `slack` avoids that.
#'
#' @section The automatic choice:
#' `transfer_auto()`, the default, first asks the teacher whether the privileged columns say
#' anything about the class that the predictors do not. If they do not, it uses no transfer.
#' Otherwise it cross-validates distillation, or under the margin and Hebbian rules regression,
#' against none. Where a fifth or more of the rows have no response, distillation is used unless it
#' clearly harms. Fusion and ITML are used only if you ask for them. `summary(fit)$transfers` shows
#' the comparison.
#'
#' That comparison does not yet show that the privileged columns helped: see [lvq_gain()].
#' `vignette("methods")` has the equations.
#'
#' @param weight A number from 0 to 1: how much the privileged columns count. At 0 the metric is the
#'   ordinary one. For distillation, the teacher's share in the target of a row that has a label.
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
#' @param folds `NULL` for five stratified folds, a whole number of random folds (drawn three
#'   times), or anything that `splits` of [lvq_resample()] takes, such as [splits_rolling()] for a
#'   time series. Inside [lvq_resample()], the default follows the outer splits' time order, and
#'   groups named in either place hold for the folds of both.
#' @return A list of class `lvq_transfer`, for the `transfer` argument of [lvq()].
#' @examples
#' formula <- Species ~ Sepal.Length + Sepal.Width | Petal.Length + Petal.Width
#' lvq(formula, iris, transfer = transfer_fusion(weight = 0.5))
#' lvq(formula, iris, method = "gmlvq", transfer = transfer_itml(slack = 0.1, use = "basis"))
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
  is_choice = TRUE, unlabelled = TRUE
)
