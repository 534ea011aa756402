# Reads the arguments that describe a model, and says which of them go together.

method_table <- list(
  gmlvq = list(form = "matrix", local = FALSE, hebbian = FALSE),
  lgmlvq = list(form = "matrix", local = TRUE, hebbian = FALSE),
  grlvq = list(form = "diagonal", local = FALSE, hebbian = FALSE),
  lgrlvq = list(form = "diagonal", local = TRUE, hebbian = FALSE),
  glvq = list(form = "euclidean", local = FALSE, hebbian = FALSE),
  mlvq = list(form = "matrix", local = FALSE, hebbian = TRUE),
  rlvq = list(form = "diagonal", local = FALSE, hebbian = TRUE),
  lvq1 = list(form = "euclidean", local = FALSE, hebbian = TRUE)
)

model_arguments <- c(
  "method", "prototypes", "rank", "band", "penalty", "ordinal", "transfer", "class_weights",
  "scale", "exclude", "start", "control"
)

# What a setting needs, if it is given at all. `s` is the list of settings.
needs <- function(holds, reason) list(holds = holds, reason = reason)
needs_cost <- needs(function(s) !s$hebbian, "a Hebbian method has no cost function")
needs_matrix <- needs(function(s) s$form == "matrix", "it needs a matrix metric without a band")
requirements <- list(
  rank = needs_matrix,
  exclude = needs_matrix,
  band = needs(function(s) s$form == "band", "it needs a matrix metric"),
  penalty = needs_cost,
  activation = needs_cost,
  kernel = needs_cost,
  slope = needs(
    function(s) !s$hebbian && s$activation != "identity", "it needs an `activation` that has one"
  ),
  neural_gas = needs(function(s) s$rule$name == "margin", "it needs the nominal margin rule"),
  local = needs(function(s) s$local != "none", "it needs a local method"),
  log_det = needs(
    function(s) s$form == "matrix" && s$solver != "online",
    "it needs a matrix metric without a band, and a batch solver"
  ),
  batch_size = needs(function(s) s$solver == "adam", "it needs `solver = \"adam\"`"),
  learn_rate = needs(function(s) s$solver != "lbfgs", "L-BFGS has none; choose another `solver`"),
  solver = needs(
    function(s) s$solver == "online" || has_fixed_cost(s$rule),
    "its rule has no fixed cost to minimise, so it trains online"
  )
)

has_fixed_cost <- function(rule) rule$name %in% c("margin", "thresholds")

#' @param options A named list: the model arguments that the user gave.
#' @param task A task.
#' @noRd
model_settings <- function(options, task) {
  options <- with_start_options(check_known(options, model_arguments))
  method <- check_choice(options$method %||% "gmlvq", "method", names(method_table))
  kind <- method_table[[method]]
  control <- read_control(options$control %||% lvq_control())
  rule <- choose_rule(options$ordinal, task, kind$hebbian)
  settings <- list(
    method = method,
    form = if (kind$form == "matrix" && !is.null(options$band)) "band" else kind$form,
    local = if (kind$local) control$local %||% "prototype" else "none",
    hebbian = kind$hebbian,
    rule = rule,
    solver = control$solver %||% if (has_fixed_cost(rule)) "lbfgs" else "online",
    activation = control$activation %||% if (has_fixed_cost(rule)) "logistic" else "identity",
    prototypes = read_prototypes(options$prototypes %||% 1, task$y),
    rank = optional(check_count, options$rank, "rank"),
    band = optional(check_count, options$band, "band", least = 0),
    penalty = optional(check_number, options$penalty, "penalty"),
    class_weights = optional(read_class_weights, options$class_weights, task$y),
    scale = read_scale(options$scale %||% TRUE),
    exclude = options$exclude,
    start = options$start,
    control = control,
    options = options[!names(options) %in% c("start", "transfer")]
  )
  check_requirements(settings, c(options, control))
  settings$transfer <- read_transfer(options$transfer, task, settings)
  settings
}

check_requirements <- function(settings, given) {
  given <- names(given)[lengths(given) > 0]
  for (name in intersect(names(requirements), given)) {
    if (!requirements[[name]]$holds(settings)) {
      abort(
        "argument", ticked(name), " cannot be used with this \"", settings$method, "\" model: ",
        requirements[[name]]$reason, "."
      )
    }
  }
  if (settings$form == "euclidean" && isTRUE(settings$control$learn_rate$parts["metric"] > 0)) {
    abort(
      "argument", "`learn_rate` has a metric's rate, but \"", settings$method, "\" learns none."
    )
  }
}

read_prototypes <- function(prototypes, y) {
  if (!is_whole(prototypes) || !length(prototypes) || any(prototypes < 0)) {
    refuse_argument("prototypes", "a whole number, or whole numbers named by class", prototypes)
  }
  shared <- length(prototypes) == 1 && is.null(names(prototypes))
  counts <- if (shared) rep(prototypes, nlevels(y)) else by_class(prototypes, "prototypes", y)
  seen <- observed_classes(y)
  if (any(counts[seen] < 1) || sum(counts[seen]) > most_prototypes) {
    wanted <- sprintf("at least 1 for every class, and at most %d in all", most_prototypes)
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
  if (!isTRUE(scale) && !isFALSE(scale) && !identical(scale, "common")) {
    refuse_argument("scale", "TRUE, FALSE or \"common\"", scale)
  }
  scale
}

# The checks that need the design's columns.
settle_columns <- function(settings, columns) {
  too_large <- function(name, most) {
    if (isTRUE(settings[[name]] > most)) {
      wanted <- paste("at most", most, "for", counted(length(columns), "column"))
      refuse_argument(name, wanted, settings[[name]])
    }
  }
  too_large("rank", length(columns))
  too_large("band", length(columns) - 1)
  settings["exclude"] <- list(optional(read_exclude, settings$exclude, columns))
  settings
}
