# The nearest right prototype against the nearest wrong one.

# What every rule that is built from contests between two distances needs.
contest_options <- function(context, setting) {
  list(
    activation = setting("activation"), slope = setting("slope"),
    negligible = 1e-14 * if (is.null(context$gaussian_variance)) context$unit else 1
  )
}

contest_settings <- c("penalty", "activation", "slope", "kernel")

# Neural gas narrows to this range, and a continued fit stays there.
last_gas_range <- 0.05

margin_options <- function(context, setting) {
  range <- setting("neural_gas")
  if (isTRUE(range)) range <- max(tabulate(context$model$class)) / 2
  gas <- if (is_on(range)) list(name = "gas", gas_range = range, last_gas_range = last_gas_range)
  c(gas, contest_options(context, setting))
}

register_rule(
  "margin", "nominal margin", "fixed", margin_options,
  c(contest_settings, fixed_cost_settings, "neural_gas"),
  defaults = list(
    activation = "logistic", slope = 10,
    # Measured: it finds better minima if the prototypes settle before the metric does.
    metric_pace = function(context) if (is_local(context$spec)) 0.3 else 0.1
  ),
  ordinal_form = function(asked) if (isTRUE(asked)) "thresholds" else as.list(asked)[[1]]
)

register_method("gmlvq", "matrix", "margin")
register_method("lgmlvq", "matrix", "margin", local = "prototype")
register_method("grlvq", "diagonal", "margin")
register_method("lgrlvq", "diagonal", "margin", local = "prototype")
register_method("glvq", "euclidean", "margin")
