# What a fit says about standardised rows.

# The table `x` as the model sees it, and its `blank` rows.
prediction_rows <- function(fit, newdata) {
  active <- fit$scaler$active
  table <- read_newdata(newdata, fit$design, active)
  # A row is not blank for lacking just the few columns that sparsity has left.
  whole <- keeps_every_column(fit$scaler) && !length(fit$design$flags)
  telling <- if (whole) active else measured_columns(fit$design)
  list(x = model_rows(table, fit), blank = blank_rows(table, telling))
}

# What `decision = NULL` stands for.
own_decision <- function(fit) {
  if (is.null(parts$method[[fit$spec$method]]$defaults$most_probable)) {
    return("nearest")
  }
  if (parts$rule[[fit$spec$rule]]$ordinal) "median" else "mode"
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

predict_class <- function(fit, x, decision = own_decision(fit)) {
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

predict_probabilities <- function(fit, x) {
  levels <- fit$response$levels
  if (!is.null(fit$model$nu)) {
    shares <- core_shares(fit$model, x, length(levels), TRUE, thread_count(fit$spec$control))
    if (anyNA(shares)) refuse_overflow(which(is.na(rowSums(shares))))
    return(`colnames<-`(shares, levels))
  }
  distances <- class_distances(prototype_distances(fit, x), fit$model$class)
  probabilities <- matrix(0, n_rows(x), length(levels), dimnames = list(NULL, levels))
  probabilities[, unique(fit$model$class)] <- link_probabilities(fit$link, distances)
  probabilities
}

# The lead of the best class over the next: in relative distance, or in probability.
predict_margin <- function(fit, x) {
  by_distance <- own_decision(fit) == "nearest"
  scores <- if (by_distance) {
    class_distances(prototype_distances(fit, x), fit$model$class)
  } else {
    -predict_probabilities(fit, x)
  }
  winners <- cbind(seq_len(nrow(scores)), max.col(-scores, "first"))
  first <- scores[winners]
  scores[winners] <- Inf
  second <- row_minima(scores)
  (second - first) / if (by_distance) pmax(second + first, .Machine$double.xmin) else 1
}
