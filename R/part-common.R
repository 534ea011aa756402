# A method is a metric and a rule, trained by a solver. Each part registers itself from its own
# file, and other code knows it only by the fields below. This file sorts before those.
#
# `honours` names the optional settings that a part can follow. `defaults` holds values, or
# functions of the `run` that new_run() describes. A method's come first, then its rule's
# and then its solver's.

parts <- new.env()

register_part <- function(kind, part) parts[[kind]][[part$name]] <- part

#' @param name A string: the metric's `form` in a model, and its name in src/lvq/metrics/make.cpp.
#' @param label A function of the spec and the model: the metric in words.
#' @param honours A character vector.
#' @param start A function of the training data, the spec and the axes: the first parameters.
#' @param height A function of the spec and the rows' span: how many rows the parameters have.
#' @param allows A function of that height: is it a possible one?
#' @param dense A function of the parameters: Omega as an ordinary matrix.
#' @param full,diagonal,learnt Flags: can it hold any matrix, and so train in the principal axes?
#'   Is it diagonal? Does training change it?
#' @param uses A character vector: the ways in which it can take a transfer, the default first.
#' @noRd
register_metric <- function(name, label, honours, start, height, allows, dense, full = FALSE,
                            diagonal = FALSE, learnt = TRUE, uses = "basis") {
  register_part("metric", as.list(environment()))
}

#' @param name A string: the rule's name in src/lvq/rules/make.cpp.
#' @param label A string.
#' @param cost A string: `"fixed"`; `"moving"` if it changes within a step; or `"none"`.
#' @param options A function of the run and of `setting(name)`: what the rule's C++ code reads.
#' @param honours A character vector.
#' @param defaults A named list.
#' @param ordinal A flag: does it use the order of the classes?
#' @param ordinal_form A function of the `ordinal` argument: the name of the rule that then stands
#'   in for this one, or `NULL` if there is none.
#' @param controls A named list of checks: settings of `lvq_control()` that are this rule's own.
#' @param probabilistic A flag: does it give probabilities by itself? The size of its metric is then
#'   learnt too.
#' @noRd
register_rule <- function(name, label, cost, options = function(run, setting) NULL,
                          honours = names(controls), defaults = list(), ordinal = FALSE,
                          ordinal_form = function(asked) NULL, controls = list(),
                          probabilistic = FALSE) {
  register_part("rule", as.list(environment()))
  parts$controls[names(controls)] <- controls
}

#' @param name A string: the solver's name in src/lvq/solvers/train.cpp.
#' @param label A string.
#' @param honours A character vector.
#' @param defaults A named list.
#' @param batch,random,shuffled Flags: does it need a fixed cost? A seed? Rows in random order?
#' @param advice A string: what to do if it diverges.
#' @noRd
register_solver <- function(name, label, honours, defaults, batch = TRUE, random = FALSE,
                            shuffled = FALSE, advice = "Lower `learn_rate` in `lvq_control()`.") {
  register_part("solver", as.list(environment()))
}

#' @param name,metric,rule Strings.
#' @param local A string: what has its own metric by default: `"none"`, `"class"` or `"prototype"`.
#' @param prototypes A function of the classes' weights, the number of columns and whether the rule
#'   is ordinal: how many prototypes each class gets by default.
#' @param defaults A named list.
#' @noRd
register_method <- function(name, metric, rule, local = "none",
                            prototypes = function(totals, ...) 1, defaults = list()) {
  register_part("method", as.list(environment()))
}

metric_of <- function(model) parts$metric[[model$form]]

is_local <- function(spec) spec$local != "none"

# Local metrics go on fitting the training rows long after their test error has stopped falling.
batch_tolerance <- function(run) if (is_local(run$spec)) 1e-4 else 1e-5

# For fits that are only compared or calibrated, and then thrown away.
rough_tolerance <- 3e-4

batch_penalty <- function(run) if (is_local(run$spec)) 30 else 20

# What a rule with a fixed cost can learn besides.
fixed_cost_settings <- c("curves", "sparsity")

default_of <- function(name, run) {
  value <- function(part) if (is.function(part[[name]])) part[[name]](run) else part[[name]]
  spec <- run$spec
  value(spec$defaults) %||% value(spec$rule$defaults) %||% value(spec$solver$defaults)
}

setting_of <- function(name, run) run$spec$control[[name]] %||% default_of(name, run)
