# One contest at every cut between adjacent ranks.
register_rule(
  "thresholds", "ordinal thresholds", "fixed", contest_options,
  c(contest_settings, fixed_cost_settings),
  defaults = list(activation = "logistic", slope = 5), ordinal = TRUE
)
