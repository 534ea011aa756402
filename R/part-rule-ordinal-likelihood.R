# The two-class log loss, summed over the cuts between adjacent ranks.
register_rule(
  "ordinal_likelihood", "ordinal likelihood", "fixed", likelihood_options,
  parts$rule$likelihood$honours, parts$rule$likelihood$defaults, ordinal = TRUE,
  probabilistic = TRUE
)
