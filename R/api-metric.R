#' A metric learnt with privileged columns, for any classifier
#'
#' Learns the metric of a transfer for use elsewhere. Its `predict()` method maps rows to
#' coordinates in which that metric is Euclidean, so that nearest neighbours, a kernel machine or
#' any other method that uses distances gains what the privileged columns taught.
#'
#' @param x,y,formula,data,privileged,weights,subset,groups,na.action As in [lvq()].
#' @param transfer A string or an object, as in [lvq()]. If `"auto"` keeps no transfer, the metric
#'   is that of the ordinary model.
#' @param ... Other named arguments of [lvq()], such as `rank`. The metric is one matrix, so the
#'   `method` is `"gmlvq"` unless you name another. For `predict()`, must be empty.
#' @param object A metric from `privileged_metric()`.
#' @param newdata A data frame or matrix with the ordinary columns.
#' @return `privileged_metric()`: a list of class `lvq_metric`, which [relevances()] and the
#'   other readers of a fit take. `predict()`: a numeric matrix with one row for each row of
#'   `newdata`, its most relevant coordinate first.
#' @examplesIf requireNamespace("class", quietly = TRUE)
#' train <- iris[c(TRUE, FALSE), ]
#' test <- iris[c(FALSE, TRUE), ]
#' metric <- privileged_metric(
#'   Species ~ Sepal.Length + Sepal.Width | Petal.Length + Petal.Width, train,
#'   transfer = "regression"
#' )
#' relevances(metric)
#' predicted <- class::knn(predict(metric, train), predict(metric, test), train$Species, k = 5)
#' mean(predicted != test$Species)
#' @export
privileged_metric <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL,
                              privileged = NULL, weights = NULL, subset = NULL, groups = NULL,
                              na.action = stats::na.pass, # nolint: object_name_linter.
                              transfer = "auto") {
  arguments <- given_arguments(..., .others = names(formals()))
  arguments$transfer <- transfer
  arguments$method <- arguments$method %||% "gmlvq"
  inputs <- inputs_in_frame()
  raw <- read_training_data(inputs, arguments)
  check_has_privileged(raw)
  spec <- quietly(
    optional(continued_setup, continued_fit(arguments), raw, arguments) %||%
      read_setup(raw, arguments)
  )$spec
  if (!is_global_matrix(spec) || identical(spec$transfer$use, "basis")) {
    abort(
      "argument", "A metric alone needs `method` \"gmlvq\" or \"mlvq\", and no `band` or `use`."
    )
  }
  # The extended model holds the transferred metric fixed, so its fit carries all that is needed.
  call <- tidy_call(match.call(), inputs, quote(lvq::privileged_metric))
  new_result(list(fit = fit_model(raw, arguments, informed = FALSE), call = call), "lvq_metric")
}

#' @rdname privileged_metric
#' @export
predict.lvq_metric <- function(object, newdata, ...) {
  check_no_dots(...)
  predict(as_fit(object), newdata, type = "projection")
}

#' @export
print.lvq_metric <- function(x, ...) {
  fit <- as_fit(x)
  cat("A metric learnt with privileged columns\n")
  print_fields(c(
    Data = data_sentence(fit),
    Privileged = privileged_sentence(fit$privileged),
    Relevant = relevance_sentence(fit)
  ))
  invisible(x)
}
