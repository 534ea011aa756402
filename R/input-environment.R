# What a fit keeps of the place where its formula was written.

# An environment with copies of the few objects that the calls need, so that a fit does not keep
# the caller's data. What packages provide is left to them. The user's functions pass through
# `change`.
lean_environment <- function(calls, env, columns, change = identity) {
  if (!length(calls)) {
    return(topenv(env))
  }
  # all.vars() would miss the `a` of f(a)(b).
  read <- function(call) c(all.vars(call), names_read(unclass(call))$variables)
  variables <- unlist(lapply(calls, read))
  functions <- unlist(lapply(calls, function(call) setdiff(all.names(call), all.vars(call))))
  found <- users_objects(setdiff(variables, columns), functions, env)
  if (!length(found)) {
    return(topenv(env))
  }
  list2env(lapply(found, lean_closure, change), parent = topenv(env))
}

# The objects of these names, as `env` sees them, short of those that packages provide.
users_objects <- function(variables, functions, env) {
  top <- topenv(env)
  found <- list()
  while (!identical(env, emptyenv()) && (!identical(env, top) || identical(env, globalenv()))) {
    here <- mget(
      setdiff(intersect(c(variables, functions), names(env)), c(names(found), "...")), env
    )
    found <- c(found, here[names(here) %in% variables | vapply(here, is.function, TRUE)])
    env <- if (identical(env, top)) emptyenv() else parent.env(env)
  }
  found
}

# A function with such an environment. `callers` has those that are being copied, each as its
# `original` and its `lean` copy, so that a recursive one finds itself.
lean_closure <- function(value, change = identity, callers = list()) {
  if (typeof(value) != "closure" || isNamespace(environment(value))) {
    return(value)
  }
  caller <- Find(function(caller) identical(caller$original, value), callers)
  if (!is.null(caller)) {
    return(caller$lean)
  }
  # Its source would bring the whole of its file along.
  lean <- change(utils::removeSource(value))
  used <- names_read(call("function", formals(lean), body(lean)))
  found <- users_objects(used$variables, used$functions, environment(value))
  environment(lean) <- new.env(parent = topenv(environment(value)))
  callers <- c(callers, list(list(original = value, lean = lean)))
  list2env(lapply(found, lean_closure, change, callers), environment(lean))
  lean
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
