# Every prototype has a share of a row, and the cost is the log loss of the classes' sums.
# vignette("methods") gives these defaults as formulas.

likelihood_options <- function(context, setting) {
  list(name = "likelihood", nu = context$model$nu, ordinal = context$spec$rule$ordinal)
}

# The size of Omega is the model's sharpness. The spread of a distance grows with the root of the
# number of columns, so this size suits any width. Lighter tails need a smaller one.
likelihood_size <- function(context) {
  size <- if (setting_of("nu", context) <= 2) 2.2 else 1
  size * context$shape$columns^0.25 / sqrt(context$shape$unit)
}

# A log loss has no bound, so a few new rows could undo what many absent ones taught. Those hold the
# model too.
likelihood_penalties <- function(context) {
  unit <- context$shape$unit
  past <- context$absent / (10 * context$shape$prototypes)
  c(
    prototypes = (0.4 * context$penalty + past) / unit, metric = (context$penalty + past) * unit,
    offsets = 0.01 * context$penalty + past, roughness = 0.1 * context$penalty + past,
    chain = if (context$spec$rule$ordinal) 2 * context$penalty * context$present / unit else 0
  )
}

register_rule(
  "likelihood", "nominal likelihood", "fixed", likelihood_options,
  c("penalty", "nu", fixed_cost_settings),
  defaults = list(
    nu = Inf, penalty = 4, metric_size = likelihood_size, penalties = likelihood_penalties,
    offsets = function(context) numeric(length(context$class))
  ),
  ordinal_form = function(asked) if (isTRUE(asked)) "ordinal_likelihood",
  controls = list(nu = function(...) check_positive(..., finite = FALSE)),
  head = "mixture", learns_size = TRUE, judged_by = "likelihood"
)

register_method("rslvq", "euclidean", "likelihood")
register_method("mrslvq", "matrix", "likelihood")
register_method("lmrslvq", "matrix", "likelihood", local = "prototype")
