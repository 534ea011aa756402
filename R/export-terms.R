# The columns of a design as expressions that another language can evaluate. ?lvq_export has their
# form.

#' @param design A list from `learn_design()`.
#' @param used An integer vector: the columns to describe.
#' @return A list with the `variables` that those columns need, and the `parts` of each.
#' @noRd
portable_columns <- function(design, used) {
  sources <- c(measured_columns(design), design$flags)[used]
  names <- unique(unlist(design$terms[design$term[sources]]))
  variables <- lapply(names, portable_variable, design)
  choices <- lapply(design$variables, function(name) {
    kind <- design$kinds[[name]]
    levels <- rep(NA, max(1, length(kind$columns)))
    if (isFALSE(kind$ranked)) levels <- seq_along(kind$levels)
    lapply(levels, function(level) list(list(variable = match(name, names), level = level)))
  })
  cross <- function(a, b) Map(c, rep(a, length(b)), rep(b, each = length(a)))
  list(variables = variables, parts = unlist(by_term(design, choices, cross), FALSE)[sources])
}

portable_variable <- function(name, design) {
  kind <- design$kinds[[name]] %||% plain_description(name)
  refuse <- function(...) {
    abort(
      "formula", "The term ", ticked(name), " cannot be exported, since ", ..., ". Make its ",
      "values columns of the data, and fit again."
    )
  }
  if (kind$type == "categories") {
    return(c(list(name = name), portable_categories(name, kind, design, refuse)))
  }
  call <- design$calls[[name]]
  value <- optional(portable_value, call, design, refuse) %||% input_value(name, kind)
  if (length(kind$columns) > 1) refuse("it is a matrix")
  list(name = name, value = value, levels = NULL)
}

input_value <- function(name, kind) {
  type <- switch(
    kind$type, categories = "text", numbers = "number", dates = "date", times = "time", kind$units
  )
  list(input = name, type = type)
}

# A column of categories, or one that factor() makes into them.
portable_categories <- function(name, kind, design, refuse) {
  call <- design$calls[[name]]
  levels <- kind$levels
  if (!is.null(call)) {
    plain <- is_base_call(call, c("factor", "as.factor", "ordered", "as.ordered"), design$env)
    if (!plain || length(call) != 2 || !is.symbol(call[[2]])) refuse("its categories are computed")
    name <- as.character(call[[2]])
    kind$type <- variable_type(design$shapes[[name]], name)
    if (kind$type == "numbers") {
      levels <- if (is.logical(design$shapes[[name]])) (levels == "TRUE") + 0 else as.double(levels)
    }
    if (kind$type != "categories" && !is_whole(levels)) refuse("its levels are not whole numbers")
  }
  list(value = input_value(name, kind), levels = as.list(levels), open = takes_new_levels(kind))
}

operation <- function(name, ...) list(operation = name, of = list(...))

natural_log <- function(x) operation("log", x)

# For each function that can be exported, the same in the schema's few operations.
portable_functions <- list(
  `(` = function(x) x, I = function(x) x, as.numeric = function(x) x, as.double = function(x) x,
  `+` = function(a, b = 0) operation("add", a, b),
  `-` = function(a, b) if (missing(b)) operation("subtract", 0, a) else operation("subtract", a, b),
  `*` = function(a, b) operation("multiply", a, b), `/` = function(a, b) operation("divide", a, b),
  `^` = function(a, b) operation("power", a, b), sqrt = function(x) operation("power", x, 0.5),
  exp = function(x) operation("exp", x), abs = function(x) operation("abs", x),
  log = function(x, base) {
    if (missing(base)) natural_log(x) else operation("divide", natural_log(x), natural_log(base))
  },
  log2 = function(x) operation("divide", natural_log(x), log(2)),
  log10 = function(x) operation("divide", natural_log(x), log(10)),
  log1p = function(x) natural_log(operation("add", 1, x)),
  `<` = function(a, b) operation("less", a, b), `>` = function(a, b) operation("less", b, a),
  `<=` = function(a, b) operation("subtract", 1, operation("less", b, a)),
  `>=` = function(a, b) operation("subtract", 1, operation("less", a, b)),
  `==` = function(a, b) operation("equal", a, b),
  `!=` = function(a, b) operation("subtract", 1, operation("equal", a, b)),
  scale = function(x, center, scale) operation("divide", operation("subtract", x, center), scale)
)

portable_value <- function(expr, design, refuse) {
  if (!any(all.vars(expr) %in% design$needs)) {
    value <- eval(expr, design$env)
    if (!is_number(value) || !is.finite(value)) refuse(ticked(deparse1(expr)), " is not a number")
    return(as.double(value))
  }
  if (is.symbol(expr)) {
    name <- as.character(expr)
    if (!is_plain_number(design$shapes[[name]])) refuse(ticked(name), " is not a plain number")
    return(input_value(name, plain_description(name)))
  }
  if (is_call_to(expr, "training_levels")) refuse("it computes with categories")
  if (!is_base_call(expr, names(portable_functions), design$env)) {
    refuse("it calls ", ticked(deparse1(expr[[1]])))
  }
  arguments <- lapply(as.list(expr)[-1], portable_value, design, refuse)
  tryCatch(
    do.call(portable_functions[[as.character(expr[[1]])]], arguments),
    error = function(error) refuse("of the arguments in ", ticked(deparse1(expr)))
  )
}
