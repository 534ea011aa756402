# Everything that is learnt from encoded data, but the link.

#' @param encoded Encoded data.
#' @param spec A model spec.
#' @param transfer A list of class `lvq_transfer`: the spec's, or the one that `"auto"` chose.
#' @param distilled `NULL`, or the list from `distillation()` if it is at hand.
#' @param sides A flag: are the models of both sides wanted even if the transfer has no use for
#'   them? `relevances(of = )` reads them.
#' @return The list of `train_with()`, with the `training` data and their `scaler`.
#' @noRd
learn <- function(encoded, spec, transfer, distilled = NULL,
                  sides = consults_teacher(spec) && is.null(spec$continued)) {
  training <- prepare_training(encoded, spec)
  needed <- !transfer$name %in% c("none", "distil")
  teacher <- if (sides || needed) learn_teacher(encoded, training, spec)
  learnt <- learn_with(encoded, training, spec, transfer, teacher, distilled)
  if (!is.null(teacher)) {
    learnt$privileged <- c(learnt$privileged, list(
      transfer = transfer$name, rows = length(teacher$rows), side = teacher$side,
      before = list(model = teacher$plain$model, scaler = training$scaler)
    ))
  }
  simplify(learnt, learnt$training, spec)
}

# A distilled model has training data of its own.
learn_with <- function(encoded, training, spec, transfer, teacher, distilled = NULL) {
  distilled <- if (transfer$name == "distil") {
    distilled %||% distillation(encoded, spec$rule$ordinal)
  }
  if (is.null(distilled)) {
    trained <- train_with(training, spec, transfer, teacher)
  } else {
    distilled$weight <- transfer$weight
    training <- prepare_training(transform_rows(encoded, distilled_data, distilled), spec)
    trained <- train_model(training, spec)
    trained$privileged <- list(
      use = "targets", weight = transfer$weight,
      unlabelled = encoded$stream$unlabelled %||% length(encoded$unlabelled$row)
    )
  }
  c(trained, list(distilled = !is.null(distilled)))
}

distances_to <- function(learnt, x, spec) {
  core_distances(learnt$model, model_rows(x, learnt), thread_count(spec$control))
}
