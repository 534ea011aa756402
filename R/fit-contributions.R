# Each term's contribution to one class's lead over another, at a row and against the mean row, and
# each column's share of those over many rows. src/lvq/heads/lead.h has the method.

#' @param fit A fit.
#' @param x A table from `model_rows()`.
#' @param axis As in `predict.lvq()`.
#' @noRd
predict_contributions <- function(fit, x, axis = NULL) {
  labels <- term_labels(fit$design)
  check_memory(2 * n_rows(x) * length(labels), "The contributions", "Predict the rows in chunks")
  by_prototype <- is.numeric(axis)
  owner <- if (by_prototype) seq_along(fit$model$class) else fit$model$class
  names <- (if (by_prototype) prototype_names(fit) else fit$response$levels)[unique(owner)]
  given <- match(if (by_prototype) axis else as.character(axis), if (by_prototype) owner else names)
  if (length(given) > 2 || anyNA(given) || anyDuplicated(given)) {
    refuse_argument("axis", "one or two different classes, or row numbers of `prototypes()`", axis)
  }
  found <- core_contributions(
    fit$model, x, new_contest(fit, owner, given), fit$design$term[read_columns(fit)], length(labels)
  )
  leads <- found$leads
  if (!all(is.finite(leads))) refuse_overflow(which(!is.finite(rowSums(leads))))
  structure(
    `colnames<-`(found$parts, labels), baseline = leads[, 1], lead = leads[, 2],
    winner = names[leads[, 3]], rival = names[leads[, 4]]
  )
}

# The columns of the design that `model_rows()` have.
read_columns <- function(fit) {
  if (has_shapes(fit$model)) seq_along(fit$scaler$center) else fit$scaler$active
}

#' The sides between which a lead is taken, as the core reads them
#' @param fit A fit, or a list with its `model`.
#' @param owner A rising integer vector: each prototype's side.
#' @param given An integer vector: the places among the sides of the rival, and then the winner, as
#'   far as they are not left to each row.
#' @noRd
new_contest <- function(fit, owner = fit$model$class, given = integer()) {
  model <- fit$model
  first <- which(!duplicated(owner))
  is_tempered <- !is.null(model$temperature)
  list(
    starts = c(first - 1L, length(owner)), temperature = model$temperature %||% 1,
    intercepts = if (is_tempered) tempered_intercepts(model)[first] else numeric(length(first)),
    rival = c(given, 0L)[1], winner = c(given, 0L, 0L)[2]
  )
}

#' Each column's share of the mean absolute contribution; all 0 if no column moves a decision
#' @param fit A fit, or a list with its `model` and `scaler`.
#' @param design A list from `learn_design()`.
#' @param x A table from `model_rows()`.
#' @param weights A numeric vector.
#' @noRd
column_effects <- function(fit, design, x, weights) {
  work <- sum(lengths(fit$model$omega), length(fit$model$prototypes))
  most <- min(limits$summary_rows, max(limits$probe_rows, limits$effect_work %/% work))
  sample <- weighted_sample(weights, most)
  active <- read_columns(fit)
  sums <- core_effects(
    fit$model, table_rows(x, sample$rows), new_contest(fit), design$term[active], sample$weights
  )
  replace(numeric(length(design$term)), active, sums / max(sum(sums), 1e-300))
}

#' For each row, the nearest prototype of the given class; NA if that class has none
#' @param model A list from `new_model()`.
#' @param x A table from `model_rows()`.
#' @param class A factor, or its codes.
#' @param among An integer vector: the prototypes to choose from.
#' @noRd
prototype_members <- function(model, x, class, among = seq_along(model$class)) {
  if (!anyDuplicated(model$class[among])) {
    return(among[match(as.integer(class), model$class[among])])
  }
  among[core_members(some_prototypes(model, among), x, as.integer(class), 1L)]
}
