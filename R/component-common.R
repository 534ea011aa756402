# A method is a metric, a rule and a head, trained by a solver. Each such component registers itself
# from its own file, and other code knows it only by the fields below. This file sorts before those.
#
# `honours` names the optional settings that a component can follow. `defaults` holds values, or
# functions of the `training_context()`. A metric's come first, then its method's, its rule's and
# its solver's.

components <- new.env()

register_component <- function(kind, fields) components[[kind]][[fields$name]] <- fields

#' @param name A string: the metric's `form` in a model, and its name in src/lvq/metrics/make.cpp.
#' @param label A function of the spec and the model: the metric in words.
#' @param honours A character vector.
#' @param start A function of the training data, the spec and the axes: the first parameters.
#' @param height A function of the spec and the rows' span: how many rows the parameters have.
#' @param allows A function of that height: is it a possible one?
#' @param dense A function of the parameters: Omega as an ordinary matrix.
#' @param parts A function of the parameters: Lambda as a list of the `weights` on its diagonal and
#'   a `map` whose cross-product is added to them. Either may be absent.
#' @param wide,takes_cells Flags: does its cost follow the cells that are not zero? Does it read
#'   factors and sparse matrices as cells?
#' @param prototype_values A number: how many values its default prototypes may have in all.
#' @param teacher A string: the metric that stands in for it while a transfer is learnt.
#' @param defaults A named list. It may also set `metric_stride`, a factor on the search's steps.
#' @param full,diagonal,learnt Flags: can it hold any matrix, and so train in the principal axes?
#'   Is it diagonal? Does training change it?
#' @param uses A character vector: the ways in which it can take a transfer, the default first.
#' @noRd
register_metric <- function(name, label, honours, start, height, allows, dense,
                            parts = function(omega) list(map = dense(omega)), wide = FALSE,
                            defaults = list(), full = FALSE, diagonal = FALSE, learnt = TRUE,
                            uses = "basis", takes_cells = wide, prototype_values = Inf,
                            teacher = "matrix") {
  register_component("metric", as.list(environment()))
}

#' @param name A string: the rule's name in src/lvq/rules/make.cpp.
#' @param label A string.
#' @param cost A string: `"fixed"`; `"moving"` if it changes within a step; or `"none"`.
#' @param options A function of the context and of `setting(name)`: what the rule's C++ code reads.
#' @param honours A character vector.
#' @param defaults A named list.
#' @param ordinal A flag: does it use the order of the classes?
#' @param ordinal_form A function of the `ordinal` argument: the name of the rule that then stands
#'   in for this one, or `NULL` if there is none.
#' @param controls A named list of checks: settings of `lvq_control()` that are this rule's own.
#' @param head A string: the head of its models.
#' @param learns_size A flag: is the size of the metric learnt? Otherwise its trace is held at 1.
#' @param judged_by A string: the rule whose cost compares its models on held-out rows.
#' @noRd
register_rule <- function(name, label, cost, options = function(context, setting) NULL,
                          honours = names(controls), defaults = list(), ordinal = FALSE,
                          ordinal_form = function(asked) NULL, controls = list(),
                          head = "link", learns_size = FALSE,
                          judged_by = if (ordinal) "thresholds" else "margin") {
  register_component("rule", as.list(environment()))
  components$controls[names(controls)] <- controls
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
  register_component("solver", as.list(environment()))
}

#' A head takes a model from its distances to an answer
#' @param name A string.
#' @param probabilities A function of a fit, its `model_rows()` and the number of threads: a matrix
#'   with one column a level.
#' @param scores A function of a model, its distances and each prototype's owner, such as its class:
#'   a matrix of how strongly each row speaks for each owner.
#' @param score_unit A string: what a difference of scores is measured in.
#' @param decision A function of a fit: what `decision = NULL` stands for.
#' @param portable A function of a fit: the `probabilities` of the schema in ?lvq_export.
#' @param is_sound A function of a fit: are the fields that only this head reads in order?
#' @param shares `NULL` if the nearest prototype has all of a row. Otherwise a function of a model,
#'   its rows, their weights and the number of levels: each prototype's mean share of a row.
#' @param calibrate `NULL` if training leaves nothing to learn. Otherwise a function of each class's
#'   least distance, the rows' places among those classes, their weights, and `NULL` or the classes'
#'   ranks. It returns the fit's `link`.
#' @noRd
register_head <- function(name, probabilities, scores, score_unit, decision, portable, is_sound,
                          shares = NULL, calibrate = NULL) {
  register_component("head", as.list(environment()))
}

