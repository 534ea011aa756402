# The model spec: the checked arguments of a model, with its components.

model_arguments <- c(
  "method", "prototypes", "rank", "band", "penalty", "ordinal", "transfer", "class_weights",
  "scale", "curves", "sparsity", "flag_missing", "exclude", "start", "control", "interactions",
  "monotone"
)

#' @param arguments A named list: the model arguments that the user gave, and any that are lent.
#' @param raw Raw data.
#' @param design A list from `learn_design()`.
#' @noRd
model_spec <- function(arguments, raw, design) {
  method <- read_method(check_known(arguments, model_arguments)$method)
  control <- read_control(arguments$control)
  rule <- choose_rule(arguments$ordinal, raw, method)
  metric <- metric_for(arguments, method)
  solver <- if (metric$name == "shapes") "adam" else if (rule$cost == "fixed") "lbfgs" else "online"
  may_be_local <- is_local(method) || method$sizes_itself
  columns <- length(design$columns)
  class_weights <- optional(read_class_weights, arguments$class_weights, raw$y)
  most <- max(1, metric$prototype_values %/% (columns * nlevels(raw$y)))
  spec <- declared(list(
    method = method$name,
    rows = total_weight(raw),
    columns = columns,
    metric = metric, factor_terms = if (metric$name == "shapes") factor_terms(design),
    local = if (may_be_local) control$local %||% method$local else "none",
    rule = rule,
    head = components$head[[method$head %||% rule$head]],
    sets = if (rule$ordinal) set_options(arguments$ordinal, raw$y),
    solver = components$solver[[control$solver %||% solver]],
    prototypes = read_prototypes(arguments$prototypes, raw, method, columns, rule$ordinal, most),
    rank = optional(check_width, arguments$rank, "rank", 1, columns),
    band = optional(check_width, arguments$band, "band", 0, columns),
    penalty = optional(check_number, arguments$penalty, "penalty"),
    class_weights = if (!method$sizes_itself) class_weights, decision_weights = class_weights,
    scale = read_scale(scale_of(list(method = method$name, arguments = arguments))),
    curves = optional(check_flag, arguments$curves, "curves"),
    sparsity = optional(check_number, arguments$sparsity, "sparsity"),
    exclude = optional(read_exclude, arguments$exclude, design$columns),
    points = optional(read_points, arguments$start, design, raw$y),
    control = control,
    arguments = arguments[!names(arguments) %in% c("start", "transfer")],
    # These follow from the others. A search may also say where shapes `stop` training.
    sparse = NULL, transfer = NULL, monotone = NULL, stop = NULL,
    # `continued_spec()` gives the fit that training goes on from.
    continued = NULL
  ))
  given <- c(arguments, control)
  switches <- c("kernel", "neural_gas", "log_det", "curves", "sparsity", "diagonal")
  check_honoured(spec, given[!names(given) %in% switches | vapply(given, is_on, TRUE)])
  if (!check_flag(arguments$interactions %||% TRUE, "interactions")) check_additive(spec)
  check_soft_targets(spec, raw)
  if (length(arguments$monotone)) {
    spec$monotone <- read_monotone(arguments$monotone, spec, raw$y, design)
  }
  spec[c("curves", "sparse")] <- list(is_used("curves", spec), is_used("sparsity", spec))
  replace(spec, "transfer", list(read_transfer(arguments$transfer, raw, spec)))
}

check_additive <- function(spec) {
  counts <- c(spec$prototypes, table(spec$points$class))
  obstacle <- if (!method_of(spec)$sizes_itself) {
    "it is for `method = \"auto\"`"
  } else if (any(counts > 1, is_local(spec), spec$control$nu < Inf)) {
    "an additive model has one prototype for each class, one metric, and `nu = Inf`"
  }
  if (!is.null(obstacle)) {
    abort("argument", "`interactions = FALSE` cannot be used: ", obstacle, ".")
  }
}

check_soft_targets <- function(spec, raw) {
  if (!is.null(soft_of(raw$y)) && !takes_soft_targets(spec)) {
    abort(
      "response", "A matrix of probabilities needs a cost function, and \"", spec$method,
      "\" has none. Use \"soft\" or \"gmlvq\"."
    )
  }
}

# A setting that some components of a kind honour needs one of those.
check_honoured <- function(spec, given) {
  refuse <- function(name, ...) {
    abort("argument", ticked(name), " cannot be used with this \"", spec$method, "\" model: ", ...)
  }
  given <- names(given)[lengths(given) > 0]
  if ("diagonal" %in% given && !"diagonal" %in% spec$metric$honours) {
    refuse("diagonal", "it needs a method with a matrix metric, such as \"gmlvq\" or \"soft\".")
  }
  for (kind in c("metric", "rule", "solver")) {
    for (name in setdiff(given, spec[[kind]]$honours)) {
      able <- honouring(name, kind)
      if (length(able)) {
        refuse(
          name, "its ", kind, " is \"", spec[[kind]]$name, "\", and this is only for ",
          quoted(able), "."
        )
      }
    }
  }
  clashes <- clashes_of(spec)
  for (name in intersect(names(clashes), given)) refuse(name, clashes[[name]])
}

