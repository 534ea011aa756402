# The predictors along which a risk may only rise, or only fall. src/lvq/solvers/monotone.h says how
# training keeps that.

#' For each column of a design: 1 if it must rise, -1 if it must fall, and otherwise 0
#' @param monotone A numeric vector, named by term.
#' @param spec A model spec.
#' @param y A factor: the response.
#' @param design A list from `learn_design()`.
#' @noRd
read_monotone <- function(monotone, spec, y, design) {
  names <- names(monotone)
  is_signed <- is.numeric(monotone) && all(monotone %in% c(-1, 1))
  if (!is_signed || !rlang::is_named(monotone) || anyDuplicated(names)) {
    refuse_argument("monotone", "1 or -1 for each of some predictors, as in `c(age = 1)`", monotone)
  }
  obstacle <- c(
    monotone_model_obstacle(spec, y, design), unlist(lapply(names, monotone_term_obstacle, design))
  )
  if (length(obstacle)) abort("argument", "`monotone` cannot be used: ", obstacle[1])
  signs <- unname(monotone[term_labels(design)[design$term]])
  replace(as.double(signs), is.na(signs), 0)
}

monotone_model_obstacle <- function(spec, y, design) {
  c(
    if (!learns_shapes(spec)) {
      "it needs `method = \"auto\"`, without a setting that asks for a linear metric."
    },
    if (nlevels(y) > 2 && !is.ordered(y) && !spec$rule$ordinal) {
      "it needs two classes, or ordered ones."
    },
    if (isTRUE(spec$control$nu < Inf)) "it needs light tails, `nu = Inf`.",
    if (variable_count(factor_terms(design)) > limits$shape_variables) {
      paste("it takes at most", counted(limits$shape_variables, "predictor"), "in all.")
    }
  )
}

monotone_term_obstacle <- function(name, design) {
  labels <- term_labels(design)
  term <- match(name, labels)
  if (is.na(term)) {
    reading <- names(Filter(function(call) name %in% all.vars(call), design$calls))
    hint <- if (length(reading)) paste0(" Name the term ", ticked(reading[1]), ".")
    return(paste0(ticked(name), " is not a term of the formula.", hint %||% suggest(name, labels)))
  }
  inputs <- term_inputs(design, design$terms[term])
  c(
    if (has_factor(design)[term] || sum(design$term == term) > 1) {
      paste(ticked(name), "is not a number, an ordered factor or a logical.")
    },
    if (any(inputs %in% term_inputs(design, design$terms[-term]))) {
      paste0("another term than ", ticked(name), " reads ", ticked(inputs), ", and could undo it.")
    }
  )
}
