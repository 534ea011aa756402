# What a fit keeps of the place where its formula was written.

# An environment with copies of the few objects that the calls need, so that a fit does not keep
# the caller's data. What packages provide is left to them.
lean_environment <- function(calls, env, columns) {
  if (!length(calls)) {
    return(topenv(env))
  }
  variables <- unlist(lapply(calls, all.vars))
  functions <- unlist(lapply(calls, function(call) setdiff(all.names(call), all.vars(call))))
  environment_with(setdiff(variables, columns), functions, env)
}

# The user's functions get such an environment too, down to a depth that ends any recursion.
environment_with <- function(variables, functions, env, depth = 3) {
  top <- topenv(env)
  found <- list()
  while (!identical(env, emptyenv()) && (!identical(env, top) || identical(env, globalenv()))) {
    here <- mget(
      setdiff(intersect(c(variables, functions), names(env)), c(names(found), "...")), env
    )
    found <- c(found, here[names(here) %in% variables | vapply(here, is.function, TRUE)])
    env <- if (identical(env, top)) emptyenv() else parent.env(env)
  }
  if (length(found)) list2env(lapply(found, lean_closure, depth), parent = top) else top
}

lean_closure <- function(value, depth) {
  if (typeof(value) == "closure" && depth > 0) {
    used <- names_read(call("function", formals(value), body(value)))
    home <- environment_with(used$variables, used$functions, environment(value), depth - 1)
    environment(value) <- home
  }
  value
}

#' The `variables` and `functions` that some code may look up outside itself
#'
#' It follows the order of evaluation, since a function may read a variable and then assign it.
#' @param code Any R code.
#' @param own A character vector: the names that are sure to have been assigned by then.
#' @noRd
names_read <- function(code, own = character()) {
  if (!is.call(code)) {
    return(list(variables = if (is.symbol(code)) setdiff(as.character(code), c(own, ""))))
  }
  head <- if (is.symbol(code[[1]])) as.character(code[[1]]) else ""
  own <- c(own, switch(head, `function` = names(code[[2]]), `for` = as.character(code[[2]])))
  # An assignment such as f(x) <- y calls the function `f<-`.
  replaces <- head %in% c("<-", "=") && !assigns_name(code)
  found <- list(variables = character(), functions = c(
    setdiff(head, ""), if (replaces) paste0(all.names(code[[2]]), "<-")
  ))
  pieces <- evaluated_pieces(code, head)
  for (i in seq_along(pieces)) {
    found <- Map(union, found, names_read(pieces[[i]], own)[names(found)])
    if (head == "{" && assigns_name(pieces[[i]])) own <- c(own, as.character(pieces[[i]][[2]]))
  }
  found
}

assigns_name <- function(code) is_call_to(code, c("<-", "=")) && !is.call(code[[2]])

# The parts of a call in which R looks names up.
evaluated_pieces <- function(code, head) {
  pieces <- as.list(code)[-1]
  switch(head,
    `function` = c(as.list(code[[2]]), list(code[[3]])),
    `$` = , `@` = pieces[1],
    `::` = , `:::` = , `~` = , quote = list(),
    if (assigns_name(code)) pieces[2] else c(if (!nzchar(head)) list(code[[1]]), pieces)
  )
}
