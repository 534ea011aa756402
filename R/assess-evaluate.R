#' Judge a fit on new labelled rows
#'
#' For a held-back cohort, or another hospital's. The result has the measures, intervals and plots
#' of a resampling. It is fair only if these rows played no part in the fit, its tuning or its
#' `decision`.
#'
#' Rows without a response are left out, with a message. A row without any value is judged as the
#' mean row, where [predict.lvq()] would give `NA`.
#'
#' @param fit A fit from [lvq()] or [lvq_tune()].
#' @param newdata A data frame or matrix with the predictors and the response.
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
  test <- labelled_rows(
    fit, as_frame(newdata, "newdata"), rlang::enquo(truth), rlang::enquo(weights),
    rlang::enquo(groups)
  )
  trained <- new_factor(which(fit$training$counts > 0), levels(test$y), is.ordered(test$y))
  judging <- read_judging(list(positive = positive, decision = decision), c(trained, test$y))
  rows <- prediction_rows(fit, newdata)
  warn_far_rows(fit, rows$table)
  same_classes <- identical(tabulate(test$y, nlevels(test$y)), fit$training$counts)
  if (same_classes && are_training_rows(fit, table_rows(rows$table, test$row))) {
    warn(
      "data", "`newdata` seems to be the training rows, which flatter any model. Use other rows, ",
      "or `lvq_resample()`."
    )
  }
  held <- new_held(fit, table_rows(rows$x, test$row), test, judging$decision)
  structure(new_evidence(held, judging), class = "lvq_evaluation")
}

# The last three arguments are quosures.
labelled_rows <- function(fit, data, truth, weights, groups) {
  test <- list(
    row = seq_len(nrow(data)), y = true_classes(fit, data, truth),
    weights = read_weights(evaluate_in(weights, data, "weights"), nrow(data)),
    groups = read_groups(list(groups), data)
  )
  known <- !is.na(test$y)
  if (!any(known & test$weights > 0)) abort("data", "No row of `newdata` has a response.")
  if (!all(known)) inform("data", "Left out ", counted(sum(!known), "row"), " without a response.")
  data_rows(test, which(known & test$weights > 0))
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
