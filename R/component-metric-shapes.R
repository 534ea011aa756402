# Each variable's value is looked up in a learnt table of points, and a row is the sum of its
# variables' points. Among those sums the metric is diagonal. A model has the tables as its
# `shapes`: the slots of R/encode-slots.R, with each one's point in `values` and its training
# `weights`.

register_metric(
  "shapes", function(spec, model) "shape-learning", NULL, NULL, function(spec, span) 1,
  function(height) height == 1, dense_band, diagonal_parts, takes_cells = TRUE, uses = NULL,
  defaults = list(scale = TRUE)
)

learns_shapes <- function(spec) spec$metric$name == "shapes"
