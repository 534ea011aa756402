#' Fit a Learning Vector Quantization model
#'
#' Fits a classifier made of a few *prototypes* for each class, and a learnt distance, the *metric*.
#' A row is classified by the prototypes that it is near. The [default method][auto] tunes itself.
#' Factors and missing values need no preparation, and an ordered response gives an ordinal model.
#'
#' @param x,y A data frame or matrix of predictors and a vector of classes; or a formula and data.
#' @param formula A formula, `y ~ predictors` or `y ~ predictors | privileged`. Privileged columns
#'   help in training, and are not needed to predict.
#' @param data A data frame or matrix. Only `lvq()` itself takes a table in [chunks][lvq_chunks].
#' @param privileged In place of the bar: a one-sided formula, column names, or a data frame.
#' @param weights A numeric vector or a column: sampling weights, or the counts of a table.
#' @param subset A logical or integer vector, which may use the columns: the rows to use.
#' @param groups `NULL`, a column or a vector. The rows of a group, such as one patient's visits,
#'   are held out together in cross-validation, and are one unit of evidence.
#' @param na.action A function. By default, rows with missing predictors are kept.
#' @param method A string: `"auto"`, or one of the [named methods][named_methods].
#' @param prototypes `NULL`, or the whole number for each class, which may be named by class.
#' @param rank,band `NULL` or whole numbers that [limit the metric][named_methods].
#' @param penalty,sparsity `NULL` or numbers: [regularisation][named_methods], like ridge and lasso.
#' @param ordinal `NULL` to follow the response's type, a flag, or an [ordinal rule][ordinal_pairs].
#' @param transfer A string or an object: [how privileged columns are used][transfer_auto].
#' @param class_weights `NULL`, `"balanced"`, or positive numbers named by class. They move the
#'   predicted class, and leave the probabilities calibrated.
#' @param scale `NULL`, a flag, `"robust"` or `"common"`: [how columns are scaled][column_handling].
#' @param curves `NULL` or a flag: learn a monotone transformation of each numeric column?
#' @param flag_missing `NULL` or a flag: add indicators of informative missing values?
#' @param exclude `NULL`, or a numeric matrix of [directions to ignore][named_methods].
#' @param start `NULL`, a data frame of first prototypes, or a [fit to continue][named_methods].
#' @param control A list from [lvq_control()].
#' @param interactions A flag. `FALSE` asks for the [additive form][auto]: one curve a predictor.
#' @param monotone `NULL`, or a named numeric vector such as `c(arrears = 1, income = -1)`: the
#'   predictors along which the risk [may only rise, or only fall][auto].
#' @param ... Must be empty.
#'
#' @section Weights:
#' `weights` are *sampling weights*, which say how many people a row stands for. Their scale does
#' not matter, and the rows count as Kish's effective sample size, `sum(w)^2 / sum(w^2)`. Give a
#' survey's clusters as `groups`. Strata are ignored, which makes intervals somewhat too wide.
#'
#' They are *counts* of cases if they are whole numbers and the rows are a table of counts, as from
#' `as.data.frame(table(...))`: no row occurs twice, and many differ only in their class. So are
#' the frequency weights of tidymodels. Such a table is fitted, resampled and described as its cases
#' would be. `print()` says which meaning was taken, and `lvq_control(weights = )` sets it.
#'
#' @section Repeated rows:
#' A model that is judged on a copy of a training row looks far better than it is. So rows that are
#' identical in the predictors are held out together, and count once in an interval. The exception
#' is a table whose columns are so coarse that chance explains most ties, or that tied rows often
#' differ in their class. `groups` replace this rule, so `groups = seq_len(nrow(data))` declares
#' every row independent.
#'
#' @section What a fit holds:
#' A fit holds no training row and no identifier, so it can be saved with [saveRDS()] and shared.
#' It holds:
#' * the model's parameters, with the knots of its shapes, which are quantiles of one column each;
#' * the call and the formula as you typed them, with the constants and functions that the formula
#'   uses. A summary such as `mean(train$age)` is kept as its value, and a term that would need the
#'   rows themselves is refused;
#' * the names of the columns, the classes and the levels of each factor that is a predictor. A
#'   factor with a different level in nearly every row is an identifier, and is refused;
#' * for each predictor, its mean, spread, least and greatest value and some quantiles, or the
#'   shares of its values. A least value or a median is somebody's value, but of one column alone;
#' * the same summaries for each class and [subgroup][subgroups] of five rows or more, and for the
#'   model's predictions;
#' * if a row's own privileged values improve its prediction, the shapes of those columns, with
#'   their knots and levels.
#'
#' A text that is only the input of a term, as `name` is of `grepl("Dr", name)`, is not kept: the
#' fit describes the computed term. The same holds for [lvq_export()], [lvq_sql()], and the results
#' that hold a fit. A resampling, an evaluation, a comparison and a selection also hold each
#' held-out row's number, class and prediction, and its value of `by`.
#'
#' This is not a formal guarantee of privacy. Any model says much about a class of very few rows,
#' and a named method can leave a prototype exactly on an outlying row.
#'
#' @return A list of class `lvq`.
#'   Read it with [subgroups()], [relevances()] and [plot()][plot.lvq]. [lvq-methods] lists its
#'   public elements.
#' @seealso [predict.lvq()], [lvq_resample()] for held-out accuracy, [lvq_effects()] for a table of
#'   effects, and `vignette("lvq")` for an introduction.
#' @examples
#' fit <- lvq(Species ~ ., iris)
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
                start = NULL, control = lvq_control(), interactions = TRUE, monotone = NULL) {
  check_no_dots(..., .others = names(formals()))
  call <- match.call()
  arguments <- mget(intersect(model_arguments, names(call)))
  inputs <- inputs_in_frame()
  fit <- if (is_source(inputs$data) || is_source(inputs$x)) {
    fit_source(inputs, arguments)
  } else {
    fit_model(read_training_data(inputs, arguments), arguments)
  }
  replace(fit, "call", list(tidy_call(call, inputs)))
}
