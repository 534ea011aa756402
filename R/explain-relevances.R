#' Which predictors matter
#'
#' `relevances(fit, type = "effect")` ranks the predictors by what they do to the model's decisions.
#' [print()], [summary()][summary.lvq] and the plots all use that ranking. `relevances(fit)` and
#' `relevance_matrix(fit)` describe the learnt distance itself, as the LVQ literature does.
#'
#' @section The share of the effect:
#' In each training row, a term makes a contribution to the lead of the best class over the next,
#' as in `predict(type = "contributions")`. Its share of the effect is the mean size of those
#' contributions, scaled so that the shares sum to 1. The columns of one term, such as a factor's
#' levels, divide its share in proportion to their own contributions. A predictor that matters
#' greatly in a few rows therefore has a small share: [lvq_effects()] shows how much it matters in
#' those rows, and in which direction.
#'
#' The mean is taken over at most 5,000 evenly spaced rows, and over fewer if the model has more
#' than 40,000 parameters. Fits saved before version 0.3.0 did not record it, and use their class
#' means in place of the rows.
#'
#' @section The metric:
#' The squared distance from a row \eqn{x} to a prototype \eqn{w} is
#' \eqn{(x - w)' \Lambda (x - w)}, on the standardised columns and after any curves.
#' `relevance_matrix()` gives \eqn{\Lambda}, and `relevances()` its diagonal, which sums to 1.
#'
#' This diagonal is a poor ranking. Every column starts with a share, and regularisation holds it
#' near that share unless the data clearly call for another. The start is uneven for factors and on
#' tables with more columns than rows, and a message says when the result mostly repeats it.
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
#' relevances(fit, type = "effect")
#' relevances(fit)
#' round(relevance_matrix(fit), 2)
#' @export
relevances <- function(fit, by = "column", of = "ordinary", type = "metric") {
  fit <- as_fit(fit)
  check_choice(type, "type", c("metric", "effect"))
  values <- relevance_values(fit, by, of, type)
  if (type == "metric" && of == "ordinary") {
    note_repeated_start(fit, rowMeans(values), by)
  } else if (type == "effect" && is.null(fit$training$effects)) {
    inform("relevances", "An earlier version saved this fit, so these are its class means' shares.")
  }
  if (ncol(values) == 1) {
    return(stats::setNames(values[, 1], rownames(values)))
  }
  `rownames<-`(t(values), metric_names(fit))
}

# A matrix with one row a column or a term. `type` may also ask for the `"first"` relevances.
relevance_values <- function(fit, by, of, type) {
  check_choice(by, "by", c("column", "term"))
  check_choice(of, "of", c("ordinary", "before", "privileged"))
  source <- if (of == "ordinary" && type == "effect") {
    c(column_relevances(fit$model, fit$scaler, fit$design), list(effects = effects_of(fit)))
  } else {
    model_relevances(fit, of)
  }
  values <- cbind(switch(type,
    metric = source$values,
    effect = source$effects %||% abort(
      "argument", "An earlier version saved this fit, without those effects. Fit it again."
    ),
    first = if (of == "privileged") proportions(source$values[, 1] > 0) else first_relevances(fit)
  ))
  rownames(values) <- rownames(source$values)
  if (by == "term") rowsum(values, source$terms, reorder = FALSE) else values
}

# Says so if they follow an uneven start more closely than they follow the effects.
note_repeated_start <- function(fit, relevances, by) {
  read <- function(type) relevance_values(fit, by, "ordinary", type)[, 1]
  values <- cbind(relevances, read("first"), read("effect"))
  values <- values[values[, 2] > 0, , drop = FALSE]
  varies <- nrow(values) > 2 && all(apply(values, 2, stats::sd) > 1e-9)
  likeness <- if (varies) stats::cor(values)[1, -1]
  if (varies && likeness[1] > max(0.2, likeness[2])) {
    inform(
      "relevances", "These relevances mostly repeat the uneven shares that training started with. ",
      "To rank the predictors, use `relevances(type = \"effect\")`."
    )
  }
}

model_relevances <- function(fit, of = "ordinary") {
  if (of != "ordinary") {
    return(fit$privileged$relevances[[of]] %||% abort(
      "argument", "`of = \"", of, "\"` needs a fit that learnt from privileged columns."
    ))
  }
  check_learns_metric(fit)
  column_relevances(fit$model, fit$scaler, fit$design)
}

check_learns_metric <- function(fit) {
  if (!learns_metric(fit)) {
    abort(
      "argument", "The method \"", fit$spec$method, "\" learns no relevances. ",
      "Use \"grlvq\" or \"gmlvq\", or `relevances(type = \"effect\")`."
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
  matrices <- lapply(fit$model$omega, function(omega) {
    lambda <- matrix(0, length(columns), length(columns), dimnames = list(columns, columns))
    lambda[fit$scaler$active, fit$scaler$active] <- crossprod(metric_of(fit$model)$dense(omega))
    size <- sum(omega^2)
    if (rule_of(fit)$learns_size) structure(lambda / max(size, 1e-300), size = size) else lambda
  })
  if (size == 1) matrices[[1]] else stats::setNames(matrices, metric_names(fit))
}

# Fits of format 1 did not record them, and are taken to have started even.
first_relevances <- function(fit) {
  even <- proportions(seq_along(fit$design$columns) %in% fit$scaler$active)
  fit$training$first %||% even
}

mean_relevances <- function(fit) rowMeans(model_relevances(fit)$values)

# What other packages get as importance: each column's relevance, or without relevances its share of
# how much the prototypes differ.
column_weights <- function(fit) {
  if (learns_metric(fit)) {
    return(mean_relevances(fit))
  }
  spread <- rowSums((fit$model$prototypes - rowMeans(fit$model$prototypes))^2)
  weights <- stats::setNames(numeric(length(fit$design$columns)), fit$design$columns)
  replace(weights, fit$scaler$active, spread / max(sum(spread), 1e-300))
}

term_weights <- function(fit) {
  sums <- rowsum(column_weights(fit), fit$design$term)[, 1]
  sort(stats::setNames(sums, term_labels(fit$design)), decreasing = TRUE)
}

learns_metric <- function(fit) metric_of(fit$model)$learnt
