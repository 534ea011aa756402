#' The usual methods of a model
#'
#' @param object,x,formula A fit from [lvq()], or a result that holds one: that of [lvq_tune()],
#'   [lvq_select()] or [privileged_metric()].
#' @param formula. A formula of changes. A dot stands for what was on that side of the tilde or the
#'   bar, as in `. ~ . - a | . + b`. Without a bar, the privileged side stays as it was.
#' @param evaluate A flag: fit the model, or return its call?
#' @param ... For `update()`, named arguments of the function that made `object`, to change.
#'   Otherwise unused.
#' @section The elements of a fit:
#' These elements are public, and the others may change between versions:
#' * `history`: the mean cost at the start and after each epoch, or the training error under a
#'   Hebbian rule. The online solver measures it on a fixed sample of at most 4,000 rows.
#' * `converged`: whether the cost had settled.
#' * `privileged$transfer`: the name of the transfer, if there were privileged columns.
#' * `call`, and `format`, the version of this layout.
#' @return `coef()`: the prototypes as a numeric matrix in the original units. `nobs()`: the number
#'   of training rows that have a response. `formula()`: the formula. `update()`: a new fit or
#'   result, or its call. A fit keeps no rows, so `fitted()`, `residuals()` and `model.frame()` give
#'   an error that says what to use.
#' @examples
#' fit <- lvq(Species ~ Sepal.Length + Sepal.Width | Petal.Length, iris, transfer = "fusion")
#' coef(fit)
#' nobs(fit)
#' formula(update(fit, . ~ . - Sepal.Width | . + Petal.Width, prototypes = 2))
#' @name lvq-methods
#' @aliases update.lvq_tune
NULL

#' @rdname lvq-methods
#' @importFrom stats coef
#' @export
coef.lvq <- function(object, ...) prototype_matrix(as_fit(object))

#' @rdname lvq-methods
#' @importFrom stats nobs
#' @export
nobs.lvq <- function(object, ...) as_fit(object)$training$rows

#' @rdname lvq-methods
#' @importFrom stats formula
#' @export
formula.lvq <- function(x, ...) {
  as_fit(x)$formula %||% abort(
    "formula", "This model was fitted from `x` and `y`, not a formula."
  )
}

#' @rdname lvq-methods
#' @importFrom stats update
#' @export
update.lvq <- function(object, formula., ..., evaluate = TRUE) { # nolint: object_name_linter.
  if (inherits(object, "lvq")) object <- validate_fit(object) else as_fit(object)
  maker <- switch(
    class(object)[1],
    lvq_tune = lvq_tune, lvq_selection = lvq_select, lvq_metric = privileged_metric, lvq
  )
  changes <- check_known(dots_unevaluated(...), c(model_arguments, names(formals(maker))))
  call <- object[["call"]] %||% abort(
    "argument", "This result was saved without its call. Update its `fit`, or make it again."
  )
  if (!missing(formula.)) {
    before <- object[["formula"]] %||% formula(object)
    call <- with_formula_changes(call, before, formula., parent.frame())
  }
  for (name in names(changes)) call[name] <- changes[name]
  if (evaluate) eval(check_repeatable(call), parent.frame()) else call
}

#' @rdname lvq-methods
#' @importFrom stats fitted
#' @export
fitted.lvq <- function(object, ...) refuse_rows("Use `predict(fit, data)`.")

#' @rdname lvq-methods
#' @importFrom stats residuals
#' @export
residuals.lvq <- function(object, ...) {
  refuse_rows("Use `augment(fit, data)`, or the `predictions` of `lvq_resample()`.")
}

#' @rdname lvq-methods
#' @importFrom stats model.frame
#' @export
model.frame.lvq <- function(formula, ...) refuse_rows("Use the data that it was fitted to.")

refuse_rows <- function(advice) abort("argument", "A fit does not keep its training rows. ", advice)

# The default methods would answer NULL.
#' @export
coef.lvq_result <- function(object, ...) {
  abort("argument", "This result is not a model. Use `tidy()` for its figures and intervals.")
}

#' @export
fitted.lvq_result <- coef.lvq_result

#' @export
residuals.lvq_result <- coef.lvq_result

# update.formula() would wrap the bar in parentheses, so each side is updated alone.
with_formula_changes <- function(call, formula, changes, env) {
  if (!inherits(changes, "formula")) refuse_argument("formula.", "a formula", changes)
  old <- split_formula(formula)
  new <- split_formula(if (length(changes) == 2) call("~", quote(.), changes[[2]]) else changes)
  if (!is.null(new$privileged) && !is.null(call$privileged)) {
    old$privileged <- privileged_side(eval(call$privileged, env))
    call$privileged <- NULL
  }
  right <- updated_side(old$ordinary, new$ordinary)
  privileged <- updated_side(old$privileged %||% 1, new$privileged %||% quote(.))
  if (!identical(privileged, 1)) right <- call("|", right, privileged)
  call$formula <- call("~", replace_dot(new$response, old$response), right)
  call
}

privileged_side <- function(privileged) {
  if (inherits(privileged, "formula")) {
    return(privileged[[2]])
  }
  if (!is.character(privileged)) {
    abort("formula", "The privileged columns are a table of their own: change `privileged`.")
  }
  sum_of(privileged)
}

# A side that has a dot of its own cannot be simplified without the data.
updated_side <- function(old, new) {
  if ("." %in% all.vars(old) || identical(new, quote(.))) {
    return(replace_dot(new, old))
  }
  stats::update.formula(call("~", old), call("~", new))[[2]]
}
