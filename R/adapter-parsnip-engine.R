#' The function that parsnip calls
#'
#' Exported only so that parsnip can find it: use [lvq_model()].
#'
#' @param formula,data,privileged As in [lvq()].
#' @param weights `NULL`, or a numeric vector.
#' @param ... Other named arguments of [lvq()].
#' @return A fit, as from [lvq()].
#' @examples
#' lvq_engine(Species ~ ., iris, privileged = "Petal.Width", rank = 4)
#' @keywords internal
#' @export
lvq_engine <- function(formula, data, weights = NULL, ..., privileged = NULL, rank = NULL) {
  check_no_bar(data, "In a workflow, use a recipe with `step_privileged()`.")
  privileged <- all_privileged(privileged, data)
  inputs <- engine_inputs(formula, densely(as_frame(data, "data")), privileged)
  if (is_number(rank)) rank <- min(rank, engine_width(inputs))
  given <- Filter(Negate(is.null), list(weights = weights, rank = rank))
  others <- rlang::enquos(...)
  # Only `subset` may read the columns.
  plain <- names(others) != "subset"
  given <- c(given, lapply(others[plain], rlang::eval_tidy))
  # parsnip passes frequency weights as integers, and importance weights as doubles.
  meaning <- if (!is.null(weights)) if (is.integer(weights)) "counts" else "sampling"
  if (!is.null(meaning)) given$control$weights <- given$control$weights %||% meaning
  do.call(lvq, c(inputs, given, as.list(others[!plain])))
}

# From `x` and `y`, parsnip makes the formula `..y ~ .`. In any other, a privileged column may be
# written among the predictors, as it must be for a workflow.
engine_inputs <- function(formula, data, privileged) {
  if (identical(formula[[2]], quote(..y))) {
    return(list(x = data[names(data) != "..y"], y = data[["..y"]], privileged = privileged))
  }
  named <- c(if (is.character(privileged)) privileged, all.vars(privileged))
  written <- intersect(named, all.vars(split_formula(formula)$ordinary))
  list(formula = without_columns(formula, written), data = data, privileged = privileged)
}

engine_width <- function(inputs) {
  quietly({
    raw <- read_raw_data(do.call(new_inputs, inputs, quote = TRUE))
    length(learn_design(raw$ordinary, raw$frame)$columns)
  })
}

# After a fit from `x` and `y`, parsnip itself picks out every column of `x`.
#' @export
predict._lvq <- function(object, new_data, ...) { # nolint: object_name_linter. parsnip's class.
  privileged <- intersect(object$fit$privileged$terms, object$preproc$x_var)
  new_data <- with_blank_columns(new_data, setdiff(privileged, object$fit$design$needs))
  parsnip::predict.model_fit(object, new_data, ...)
}
