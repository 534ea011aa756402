# What a method makes of the arguments that were left out.

read_method <- function(name) {
  parts$method[[check_choice(name %||% "gmlvq", "method", names(parts$method))]]
}

scale_of <- function(spec) {
  spec$arguments$scale %||% parts$method[[spec$method]]$defaults$scale %||% TRUE
}

wants_flags <- function(arguments) {
  default <- read_method(arguments$method)$defaults$flag_missing
  check_flag(arguments$flag_missing %||% default %||% FALSE, "flag_missing")
}

# A setting that is on by default is left off where a part cannot honour it.
is_used <- function(name, spec) {
  if (!is.null(spec[[name]])) {
    return(is_on(spec[[name]]))
  }
  kinds <- c("metric", "rule", "solver")
  able <- function(kind) name %in% spec[[kind]]$honours || !length(honouring(name, kind))
  !is.null(spec$defaults[[name]]) && is.null(spec$exclude) && all(vapply(kinds, able, TRUE))
}

honouring <- function(name, kind) {
  names(Filter(function(part) name %in% part$honours, parts[[kind]]))
}
