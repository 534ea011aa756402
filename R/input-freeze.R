# Writes into a call what it took from the training rows, so that it means the same on new ones.

#' @param call A call.
#' @param inputs A data frame: the training rows of the columns that it reads.
#' @param env An environment.
#' @param summaries A flag: may means, quantiles and the like be frozen? Those of a sample are not
#'   those of its table.
#' @return A list of the `call`, and of its remaining `dependence`, as `row_dependence()` gives it.
#' @noRd
freeze <- function(call, inputs, env, summaries = TRUE) {
  value_of <- piece_evaluator(inputs, env)
  if (summaries) call <- with_summaries(call, inputs, env)
  call <- with_bases(call, value_of)
  dependence <- call_dependence(call, inputs, env)
  # Most calls need no fixed levels, and with them would refuse a new one.
  if (dependence == "rows") {
    call <- with_training_levels(call, value_of, env)
    dependence <- call_dependence(call, inputs, env)
  }
  list(call = call, dependence = dependence)
}

# A piece of a call may make sense only where it stands, and then has the value NULL. A real fault
# shows when the whole is evaluated.
piece_evaluator <- function(inputs, env) {
  function(code) {
    tryCatch(suppressWarnings(attempt_call(code, inputs, env, FALSE)), error = function(error) NULL)
  }
}

# The call with `change` applied to each argument that is a call, and is evaluated where it stands.
over_inner_calls <- function(call, change, ...) {
  if (is_call_to(call, c("function", "~", "quote", "with", "local", "{", "$", "::"))) {
    return(call)
  }
  for (i in which(vapply(call, is.call, TRUE)[-1]) + 1) call[[i]] <- change(call[[i]], ...)
  call
}

# A piece that reads columns and gives a few values, such as median(a), becomes those values.
with_summaries <- function(call, inputs, env, inner = FALSE) {
  if (!any(all.vars(call) %in% names(inputs))) {
    return(call)
  }
  # On all the rows: a summary of the complete ones is not what training saw.
  value_of <- function(code, rows = inputs) {
    tryCatch(suppressWarnings(eval_frozen(code, rows, env)), error = function(error) NULL)
  }
  value <- if (inner) value_of(call)
  summary <- is.atomic(value) && length(value) > 0 && NROW(value) < nrow(inputs) &&
    length(value) <= limits$frozen_values
  if (summary) {
    return(value)
  }
  frozen <- over_inner_calls(call, with_summaries, inputs, env, TRUE)
  if (is_base_call(call, "cut", env)) with_breaks(frozen, call, value_of, inputs) else frozen
}

# An outer break that follows the training range leaves no interval for a value beyond it, which
# would then count as missing. It counts as the nearest training value.
with_breaks <- function(frozen, call, value_of, inputs) {
  frozen <- match.call(cut.default, frozen)
  x <- plain_values(value_of(frozen$x))
  breaks <- value_of(frozen$breaks)
  if (!is_plain_number(x) || !is.numeric(breaks) || !any(is.finite(x))) {
    return(frozen)
  }
  ends <- range(x, finite = TRUE)
  if (length(breaks) == 1) {
    # As ?cut says, equal intervals whose outer limits are moved out by a thousandth of the range.
    frozen$breaks <- seq.int(ends[1], ends[2], length.out = breaks + 1)
    frozen$breaks[c(1, breaks + 1)] <- ends + c(-1, 1) * diff(ends) / 1000
  } else {
    follows <- following_ends(match.call(cut.default, call)$breaks, value_of, inputs)
    ends <- ifelse(follows, ends, c(-Inf, Inf))
  }
  if (any(is.finite(ends))) frozen$x <- bquote(pmin(pmax(.(frozen$x), .(ends[1])), .(ends[2])))
  if (identical(value_of(frozen), value_of(call))) frozen else call
}

# Whether the least and the greatest of some breaks move when the numbers in the rows spread out.
following_ends <- function(breaks, value_of, inputs) {
  spread <- function(values) {
    if (is.numeric(values)) 3 * values - 2 * mean(values, na.rm = TRUE) else values
  }
  moved <- value_of(breaks, lapply(inputs, function(values) spread(plain_values(values))))
  !(range(value_of(breaks)) == range(moved %||% NA)) %in% TRUE
}

# What scale(), poly() and the splines took from the rows, at any depth.
with_bases <- function(call, value_of) {
  call <- over_inner_calls(call, with_bases, value_of)
  if (identical(call[[1]], quote(base::scale))) call[[1]] <- quote(scale)
  # makepredictcall() sets its arguments by name, beside any that were given by position.
  if (is_call_to(call, "scale") && length(call) > 2) call <- match.call(scale, call)
  tryCatch(stats::makepredictcall(value_of(call), call), error = function(error) call)
}

# A factor finds its levels in the rows that it is given, and its codes and labels follow from them.
with_training_levels <- function(call, value_of, env, inner = FALSE) {
  if (is_call_to(call, "training_levels")) {
    return(call)
  }
  call <- over_inner_calls(call, with_training_levels, value_of, env, TRUE)
  if (is_base_call(call, c("factor", "ordered"), env)) {
    named <- match.call(factor, call)
    if (!is.null(named$labels) && is.null(named$levels)) {
      named$levels <- levels(as.factor(value_of(named$x)))
      named$x <- call("training_levels", named$x, named$levels)
      call <- named
    }
  }
  value <- if (inner) value_of(call)
  if (is.factor(value)) call("training_levels", call, levels(value)) else call
}
