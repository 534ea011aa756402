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
  lvq_subgroups = "lvq_result", lvq_effects = "lvq_result", lvq_learning_curve = "lvq_result"
)

new_result <- function(fields, class) {
  while (class[1] %in% names(result_parents)) class <- c(result_parents[[class[1]]], class)
  structure(fields, class = c(rev(class), oldClass(fields)))
}

# Results that earlier releases saved do not name their parents.
is_child_of <- function(x, parent) inherits(x, names(which(result_parents == parent)))
