#' A model that sizes itself
#'
#' `lvq(y ~ ., data, method = "auto")` is the call to start with on any table. It begins with one
#' prototype a class, and grows only where held-out rows show that it pays. Every prototype is an
#' average of training rows of its class, and the probabilities are calibrated on the held-out rows.
#' It takes as long as 20 to 100 single fits, and its result does not depend on the seed.
#'
#' @section What it chooses:
#' * The number of prototypes: 1, 2, 4 and so on, up to 32 a class.
#' * One metric for all the classes, or one for each.
#' * The form of the metric. It starts as a full `"matrix"` on up to 30 columns, and on more as a
#'   `"diagonal"` plus directions (see [wide_tables]). A `"plain"` one has no curves or sparsity and
#'   little penalty, which suits spectra and other columns that are nearly alike.
#' * The `shrinkage`: up to two steps more, or less, `penalty` and `sparsity` than usual.
#' * The tails, `nu`: 4 or 16.
#'
#' **A setting that you give is held.** So `prototypes = 1` or `2` buys a smaller model, and
#' `summary()` and `plot(fit, "size")` show what that would cost. Their losses come from the rows
#' that made the choice, so they flatter it a little: [lvq_resample()] repeats the choice in every
#' split.
#'
#' The held-out rows are five folds of a table under 1,000 rows, three folds under 4,000, and a
#' quarter of a larger one. Rows of one of the `groups` are held out together, and in a table of
#' counts, single cases are. The order of the rows does not matter, except in a table in parts,
#' whose size is chosen on its sample.
#'
#' If no model clearly beats the class shares, every row gets those shares, with a warning. A table
#' of fewer than 12 rows gets the smallest model, without calibration. `print()` says so in both
#' cases.
#'
#' @section The prototypes:
#' Each row is shared among the prototypes of its class, and a prototype is the weighted average of
#' its rows' observed values. So it lies inside the data, and its shares of a factor's levels are
#' real shares. The average is taken on the scale that the model sees, and shown in your units. On a
#' skewed or curved column it therefore differs from the plain mean: [subgroups()] has the medians.
#' With `scale = TRUE` and `curves = FALSE`, it is the plain mean.
#'
#' Prototypes that coincide are merged and those without rows are dropped, so `prototypes` is an
#' upper limit. A column that a subgroup never has shows its imputed value. A row without a response
#' counts in the class that its teacher gives it. A fit that is continued from `start` keeps its
#' prototypes, curves and calibration, and trains only its metric and offsets.
#'
#' @seealso `vignette("methods")` for the equations.
#' @examples
#' fit <- lvq(Species ~ ., iris, method = "auto")
#' summary(fit)
#' plot(fit, "size")
#' @name auto
NULL
