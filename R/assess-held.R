# Held-out predictions: the one type that every measure, interval, rule and plot reads.

#' @param fit A fit.
#' @param x A table from `model_rows()`.
#' @param test A list with each row's number as `row`, and its `y`, `weights` and `groups`.
#' @param decision As `read_decision()` returns it.
#' @return A data frame with `row`, `truth`, `predicted` and `weights`, and where they exist the
#'   matrix `prob`, each row's `group`, and the logical matrix `set`.
#' @noRd
new_held <- function(fit, x, test, decision = NULL) {
  held <- list(
    row = test$row, truth = `attr<-`(test$y, "soft", NULL),
    predicted = predict_class(fit, x, if (identical(decision, "nearest")) decision),
    weights = test$weights
  )
  if (gives_probabilities(fit)) held$prob <- predict_probabilities(fit, x)
  held$group <- test$groups
  held$table_row <- test$table_row
  with_decision(new_frame(held, length(test$row)), decision)
}

# Applies a decision that reads the probabilities. One that gives sets leaves the classes alone.
with_decision <- function(held, decision) {
  if (gives_sets(decision)) {
    held$set <- decided_sets(decision, held$prob)
  } else if (reads_probabilities(decision)) {
    codes <- decided_classes(decision, held$prob)
    held$predicted <- new_factor(codes, levels(held$truth), is.ordered(held$truth))
  }
  held
}

# The same for the test rows of raw data.
held_rows <- function(fit, test, decision = NULL) {
  new_held(fit, model_rows(encode(fit$design, test$frame), fit), test, decision)
}

# Weights under which each row counts once, however often it was held out.
once_each <- function(held) {
  first <- match(held$row, held$row)
  held$weights / tabulate(first)[first]
}

confusion_of <- function(held, weights = held$weights) {
  as.table(tapply(weights, held[c("truth", "predicted")], sum, default = 0))
}

#' The classes that count as positive
#' @param positive `NULL`, or a vector of labels.
#' @param levels A character vector.
#' @param seen An integer vector: the levels that occur.
#' @return A character vector; `NULL` if there are more than two classes and none was named.
#' @noRd
read_positive <- function(positive, levels, seen) {
  if (length(levels) == 2) seen <- 1:2
  if (is.null(positive)) {
    return(if (length(seen) == 2) levels[seen[2]])
  }
  labels <- if (is.atomic(positive)) unique(as_labels(positive))
  if (!length(labels) || !all(labels %in% levels) || all(levels[seen] %in% labels)) {
    refuse_argument("positive", paste("one or some of", quoted(levels)), positive)
  }
  labels
}

# Held-out predictions in the codes that the measures work on.
scored_rows <- function(held, positive = NULL, loss = NULL) {
  list(
    truth = as.integer(held$truth), predicted = as.integer(held$predicted), weights = held$weights,
    prob = held[["prob"]], set = held[["set"]], row = held$row, group = held[["group"]],
    ordinal = is.ordered(held$truth), positive = optional(match, positive, levels(held$truth)),
    loss = loss
  )
}
