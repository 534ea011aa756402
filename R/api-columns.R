#' How columns are handled
#'
#' [lvq()] prepares the columns itself, and treats new rows in the same way. The default model
#' learns [shapes][auto], which need no scaling or imputation. The sections on those two are about
#' the named methods and other linear metrics.
#'
#' @section The formula:
#' Transformations, interactions and matrix columns work on both sides of the bar. A dot stands for
#' every column that is not used elsewhere in the formula, as `groups`, or by its bare name as
#' `weights`. Privileged columns may have missing values, even in whole rows.
#'
#' A computed term or response means on new rows what it meant in training. The fit keeps the
#' constants of `scale()`, `poly()` and splines, summaries such as `median(x)`, the breaks of
#' `cut()` and the levels of `factor()`. A term that still depends on the other rows, as `rank(x)`
#' does, is refused: make it a column.
#'
#' @section Types:
#' Numbers, logicals, dates, times and durations are used as numbers. A factor or a text column has
#' a *column* for each level, and an ordered factor has one, its rank. `options(contrasts)` plays no
#' part. At prediction, a level that training did not see is an error. In a factor of more than 20
#' levels it counts as typical, with a warning. Text that looks like numbers, dates or identifiers
#' is refused if it has more than ten distinct values. Rows with missing predictors are kept, unless
#' you give `na.action = na.omit`, which does not look at privileged columns.
#'
#' A predictor that was constant, or that `sparsity` removed, stays out if the fit is continued.
#'
#' @section Scaling and curves:
#' | `scale` | What it does |
#' |---|---|
#' | `TRUE` | standardises each column. This is the default of most named methods |
#' | `"robust"` | shrinks extreme values first. The default of `"auto"`, `"soft"` and `"lsoft"` |
#' | `"common"` | divides all the columns by one number, as spectra need |
#' | `FALSE` | keeps the original units |
#'
#' Privileged columns are always standardised. With `curves = TRUE`, the model also learns an
#' increasing transformation of each column that has more than two values, which
#' `plot(fit, "curves")` shows. The online solver cannot learn them.
#'
#' @section Missing values:
#' A missing predictor, or empty text, is imputed by its mean given the rest of its row, from a
#' covariance matrix that the fit stores. With `flag_missing = TRUE`, a column whose missingness is
#' related to the class also gets an indicator, such as `is.na(age)`.
#'
#' @section The response:
#' The response is a factor, text, a logical or whole numbers. An ordered factor gives an ordinal
#' model, unless `ordinal = FALSE`. `ordinal = TRUE` also takes whole numbers as ordered. A row
#' with a missing response is dropped, unless it can teach through [transfer_distil()].
#'
#' It may also be a matrix of probabilities with one named column for each class, as in
#' `cbind(benign, malignant) ~ .`, which might hold the shares of several raters. A row then counts
#' in each class by its share. This needs the margin or the likelihood rule. `ordinal = TRUE` takes
#' the order of the columns. Measures of performance take a row's most probable class as its truth.
#'
#' @examples
#' fit <- lvq(I(Temp > 80) ~ log(Ozone) + Wind + factor(Month), airquality)
#' predict(fit, data.frame(Ozone = NA, Wind = 7, Month = 7), type = "prob")
#' @name column_handling
NULL
