# Everything that is learnt from encoded data, but the link.

#' @param encoded Encoded data.
#' @param spec A model spec.
#' @param transfer A list of class `lvq_transfer`: the spec's, or the one that `"auto"` chose.
#' @return The list of `train_with()`, with the `training` data and their `scaler`.
#' @noRd
learn <- function(encoded, spec, transfer) {
  training <- prepare_training(encoded, spec)
  # Also when "auto" chose none, for relevances(of = "privileged").
  teacher <- if (consults_teacher(spec)) learn_teacher(encoded, training, spec)
  trained <- train_with(training, spec, transfer, teacher)
  simplify(c(trained, list(training = training, scaler = training$scaler)), training, spec)
}

distances_to <- function(model, scaler, x, spec) {
  rows <- model_rows(x, list(scaler = scaler, model = model))
  core_distances(model, rows, thread_count(spec$control))
}
