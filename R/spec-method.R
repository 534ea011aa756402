# What a method makes of the arguments that were left out.

read_method <- function(name) {
  components$method[[check_choice(name %||% "auto", "method", names(components$method))]]
}

# A matrix takes another form on request, and stands in for shapes where a setting needs it.
metric_for <- function(arguments, method = read_method(arguments$method)) {
  if (!method$metric %in% c("matrix", "shapes")) {
    return(components$metric[[method$metric]])
  }
  form <- if (isTRUE(as.list(arguments$control)[["diagonal"]])) {
    "directions"
  } else if (!is.null(arguments$band)) {
    "band"
  } else if (method$metric == "shapes" && length(linear_settings(arguments))) {
    "matrix"
  }
  components$metric[[form %||% method$metric]]
}

# The names of the given settings that only a linear metric has.
linear_settings <- function(arguments) {
  given <- c(arguments, as.list(arguments$control))
  given <- given[lengths(given) > 0]
  values <- list(curves = FALSE, flag_missing = FALSE, local = "prototype", solver = "lbfgs")
  c(
    intersect(
      names(given),
      c(
        "rank", "band", "exclude", "penalty", "sparsity", "scale", "diagonal", "log_det",
        "tolerance"
      )
    ),
    names(values)[mapply(identical, values, given[names(values)])],
    if (length(given$start)) "start",
    if (length(given$transfer) && transfer_of(as_transfer(given$transfer))$needs_matrix) "transfer"
  )
}

scale_of <- function(spec) {
  spec$arguments$scale %||% metric_for(spec$arguments, method_of(spec))$defaults$scale %||%
    method_of(spec)$defaults$scale %||% TRUE
}

# Shapes have a slot for missing values, and so need no flags.
wants_flags <- function(arguments) {
  default <- read_method(arguments$method)$defaults$flag_missing
  check_flag(arguments$flag_missing %||% default %||% FALSE, "flag_missing") &&
    metric_for(arguments)$name != "shapes"
}

# A setting that is on by default is left off where a component cannot honour it.
is_used <- function(name, spec) {
  if (!is.null(spec[[name]])) {
    return(is_on(spec[[name]]))
  }
  kinds <- c("metric", "rule", "solver")
  able <- function(kind) name %in% spec[[kind]]$honours || !length(honouring(name, kind))
  on_by_default <- !is.null(method_of(spec)$defaults[[name]])
  on_by_default && is.null(spec$exclude) && all(vapply(kinds, able, TRUE))
}

honouring <- function(name, kind) {
  names(Filter(function(component) name %in% component$honours, components[[kind]]))
}
