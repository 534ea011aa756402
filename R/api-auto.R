#' The default model
#'
#' `method = "auto"` is the default of [lvq()], and suits any table. It learns the *shape* of each
#' predictor's effect, and takes the simplest model that predicts about as well as any on held-out
#' rows. Its probabilities are calibrated on those rows. The result depends neither on the seed nor
#' on the order of the rows, columns or levels, and your random numbers are left alone. The
#' exception is a table in chunks, whose order counts.
#'
#' @section Shapes:
#' The model looks each value up in a learnt table, which gives a point in a space of up to 32
#' dimensions. A row is the sum of its values' points. **Distances to the prototypes are measured in
#' that space**, and not in the units of your columns. Two rows are near if the model treats them
#' alike, even where their values differ.
#'
#' A number's table has up to about 64 knots, and is linear between them. So a step, a U shape or a
#' spike at zero needs no transformation. Each level of a factor has a point of its own, and so has
#' a missing value, which is not imputed. A value that was never missing in training, or a level
#' that had no rows, counts as typical.
#'
#' @section What it chooses:
#' | Form | Prototypes for each class | The log odds are |
#' |---|---|---|
#' | additive | one | a sum of one curve for each predictor, as in a GAM |
#' | interacting | one | also a function of pairs of predictors |
#' | with subgroups | up to six | a mixture of several such functions |
#'
#' `interactions = FALSE` asks for the additive form. Subgroups are tried only where interactions
#' have clearly helped, or if you give `prototypes`. Training stops where the held-out loss is
#' least, which takes the place of a penalty. A weak signal gives probabilities near the classes'
#' overall shares.
#'
#' Some tables do better with a *linear* metric, like that of `method = "soft"`. It is tried if
#' there are over 100 predictors and under ten rows for each, or if many columns are nearly
#' collinear, as in spectra. It replaces the shapes if there are over 1,000 predictors, or over 100
#' and more than the rows: see [wide_tables]. A linear metric imputes missing values.
#'
#' **A setting that you give is kept**, and the others are chosen. These ask for a linear metric:
#' `rank`, `band`, `exclude`, `penalty`, `sparsity`, `scale`, `curves = FALSE`,
#' `flag_missing = FALSE`, prototypes as the `start`, a [transferred metric][transfer_auto], and
#' `diagonal`, `log_det` and `tolerance` in [lvq_control()].
#'
#' `summary()` and `plot(fit, "size")` show the held-out loss of the models that were tried. With
#' ordered classes it is the log loss of telling the lower levels from the higher, averaged over the
#' cuts between levels, and so is smaller than the `log_loss` of [lvq_measures()]. Those losses are
#' slightly optimistic, because the choice was made on them. For a fair estimate use
#' [lvq_resample()], which repeats the choice in every split. `print()` cautions you if the gain
#' over no predictors is under three standard errors.
#'
#' @section Monotone predictors:
#' With `monotone = c(arrears = 1, income = -1)`, the probability of the second class never falls as
#' `arrears` rises, and never rises with `income`. That holds for every row, whatever its other
#' values, and beyond the training range. With ordered classes it holds for the probability of each
#' level or a higher one. Three or more unordered classes are refused. A predictor may be a number,
#' an ordered factor or a logical, and no other term may read it. Its missing values have a point of
#' their own, which may lie anywhere.
#'
#' Such a predictor adds one curve to the log odds, and interacts with nothing. The others may still
#' interact. The model always has shapes, and has subgroups only if you give `prototypes`.
#'
#' @section The cross-validation:
#' The rows are dealt into fifths. With under 1,000 rows, each fifth is held out in turn. With under
#' 5,000 only three are, and with more only one. A table with few groups, or few rows outside its
#' largest class, counts as smaller. Groups, copies and counts are held out as in [lvq_resample()].
#' A table in chunks, or one of over 100,000 rows, makes the choice on a sample, and is then trained
#' on every row. A table of fewer than 12 rows gets the smallest model, without calibration.
#'
#' The folds follow from the rows' values, so they can change if you correct one. Where several
#' forms predict about equally well, another of them may then be chosen. Look at
#' `plot(fit, "size")` before you read meaning into the number of subgroups.
#'
#' @section The prototypes:
#' [prototypes()] gives the mean of the rows that each prototype stands for. That mean need not
#' itself be near the prototype: under a U shape, it may lie in the trough.
#'
#' A prototype is dropped if it has fewer than five rows, so `prototypes` is an upper limit. Unless
#' you gave that number, one is also dropped if another of its class predicts as well in its place.
#' A fit that is continued from `start` keeps its knots, its form, its calibration and those means.
#' It trains on for as long as that helps on held-out rows of the new table.
#'
#' @seealso `vignette("methods")` for the equations.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' summary(fit)
#' plot(fit, "size")
#' lvq(am ~ wt + hp, mtcars, interactions = FALSE)
#' @name auto
NULL
