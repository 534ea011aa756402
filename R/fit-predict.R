# What a fit says about standardised rows.

# The `frame`, its `table` in the original units, `x` as the model sees it, and its `blank` rows.
prediction_rows <- function(fit, newdata) {
  active <- fit$scaler$active
  frame <- newdata_frame(newdata, fit$design, active)
  table <- encode(fit$design, frame)
  check_calls_rowwise(fit$design, frame)
  telling <- if (reads_every_column(fit)) active else measured_columns(fit$design)
  list(frame = frame, table = table, x = model_rows(table, fit), blank = blank_rows(table, telling))
}

# A row is not blank for lacking just the few columns that sparsity has left.
reads_every_column <- function(fit) keeps_every_column(fit$scaler) && !length(fit$design$flags)

# What `decision = NULL` stands for. Under class weights it is a rule, which weighs the
# probabilities and then decides `by` a string.
own_decision <- function(fit) {
  by <- head_of(fit)$decision(fit)
  weights <- fit$model$class_weights
  if (is.null(weights) || by == "nearest") by else list(kind = "weights", by = by, of = weights)
}

prototype_distances <- function(fit, x) {
  checked_distances(fit$model, x, thread_count(fit$spec$control))
}

#' @param fit A fit.
#' @param x A table from `model_rows()`.
#' @param decision `NULL`, a string, or a rule from `read_decision()` that gives classes.
#' @noRd
predict_class <- function(fit, x, decision = NULL) {
  decision <- decision %||% own_decision(fit)
  codes <- if (identical(decision, "nearest")) {
    winners <- core_winners(fit$model, x, thread_count(fit$spec$control))
    if (anyNA(winners)) refuse_overflow(which(is.na(winners)))
    fit$model$class[winners]
  } else {
    decided_classes(decision, predict_probabilities(fit, x))
  }
  response_of(fit, codes)
}

predict_probabilities <- function(fit, x) {
  probabilities <- head_of(fit)$probabilities(fit, x, thread_count(fit$spec$control))
  `colnames<-`(probabilities, fit$response$levels)
}

# A fit that is only compared by its classes is not calibrated.
gives_probabilities <- function(fit) is.null(head_of(fit)$calibrate) || !is.null(fit$link)

# The lead of the best class over the next: in relative distance, or in probability.
predict_margin <- function(fit, x) {
  by_distance <- identical(own_decision(fit), "nearest")
  scores <- if (by_distance) {
    class_distances(prototype_distances(fit, x), fit$model$class)
  } else {
    -weighted_probabilities(predict_probabilities(fit, x), fit$model$class_weights)
  }
  winners <- cbind(seq_len(nrow(scores)), max.col(-scores, "first"))
  first <- scores[winners]
  scores[winners] <- Inf
  second <- row_minima(scores)
  (second - first) / if (by_distance) pmax(second + first, .Machine$double.xmin) else 1
}

row_attributes <- function(result) {
  intersect(c("baseline", "lead", "winner", "rival"), names(attributes(result)))
}

joined_predictions <- function(chunks) {
  joined <- do.call(if (is.matrix(chunks[[1]])) rbind else c, chunks)
  for (name in row_attributes(chunks[[1]])) attr(joined, name) <- unlist(lapply(chunks, attr, name))
  if (!inherits(chunks[[1]], "lvq_contributions")) {
    return(joined)
  }
  rows <- pool(lapply(chunks, function(chunk) frame_with(attr(chunk, "rows"), list())))
  structure(joined, rows = rows, inputs = attr(chunks[[1]], "inputs"), class = class(chunks[[1]]))
}

# Some places among the fit's levels, as a factor.
response_of <- function(fit, codes = integer()) {
  new_factor(codes, fit$response$levels, fit$response$ordered)
}

prototype_names <- function(fit) {
  class <- fit$model$class
  labels <- fit$response$levels[class]
  if (anyDuplicated(class)) paste(labels, sequence(rle(class)$lengths), sep = ".") else labels
}

prototype_classes <- function(fit) response_of(fit, fit$model$class)

# A fit keeps no rows, but other rows would hardly agree in all of these.
row_marks <- function(fit, table, x = model_rows(table, fit)) {
  wins <- tabulate(core_winners(fit$model, x, 1L), length(fit$model$class))
  list(ranges = core_ranges(table), wins = wins)
}

are_training_marks <- function(fit, marks) identical(marks, fit$training[names(marks)])

are_training_rows <- function(fit, table) {
  n_rows(table) == fit$training$rows && are_training_marks(fit, row_marks(fit, table))
}
