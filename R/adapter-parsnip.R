#' LVQ as a parsnip model
#'
#' A model specification for tidymodels, with the engine `"lvq"`. Other arguments of [lvq()] go in
#' `parsnip::set_engine()`.
#'
#' @section Privileged columns:
#' `parsnip::fit()` takes a formula with a bar, as [lvq()] does. Or name the columns in
#' `set_engine()`, as `privileged = c("a", "b")`. A workflow asks for all its predictors when it
#' predicts, and would read a bar as a logical or: there, use a recipe with [step_privileged()].
#'
#' @param mode,engine Strings: `"classification"` and `"lvq"` are the only ones.
#' @param prototypes,rank,penalty `NULL`, a number as in [lvq()], or `tune()`. A `rank` above the
#'   number of columns is lowered to it, and `dials::finalize()` lowers its range likewise.
#' @param range A numeric vector: the least and the greatest value to try.
#' @param trans `NULL`, or a transformation from the package scales.
#' @param object A specification from `lvq_model()`.
#' @param parameters `NULL`, or a one-row data frame or list of new values.
#' @param fresh A flag: replace all the arguments, and not only those given?
#' @param ... Engine arguments to change.
#' @return `lvq_model()` and `update()`: a model specification. `num_prototypes()` and
#'   `metric_rank()`: parameters for the package dials. The penalty is tuned with
#'   `dials::penalty()`, from 1 to about 300.
#' @examplesIf rlang::is_installed(c("parsnip", "dials"))
#' fit <- parsnip::fit(lvq_model(prototypes = 2), Species ~ ., iris)
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#' num_prototypes()
#' metric_rank(c(1, 4))
#' @export
lvq_model <- function(prototypes = NULL, rank = NULL, penalty = NULL, mode = "classification",
                      engine = "lvq") {
  rlang::check_installed("parsnip")
  register_parsnip()
  arguments <- list(
    prototypes = rlang::enquo(prototypes), rank = rlang::enquo(rank),
    penalty = rlang::enquo(penalty)
  )
  parsnip::new_model_spec(
    "lvq_model",
    args = arguments, eng_args = NULL, mode = mode, method = NULL, engine = engine
  )
}

#' @rdname lvq_model
#' @export
update.lvq_model <- function(object, parameters = NULL, prototypes = NULL, rank = NULL,
                             penalty = NULL, fresh = FALSE, ...) {
  arguments <- list(
    prototypes = rlang::enquo(prototypes), rank = rlang::enquo(rank),
    penalty = rlang::enquo(penalty)
  )
  parsnip::update_spec(object, parameters, arguments, fresh, cls = "lvq_model", ...)
}

#' @rdname lvq_model
#' @export
num_prototypes <- function(range = c(1L, 8L), trans = NULL) {
  count_parameter(range, trans, c(num_prototypes = "# Prototypes per Class"))
}

#' @rdname lvq_model
#' @export
metric_rank <- function(range = c(1L, 4L), trans = NULL) {
  count_parameter(range, trans, c(metric_rank = "Rank of the Metric"), finalize = within_columns)
}

within_columns <- function(object, x, ...) {
  range <- unlist(dials::range_get(object, original = FALSE), use.names = FALSE)
  if (is.null(object$trans)) dials::range_set(object, pmin(range, ncol(x))) else object
}

count_parameter <- function(range, trans, label, ...) {
  rlang::check_installed("dials")
  dials::new_quant_param(
    "integer", range, inclusive = c(TRUE, TRUE), trans = trans, label = label, ...
  )
}

register_parsnip <- function() {
  if ("lvq_model" %in% parsnip::get_from_env("models")) {
    return(invisible())
  }
  parsnip::set_new_model("lvq_model")
  parsnip::set_model_mode("lvq_model", "classification")
  register <- function(setter, ...) {
    setter(model = "lvq_model", mode = "classification", eng = "lvq", ...)
  }
  register(parsnip::set_model_engine)
  register(parsnip::set_dependency, pkg = "lvq")
  register(parsnip::set_fit, value = list(
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "lvq", fun = "lvq_engine"), defaults = list()
  ))
  register(parsnip::set_encoding, options = list(
    predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
    allow_sparse_x = FALSE
  ))
  register(parsnip::set_pred, type = "class", value = parsnip_prediction("class"))
  as_columns <- function(result, object) as.data.frame(result)
  register(parsnip::set_pred, type = "prob", value = parsnip_prediction("prob", as_columns))
  register(parsnip::set_pred, type = "raw", value = parsnip_prediction(NULL))
  register_parsnip_arguments()
}

parsnip_prediction <- function(type, post = NULL) {
  arguments <- c(list(object = quote(object$fit), newdata = quote(new_data)), type = type)
  list(pre = NULL, post = post, func = c(fun = "predict"), args = arguments)
}

register_parsnip_arguments <- function() {
  parameters <- list(
    prototypes = list(pkg = "lvq", fun = "num_prototypes"),
    rank = list(pkg = "lvq", fun = "metric_rank"),
    penalty = list(pkg = "dials", fun = "penalty", range = c(0, 2.5))
  )
  for (name in names(parameters)) {
    parsnip::set_model_arg("lvq_model", "lvq", name, name, parameters[[name]], has_submodel = FALSE)
  }
}
