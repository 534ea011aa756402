# Trains on a streamed table. The solver runs here, and each pass is a sum over the chunks.

#' @param model,options The `inner` model and the `options` of a `core_problem()`.
#' @param training Training data with a `stream`.
#' @param report `NULL`, or a function of the epoch.
#' @noRd
train_on_chunks <- function(model, training, options, report) {
  stream <- training$stream
  # A wide model's chunks stay tables, since blocks are dense.
  ways <- if (training$wide) c(keep_chunk, table_cost) else c(pack_chunk, chunk_cost)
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
