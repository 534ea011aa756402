# LVQ2.1, with a weak attraction when both nearest prototypes are right. See ?kohonen.

register_rule(
  "lvq3", "Kohonen's LVQ3", "none",
  function(context, setting) list(window = setting("window"), epsilon = setting("epsilon")),
  defaults = c(components$rule$lvq2$defaults, epsilon = 0.1),
  controls = list(window = check_fraction, epsilon = check_fraction)
)

register_method("lvq3", "euclidean", "lvq3", prototypes = codebook_sizes)
