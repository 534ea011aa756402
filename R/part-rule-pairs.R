# Contests between the right and the wrong set of prototypes, pair by pair.

pair_options <- function(run, setting) c(contest_options(run, setting), run$spec$sets)

register_rule(
  "pairs", "ordinal pairs (OGMLVQ)", "moving", pair_options, contest_settings,
  defaults = list(activation = "identity", slope = 5), ordinal = TRUE
)
