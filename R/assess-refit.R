# A study of a fit repeats the call that made it.

# Also true of a framework's model, which is then told how to get at the fit.
is_model <- function(x) {
  inherits(x, c("lvq", names(fit_wrappers))) || is_child_of(x, "lvq_with_fit")
}

#' @param object A fit or a tuning.
#' @param call The study's matched call, in which `x` is that object. What else it gives stands.
#' @param formals A character vector: the study's arguments.
#' @return The same study as a call without the object.
#' @noRd
call_from_fit <- function(object, call, formals) {
  fit <- as_fit(object)
  if (inherits(object, c("lvq_selection", "lvq_metric"))) {
    abort(
      "argument", "A study takes a fit or a tuning. The terms of a selection were chosen on these ",
      "rows, which would flatter them: it has its own held-out figures."
    )
  }
  given <- as.list(call)[-1]
  given <- c(rows_for_fit(fit, given), given[!names(given) %in% c("x", "y", "data")])
  own <- fit_arguments(object, fit, "tune" %in% formals)
  kept <- check_repeatable(as.call(c(call[[1]], own[!names(own) %in% names(given)])))
  as.call(c(as.list(kept), given))
}

rows_for_fit <- function(fit, given) {
  rows <- given[names(given) %in% c("y", "data")]
  if (!is.null(given$formula)) abort("argument", "Give a fit or a `formula`, and not both.")
  if (is.null(fit$formula)) {
    if (length(rows) < 2) {
      abort("argument", "This fit came from `x` and `y`. Give those as `data = x, y = y`.")
    }
    return(list(x = rows$data, y = rows$y))
  }
  if (length(rows) != 1) abort("argument", "Give the fit's `data`: a fit does not keep its rows.")
  list(formula = without_dot(fit), data = rows[[1]])
}

# The data may have gained columns since, which a dot would take in.
without_dot <- function(fit) {
  sides <- split_formula(fit$formula)
  written_out <- function(side, names) {
    if (!length(names) || length(names) > limits$written_terms) {
      return(side)
    }
    sum <- Reduce(function(a, b) call("+", a, b), lapply(names, as.name))
    do.call(substitute, list(side, list(. = sum)))
  }
  right <- written_out(sides$ordinary, intersect(fit$design$variables, fit$design$needs))
  if (!is.null(sides$privileged)) {
    plain <- setdiff(fit$privileged$terms, vapply(as.list(sides$privileged), deparse1, ""))
    right <- call("|", right, written_out(sides$privileged, plain))
  }
  `[[<-`(fit$formula, 3, right)
}

# The values that the fit kept come first, since a variable in its call may have changed. A tuning
# is repeated within each split, if the study `can_tune`.
fit_arguments <- function(object, fit, can_tune) {
  own <- as.list(saved_field(object, "call"))[-1]
  kept <- fit$spec[["given"]] %||% fit$spec$arguments
  carried <- Filter(function(code) length(code) && all.vars(code)[1] != "<groups>", fit$carried)
  known <- c(kept[intersect(names(own), names(kept))], carried)
  own[names(known)] <- known
  search <- names(own) %in% c("grid", "measure", "splits")
  if (inherits(object, "lvq_tune") && can_tune) {
    own <- c(own[!search], tune = as.call(c(quote(base::list), own[search])))
  }
  own[!names(own) %in% c("x", "y", "formula", "data")]
}