#' @param name,metric,rule Strings.
#' @param local A string: what has its own metric by default: `"none"`, `"class"` or `"prototype"`.
#' @param prototypes A function of the classes' weights, the number of columns and whether the rule
#'   is ordinal: how many prototypes each class gets by default.
#' @param defaults A named list. Besides the arguments of `lvq()` and `lvq_control()`, it may set
#'   the first `offsets`, whether to `learn_offsets`, each column's `emphasis` in the first metric,
#'   and `imputes_all`, as in `compress()`.
#' @param head `NULL` for its rule's head, or a string.
#' @param prunes A flag: are idle prototypes dropped after training, and coinciding ones merged?
#' @param sizes_itself A flag: does it choose its settings and its temperature on held-out rows?
#' @param most_columns `NULL`, or a function of the rows' weight: how many columns a sparse model
#'   may weigh against each other.
#' @noRd
register_method <- function(name, metric, rule, local = "none",
                            prototypes = function(totals, ...) 1, defaults = list(), head = NULL,
                            prunes = FALSE, sizes_itself = FALSE, most_columns = NULL) {
  register_component("method", as.list(environment()))
}

#' A transfer is a way for privileged columns to reach a model
#' @param name A string: what `transfer` calls it.
#' @param make A function without arguments: the transfer at its defaults.
#' @param checks A named list with a check for each of its settings.
#' @param obstacle A function of the transfer and the spec: `NULL`, or why it cannot be used.
#' @param teacher `NULL`, or a string: which of the `new_teachers()` it learns from.
#' @param lesson A function of the transfer, those teachers and the spec: a `new_lesson()`.
#' @param is_choice A flag: does it have no lesson, and stand for a choice among the others?
#' @param needs_matrix A flag: does it give a full metric?
#' @param unlabelled A flag: may rows without a response teach?
#' @param resume A function of a fit's record of it: `NULL` if a continued fit has all that it
#'   taught, and otherwise the transfer to apply again.
#' @noRd
register_transfer <- function(name, make, checks = list(), obstacle = function(...) NULL,
                              teacher = NULL, lesson = NULL, is_choice = FALSE, unlabelled = FALSE,
                              needs_matrix = FALSE, resume = function(record) NULL) {
  register_component("transfer", as.list(environment()))
}

transfer_of <- function(transfer) components$transfer[[transfer$name]]

metric_of <- function(model) components$metric[[model$form]]

rule_of <- function(fit) components$rule[[fit$spec$rule]]

method_of <- function(spec) components$method[[spec$method]]

head_of <- function(fit) components$head[[method_of(fit$spec)$head %||% rule_of(fit)$head]]

is_local <- function(spec) spec$local != "none"

# Local metrics go on fitting the training rows long after their test error has stopped falling.
batch_tolerance <- function(context) if (is_local(context$spec)) 1e-4 else 1e-5

# For fits that are only compared or calibrated, and then thrown away.
rough_tolerance <- 3e-4

batch_penalty <- function(context) if (is_local(context$spec)) 30 else 20

# What a rule with a fixed cost can learn besides.
fixed_cost_settings <- c("curves", "sparsity", "diagonal")

default_of <- function(name, context) {
  value <- function(own) if (is.function(own[[name]])) own[[name]](context) else own[[name]]
  spec <- context$spec
  value(spec$metric$defaults) %||% value(method_of(spec)$defaults) %||%
    value(spec$rule$defaults) %||% value(spec$solver$defaults)
}

setting_of <- function(name, context) context$spec$control[[name]] %||% default_of(name, context)
