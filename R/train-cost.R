# What a fit will cost in memory, before it begins.

# `all_rows` is the whole table's, if `x` is a sample.
model_sizes <- function(x, spec, all_rows = n_rows(x)) {
  rows <- as.double(n_rows(x))
  columns <- as.double(n_columns(x))
  span <- min(all_rows, columns)
  rotated <- spec$metric$full && needs_whole_spectrum(x, spec)
  prototypes <- max(sum(pmin(spec$prototypes, rows)), length(spec$points$class))
  metrics <- switch(spec$local, none = 1, class = sum(spec$prototypes > 0), prototype = prototypes)
  inputs <- if (rotated) span else columns
  list(
    rows = rows, columns = columns, axes = if (rotated) span else 0, inputs = inputs,
    per_row = if (spec$metric$wide) values_per_row(x) else inputs, prototypes = prototypes,
    height = metrics * spec$metric$height(spec, span)
  )
}

# How many values a row holds. A table that is only a shape has none yet.
values_per_row <- function(x) {
  cells <- Filter(is_cells, x$arrays)
  in_cells <- sum(vapply(cells, function(own) length(own$values) / array_height(own), 1))
  if (length(x$arrays)) sum(!are_in_cells(x)) + in_cells else 0
}

# A sparse method may weigh only so many columns against each other.
most_columns <- function(spec, weight) {
  most <- method_of(spec)$most_columns
  if (spec$sparse && !spec$metric$wide && !is.null(most)) most(weight)
}

# `besides` is the doubles of a sparse matrix that has yet to be made dense.
check_model_memory <- function(x, spec, besides = 0, all_rows = n_rows(x)) {
  size <- model_sizes(x, spec, all_rows)
  # L-BFGS holds about 28 vectors of parameters, and the pass up to 32 partial gradients.
  batch <- min(size$rows, spec$control$batch_size %||% 224)
  shares <- min(32, ceiling(size$rows / (8 * batch)))
  if (spec$metric$wide) shares <- min(shares, 1 + size$rows * size$per_row / (16 * size$inputs))
  vectors <- 28 + shares
  solver <- vectors * size$inputs * (size$prototypes + size$height)
  workspace <- batch * (2 * size$prototypes + 3 * size$per_row)
  spectrum <- 3 * size$axes * (size$axes + size$columns)
  is_too_wide <- !spec$metric$wide && size$columns > limits$compact_columns
  check_memory(
    size$rows * size$per_row + solver + workspace + spectrum + size$height * size$columns + besides,
    "This model", paste0(
      "Lower `rank`, `prototypes` or `batch_size`, use fewer rows",
      if (besides > 0 || is_too_wide) paste(", fit a matrix method with", wide_advice)
    )
  )
}

# From the shapes alone, before any row is encoded.
check_stream_size <- function(raw, design, spec) {
  check_encoding_memory(design, max(length(raw$y), raw$stream$largest_chunk))
  columns <- min(length(design$columns), most_columns(spec, total_weight(raw)))
  shape <- list(height = length(raw$y), columns = seq_len(columns))
  if (!learns_shapes(spec)) check_model_memory(shape, spec, all_rows = total_rows(raw))
}