# The settings that other settings rule out, each with the reason.
clashes_of <- function(spec) {
  control <- spec$control
  c(
    solver = if (spec$solver$batch && spec$rule$cost != "fixed") {
      "its rule has no fixed cost to minimise, so it trains online."
    } else if (method_of(spec)$sizes_itself && spec$solver$name != "lbfgs") {
      "it chooses its own, and takes only \"lbfgs\", for a linear metric."
    },
    prototypes = if (!is.null(spec$points)) "`start` has its own.",
    exclude = if (is_on(spec$curves) || is_on(spec$sparsity)) {
      "`curves` and `sparsity` work on the columns, and it on directions."
    },
    cluster = "it is for `lvq()` on a table in chunks. Use `threads` here.",
    local = if (!is_local(spec)) "it needs a local method.",
    slope = if (identical(control$activation %||% spec$rule$defaults$activation, "identity")) {
      "it needs an `activation` that has one."
    },
    learn_rate = rate_clash(spec)
  )
}

rate_clash <- function(spec) {
  rate <- spec$control$learn_rate
  if (learns_shapes(spec) && isFALSE(rate$linked)) {
    "its shapes have one rate for all."
  } else if (!spec$metric$learnt && isTRUE(rate$parts["metric"] > 0)) {
    "it has a metric's rate, and no metric is learnt."
  }
}

check_width <- function(value, name, least, columns) {
  most <- columns - 1 + least
  if (check_count(value, name, least) > most) {
    refuse_argument(name, paste("at most", most, "for", counted(columns, "column")), value)
  }
  as.integer(value)
}

# A class gets at `most` so many by default.
read_prototypes <- function(prototypes, raw, method, columns, ordinal, most) {
  y <- raw$y
  if (is.null(prototypes)) {
    totals <- class_totals(y, raw$weights)
    counts <- pmin(rep_len(method$prototypes(totals, columns, ordinal), nlevels(y)), most)
  } else if (!is_whole(prototypes) || !length(prototypes) || any(prototypes < 0)) {
    refuse_argument("prototypes", "a whole number, or whole numbers named by class", prototypes)
  } else {
    shared <- length(prototypes) == 1 && is.null(names(prototypes))
    counts <- if (shared) rep(prototypes, nlevels(y)) else by_class(prototypes, "prototypes", y)
  }
  seen <- observed_classes(y)
  if (any(counts[seen] < 1) || sum(counts[seen]) > limits$prototypes) {
    wanted <- sprintf("at least 1 for every class, and at most %d in all", limits$prototypes)
    refuse_argument("prototypes", wanted, prototypes)
  }
  replace(numeric(nlevels(y)), seen, counts[seen])
}

read_class_weights <- function(weights, y) {
  if (identical(weights, "balanced")) {
    return(weights)
  }
  if (!is.numeric(weights) || !all(is.finite(weights) & weights > 0)) {
    refuse_argument("class_weights", "\"balanced\", or positive numbers named by class", weights)
  }
  by_class(weights, "class_weights", y)
}

read_scale <- function(scale) {
  if (!isTRUE(scale) && !isFALSE(scale) && !is_one_of(scale, c("common", "robust"))) {
    refuse_argument("scale", "TRUE, FALSE, \"robust\" or \"common\"", scale)
  }
  scale
}

#' Put values named by class in the order of the levels
#' @param values A named numeric vector or table.
#' @param name A string: the argument.
#' @param y A factor: the response. Levels without rows may be left out, and get 0.
#' @noRd
by_class <- function(values, name, y) {
  labels <- names(values)
  unknown <- c(setdiff(labels, levels(y)), labels[duplicated(labels)])
  if (length(unknown)) {
    abort("argument", ticked(name), " has an unknown or repeated class: ", quoted(unknown), ".")
  }
  absent <- setdiff(levels(y)[observed_classes(y)], labels)
  if (length(absent)) {
    abort("argument", ticked(name), " must be named by class, and lacks ", quoted(absent), ".")
  }
  replace(numeric(nlevels(y)), match(labels, levels(y)), as.double(values))
}

read_exclude <- function(exclude, columns) {
  if (!is.numeric(exclude) || !all(is.finite(exclude)) || !any(exclude != 0)) {
    refuse_argument("exclude", "a numeric vector or matrix of directions", exclude)
  }
  exclude <- as.matrix(exclude)
  named <- !is.null(rownames(exclude))
  at <- if (named) match(rownames(exclude), columns) else seq_len(nrow(exclude))
  if (any(is.na(at), duplicated(at), !named & length(at) != length(columns))) {
    abort(
      "argument", "`exclude` must have one row for each of the ", length(columns), " columns, or ",
      "rows named after them: ", ticked(columns), "."
    )
  }
  directions <- matrix(0, length(columns), ncol(exclude), dimnames = list(columns, NULL))
  directions[at, ] <- exclude
  directions
}

# The dots of the functions that pass arguments on to the model.
given_arguments <- function(..., .others) {
  check_known(dots_unevaluated(...), model_arguments, .others)
  list(...)
}
