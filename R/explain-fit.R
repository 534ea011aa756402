#' The prototypes of a model
#'
#' Under [`method = "auto"`][auto], a prototype is the average of a subgroup of its class.
#'
#' Under the other methods it is no typical member. Training moves it to where it separates the
#' classes best, which exaggerates their differences and can be outside the data: an age of 94, or a
#' negative share. [summary()][summary.lvq] sets them beside the class means, and [exemplars()]
#' finds real rows.
#'
#' @param fit A fit from [lvq()] or [lvq_tune()].
#' @return A data frame with one row a prototype: its `.class`, and each column in its original
#'   units. A factor has one column a level, named `factor=level`, which reads roughly as a share.
#'   An ordered factor has its rank, and a date its days since 1970. Robust scaling and curves are
#'   undone. Except under `"auto"`, a column without relevance has the same central value in every
#'   prototype.
#' @examples
#' prototypes(lvq(Species ~ ., iris))
#' @export
prototypes <- function(fit) {
  fit <- as_fit(fit)
  points_frame(fit, unname(prototype_matrix(fit)), fit$model$class)
}

points_frame <- function(fit, values, class) {
  columns <- lapply(seq_len(ncol(values)), function(j) values[, j])
  columns <- c(list(response_of(fit, class)), columns)
  new_frame(stats::setNames(columns, make.unique(c(".class", fit$design$columns))), length(class))
}

prototype_names <- function(fit) {
  class <- fit$model$class
  labels <- fit$response$levels[class]
  if (anyDuplicated(class)) paste(labels, sequence(rle(class)$lengths), sep = ".") else labels
}

prototype_classes <- function(fit) response_of(fit, fit$model$class)

metric_names <- function(fit) {
  by_class <- fit$spec$local == "class"
  if (by_class) fit$response$levels[unique(fit$model$class)] else prototype_names(fit)
}

#' Which columns matter
#'
#' The squared distance from a row \eqn{x} to a prototype \eqn{w} is
#' \eqn{(x - w)' \Lambda (x - w)}, on the standardised columns, after any curves.
#' `relevance_matrix()` gives
#' \eqn{\Lambda}, and `relevances()` its diagonal, which sums to 1.
#'
#' A likelihood model also learns the size of \eqn{\Lambda}, which is its sharpness. The matrix is
#' still given at trace 1, with the size as its attribute `"size"`. A model whose `sparsity` has
#' left no column has all relevances 0.
#'
#' One model is an exception: `"lgrlvq"` after a transfer has matrices whose diagonals sum to 1 only
#' on average. Its relevances are still scaled to sum to 1.
#'
#' **A large relevance is no discovery.** Every column starts with a share, and keeps much of it
#' unless the data object, so a factor with many levels has a large sum whatever it says. Some
#' columns rise even when the labels are shuffled. `plot(fit, "relevances")` marks the starting
#' shares, and [lvq_importance()] tests each term on held-out rows. Correlated columns share their
#' relevance, and none of it shows a cause.
#'
#' @param fit A fit from [lvq()] or [lvq_tune()], by a method that learns a metric.
#' @param by A string: one relevance for each `"column"`, or the sums for each `"term"` of the
#'   formula, such as all the levels of a factor.
#' @param of A string. `"ordinary"` is the final model. With privileged columns, `"before"` is the
#'   ordinary model before the transfer, and `"privileged"` the model of the privileged columns.
#' @return `relevances()`: a named numeric vector, or for local metrics a matrix with one row a
#'   metric. `relevance_matrix()`: a matrix with dimnames, or for local metrics a named list of
#'   them.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' relevances(fit)
#' round(relevance_matrix(fit), 2)
#' relevances(lvq(Species ~ ., iris, method = "lgmlvq"))
#' @export
relevances <- function(fit, by = "column", of = "ordinary") {
  fit <- as_fit(fit)
  check_choice(by, "by", c("column", "term"))
  check_choice(of, "of", c("ordinary", "before", "privileged"))
  source <- model_relevances(fit, of)
  values <- source$values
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
  check_learns_metric(fit)
  column_relevances(fit$model, fit$scaler, fit$design)
}

check_learns_metric <- function(fit) {
  if (!learns_metric(fit)) {
    abort(
      "argument", "The method \"", fit$spec$method, "\" learns no relevances. ",
      "Use \"grlvq\" or \"gmlvq\"."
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

# A smaller rise is within what rounding and collinear columns give.
has_risen <- function(relevances, first) relevances > 1.1 * first

# The profile of the rows that were given, or else of the training rows.
profile_of <- function(fit, data) {
  if (is.null(data)) {
    profile <- fit$training$profile %||% abort(
      "argument", "This fit was saved by version 0.1.0, which kept no ranges of its columns. Give ",
      "its training rows as `data`."
    )
    sound <- tryCatch(is_sound_profile(profile), error = function(error) FALSE)
    return(if (isTRUE(sound)) profile else refuse_damaged("profile"))
  }
  frame <- newdata_frame(data, fit$design, fit$scaler$active)
  encode(fit$design, frame)
  profile_inputs(frame, fit$design, rep(1, nrow(frame)))
}

check_profiled <- function(inputs, fit, profile, advice) {
  lacking <- setdiff(
    intersect(inputs, fit$design$needs), c(colnames(profile$numbers), names(profile$choices))
  )
  if (length(lacking)) {
    abort("column", ticked(lacking), " is a matrix column, which has no one value. ", advice)
  }
}

mean_relevances <- function(fit) rowMeans(model_relevances(fit)$values)

# Each column's relevance; without relevances, its share of how much the prototypes differ.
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

leading_columns <- function(fit, most) {
  active <- fit$scaler$active
  utils::head(active[order(-column_weights(fit)[active])], most)
}

prototype_matrix <- function(fit) {
  model <- fit$model
  values <- model$averages %||% original_units(model$prototypes, fit$scaler, model$curves)
  `dimnames<-`(values, list(prototype_names(fit), fit$design$columns))
}

learns_metric <- function(fit) metric_of(fit$model)$learnt

varying_columns <- function(fit) length(fit$design$columns) - fit$scaler$constant
