# Contests between the right and the wrong set of prototypes, pair by pair.

pair_options <- function(context, setting) c(contest_options(context, setting), context$spec$sets)

register_rule(
  "pairs", "ordinal pairs (OGMLVQ)", "moving", pair_options, contest_settings,
  defaults = list(activation = "identity", slope = 5), ordinal = TRUE
)
