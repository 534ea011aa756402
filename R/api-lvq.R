#' Fit a Learning Vector Quantization model
#'
#' Learns a few prototypes for each class, and a metric that says which columns matter. A row gets
#' its class from the prototypes near it. An ordered response selects an ordinal rule by itself.
#' Privileged columns shape the metric in training, and are never needed at prediction.
#'
#' @param x,y A data frame or matrix of predictors, and a vector of classes or a matrix of their
#'   probabilities. Or, in these first two places, a formula and its data in either order.
#' @param formula A formula: `y ~ ordinary`, or `y ~ ordinary | privileged`. A dot stands for every
#'   column that is not used elsewhere in it, as `groups`, or by its bare name as `weights`.
#'   Transformations, interactions and matrix columns work on both sides.
#' @param data A data frame or matrix with the formula's columns. `lvq()` also takes a table that is
#'   too large to hold: an Arrow dataset, a lazy dbplyr table, or [lvq_chunks()].
#' @param privileged A one-sided formula, a character vector of column names, or a data frame or
#'   matrix with as many rows as the predictors. Rows may lack some or all of its values.
#' @param weights A numeric vector or a column: how many times each row counts. Weights that
#'   average below 1 are scaled up to average 1. For survey weights, also give
#'   `control = lvq_control(weights = "sampling")`.
#' @param subset A logical or integer vector, which may use the columns: the rows to learn from.
#' @param groups `NULL`, a column or a vector: rows that belong together, such as one patient's
#'   visits. Whenever rows are held out, those of one group are held out together.
#' @param na.action A function, applied to the response and the ordinary predictors. By default
#'   rows with missing predictors are used, and rows with a missing response are dropped, unless
#'   they have privileged values and teach through [transfer_distil()].
#' @param method A string: see the table below.
#' @param prototypes `NULL`, a whole number for every class, or whole numbers named by class. By
#'   default 1, but `"auto"`, `"soft"`, `"lsoft"` and [kohonen]'s rules choose their own.
#' @param rank `NULL` or a whole number: the most directions that a matrix metric may use. For
#'   many columns, many levels or a sparse matrix, see [wide_tables].
#' @param band `NULL` or a whole number: a matrix metric's map mixes only columns at most this far
#'   apart. For ordered columns, such as spectra.
#' @param penalty `NULL` or a number: how firmly the model is held near its start, in units of one
#'   row's cost. Raise it when there are few rows for each column.
#' @param ordinal `NULL` to use the order of an ordered factor; `FALSE` to ignore it; `TRUE` to
#'   insist on it, also for whole numbers. Or the rule: `"thresholds"` (the default), `"pairs"`,
#'   `"sums"`, or an object from [ordinal_pairs()] or [ordinal_sums()].
#' @param transfer A string that says how privileged columns reach the model: `"auto"`,
#'   `"distil"`, `"fusion"`, `"itml"`, `"regression"` or `"none"`. Or an object from
#'   [transfer_auto()] and its kin.
#' @param class_weights `NULL`, `"balanced"`, or positive numbers named by class. They move the
#'   boundaries between the classes. Under a likelihood rule they shift the probabilities too,
#'   which then overstate the classes that were weighted up.
#' @param scale `NULL` for the method's default. `TRUE` to standardise each column; `"robust"` to
#'   draw in its tails first, so that skew and wild values do no harm; `"common"` for one scale over
#'   all columns, as spectra need; or `FALSE`. Privileged columns are always standardised.
#' @param curves `NULL` or a flag: learn a rising curve for each column with more than two values?
#'   It needs a batch solver.
#' @param sparsity `NULL` or a number: the price of using a column, in units of one row's cost. The
#'   relevance of a column that does not earn it is exactly 0, and a factor's levels go together. It
#'   needs L-BFGS, and a matrix or diagonal metric. For `"soft"` it is about 6 by default, and more
#'   on large tables. The other methods need more, from about 5 to 50. A model that is left with
#'   no column gives a warning.
#' @param flag_missing `NULL` or a flag: add an indicator, such as `is.na(age)`, for each column
#'   whose gaps tell the class?
#' @param exclude `NULL`, or a numeric vector or matrix: directions, one a column, that a matrix
#'   metric must ignore. Like [relevance_matrix()], they are on the standardised columns: divide a
#'   shift in the original units by the columns' standard deviations. Rows are matched by name if
#'   they have names.
#' @param start `NULL`; starting prototypes, as a data frame like that of [prototypes()]; or a fit
#'   to continue on the same or new rows. That lends its standardisation, every setting that is not
#'   given again, and the point that its penalty holds it near, so a converged fit stays as it is.
#' @param control A list from [lvq_control()].
#' @param ... Must be empty: a misspelt argument is an error.
#'
#' @section Methods:
#' | `method` | Metric | Rule |
#' |---|---|---|
#' | [`"auto"`][auto] | chosen on held-out rows | likelihood, calibrated |
#' | `"gmlvq"` | matrix | margin |
#' | `"soft"` | matrix | likelihood, with heavy tails |
#' | `"lsoft"` | a matrix for each class | the same |
#' | `"lgmlvq"` | a matrix for each prototype | margin |
#' | `"grlvq"` | diagonal | margin |
#' | `"lgrlvq"` | a diagonal for each prototype | margin |
#' | `"glvq"` | Euclidean | margin |
#' | `"mrslvq"`, `"lmrslvq"`, `"rslvq"` | matrix, local matrices, Euclidean | likelihood |
#' | `"mlvq"` | matrix | Hebbian |
#' | `"rlvq"` | diagonal | Hebbian |
#' | `"lvq1"` | Euclidean | Hebbian |
#' | `"olvq1"`, `"lvq2"`, `"lvq3"` | Euclidean | [Kohonen's others][kohonen] |
#'
#' Start with `"auto"`, whose prototypes are averages of real rows. `"soft"` is one quick fit for an
#' ordinary table, of mixed and skewed columns with gaps. It and `"lsoft"` have
#' `scale = "robust"`, `curves`, `flag_missing` and `sparsity` on by default, wherever the other
#' settings allow; the other methods have them off. Their class is the most probable one, or the
#' median if the classes are ordered. Prototypes that coincide are merged, and those without rows
#' dropped. Of more than 100 columns (up to 200, with more rows), only those whose class means
#' differ most are tried, unless `sparsity = 0`.
#'
#' Use `"gmlvq"` for the fewest prototypes, and a local method on signals and images. With the
#' nearest prototype's class, one metric gives piecewise linear boundaries, and local metrics
#' piecewise quadratic ones. No method is sure to find a global optimum. `vignette("methods")` has
#' the equations.
#'
#' @section Soft targets:
#' The response may be a matrix of probabilities with one named column a class, as in
#' `cbind(benign, malignant) ~ .`: the shares of several raters, say. A row then counts in each
#' class by its share. This needs a method that has a cost, so not a Hebbian one or Kohonen's.
#' `ordinal = TRUE` takes the columns' order. Errors and measures take each row's most probable
#' class as its truth.
#'
#' @section Columns:
#' Numbers, logicals, dates, times and durations are used as numbers. A factor or text gets one
#' indicator for each level, and an ordered factor gets its rank; `options(contrasts)` plays no
#' part. Text that looks like numbers, dates or identifiers is refused once it has more than ten
#' distinct values. Constant columns get a relevance of 0.
#'
#' A computed term, or response, means on new rows what it meant in training. The fit keeps the
#' constants of `scale()`, `poly()` and splines, summaries such as `median(x)`, the breaks of
#' `cut()` and the levels of `factor()`. A term that still depends on the other rows, as `rank(x)`
#' does, gets a warning.
#'
#' A missing value, or empty text, is filled with its mean given the rest of its row, under a
#' low-rank covariance that is stored in the fit. A term without relevance, for want of variation or
#' through `sparsity`, may be absent from new data, and stays out if the fit is continued.
#'
#' @section Random numbers:
#' The default fit uses none. The online and Adam solvers and the `"itml"` transfer do, and
#' [set.seed()] fixes their result whatever the number of threads.
#'
#' @return A list of class `lvq`. It is plain data without the training rows, so [saveRDS()] keeps
#'   it whole. Read it with [prototypes()], [relevances()] and [summary()][summary.lvq]. These
#'   elements are public:
#'   * `history`: the mean cost at the start and after each epoch; for a rule without a cost, the
#'     training error. The online solver measures it on a fixed sample of at most 4,000 rows.
#'   * `converged`: whether the cost had settled.
#'   * `privileged$transfer`: the name of the transfer that was used, if there were privileged
#'     columns.
#'   * `call`, and `format`, the version of this layout.
#' @seealso [predict.lvq()], [plot.lvq()], [lvq_resample()], [lvq_tune()], [lvq_gain()]
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' fit
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#'
#' # Skewed columns with gaps
#' lvq(I(Temp > 80) ~ ., airquality, method = "soft")
#'
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' # An ordered response, with laboratory values that prediction never asks for
#' pbc <- transform(survival::pbc, stage = ordered(stage))
#' fit <- lvq(stage ~ age + ascites + hepato + spiders + edema | log(bili) + albumin + copper, pbc)
#' predict(fit, data.frame(age = 55, ascites = 0, hepato = 1, spiders = 1, edema = 0))
#' @export
lvq <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                weights = NULL, subset = NULL, groups = NULL,
                na.action = stats::na.pass, # nolint: object_name_linter. As in lm().
                method = "gmlvq", prototypes = NULL, rank = NULL, band = NULL, penalty = NULL,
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
