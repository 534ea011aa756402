#' Which predictors matter
#'
#' `relevances()` ranks the predictors by what they do to the model's decisions. Every print, plot
#' and framework uses that ranking. `relevances(fit, type = "metric")` and `relevance_matrix(fit)`
#' describe the learnt distance itself, as the LVQ literature does.
#'
#' @section The share of the effect:
#' In each training row, a term makes a contribution to the lead of the best class over the next,
#' as in `predict(type = "contributions")`. Its share of the effect is the mean size of those
#' contributions, scaled so that the shares sum to 1. The columns of one term, such as a factor's
#' levels, divide its share in proportion to their own contributions. A predictor that matters
#' greatly in a few rows therefore has a small share: [lvq_effects()] shows how much it matters in
#' those rows, and in which direction.
#'
#' The mean is taken over a sample of at most 5,000 rows, and over fewer if the model has more than
#' 40,000 parameters.
#'
#' @section The metric:
#' The squared distance from a row \eqn{x} to a prototype \eqn{w} is
#' \eqn{(x - w)' \Lambda (x - w)}, on the standardised columns and after any curves.
#' `relevance_matrix()` gives \eqn{\Lambda}, and `type = "metric"` its diagonal, which sums to 1.
#' A model with [shapes][auto] has no such matrix, and each shape is shown as a straight line with
#' the same spread.
#'
#' The diagonal is a poor ranking. Every column starts with a share, and regularisation holds it
#' near that share unless the data clearly call for another. So a factor of many levels comes first
#' even if it is noise.
#'
#' A likelihood model also learns the size of \eqn{\Lambda}. The matrix is still given at trace 1,
#' with the size as its attribute `"size"`. After a transfer, the matrices of `"lgrlvq"` have trace
#' 1 only on average.
#'
#' @section Neither is a test:
#' The shares sum to 1 even if the labels are noise. [lvq_importance()] tests each term on held-out
#' rows. Correlated predictors divide their share, and none of this shows a cause. A model that uses
#' no predictor has all shares 0.
#'
#' @param fit A fit from [lvq()] or [lvq_tune()].
#' @param by A string: one value for each `"column"`, or the sums for each `"term"` of the formula,
#'   such as all the levels of a factor.
#' @param of A string. `"ordinary"` is the final model. With privileged columns, `"before"` is the
#'   ordinary model before the transfer, and `"privileged"` the model of the privileged columns.
#' @param type A string: `"effect"`, which every method has, or `"metric"`, which needs a method
#'   that learns one.
#' @return `relevances()`: a named numeric vector. For the `"metric"` of a model with several, a
#'   matrix with one row a metric. `relevance_matrix()`: a matrix with dimnames, or a named list of
#'   them.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' relevances(fit)
#'
#' classic <- lvq(Species ~ ., iris, method = "gmlvq")
#' relevances(classic, type = "metric")
#' round(relevance_matrix(classic), 2)
#' @export
relevances <- function(fit, by = "column", of = "ordinary", type = "effect") {
  fit <- as_fit(fit)
  check_choice(by, "by", c("column", "term"))
  check_choice(of, "of", c("ordinary", "before", "privileged"))
  check_choice(type, "type", c("effect", "metric"))
  if (type == "metric" && of == "ordinary") check_learns_metric(fit)
  source <- model_relevances(fit, of)
  values <- if (type == "metric") source$values else cbind(source$effects %||% abort(
    "argument", "An earlier version saved this fit without those shares. Fit it again, or use ",
    "`type = \"metric\"`."
  ))
  rownames(values) <- rownames(source$values)
  if (by == "term") values <- rowsum(values, source$terms, reorder = FALSE)
  if (ncol(values) == 1) {
    return(stats::setNames(values[, 1], rownames(values)))
  }
  `rownames<-`(t(values), metric_names(fit))
}

model_relevances <- function(fit, of = "ordinary") {
  if (of != "ordinary") {
    return(fit$privileged$relevances[[of]] %||% abort(
      "argument", "`of = \"", of, "\"` needs a fit that learnt from privileged columns."
    ))
  }
  c(column_relevances(fit$model, fit$scaler, fit$design), list(effects = fit$training$effects))
}

check_learns_metric <- function(fit) {
  if (!learns_metric(fit)) {
    abort(
      "argument", "The method \"", fit$spec$method, "\" learns no metric. ",
      "Use \"grlvq\" or \"gmlvq\", or rank its predictors with `relevances()`."
    )
  }
}

#' @rdname relevances
#' @export
relevance_matrix <- function(fit) {
  fit <- as_fit(fit)
  check_learns_metric(fit)
  columns <- fit$design$columns
  size <- length(fit$model$omega)
  check_memory(2 * size * length(columns)^2, "The relevance matrix", "Use `relevances()`")
  model <- column_metrics(fit$model)
  matrices <- lapply(model$omega, function(omega) {
    lambda <- matrix(0, length(columns), length(columns), dimnames = list(columns, columns))
    lambda[fit$scaler$active, fit$scaler$active] <- crossprod(metric_of(model)$dense(omega))
    size <- sum(omega^2)
    if (rule_of(fit)$learns_size) structure(lambda / max(size, 1e-300), size = size) else lambda
  })
  if (size == 1) matrices[[1]] else stats::setNames(matrices, metric_names(fit))
}

mean_relevances <- function(fit) rowMeans(model_relevances(fit)$values)

learns_metric <- function(fit) metric_of(fit$model)$learnt
