# Trains on a streamed table. The solver runs here, and each pass is a sum over the parts.

#' @param problem A list from `core_problem()`.
#' @param training Training data with a `stream`.
#' @param report `NULL`, or a function of the epoch.
#' @noRd
train_on_parts <- function(problem, training, report) {
  stream <- training$stream
  basis <- Reduce(`%*%`, Filter(length, list(training[["map"]], problem$options$basis)))
  packing <- list(stream$recipe, training$scaler, basis, training$class_factors)
  over_parts(stream$crew, pack_part, packing, label = "Packing")
  options <- problem$options[c("rule", "metric_freedom", "learn_offsets", "threads")]
  ask(stream$crew, keep_model, list(stream$crew$id, problem$inner, options))
  sum_parts <- function(parameters, progress) {
    # As many parts at a time as their gradients have room for.
    each <- max(1, limits$gradient_cells %/% (length(parameters) * stream$crew$size))
    over_parts(stream$crew, part_cost, list(parameters, progress), each = each)
  }
  core_train_chunks(problem$inner, sum_parts, sum(weighted_totals(training)), problem$options, report)
}

pack_part <- function(part, store, recipe, scaler, basis, factors) {
  encoded <- encode_part(part, recipe)
  packed <- if (!is.null(encoded)) {
    targets <- weighted_targets(encoded$y, encoded$weights, factors)
    x <- standardise(encoded$x, scaler)
    core_pack(x, basis, targets$labels, targets$weights, nlevels(encoded$y))
  }
  keep(part, "blocks", packed$values, store)
  part$shape <- packed$shape
  NULL
}

keep_model <- function(id, model, options) {
  list2env(list(model = model, options = options), stores[[id]])
  NULL
}

part_cost <- function(part, store, parameters, progress) {
  if (!is.null(part$shape)) {
    blocks <- if (is.character(part$blocks)) enc2native(part$blocks) else part$blocks
    core_chunk_cost(store$model, store$options, parameters, progress, blocks, part$shape)
  }
}
