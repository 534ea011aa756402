# A weight for each column: a band of width one.
register_metric(
  "diagonal", function(spec, model) "diagonal", "sparsity", band_start, band_height,
  function(height) height == 1, dense_band, diagonal_parts, diagonal = TRUE
)
