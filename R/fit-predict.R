# What a fit says about standardised rows.

# The standardised table `x`, and its `blank` rows. `fit` needs only a design and a scaler.
prediction_rows <- function(fit, newdata) {
  table <- read_newdata(newdata, fit$design)
  list(x = standardise(table, fit$scaler), blank = blank_rows(table, fit$scaler$active))
}

prototype_distances <- function(fit, x) {
  check_memory(
    as.double(n_rows(x)) * length(fit$model$class), "The matrix of distances",
    "Predict the rows in parts"
  )
  distances <- core_distances(fit$model, x, thread_count(fit$spec$control))
  if (!is.finite(max(distances, 0))) refuse_overflow(which(!is.finite(rowSums(distances))))
  distances
}

refuse_overflow <- function(rows) {
  abort("data", "Row ", listed(rows), " of `newdata` has values too large to give a distance.")
}

predict_class <- function(fit, x, decision) {
  codes <- if (decision == "nearest") {
    winners <- core_winners(fit$model, x, thread_count(fit$spec$control))
    if (anyNA(winners)) refuse_overflow(which(is.na(winners)))
    fit$model$class[winners]
  } else if (decision == "mode") {
    max.col(predict_probabilities(fit, x), "first")
  } else {
    as.integer(1 + rowSums(cumulative(predict_probabilities(fit, x)) < 0.5))
  }
  new_factor(codes, fit$response$levels, fit$response$ordered)
}

cumulative <- function(probabilities) {
  for (j in seq_len(ncol(probabilities))[-1]) {
    probabilities[, j] <- probabilities[, j - 1] + probabilities[, j]
  }
  probabilities
}

predict_probabilities <- function(fit, x) {
  levels <- fit$response$levels
  distances <- class_distances(prototype_distances(fit, x), fit$model$class)
  probabilities <- matrix(0, n_rows(x), length(levels), dimnames = list(NULL, levels))
  probabilities[, unique(fit$model$class)] <- link_probabilities(fit$link, distances)
  probabilities
}

predict_margin <- function(fit, x) {
  distances <- class_distances(prototype_distances(fit, x), fit$model$class)
  winners <- cbind(seq_len(nrow(distances)), max.col(-distances, "first"))
  first <- distances[winners]
  distances[winners] <- Inf
  second <- row_minima(distances)
  (second - first) / pmax(second + first, .Machine$double.xmin)
}
