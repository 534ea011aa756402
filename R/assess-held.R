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

# Held-out rows, updated by the `informed_rows()` that they are.
with_informed_rows <- function(held, fit, informed, decision) {
  held$prob <- informed$prob
  decided <- with_decision(held, if (gives_sets(decision)) decision)
  codes <- decided_classes(informed_decision(fit, if (!gives_sets(decision)) decision), held$prob)
  decided$predicted[informed$updated] <- levels(held$truth)[codes[informed$updated]]
  decided
}

# The held-out predictions of the test rows of raw data.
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
#' @param y A factor: the response.
#' @return A character vector; `NULL` if there are more than two classes and none was named.
#' @noRd
read_positive <- function(positive, y) {
  levels <- levels(y)
  seen <- if (length(levels) == 2) 1:2 else observed_classes(y)
  if (is.null(positive)) {
    return(if (length(seen) == 2) levels[seen[2]])
  }
  cuts <- if (is.ordered(y)) cut_classes(levels)
  labels <- if (is.atomic(positive)) unique(as_labels(positive))
  if (is_one_of(labels, cuts)) labels <- levels[-seq_len(match(labels, cuts))]
  if (any(!length(labels), !labels %in% levels, all(levels[seen] %in% labels))) {
    or_cut <- if (length(cuts) > 1) paste0(", or a cut such as ", quoted(cuts[1]))
    refuse_argument("positive", paste0("one or some of ", quoted(levels), or_cut), positive)
  }
  labels
}

has_cuts <- function(response) response$ordered && length(response$levels) > 2

# A level may itself be called "2 or higher".
cut_classes <- function(levels) {
  cuts <- paste(levels[-1], "or higher")
  if (any(cuts %in% levels)) paste0("(", levels[-1], ") or higher") else cuts
}

# The name of the cut that some classes lie above, or else those classes.
positive_names <- function(positive, y) {
  above <- setequal(positive, utils::tail(levels(y), length(positive)))
  is_cut <- is.ordered(y) && nlevels(y) > 2 && above
  if (is_cut) cut_classes(levels(y))[nlevels(y) - length(positive)] else positive
}

positive_label <- function(positive, y) {
  quoted(if (length(positive) > 1) positive_names(positive, y) else positive)
}

# Scored rows as two classes, of which the second is a `set` of theirs.
as_two_classes <- function(rows, set) {
  risks <- risk_of(rows$prob, set)
  replace(rows, c("truth", "predicted", "prob", "positive", "ordinal", "set", "loss"), list(
    1L + rows$truth %in% set, 1L + rows$predicted %in% set, cbind(1 - risks, risks), 2L, FALSE,
    NULL, NULL
  ))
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
