# The whole right set of prototypes is attracted, and the whole wrong set repelled.
register_rule(
  "ordinal_hebbian", "ordinal Hebbian (OMLVQ)", "none", function(run, setting) run$spec$sets,
  defaults = parts$rule$hebbian$defaults, ordinal = TRUE
)
