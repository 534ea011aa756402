#' The named methods and their settings
#'
#' The default, [`"auto"`][auto], gives the best model. Use a named method of [lvq()] for one of
#' the literature's models, or when you need one quick fit with settings of your own.
#' `vignette("named-methods")` shows them at work.
#'
#' @section What is whose:
#' `"soft"` and `"lsoft"` are this package's own. The others follow the literature, but by default
#' standardise the columns, add a `penalty`, and minimise their cost with L-BFGS. For the published
#' stochastic descent, give `penalty = 0` and `control = lvq_control(solver = "online")`. The
#' default ordinal rule is the package's own too, and the others are restated from their papers.
#' `vignette("methods")` marks the source of each equation.
#'
#' @section The methods:
#' A method is a metric and a training rule. A *diagonal* metric learns a weight for each column,
#' and a *matrix* metric also learns how the columns combine. A *local* method has a separate metric
#' for each prototype, or for each class.
#'
#' | Metric | Margin rule | Likelihood rule | Hebbian rule |
#' |---|---|---|---|
#' | Euclidean | `"glvq"` | `"rslvq"` | `"lvq1"`, and [Kohonen's others][kohonen] |
#' | diagonal | `"grlvq"` | | `"rlvq"` |
#' | local diagonal | `"lgrlvq"` | | |
#' | matrix | `"gmlvq"` | `"soft"`, `"mrslvq"` | `"mlvq"` |
#' | local matrix | `"lgmlvq"` | `"lsoft"`, `"lmrslvq"` | |
#'
#' The margin rule minimises a smooth form of the error rate. The likelihood rule maximises the
#' likelihood of the classes, as logistic regression does. A Hebbian rule moves the nearest
#' prototype towards or away from each row in turn, and has no cost function to minimise.
#'
#' Most methods have one prototype a class by default, and predict the class of the nearest one.
#' With one metric the boundaries are then piecewise linear, and with local metrics piecewise
#' quadratic. Their [prototypes()] may lie outside the data. No method is sure to find a global
#' optimum.
#'
#' `"soft"` and `"lsoft"` are made for tables of mixed and skewed columns, and choose their own
#' number of prototypes. They turn on `scale = "robust"`, `curves`, `flag_missing` and `sparsity`
#' wherever the other settings allow. On a table of more than 100 columns (200, if there are many
#' rows), they use only those whose class means differ most, unless `sparsity = 0`.
#'
#' @section Regularisation:
#' `penalty` holds the model near its starting values, as a ridge penalty does. Raise it when there
#' are few rows for each column. `sparsity` sets the relevance of weak predictors to exactly 0, as
#' the lasso does, and keeps or drops a factor's levels together. Both are on the scale of one row's
#' cost, so they matter less as the rows increase.
#'
#' `sparsity` needs the solver `"lbfgs"`, and a matrix or diagonal metric. For `"soft"` it is about
#' 6 by default, and more on large tables. For the margin methods it is off, and useful values are
#' from 5 to 50. A model that is left with no predictor gives a warning.
#'
#' @section Limiting a matrix metric:
#' * `rank` is the most directions that the metric may use. With `rank = 2`, the map of
#'   [plot.lvq()] shows all that the model sees. For very many columns, see [wide_tables].
#' * `band` lets the metric combine only columns that are at most so many places apart. It suits
#'   ordered columns, such as the channels of a spectrum.
#' * `exclude` gives directions that the metric must ignore, one in each column of a matrix. They
#'   refer to the standardised columns, so divide a shift in the original units by the columns'
#'   standard deviations. The rows are matched to the predictors by name, if they have names.
#'
#' @section Class weights:
#' `"auto"` fits the same model with `class_weights` as without them, and multiplies each class's
#' probability by its weight when it predicts a class. A named method also weighs the rows in
#' training. `predict(decision = "mode")` gives the most probable class whatever the weights.
#'
#' @section Continuing a fit:
#' With a fit as `start`, training continues from that fit, on the same rows or on new ones. It
#' keeps the fit's scaling, and any setting that you do not give again. A converged fit hardly moves
#' on the same rows. `start` may also be a data frame of prototypes, like that of [prototypes()].
#'
#' @section Random numbers:
#' The online and Adam solvers and the `"itml"` transfer use random numbers, and [set.seed()] fixes
#' their results whatever the number of threads. Other fits use none. Studies draw their splits at
#' random, and a call that runs several fits may advance your random numbers.
#'
#' @examples
#' lvq(Species ~ ., iris, method = "lgmlvq", prototypes = 2)
#' lvq(I(Temp > 80) ~ ., airquality, method = "soft")
#' @name named_methods
NULL
