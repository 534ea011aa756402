# The classes of results. Each has one of these parents, whose methods it gets when the package is
# loaded: see `inherit_methods()`.
#
# * `lvq_with_fit` holds a `fit`, and answers every generic that a fit does.
# * `lvq_result` is any other, and `lvq_evidence` one of those that holds held-out `predictions`.
result_parents <- c(
  lvq_tune = "lvq_with_fit", lvq_selection = "lvq_with_fit", lvq_metric = "lvq_with_fit",
  lvq_evidence = "lvq_result", lvq_resample = "lvq_evidence", lvq_evaluation = "lvq_evidence",
  lvq_gain = "lvq_result", lvq_comparison = "lvq_result", lvq_decision = "lvq_result",
  lvq_importance = "lvq_result", lvq_counterfactuals = "lvq_result",
  lvq_subgroups = "lvq_result", lvq_effects = "lvq_result", lvq_learning_curve = "lvq_result",
  lvq_drift = "lvq_result"
)

new_result <- function(fields, class) {
  while (class[1] %in% names(result_parents)) class <- c(result_parents[[class[1]]], class)
  structure(fields, class = c(rev(class), oldClass(fields)))
}

# Results that earlier releases saved do not name their parents.
is_child_of <- function(x, parent) inherits(x, names(which(result_parents == parent)))

# For each class, the fields that a result of an earlier release may lack.
lacking_fields <- list(
  lvq_tune = function(x) list(se = NA_real_),
  lvq_evaluation = function(x) list(unit = unit_of_held(x$predictions), instability = 0),
  # One that was saved without its instability may have had the most.
  lvq_resample = function(x) list(unit = unit_of_held(x$predictions), instability = 1)
)

unit_of_held <- function(held) if (is.null(held[["group"]])) "row" else "group"

# Brings a saved result up to date, as `validate_fit()` does a fit.
current_result <- function(x) {
  fields <- lacking_fields[[class(x)[1]]](x)
  absent <- setdiff(names(fields), names(x))
  replace(x, absent, fields[absent])
}

# What no migration can make up.
saved_field <- function(x, name) {
  x[[name]] %||% abort("argument", "This result was saved without its `", name, "`. Run it again.")
}
