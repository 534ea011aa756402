#' Measure a model on a test set
#'
#' Measures a fit on new rows whose classes are known, such as a held-back cohort or another
#' hospital's patients. The result has the measures, intervals and plots of a resampling. It is fair
#' only if these rows played no part in the fit, its tuning or its `decision`.
#'
#' A computed response keeps its training meaning: `I(score > median(score))` uses the training
#' median. One that reads rows from outside `newdata`, such as `train$y`, needs `truth`.
#'
#' Rows without a response are left out, with a message. A row whose predictors are all missing is
#' predicted from the training means, although [predict.lvq()] would give it `NA`.
#'
#' @param fit A fit from [lvq()] or [lvq_tune()].
#' @param newdata A data frame or matrix with the predictors and the response, or a table in
#'   [chunks][lvq_chunks].
#' @param ... Must be empty.
#' @param truth `NULL`, a column or a vector: the true classes, where the fit has no formula that
#'   finds them in `newdata`.
#' @param weights `NULL`, a column or a numeric vector: how much each row counts.
#' @param groups `NULL`, a column or a vector. The rows of a group, such as one patient's, are one
#'   unit of evidence.
#' @inheritParams lvq_resample
#' @return A list of class `lvq_evaluation`, with the `measures`, `predictions`, `confusion`,
#'   `positive` and `decision` of [lvq_resample()], but without what belongs to splits.
#' @seealso [confint.lvq_resample()], [plot.lvq_resample()], [lvq_compare()], [lvq_decision()]
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' fit <- lvq(type ~ ., MASS::Pima.tr)
#' result <- lvq_evaluate(fit, MASS::Pima.te, positive = "Yes")
#' result
#' plot(result, "roc")
#' @export
lvq_evaluate <- function(fit, newdata, ..., positive = NULL, decision = NULL, truth = NULL,
                         weights = NULL, groups = NULL) {
  check_no_dots(..., .others = names(formals()))
  decision <- decision_for(fit, decision)
  fit <- as_fit(fit)
  if (missing(newdata)) abort("argument", "Give `newdata`: rows that the fit has not seen.")
  quosures <- list(
    truth = rlang::enquo(truth), weights = rlang::enquo(weights), groups = rlang::enquo(groups)
  )
  decision <- read_decision(decision, response_of(fit))
  judge <- if (is_source(newdata)) judged_chunks else function(...) list(judged_rows(...))
  chunks <- judge(fit, newdata, quosures, decision)
  held <- joined_evidence(chunks)
  warn_training_rows(fit, held$truth, lapply(chunks, `[[`, "marks"))
  trained <- new_factor(which(fit$training$counts > 0), levels(held$truth), is.ordered(held$truth))
  judging <- read_judging(list(positive = positive, decision = decision), c(trained, held$truth))
  new_result(new_evidence(held, judging), "lvq_evaluation")
}

# The `held` rows of a table or of one chunk, out of its `size`, how many were `unlabelled`, and
# their `row_marks()`.
judged_rows <- function(fit, newdata, quosures, decision) {
  data <- as_frame(newdata, "newdata")
  test <- list(
    row = seq_len(nrow(data)), y = true_classes(fit, data, quosures$truth),
    weights = read_weights(evaluate_in(quosures$weights, data, "weights"), nrow(data)),
    groups = group_values(quosures["groups"], data)
  )
  unlabelled <- sum(is.na(test$y))
  test <- data_rows(test, which(!is.na(test$y) & test$weights > 0))
  rows <- prediction_rows(fit, newdata)
  warn_far_rows(fit, rows$table)
  x <- table_rows(rows$x, test$row)
  marks <- if (length(test$row)) row_marks(fit, table_rows(rows$table, test$row), x)
  held <- new_held(fit, x, test, decision)
  list(held = held, size = nrow(data), unlabelled = unlabelled, marks = marks)
}

judged_chunks <- function(fit, source, quosures, decision) {
  judge <- function(rows) {
    data <- as_frame(rows, "newdata")
    refusing_dependence({
      for (name in names(quosures)) check_rowwise(quosures[[name]], name, data)
      judged_rows(fit, rows, quosures, decision)
    })
  }
  map_new_chunks(source, fit, judge, unlist(lapply(c(quosures, fit$formula[[2]]), all.vars)))
}

warn_training_rows <- function(fit, truth, marks) {
  same_classes <- identical(tabulate(truth, nlevels(truth)), fit$training$counts)
  if (same_classes && are_training_marks(fit, Reduce(merged_tallies, Filter(length, marks)))) {
    warn(
      "data", "`newdata` seems to be the training rows, which flatter any model. Use other rows, ",
      "or `lvq_resample()`."
    )
  }
}

joined_evidence <- function(chunks) {
  each <- function(name) lapply(chunks, `[[`, name)
  held <- pool(each("held"))
  if (!nrow(held)) abort("data", "No row of `newdata` has a response.")
  unlabelled <- sum(unlist(each("unlabelled")))
  if (unlabelled) inform("data", "Left out ", counted(unlabelled, "row"), " without a response.")
  before <- cumsum(c(0L, unlist(each("size"))))
  held$row <- held$row + rep(before[seq_along(chunks)], vapply(each("held"), nrow, 1L))
  held$group <- optional(group_numbers, held[["group"]])
  held
}

true_classes <- function(fit, data, truth) {
  y <- evaluate_in(truth, data, "truth") %||% response_in(fit, data) %||% abort(
    "response", "`newdata` does not have the response ", ticked(fit$response$name),
    ". Give the true classes as `truth`."
  )
  if (NROW(y) != nrow(data)) refuse_argument("truth", "one class for each row of `newdata`", y)
  y <- as_fit_classes(y, fit)
  if (length(attr(y, "unknown"))) {
    abort(
      "response", "The response has the class ", quoted(attr(y, "unknown")), ", which the fit ",
      "does not know. Recode it as one of ", quoted(levels(y)), ", or leave those rows out."
    )
  }
  `attr<-`(y, "unknown", NULL)
}

#' @export
print.lvq_evaluation <- function(x, ...) {
  cat("LVQ on new rows: ", counted(nrow(x$predictions), "prediction"), "\n", sep = "")
  print_evidence(x, "this fit's performance on further rows like these")
  invisible(x)
}
