# The call that a fit records.

# Names the first two arguments for what they were, so that update() can replace them, and drops
# the data that do.call() writes into a call.
tidy_call <- function(call, raw, x_is_formula, y_is_formula, own = quote(lvq::lvq)) {
  if (!is.null(raw$formula)) {
    names(call)[names(call) == "x"] <- if (x_is_formula) "formula" else "data"
    names(call)[names(call) == "y"] <- if (y_is_formula) "formula" else "data"
  }
  if (is.function(call[[1]])) call[[1]] <- own
  for (name in names(call)[-1]) call[name] <- list(lean_argument(call[[name]], name))
  call
}

lean_argument <- function(value, name) {
  if (inherits(value, "formula")) {
    return(as.call(as.list(value)))
  }
  holds_rows <- any(
    name %in% c("x", "y", "data", "weights", "subset", "start"), length(dim(value)) == 2,
    length(grouping_of(value)) > 0, is.list(value) && inherits(value[["cluster"]], "cluster")
  )
  written_out <- !is.language(value) && !is.null(value)
  if (holds_rows && written_out) as.name(paste0("<", name, ">")) else value
}
