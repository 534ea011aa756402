# Checks of single arguments. Each returns the value, so that it can be used in place.

refuse_argument <- function(name, wanted, value) {
  abort("argument", ticked(name), " must be ", wanted, ", not ", described(value), ".")
}

is_number <- function(value) is.numeric(value) && length(value) == 1 && !is.na(value)

is_whole <- function(value) {
  is.numeric(value) && all(is.finite(value) & value == round(value))
}

check_count <- function(value, name, least = 1) {
  if (!is_number(value) || !is_whole(value) || value < least || value > .Machine$integer.max) {
    refuse_argument(name, paste("a whole number of at least", least), value)
  }
  as.integer(value)
}

check_number <- function(value, name, least = 0, most = Inf) {
  if (!is_number(value) || !is.finite(value) || value < least || value > most) {
    range <- if (most < Inf) paste("from", least, "to", most) else paste("of at least", least)
    refuse_argument(name, paste("a number", range), value)
  }
  as.double(value)
}

check_positive <- function(value, name, count = 1, finite = TRUE) {
  fits <- is.numeric(value) && length(value) == count && isTRUE(all(value > 0))
  if (!fits || (finite && any(value == Inf))) {
    wanted <- if (count == 1) "a positive number" else paste(count, "positive numbers")
    refuse_argument(name, wanted, value)
  }
  as.double(value)
}

check_flag <- function(value, name) {
  if (!isTRUE(value) && !isFALSE(value)) refuse_argument(name, "TRUE or FALSE", value)
  isTRUE(value)
}

check_choice <- function(value, name, choices) {
  if (!is.character(value) || length(value) != 1 || !value %in% choices) {
    refuse_argument(name, paste("one of", quoted(choices)), value)
  }
  unname(value)
}

optional <- function(check, value, ...) if (!is.null(value)) check(value, ...)

# Runs on each field of a list the check of the same name.
check_fields <- function(fields, checks) {
  for (name in intersect(names(fields), names(checks))) {
    fields[name] <- list(optional(checks[[name]], fields[[name]], name))
  }
  fields
}

is_on <- function(setting) !is.null(setting) && !isFALSE(setting) && !identical(setting, 0)

#' Refuse arguments that nothing would use
#' @param given A list: what arrived in the dots.
#' @param known A character vector: the names that are allowed there.
#' @param others A character vector: the function's other arguments, to suggest.
#' @noRd
check_known <- function(given, known = character(), others = character()) {
  labels <- rlang::names2(given)
  if (!all(nzchar(labels))) {
    abort("argument", "An argument has no name, and its position gives it no meaning. Name it.")
  }
  unknown <- setdiff(labels, known)
  if (length(unknown)) {
    abort("argument", "Unknown argument ", ticked(unknown), ".", suggest(unknown, c(known, others)))
  }
  given
}

# Names are checked first, since a misspelt `weights` may name a column and fail to evaluate.
dots_unevaluated <- function(...) as.list(substitute(list(...)))[-1]

check_no_dots <- function(..., .others = character()) {
  if (...length()) check_known(dots_unevaluated(...), others = .others)
}

suggest <- function(wrong, names) {
  edits <- utils::adist(wrong[1], names[validEnc(names)], ignore.case = TRUE)
  if (length(edits) && min(edits) <= min(2, nchar(wrong[1]) / 2)) {
    paste0(" Did you mean ", ticked(names[validEnc(names)][which.min(edits)]), "?")
  }
}

check_share <- function(value, name) {
  if (!is_number(value) || value <= 0 || value >= 1) {
    refuse_argument(name, "a number between 0 and 1", value)
  }
  value
}

is_one_of <- function(value, choices) rlang::is_string(value) && value %in% choices

#' Refuse an argument that this `type` would ignore
#' @param given A named list of arguments, `NULL` where they were left out.
#' @param type A string.
#' @param users A named list: for each argument, the types that use it.
#' @noRd
check_only_for <- function(given, type, users) {
  for (name in names(Filter(Negate(is.null), given))) {
    if (!type %in% users[[name]]) {
      abort("argument", ticked(name), " is only for the `type` ", quoted(users[[name]]), ".")
    }
  }
}

# `size` is a vector's length or a matrix's dimensions.
are_finite <- function(values, size = 1) {
  shape <- dim(values) %||% length(values)
  is.double(values) && length(shape) == length(size) && all(shape == size) && is.finite(sum(values))
}

check_fraction <- function(value, name) check_number(value, name, most = 1)
