# Every prototype has a share of a row, and the cost is the log loss of the classes' sums.
# vignette("methods") gives these defaults as formulas.

likelihood_options <- function(run, setting) {
  list(name = "likelihood", nu = run$model$nu, ordinal = run$spec$rule$ordinal)
}

# The size of Omega is the model's sharpness. The spread of a distance grows with the root of the
# number of columns, so this size suits any width. Lighter tails need a smaller one.
likelihood_size <- function(run) {
  size <- if (setting_of("nu", run) <= 2) 2.2 else 1
  size * run$shape$columns^0.25 / sqrt(run$shape$unit)
}

# A log loss has no bound, so a few new rows could undo what many absent ones taught. Those hold the
# model too.
likelihood_penalties <- function(run) {
  unit <- run$shape$unit
  held <- run$absent / (10 * run$shape$prototypes)
  c(
    prototypes = (0.4 * run$penalty + held) / unit, metric = (run$penalty + held) * unit,
    offsets = 0.01 * run$penalty + held, roughness = 0.1 * run$penalty + held,
    chain = if (run$spec$rule$ordinal) 2 * run$penalty * run$present / unit else 0
  )
}

register_rule(
  "likelihood", "nominal likelihood", "fixed", likelihood_options,
  c("penalty", "nu", fixed_cost_settings),
  defaults = list(
    nu = Inf, penalty = 4, metric_size = likelihood_size, penalties = likelihood_penalties
  ),
  ordinal_form = function(asked) if (isTRUE(asked)) "ordinal_likelihood",
  controls = list(nu = function(...) check_positive(..., finite = FALSE)), probabilistic = TRUE
)

register_method("rslvq", "euclidean", "likelihood")
register_method("mrslvq", "matrix", "likelihood")
register_method("lmrslvq", "matrix", "likelihood", local = "prototype")
