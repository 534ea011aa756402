# A diagonal metric that stays at 1.
register_metric(
  "euclidean", function(spec, model) "Euclidean", NULL,
  function(training, spec, axes) matrix(1, 1, n_columns(training$x)), band_height,
  function(height) height == 1, dense_band, diagonal_parts, diagonal = TRUE, learnt = FALSE
)
