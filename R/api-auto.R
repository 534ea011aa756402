#' A model that chooses its own size
#'
#' `method = "auto"` is the default of [lvq()], and suits any table. It begins with one
#' prototype for each class, and grows only where cross-validation shows a gain. Every prototype is
#' an average of training rows of its class, and the probabilities are calibrated on the held-out
#' rows. The result does not depend on the seed or on the order of the rows.
#'
#' @section What it chooses:
#' * The number of prototypes, from 1 to 32 for each class.
#' * Whether all the classes share one metric, or each has its own.
#' * The form of the metric. It starts as a full `"matrix"` on up to 30 columns, and on more as a
#'   `"diagonal"` plus a few directions (see [wide_tables]). It also tries a `"plain"` matrix, with
#'   no curves and almost no regularisation, which suits spectra and other collinear columns.
#' * The `shrinkage`, which is up to two steps more or less `penalty` and `sparsity` than usual.
#' * How quickly a prototype's influence falls with distance: `nu` of [lvq_control()] is 4 or 16.
#'
#' **A setting that you give is kept**, and the others are chosen. So you can ask for `prototypes =
#' 1` to get the smallest model, or for 2 to split each class into subgroups. `summary()` and
#' `plot(fit, "size")` show the held-out loss of the sizes that were tried. With ordered classes it
#' is the log loss of telling the lower levels from the higher, averaged over the cuts between
#' levels, and so is smaller than the `log_loss` of [lvq_measures()]. Those losses are slightly
#' optimistic, because the choice was made on them. For a fair estimate use [lvq_resample()], which
#' repeats the choice in every split.
#'
#' @section The cross-validation:
#' It uses five folds of a table under 400 rows, and three folds of one under 4,000. Of a larger
#' table it holds out one quarter, or each quarter in turn if there are few groups or few rows
#' outside the largest class. The rows of one of the `groups` are held out together. If `weights`
#' are the counts of a contingency table, single cases are held out. For a table in chunks, the size
#' is chosen on a sample.
#'
#' The folds follow from the rows' values, so they can change if you reorder the columns or correct
#' a value. Where several sizes predict about equally well, another of them may then be chosen. Look
#' at `plot(fit, "size")` before you read meaning into the number of subgroups.
#'
#' If no model clearly predicts better than the classes' overall shares, every row gets those
#' shares, with a warning. That is no significance test, and a table of pure noise passes it now
#' and then. A table of fewer than 12 rows gets the smallest model, without calibration.
#'
#' @section The prototypes:
#' Each row is shared among the prototypes of its class, and a prototype is the weighted average of
#' its rows' observed values. So it lies inside the data, and its shares of a factor's levels are
#' real shares. The average is taken after robust scaling and curves, and is shown in your units. On
#' a skewed column it therefore differs from the plain mean, unless `scale = TRUE` and
#' `curves = FALSE`. [subgroups()] gives the medians.
#'
#' Prototypes that coincide are merged and those without rows are dropped, so `prototypes` is an
#' upper limit. Where all of a subgroup's values are missing, its prototype shows the imputed value.
#' A row without a response counts in the class that [transfer_distil()] gives it. A fit that is
#' continued from `start` keeps its prototypes, curves and calibration, and trains the rest.
#'
#' @seealso `vignette("methods")` for the equations.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' summary(fit)
#' plot(fit, "size")
#' @name auto
NULL
