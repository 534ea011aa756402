#' A fit in vip, DALEX and vetiver
#'
#' These packages take a fit from [lvq()] as it is, and so a result of [lvq_tune()] or
#' [lvq_select()].
#'
#' * `vip::vi()` gives each predictor's share of the effect, as in [relevances()]. CRAN has archived
#'   vip, so install it from the CRAN archive.
#' * `DALEX::explain()` gets probabilities: with two classes, that of the second.
#' * `vetiver::vetiver_model()` asks for the columns that the model uses, and its API returns
#'   `.pred_class`, or with `type = "prob"` one `.pred_` column a level. Labels reach the model as
#'   they were sent, so `"NA"` can be a level. But plumber's JSON parser makes a column missing if
#'   `"NA"` is its only value in a request, so such a level is better renamed.
#'
#' @name lvq-tools
NULL

# nolint start: object_name_linter, object_length_linter. The linter cannot see these generics.

#' @exportS3Method vip::vi_model lvq
vi_model.lvq <- function(object, ...) {
  shares <- ranked_effects(as_fit(object))
  table <- data.frame(Variable = names(shares), Importance = unname(shares))
  structure(table, type = "relevance", class = c("vi", "tbl_df", "tbl", "data.frame"))
}

#' @exportS3Method DALEX::yhat lvq
yhat.lvq <- function(X.model, newdata, ...) {
  prob <- predict.lvq(X.model, newdata, "prob")
  column <- attr(X.model, "predict_function_target_column") %||% if (ncol(prob) == 2) 2
  if (is.null(column)) prob else unname(prob[, column])
}

#' @exportS3Method DALEX::model_info lvq
model_info.lvq <- function(model, is_multiclass = FALSE, ...) {
  info <- list(
    package = "lvq", ver = format(utils::packageVersion("lvq")),
    type = if (is_multiclass) "multiclass" else "classification"
  )
  structure(info, class = "model_info")
}

#' @exportS3Method vetiver::vetiver_create_description lvq
vetiver_create_description.lvq <- function(model) {
  paste("An LVQ classifier, by the method", as_fit(model)$spec$method)
}

#' @exportS3Method vetiver::vetiver_create_meta lvq
vetiver_create_meta.lvq <- function(model, metadata) {
  vetiver::vetiver_meta(metadata, required_pkgs = "lvq")
}

#' @exportS3Method vetiver::vetiver_ptype lvq
vetiver_ptype.lvq <- function(model, ..., prototype_data = NULL) {
  fit <- as_fit(model)
  used <- intersect(fit$design$needs, inputs_of(fit$design, fit$scaler$active))
  profile <- profile_of(fit, prototype_data)
  check_profiled(used, fit, profile, "Give `save_prototype = FALSE`.")
  row <- typical_row(profile, fit$design)[0, used, drop = FALSE]
  structure(row, class = c("tbl_df", "tbl", "data.frame"))
}

#' @exportS3Method vetiver::handler_predict lvq
handler_predict.lvq <- function(vetiver_model, ..., type = "class") {
  check_choice(type, "type", c("class", "prob"))
  prototype <- vetiver_model$prototype
  function(req) {
    rows <- req$body
    if (!is.null(prototype)) {
      # vetiver reads text as a file's cells: it trims them, and takes "NA" for a missing value.
      check_columns(as_frame(rows, "newdata"), names(prototype), "newdata")
      others <- names(Filter(Negate(is.character), prototype))
      rows[others] <- vetiver::vetiver_type_convert(rows[others], prototype[others])
    }
    found <- data.frame(predict.lvq(vetiver_model$model, rows, type, ...), check.names = FALSE)
    stats::setNames(found, paste0(".pred_", if (type == "class") "class" else names(found)))
  }
}

# nolint end
