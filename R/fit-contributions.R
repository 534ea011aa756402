# Each term's contribution to one class's lead over another, and each column's share of those over
# many rows. src/lvq/heads/lead.h has the method.

#' @param fit A fit.
#' @param x A table from `model_rows()`.
#' @param axis As in `predict.lvq()`.
#' @param decision `NULL` to explain the class that scores best, or as `predict_class()` takes it.
#' @noRd
predict_contributions <- function(fit, x, axis = NULL, decision = NULL) {
  labels <- term_labels(fit$design)
  check_memory(2 * n_rows(x) * length(labels), "The contributions", "Predict the rows in chunks")
  by_prototype <- is.numeric(axis)
  owner <- if (by_prototype) seq_along(fit$model$class) else fit$model$class
  names <- (if (by_prototype) prototype_names(fit) else fit$response$levels)[unique(owner)]
  given <- match(if (by_prototype) axis else as.character(axis), if (by_prototype) owner else names)
  if (length(given) > 2 || anyNA(given) || anyDuplicated(given)) {
    refuse_argument("axis", "one or two different classes, or row numbers of `prototypes()`", axis)
  }
  contest <- new_contest(fit, owner, given)
  if (!is.null(decision)) {
    contest$winners <- match(as.integer(predict_class(fit, x, decision)), unique(owner), 0)
  }
  terms <- fit$design$term[read_columns(fit)]
  found <- core_contributions(fit$model, x, contest, terms, length(labels))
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
  are_classes <- length(first) == length(unique(model$class))
  is_tempered <- !is.null(model$temperature)
  list(
    starts = c(first - 1L, length(owner)), temperature = model$temperature %||% 1,
    intercepts = if (is_tempered) tempered_intercepts(model)[first] else numeric(length(first)),
    rival = c(given, 0L)[1], winners = c(given, 0L, 0L)[2],
    centres = if (are_classes) model$centres[read_columns(fit), , drop = FALSE]
  )
}

#' Each column's share of the mean absolute contribution; all 0 if no column moves a decision
#' @param fit A fit, or a list with its `model` and `scaler`.
#' @param design A list from `learn_design()`.
#' @param x A table from `model_rows()`.
#' @param weights A numeric vector.
#' @noRd
column_effects <- function(fit, design, x, weights) {
  sample <- weighted_sample(weights, explained_rows(fit$model, limits$summary_rows))
  active <- read_columns(fit)
  sizes <- core_effects(
    fit$model, table_rows(x, sample$rows), new_contest(fit), design$term[active], sample$weights
  )$sizes
  replace(numeric(length(design$term)), active, sizes / max(sum(sizes), 1e-300))
}

explained_rows <- function(model, most) {
  work <- sum(lengths(model$omega), length(model$prototypes))
  max(limits$probe_rows, min(most, limits$effect_work %/% work))
}

#' One column a class: each column's mean contribution to its lead over the first class
#'
#' The shapes are centred, so those of an additive model are 0.
#' @param learnt A list with the `model` and its `scaler`.
#' @param encoded Encoded data: the training rows.
#' @noRd
contribution_centres <- function(learnt, encoded) {
  model <- learnt$model
  centres <- matrix(0, n_columns(encoded$x), length(unique(model$class)))
  if (has_shapes(model) && is_additive(model)) {
    return(centres)
  }
  most <- explained_rows(model, limits$distribution_rows %/% (ncol(centres) - 1))
  rows <- sampled_rows(encoded, most, order(encoded$y))
  x <- model_rows(rows$x, learnt)
  columns <- read_columns(learnt)
  for (side in seq_len(ncol(centres))[-1]) {
    contest <- new_contest(learnt, given = c(1L, side))
    centres[columns, side] <- core_effects(
      model, x, contest, columns, proportions(rows$weights)
    )$sums
  }
  centres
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
