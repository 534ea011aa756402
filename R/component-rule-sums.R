# One contest between the sums over the pairs of the rule "pairs".
register_rule(
  "sums", "ordinal sums", "moving", pair_options, contest_settings,
  defaults = components$rule$pairs$defaults, ordinal = TRUE
)
