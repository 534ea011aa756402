# The nearest prototype alone is attracted if its class is right, and repelled if not.

register_rule(
  "hebbian", "nominal Hebbian", "none",
  defaults = list(epochs = 10L, rates = function(context) {
    c(0.03, (if (context$spec$metric$diagonal) 0.1 else 1) / (context$steps * context$unit))
  }),
  ordinal_form = function(asked) {
    if (isTRUE(asked) || (is.list(asked) && asked$name == "pairs")) "ordinal_hebbian"
  }
)

register_method("mlvq", "matrix", "hebbian")
register_method("rlvq", "diagonal", "hebbian")
register_method("lvq1", "euclidean", "hebbian")
