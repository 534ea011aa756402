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
    used <- codetools::findGlobals(value, merge = FALSE)
    home <- environment_with(used$variables, used$functions, environment(value), depth - 1)
    environment(value) <- home
  }
  value
}
