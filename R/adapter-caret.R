#' LVQ as a caret model
#'
#' Use it as `caret::train(x, y, method = lvq_caret())`; caret's own `"lvq"` is that of the package
#' class. It tunes `prototypes` and `penalty`. Other arguments of `train()` go to [lvq()]. Give
#' `privileged` as column names, so that resampling keeps the rows aligned, and use the `x` and `y`
#' form of `train()`, whose predictions need not have those columns.
#'
#' @param method A string: the `method` of [lvq()], whose name `train()` uses for itself.
#' @return A list that describes the model to `caret::train()`.
#' @examplesIf requireNamespace("caret", quietly = TRUE)
#' \donttest{
#' control <- caret::trainControl("cv", number = 3)
#' caret::train(iris[1:4], iris$Species, method = lvq_caret(), trControl = control, tuneLength = 2)
#' }
#' @export
lvq_caret <- function(method = "gmlvq") {
  tuned <- c("prototypes", intersect("penalty", parts$rule[[read_method(method)$rule]]$honours))
  # caret calls these by its own argument names, and fills the rest of the dots with the user's.
  # nolint start: object_name_linter.
  list(
    label = "Learning Vector Quantization with a learnt metric",
    library = "lvq",
    type = "Classification",
    tags = c("Prototype Models", "Accepts Case Weights", "Ordinal Outcomes"),
    parameters = data.frame(parameter = tuned, class = "numeric", label = tuned),
    grid = function(x, y, len = 3, search = "grid") unique(caret_grid(len, search)[tuned]),
    fit = function(x, y, wts, param, lev, last, classProbs, ...) {
      lvq(
        x, y, ..., weights = !!wts, method = method, prototypes = param$prototypes,
        penalty = param$penalty
      )
    },
    predict = function(modelFit, newdata, submodels = NULL) predict(modelFit, newdata),
    prob = function(modelFit, newdata, submodels = NULL) {
      as.data.frame(predict(modelFit, newdata, type = "prob"))
    },
    varImp = function(object, ...) data.frame(Overall = mean_relevances(object)),
    predictors = function(x, ...) x$design$needs,
    levels = function(x) x$response$levels,
    sort = function(x) x[order(x$prototypes, -(x$penalty %||% x$prototypes)), , drop = FALSE]
  )
  # nolint end
}

caret_grid <- function(size, search) {
  if (search != "grid") {
    return(
      data.frame(prototypes = sample.int(8, size, TRUE), penalty = 10^stats::runif(size, 0, 2.5))
    )
  }
  expand.grid(prototypes = seq_len(size), penalty = 30 * 3^(seq_len(size) - (size + 1) %/% 2))
}
