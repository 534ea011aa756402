#' LVQ as an mlr3 learner
#'
#' Once both packages are loaded, in either order, `mlr3::lrn("classif.lvq")` gives the learner. Its
#' parameters are the model arguments of [lvq()], from `method` to `control`; `threads`, which
#' `mlr3::set_threads()` sets; and `privileged`. The learner takes case weights, dates and missing
#' values. A column with the role `"group"` becomes the `groups` of [lvq()]. `$importance()` gives
#' the ranking of [relevances()]. `band` and `exclude` follow the order of the task's data.
#'
#' @section Privileged columns:
#' `privileged` names columns of the task's data. If they are features, the learner's own
#' `$predict_newdata()` does without them, but a pipeline or a tuner asks for every feature. So take
#' them out of the features first, with `task$select()`: the learner still finds them in training.
#'
#' @section Ordered classes:
#' mlr3 cannot score the classes of an ordered target. Make the target a plain factor with its
#' levels in order, and set `ordinal = TRUE`.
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
          feature_types = c(
            "logical", "integer", "numeric", "character", "factor", "ordered", "POSIXct", "Date"
          ),
          properties = c("twoclass", "multiclass", "weights", "missings", "importance"),
          man = "lvq::mlr_learners_classif.lvq"
        )
      },
      importance = function() {
        if (is.null(self$model)) abort("argument", "The learner has no model yet. Train it first.")
        ranked_effects(validate_fit(self$model))
      },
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
    method = paradox::p_fct(names(components$method), default = "auto", tags = "train"),
    prototypes = paradox::p_int(1, tags = "train"),
    rank = paradox::p_int(1, tags = "train"),
    band = paradox::p_int(0, tags = "train"),
    penalty = paradox::p_dbl(0, tags = "train"),
    ordinal = paradox::p_uty(tags = "train"),
    privileged = paradox::p_uty(tags = "train"),
    transfer = paradox::p_uty(default = "auto", tags = "train"),
    class_weights = paradox::p_uty(tags = "train"),
    scale = paradox::p_uty(tags = "train"),
    curves = paradox::p_lgl(tags = "train"),
    sparsity = paradox::p_dbl(0, tags = "train"),
    flag_missing = paradox::p_lgl(tags = "train"),
    interactions = paradox::p_lgl(default = TRUE, tags = "train"),
    monotone = paradox::p_uty(default = NULL, tags = "train"),
    exclude = paradox::p_uty(tags = "train"),
    control = paradox::p_uty(tags = "train"),
    threads = paradox::p_int(1, tags = c("train", "threads"))
  )
}

mlr3_train <- function(task, values, weights) {
  # mlr3 sorts the features by name, and `band` and `exclude` go by their order in the data.
  privileged <- values$privileged
  if (!is.character(privileged)) privileged <- all.vars(privileged)
  x <- task$data(cols = intersect(task$backend$colnames, c(task$feature_names, privileged)))
  y <- task$data(cols = task$target_names)[[1]]
  if (is_on(values$ordinal)) y <- as.ordered(y)
  if (!is.null(values$threads)) values$control$threads <- values$threads
  values$threads <- NULL
  rows <- list(x = with_task_levels(x, task), y = y, weights = weights, groups = task$groups$group)
  do.call(lvq, c(rows, values))
}

# Text becomes factors with the labels of the whole task, since a training set may lack a rare one.
with_task_levels <- function(x, task) {
  x <- as_frame(x, "x")
  for (name in names(Filter(is.character, x))) {
    all <- task$backend$data(task$backend$rownames, name)[[1]]
    x[[name]] <- factor(x[[name]], quietly(describe_categories(all, name))$levels)
  }
  x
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
