#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' An LVQ model as tidy data frames
#'
#' @param x A fit from [lvq()]. For `augment()`, also a result that holds one.
#' @param data,newdata A data frame to predict, or a table in [chunks][lvq_chunks], whose columns
#'   are then all read into memory. A fit keeps no rows, so give one of the two.
#' @param ... `augment()` takes a `decision` here, as [predict.lvq()] does. Anything else is unused.
#' @return A data frame.
#'   * `tidy()`: one row for each prototype and column, with the `prototype`, its `class`, the
#'     `term`, its value as `estimate`, its `relevance` under that prototype's metric, and its
#'     share of the `effect` on the decisions. See [relevances()].
#'   * `glance()`: one row that describes the fit.
#'   * `augment()`: the data with `.pred_class`, a `.pred_` column of probabilities for each level,
#'     and `.margin`. If the model has a column of such a name, the new one ends in `.1`.
#' @aliases augment.lvq_tune
#' @seealso [tidy.lvq_resample()] for the other results.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' tidy(fit)
#' glance(fit)
#' head(augment(fit, iris))
#' @export
tidy.lvq <- function(x, ...) {
  fit <- as_fit(x)
  values <- t(coef(fit))
  class <- prototype_classes(fit)
  relevance <- if (learns_metric(fit)) model_relevances(fit)$values[, fit$model$metric]
  data.frame(
    prototype = colnames(values)[col(values)], class = class[col(values)],
    term = rownames(values)[row(values)], estimate = as.vector(values),
    relevance = as.vector(relevance %||% NA_real_), effect = fit$training$effects
  )
}

#' @rdname tidy.lvq
#' @export
glance.lvq <- function(x, ...) {
  fit <- as_fit(x)
  data.frame(
    method = fit$spec$method, rule = fit$spec$rule,
    transfer = fit$privileged$transfer %||% "none", prototypes = length(fit$model$class),
    epochs = length(fit$history) - 1L, converged = fit$converged,
    cost = fit$history[fit$training$kept + 1], training_error = fit$training$error,
    nobs = fit$training$rows
  )
}

#' @rdname tidy.lvq
#' @export
augment.lvq <- function(x, data = NULL, newdata = NULL, ...) {
  rows <- newdata %||% data %||% abort("argument", "Give `newdata`: a fit keeps no rows.")
  if (is_source(rows)) {
    chunks <- map_new_chunks(rows, as_fit(x), function(chunk) augment.lvq(x, chunk, ...), TRUE)
    is_sparse <- any(vapply(chunks[[1]], is_sparse_matrix, TRUE))
    return(if (is_sparse) pool(chunks) else `rownames<-`(do.call(rbind, chunks), NULL))
  }
  probabilities <- predict.lvq(x, rows, type = "prob")
  added <- c(
    list(.pred_class = predict.lvq(x, rows, decision = list(...)[["decision"]])),
    stats::setNames(as.data.frame(probabilities), paste0(".pred_", colnames(probabilities))),
    list(.margin = predict.lvq(x, rows, type = "margin"))
  )
  if (!is.data.frame(rows)) rows <- frame_with(as_frame(rows, "newdata"), list())
  fit <- as_fit(x)
  own <- unique(c(fit$design$needs, fit$response$name, fit$privileged$terms))
  names <- make.unique(c(own, names(added)))[-seq_along(own)]
  for (i in seq_along(added)) rows[[names[i]]] <- added[[i]]
  rows
}

#' @export
tidy.lvq_metric <- function(x, ...) {
  values <- mean_relevances(as_fit(x))
  data.frame(term = names(values), relevance = unname(values))
}
