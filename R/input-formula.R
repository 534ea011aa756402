# Reads a formula into sides. A side is a list of `terms`, each a character vector of variables, the
# `calls` that compute the variables that are not plain columns, and their `env`. terms() sees only
# the pieces that need it, since it overflows R's stack on thousands of columns.

#' Split `y ~ ordinary | privileged`
#' @param formula A formula.
#' @noRd
split_formula <- function(formula) {
  if (length(formula) != 3) {
    abort("formula", "`formula` needs a response on its left, as in `y ~ .`.")
  }
  right <- unwrap(formula[[3]])
  if (!is_call_to(right, "|")) {
    return(list(response = formula[[2]], ordinary = right))
  }
  list(response = formula[[2]], ordinary = right[[2]], privileged = right[[3]])
}

is_call_to <- function(expr, names) {
  is.call(expr) && is.symbol(expr[[1]]) && as.character(expr[[1]]) %in% names
}

unwrap <- function(expr) {
  while (is_call_to(expr, "(")) expr <- expr[[2]]
  expr
}

# The pieces between the pluses and minuses, with a sign each. A loop, because they nest to the
# left as deep as there are pieces.
side_pieces <- function(expr) {
  pieces <- list()
  signs <- numeric()
  expr <- unwrap(expr)
  while (!is.null(expr)) {
    joined <- is_call_to(expr, c("+", "-"))
    pieces[[length(pieces) + 1]] <- unwrap(if (joined) expr[[length(expr)]] else expr)
    signs[length(signs) + 1] <- if (is_call_to(expr, "-")) -1 else 1
    expr <- if (joined && length(expr) == 3) unwrap(expr[[2]])
  }
  list(exprs = rev(pieces), signs = rev(signs))
}

piece_variables <- function(pieces) unique(unlist(lapply(pieces$exprs, all.vars)))

#' @param pieces A list from `side_pieces()`.
#' @param dot A character vector: the columns that a dot stands for.
#' @noRd
read_side <- function(pieces, dot, env) {
  sides <- lapply(pieces$exprs, read_piece, dot)
  terms <- list()
  for (stretch in split_runs(pieces$signs)) {
    found <- unlist(lapply(sides[stretch], `[[`, "terms"), recursive = FALSE)
    adding <- pieces$signs[stretch[1]] > 0
    terms <- if (adding) c(terms, found) else terms[!term_keys(terms) %in% term_keys(found)]
  }
  terms <- terms[!duplicated(term_keys(terms))]
  calls <- unlist(lapply(sides, `[[`, "calls"), recursive = FALSE)
  list(terms = terms, calls = calls[intersect(names(calls), unlist(terms))], env = env)
}

split_runs <- function(values) {
  if (all(values == values[1])) {
    return(list(seq_along(values)))
  }
  split(seq_along(values), cumsum(c(TRUE, diff(values) != 0)))
}

term_keys <- function(terms) {
  crossed <- lengths(terms) > 1
  terms[crossed] <- lapply(terms[crossed], function(term) paste(sort(term), collapse = "\r"))
  as.character(terms)
}

read_piece <- function(expr, dot) {
  if (identical(expr, quote(.))) {
    list(terms = as.list(dot))
  } else if (is.symbol(expr)) {
    list(terms = list(as.character(expr)))
  } else if (is.call(expr)) {
    expand_piece(expr, dot)
  } else if (!is.numeric(expr) || !expr %in% 0:1) {
    abort("formula", "`formula` has the constant ", deparse1(expr), " where a column should be.")
  }
}

expand_piece <- function(expr, dot) {
  check_piece(expr)
  if ("." %in% all.vars(expr)) expr <- replace_dot(expr, call("(", sum_of(dot)))
  expanded <- stats::terms(stats::as.formula(call("~", expr)))
  variables <- as.list(attr(expanded, "variables"))[-1]
  names(variables) <- vapply(variables, variable_name, "")
  uses <- attr(expanded, "factors")
  list(
    terms = lapply(seq_along(colnames(uses)), function(j) names(variables)[uses[, j] > 0]),
    calls = Filter(is.call, variables)
  )
}

check_piece <- function(expr) {
  if (!is.call(expr) || is_call_to(expr, "I")) {
    return()
  }
  if (is_call_to(expr, "|")) {
    abort(
      "formula", "`formula` has a nested bar in ", ticked(deparse1(expr)), ". Write one, as in ",
      "`y ~ ordinary | privileged`, or put a logical or inside `I()`."
    )
  }
  if (is_call_to(expr, "offset")) abort("formula", "`formula` cannot have an `offset()`.")
  lapply(as.list(expr)[-1], check_piece)
}

replace_dot <- function(expr, value) do.call(substitute, list(expr, list(. = value)))

variable_name <- function(expr) if (is.symbol(expr)) as.character(expr) else deparse1(expr)

sum_of <- function(names) Reduce(function(a, b) call("+", a, b), lapply(names, as.name)) %||% 0

side_variables <- function(side) unique(as.character(unlist(side$terms)))

# The names that a side reads, whether they are columns or not.
side_inputs <- function(side) {
  inputs <- as.list(side_variables(side))
  inputs[match(names(side$calls), inputs)] <- lapply(side$calls, all.vars)
  unique(as.character(unlist(inputs)))
}

# The same for some of its terms.
term_inputs <- function(side, terms) {
  side_inputs(list(terms = terms, calls = side$calls[intersect(names(side$calls), unlist(terms))]))
}

without_columns <- function(formula, names) {
  sides <- split_formula(formula)
  right <- Reduce(function(side, name) call("-", side, as.name(name)), names, sides$ordinary)
  formula[[3]] <- if (is.null(sides$privileged)) right else call("|", right, sides$privileged)
  formula
}

# The user may have a function of the same name.
is_base_call <- function(call, names, env) {
  is_call_to(call, names) &&
    identical(
      get0(as.character(call[[1]]), env, "function"), get(as.character(call[[1]]), baseenv())
    )
}
