#' LVQ as a caret model
#'
#' Use it as `caret::train(x, y, method = lvq_caret())`; caret's own `"lvq"` is that of the package
#' class. The default method tunes itself, so caret tries one candidate unless you give a `tuneGrid`
#' of `prototypes` and `penalty`. For a named method it tunes those two, or the `sparsity` of
#' `"soft"`. Other arguments of `train()` go to [lvq()]. `varImp()` gives the ranking of
#' [relevances()].
#'
#' @section Privileged columns:
#' Give `privileged` as column names, so that resampling keeps the rows aligned, and use the `x` and
#' `y` form of `train()`, whose predictions need not have those columns. caret would read a bar in a
#' formula as a logical or, so that is refused.
#'
#' caret applies `preProcess` before the model sees the rows, and asks for every column that it
#' processed. The model scales and imputes its own columns, so it seldom needs any. Otherwise name
#' only ordinary ones, as in `preProcess = list(BoxCox = c("a", "b"))`.
#'
#' @param method A string: the `method` of [lvq()], whose name `train()` uses for itself.
#' @return A list that describes the model to `caret::train()`.
#' @examplesIf requireNamespace("caret", quietly = TRUE)
#' \donttest{
#' control <- caret::trainControl("cv", number = 3)
#' caret::train(iris[1:4], iris$Species, method = lvq_caret(), trControl = control)
#' }
#' @export
lvq_caret <- function(method = "auto") {
  rule <- components$rule[[read_method(method)$rule]]
  tuned <- c("prototypes", intersect("penalty", rule$honours))
  tunes_itself <- read_method(method)$sizes_itself
  if (!tunes_itself && !is.null(read_method(method)$defaults$sparsity)) tuned <- "sparsity"
  # caret calls these by its own argument names, and fills the rest of the dots with the user's.
  # nolint start: object_name_linter.
  list(
    label = "Learning Vector Quantization with a learnt metric",
    library = "lvq",
    type = "Classification",
    tags = c("Prototype Models", "Accepts Case Weights", "Ordinal Outcomes"),
    parameters = data.frame(parameter = tuned, class = "numeric", label = tuned),
    grid = function(x, y, len = 3, search = "grid") {
      check_no_bar(x, caret_bar_advice)
      if (tunes_itself) {
        return(data.frame(prototypes = "auto", penalty = "auto"))
      }
      grid <- caret_grid(len, search)
      # The grid's penalties lie about the margin rule's 30.
      factors <- grid$penalty / 30
      grid$sparsity <- signif(sqrt(factors) * usual_sparsity(nrow(x), ncol(x)), 2)
      if (!is.null(rule$defaults$penalty)) grid$penalty <- rule$defaults$penalty * factors
      unique(grid[tuned])
    },
    fit = function(x, y, wts, param, lev, last, classProbs, ..., privileged = NULL) {
      check_no_bar(x, caret_bar_advice)
      privileged <- all_privileged(privileged, x)
      if (isTRUE(last)) note_processed(privileged, parent.frame()$ppObj)
      given <- Filter(is.numeric, as.list(param))
      rlang::inject(
        lvq(x, y, ..., privileged = privileged, weights = !!wts, method = method, !!!given)
      )
    },
    predict = function(modelFit, newdata, submodels = NULL) predict(modelFit, newdata),
    prob = function(modelFit, newdata, submodels = NULL) {
      as.data.frame(predict(modelFit, newdata, type = "prob"))
    },
    varImp = function(object, ...) data.frame(Overall = ranked_effects(validate_fit(object))),
    predictors = function(x, ...) x$design$needs,
    levels = function(x) x$response$levels,
    sort = function(x) {
      if (nrow(x) == 1) {
        return(x)
      }
      x[order(x$prototypes %||% -x$sparsity, -(x$penalty %||% x[[tuned[1]]])), , drop = FALSE]
    }
  )
  # nolint end
}

caret_bar_advice <- "Give `train()` `x` and `y`, and the column names as `privileged`."

# caret does not pass its `preProcess` on, but has it in the calling frame.
note_processed <- function(privileged, processing) {
  asked <- intersect(
    if (is.character(privileged)) privileged,
    unlist(processing$method[!names(processing$method) %in% c("ignore", "remove")])
  )
  if (length(asked)) {
    warn(
      "privileged", "caret's `preProcess` will ask for ", ticked(asked), " at prediction. Supply ",
      "it as `NA_real_`, or process only the other columns, as `?lvq_caret` shows."
    )
  }
}

caret_grid <- function(size, search) {
  if (search != "grid") {
    return(
      data.frame(prototypes = sample.int(8, size, TRUE), penalty = 10^stats::runif(size, 0, 2.5))
    )
  }
  expand.grid(prototypes = seq_len(size), penalty = 30 * 3^(seq_len(size) - (size + 1) %/% 2))
}
