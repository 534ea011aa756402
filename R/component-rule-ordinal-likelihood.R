# The two-class log loss, summed over the cuts between adjacent ranks.
register_rule(
  "ordinal_likelihood", "ordinal likelihood", "fixed", likelihood_options,
  components$rule$likelihood$honours, components$rule$likelihood$defaults, ordinal = TRUE,
  head = "mixture", learns_size = TRUE, judged_by = "ordinal_likelihood"
)
