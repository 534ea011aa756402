#' Fit a Learning Vector Quantization model
#'
#' Fits a classifier made of a few *prototypes* for each class, and a learnt distance, the *metric*.
#' A row is classified by the prototypes that it is near. Start with [`method = "auto"`][auto].
#' Factors and missing values need no preparation, and an ordered response gives an ordinal model.
#'
#' @param x,y A data frame or matrix of predictors and a vector of classes; or a formula and data.
#' @param formula A formula, `y ~ predictors` or `y ~ predictors | privileged`. Privileged columns
#'   help in training, and are not needed to predict.
#' @param data A data frame or matrix. Only `lvq()` itself takes a table in [chunks][lvq_chunks].
#' @param privileged In place of the bar: a one-sided formula, column names, or a data frame.
#' @param weights A numeric vector or a column of counts. For survey weights, see [lvq_control()].
#' @param subset A logical or integer vector, which may use the columns: the rows to use.
#' @param groups `NULL`, a column or a vector. The rows of a group, such as one patient's visits,
#'   are held out together in cross-validation.
#' @param na.action A function. By default, rows with missing predictors are kept.
#' @param method A string: `"auto"`, or one of the [named methods][named_methods].
#' @param prototypes `NULL`, or the whole number for each class, which may be named by class.
#' @param rank,band `NULL` or whole numbers that [limit the metric][named_methods].
#' @param penalty,sparsity `NULL` or numbers: [regularisation][named_methods], like ridge and lasso.
#' @param ordinal `NULL` to follow the response's type, a flag, or an [ordinal rule][ordinal_pairs].
#' @param transfer A string or an object: [how privileged columns are used][transfer_auto].
#' @param class_weights `NULL`, `"balanced"`, or positive numbers named by class.
#' @param scale `NULL`, a flag, `"robust"` or `"common"`: [how columns are scaled][column_handling].
#' @param curves `NULL` or a flag: learn a monotone transformation of each numeric column?
#' @param flag_missing `NULL` or a flag: add indicators of informative missing values?
#' @param exclude `NULL`, or a numeric matrix of [directions to ignore][named_methods].
#' @param start `NULL`, a data frame of first prototypes, or a [fit to continue][named_methods].
#' @param control A list from [lvq_control()].
#' @param ... Must be empty.
#'
#' @return A list of class `lvq`, which holds no training rows and can be saved with [saveRDS()].
#'   Read it with [subgroups()], [relevances()] and [plot()][plot.lvq]. [lvq-methods] lists its
#'   public elements.
#' @seealso [predict.lvq()], [lvq_resample()] for held-out accuracy, [lvq_effects()] for a table of
#'   effects, and `vignette("lvq")` for an introduction.
#' @examples
#' fit <- lvq(Species ~ ., iris, method = "auto")
#' subgroups(fit)
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#'
#' # An ordered response, with two privileged columns
#' cars <- transform(mtcars, gear = ordered(gear))
#' fit <- lvq(gear ~ wt + hp | drat + qsec, cars)
#' predict(fit, data.frame(wt = 3, hp = 120))
#' @export
lvq <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                weights = NULL, subset = NULL, groups = NULL,
                na.action = stats::na.pass, # nolint: object_name_linter. As in lm().
                method = "auto", prototypes = NULL, rank = NULL, band = NULL, penalty = NULL,
                ordinal = NULL, transfer = "auto", class_weights = NULL, scale = NULL,
                curves = NULL, sparsity = NULL, flag_missing = NULL, exclude = NULL,
                start = NULL, control = lvq_control()) {
  check_no_dots(..., .others = names(formals()))
  call <- match.call()
  arguments <- mget(intersect(model_arguments, names(call)))
  inputs <- new_inputs(
    x, y, formula, data, privileged, {{ weights }}, {{ subset }}, {{ groups }}, na.action
  )
  fit <- if (is_source(inputs$data) || is_source(inputs$x)) {
    fit_source(inputs, arguments)
  } else {
    fit_model(read_training_data(inputs, arguments), arguments)
  }
  replace(fit, "call", list(tidy_call(call, inputs)))
}
