# The whole right set of prototypes is attracted, and the whole wrong set repelled.
register_rule(
  "ordinal_hebbian", "ordinal Hebbian (OMLVQ)", "none",
  function(context, setting) context$spec$sets,
  defaults = components$rule$hebbian$defaults, ordinal = TRUE
)
