#' LVQ as an mlr3 learner
#'
#' Once both packages are loaded, in either order, `mlr3::lrn("classif.lvq")` gives the learner. Its
#' parameters are the model arguments of [lvq()], from `method` to `control`, and `privileged`: the
#' names of features that prediction does not use. `$predict_newdata()` fills them in as `NA` if
#' they are absent. The learner takes case weights and missing values, and has `$importance()`.
#'
#' @return `mlr3::lrn("classif.lvq")` returns an `mlr3::LearnerClassif`.
#' @examplesIf requireNamespace("mlr3", quietly = TRUE)
#' learner <- mlr3::lrn("classif.lvq", prototypes = 2, predict_type = "prob")
#' learner$train(mlr3::tsk("iris"))
#' learner$importance()
#' @name mlr_learners_classif.lvq
NULL

# R6 binds these names inside methods.
utils::globalVariables(c("self", "super", "private"))

register_mlr3 <- function() {
  learner <- R6::R6Class(
    "LearnerClassifLVQ",
    inherit = mlr3::LearnerClassif,
    public = list(
      initialize = function() {
        super$initialize(
          id = "classif.lvq", label = "Learning Vector Quantization", packages = "lvq",
          param_set = mlr3_parameters(), predict_types = c("response", "prob"),
          feature_types = c("logical", "integer", "numeric", "character", "factor", "ordered"),
          properties = c("twoclass", "multiclass", "weights", "missings", "importance"),
          man = "lvq::mlr_learners_classif.lvq"
        )
      },
      importance = function() mlr3_importance(self$model),
      predict_newdata = function(newdata, task = NULL) {
        super$predict_newdata(with_blank_columns(newdata, self$param_set$values$privileged), task)
      }
    ),
    private = list(
      .train = function(task) {
        mlr3_train(task, self$param_set$get_values(tags = "train"), private$.get_weights(task))
      },
      .predict = function(task) mlr3_predict(self$model, task, self$predict_type)
    )
  )
  mlr3::mlr_learners$add("classif.lvq", learner)
}

mlr3_parameters <- function() {
  paradox::ps(
    method = paradox::p_fct(names(parts$method), default = "gmlvq", tags = "train"),
    prototypes = paradox::p_int(1, default = 1, tags = "train"),
    rank = paradox::p_int(1, tags = "train"),
    band = paradox::p_int(0, tags = "train"),
    penalty = paradox::p_dbl(0, tags = "train"),
    ordinal = paradox::p_uty(tags = "train"),
    privileged = paradox::p_uty(tags = "train"),
    transfer = paradox::p_uty(default = "auto", tags = "train"),
    class_weights = paradox::p_uty(tags = "train"),
    scale = paradox::p_uty(default = TRUE, tags = "train"),
    curves = paradox::p_lgl(tags = "train"),
    sparsity = paradox::p_dbl(0, tags = "train"),
    flag_missing = paradox::p_lgl(tags = "train"),
    exclude = paradox::p_uty(tags = "train"),
    control = paradox::p_uty(tags = "train")
  )
}

mlr3_train <- function(task, values, weights) {
  x <- task$data(cols = task$feature_names)
  y <- task$data(cols = task$target_names)[[1]]
  do.call(lvq, c(list(x = x, y = y, weights = weights), values))
}

mlr3_predict <- function(fit, task, type) {
  fit <- validate_fit(fit)
  x <- task$data(cols = fit$design$needs)
  rows <- prediction_rows(fit, x)$x
  # mlr3 cannot score a missing prediction, so a row without values is predicted as the mean row.
  list(
    response = as.character(predict_class(fit, rows)),
    prob = if (type == "prob") predict_probabilities(fit, rows)
  )
}

mlr3_importance <- function(fit) {
  if (is.null(fit)) abort("argument", "The learner has no model yet. Train it first.")
  values <- rbind(relevances(fit, by = "term"))
  sort(colMeans(values), decreasing = TRUE)
}

with_blank_columns <- function(data, names) {
  if (is.data.frame(data)) {
    for (name in setdiff(names, names(data))) data[[name]] <- rep(NA, nrow(data))
  }
  data
}
