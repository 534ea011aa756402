#' Many columns, many levels and sparse matrices
#'
#' A full matrix metric takes time in proportion to the square of the columns. With
#' `control = lvq_control(diagonal = TRUE)`, a matrix method learns a weight for each column and
#' `rank` directions instead. Time and memory then grow only with the number of values that are not
#' zero, so it suits a factor with thousands of levels, counts of words, or thousands of
#' measurements. No column is screened out.
#'
#' [The default method][auto] uses this metric for very many columns. For one quick fit, take
#' `method = "lsoft"` and `prototypes = 1`. `vignette("methods")` has the equations and the default
#' `rank`.
#'
#' @section The table:
#' Give a sparse matrix from the package Matrix as `x` or as `data`. To mix it with numbers and
#' factors, make it a column of a data frame, as in the example. It is not made dense, and a factor
#' is not expanded into indicators. There are three exceptions: a column that a formula computes
#' with, as in `log1p(words)`; a privileged column; and a result that has a number for every row and
#' column, as those of `augment()` and of `predict(type = "projection")` do.
#'
#' Whatever looks at each term in turn takes time in proportion to the rows times the terms:
#' contributions, [lvq_importance()], [lvq_select()], [counterfactuals()] and the plot of effects. A
#' factor is one term, and so is a matrix that is a column of a data frame.
#'
#' @section Scaling:
#' A column counts as sparse if at most a third of its values, by weight, are not zero. That is so
#' however it is stored, so a sparse matrix and its dense copy give the same model. So do a factor
#' and its indicators, except that `sparsity` keeps or drops a factor's levels together.
#'
#' By default `scale = "robust"`. It shrinks a sparse column's large values much as a logarithm
#' would, so give counts as they are. It does not magnify a rare column as standardising would: a
#' rare word or level moves a row about as far as 2.5 standard deviations of a dense column. Use
#' `scale = FALSE` for values that you have weighted yourself, such as TF-IDF.
#'
#' A sparse column gets no curve, and **a missing value in it counts as zero**, except that
#' `"auto"` gives it the mean unless the column is a factor's or a sparse matrix's. The other
#' columns are treated as in any model.
#'
#' @section What it cannot do:
#' It needs the margin or the likelihood rule, nominal or ordinal, and the solver `"lbfgs"` or
#' `"waypoint"`. It takes no `band`, `exclude` or `log_det`. Privileged columns reach it only by
#' [transfer_distil()].
#'
#' With few rows, the probabilities of `"soft"` and `"lsoft"` can be too extreme.
#'
#' @examplesIf requireNamespace("Matrix", quietly = TRUE)
#' set.seed(1)
#' mail <- data.frame(sender = factor(sample(200, 1000, TRUE)), urgent = rep(0:1, 500))
#' rates <- 0.01 + 0.2 * outer(mail$urgent, 1:2000 <= 20)
#' mail$word <- Matrix::Matrix(rpois(length(rates), rates), 1000, sparse = TRUE)
#' control <- lvq_control(diagonal = TRUE)
#' lvq(urgent ~ sender + word, mail, method = "lsoft", prototypes = 1, control = control)
#' @name wide_tables
NULL
