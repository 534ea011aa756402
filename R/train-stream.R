# Trains on a streamed table. The solver runs here, and each pass is a sum over the chunks.

#' @param model,options The `inner` model and the `options` of a `core_problem()`.
#' @param training Training data with a `stream`.
#' @param report `NULL`, or a function of the epoch.
#' @noRd
train_on_chunks <- function(model, training, options, report) {
  stream <- training$stream
  # A wide model's chunks stay tables, since blocks are dense.
  ways <- if (metric_of(model)$wide) c(keep_chunk, table_cost) else c(pack_chunk, chunk_cost)
  over_chunks(stream$workers, ways[[1]], list(stream$steps, options$basis), label = "Packing")
  needed <- options[c("rule", "metric_freedom", "learn_offsets", "threads")]
  call_workers(stream$workers, store_model, list(stream$workers$id, model, needed))
  sum_chunks <- function(parameters, progress) {
    # As many chunks at a time as their gradients have room for.
    each <- max(1, limits$gradient_cells %/% (length(parameters) * stream$workers$size))
    over_chunks(stream$workers, ways[[2]], list(parameters, progress), each = each)
  }
  weight <- sum(weighted_totals(training))
  core_train_chunks(model, sum_chunks, weight, options, report)
}

pack_chunk <- function(chunk, store, steps, basis) {
  data <- chunk_data(chunk, steps)
  packed <- if (length(data$y)) core_pack(data$x, basis, data$labels, data$weights, nlevels(data$y))
  store_value(chunk, "blocks", packed$values, store)
  chunk$shape <- packed$shape
  NULL
}

store_model <- function(id, model, options) {
  list2env(list(model = model, options = options), stores[[id]])
  NULL
}

chunk_cost <- function(chunk, store, parameters, progress) {
  if (!is.null(chunk$shape)) {
    blocks <- if (is.character(chunk$blocks)) enc2native(chunk$blocks) else chunk$blocks
    core_chunk_cost(store$model, store$options, parameters, progress, blocks, chunk$shape)
  }
}

keep_chunk <- function(chunk, store, steps, basis) {
  data <- chunk_data(chunk, steps)
  store_value(chunk, "blocks", data[c("x", "labels", "weights")], store)
  NULL
}

table_cost <- function(chunk, store, parameters, progress) {
  data <- stored_list(chunk$blocks)
  if (length(data$labels)) {
    core_table_cost(
      store$model, store$options, parameters, progress, data$x, data$labels, data$weights
    )
  }
}

#' The rounds in which shapes are trained, as `core_train_shapes()` takes them
#'
#' A round of a stream has a slice of every chunk, so that it is like the whole table however that
#' is sorted.
#' @param training Training data.
#' @param steps,threads Whole numbers.
#' @noRd
training_rounds <- function(training, steps, threads) {
  stream <- training$stream
  if (!isFALSE(stream$whole)) {
    return(function(round) if (round == 1) c(slot_rows(training, training, threads), steps = steps))
  }
  layout <- training[c("basis", "order")]
  height <- over_chunks(stream$workers, pack_positions, list(stream$steps, layout), max, "Packing")
  slices <- ceiling(total_rows(training) * height / limits$round_cells)
  ends <- round(seq(0, steps, length.out = slices + 1))
  function(round) {
    if (round < length(ends)) {
      packed <- over_chunks(stream$workers, chunk_slice, list(round, slices, height), c)
      c(unpacked_positions(packed, layout, height), steps = ends[round + 1] - ends[round])
    }
  }
}

# One column a row: its positions, its weight, its label and any soft target. The rows are mixed.
pack_positions <- function(chunk, store, steps, layout) {
  data <- chunk_data(chunk, steps)
  chunk$count <- length(data$y)
  if (chunk$count) {
    rows <- slot_rows(data, layout)
    packed <- rbind(rows$positions, rows$weights, rows$labels, attr(rows$labels, "soft"))
    store_value(chunk, "blocks", c(packed[, order((seq_len(chunk$count) * 0.618034) %% 1)]), store)
    nrow(packed)
  }
}

chunk_slice <- function(chunk, store, slice, slices, height) {
  ends <- height * (chunk$count * c(slice - 1, slice) + chunk$number %% slices) %/% slices
  if (ends[2] > ends[1]) list(stored_doubles(chunk$blocks, ends[1], ends[2] - ends[1]))
}

unpacked_positions <- function(slices, layout, height) {
  packed <- matrix(unlist(slices), height)
  variables <- length(layout$basis$starts) - 1
  soft <- if (height > variables + 2) packed[-seq_len(variables + 2), , drop = FALSE]
  list(
    positions = packed[seq_len(variables), , drop = FALSE], weights = packed[variables + 1, ],
    labels = structure(as.integer(packed[variables + 2, ]), soft = soft)
  )
}
