# The Hebbian rule, with a rate for each prototype in place of one that falls. See ?kohonen.

olvq1_options <- function(context, setting) {
  given <- setting("learn_rate")$parts
  list(first_rate = c(given[given > 0], setting("rates"))[[1]])
}

register_rule(
  "olvq1", "Kohonen's OLVQ1", "none", olvq1_options,
  defaults = list(epochs = 10L, rates = c(0.3, 0), falling_rates = FALSE)
)

register_method("olvq1", "euclidean", "olvq1", prototypes = codebook_sizes)
