#' Measure a model on a test set
#'
#' Measures a fit on new rows whose classes are known, such as a held-back cohort or another
#' hospital's patients. The result has the measures, intervals and plots of a resampling. It is fair
#' only if these rows played no part in the fit, its tuning or its `decision`.
#'
#' A computed response keeps its [training meaning][column_handling]. One that reads rows from
#' outside `newdata`, such as `train$y`, needs `truth`.
#'
#' Rows without a response are left out, with a message. A row whose predictors are all missing is
#' treated as in [lvq_resample()].
#'
#' @param fit A fit from [lvq()] or [lvq_tune()].
#' @param newdata A data frame or matrix with the predictors and the response, or a table in
#'   [chunks][lvq_chunks].
#' @param ... Must be empty.
#' @param truth `NULL`, a column or a vector: the true classes, where the fit has no formula that
#'   finds them in `newdata`.
#' @param weights,groups `NULL`, columns or vectors, as in [lvq()]. The rows of a group, such as one
#'   patient's, are one unit of evidence. By default they are the columns that the fit used, if
#'   `newdata` has them.
#' @param privileged A flag: use whatever privileged values a row has, as in [predict.lvq()]? The
#'   rows are taken as they are, whoever among them was chosen for a test.
#' @param positive,decision,by As in [lvq_resample()].
#' @return A list of class `lvq_evaluation`, with the `measures`, `by`, `predictions`, `confusion`,
#'   `positive` and `decision` of [lvq_resample()], but without what belongs to splits.
#' @seealso [confint.lvq_resample()], [plot.lvq_resample()], [lvq_compare()], [lvq_decision()]
#' @examplesIf requireNamespace("MASS", quietly = TRUE)
#' fit <- lvq(type ~ ., MASS::Pima.tr)
#' result <- lvq_evaluate(fit, MASS::Pima.te, positive = "Yes")
#' result
#' plot(result, "roc")
#' @export
lvq_evaluate <- function(fit, newdata, ..., positive = NULL, decision = NULL, truth = NULL,
                         weights = NULL, groups = NULL, by = NULL, privileged = FALSE) {
  check_no_dots(..., .others = names(formals()))
  decision <- decision_for(fit, decision)
  fit <- as_fit(fit)
  if (missing(newdata)) abort("argument", "Give `newdata`: rows that the fit has not seen.")
  quosures <- list(
    truth = rlang::enquo(truth), weights = rlang::enquo(weights), groups = rlang::enquo(groups),
    by = rlang::enquo(by)
  )
  left_out <- c("weights", "groups")[c(missing(weights), missing(groups))]
  fit$carried <- fit$carried[names(fit$carried) %in% left_out]
  caller <- parent.frame()
  decision <- read_decision(decision, response_of(fit))
  judge <- function(rows) {
    data <- as_frame(rows, "newdata")
    own <- utils::modifyList(quosures, carried_quosures(fit, data, caller))
    if (is_source(newdata)) Map(check_rowwise, own, names(own), MoreArgs = list(data))
    judged_rows(fit, rows, own, decision, check_flag(privileged, "privileged"))
  }
  chunks <- if (is_source(newdata)) {
    columns <- unlist(lapply(c(quosures, fit$carried, fit$formula[[2]]), all.vars))
    tests <- if (isTRUE(privileged)) informed_of(fit)$design$needs
    map_new_chunks(newdata, fit, judge, c(columns, tests))
  } else {
    list(judge(newdata))
  }
  units <- joined_units(chunks)
  held <- joined_evidence(chunks, !is.null(units$groups))
  held <- with_by(held, do.call(c, lapply(chunks, `[[`, "by")))
  if (!is.null(fit$carried$groups) && unit_name(units) != "group") warn_lost_groups()
  warn_training_rows(fit, held$truth, lapply(chunks, `[[`, "marks"))
  trained <- new_factor(which(fit$training$counts > 0), levels(held$truth), is.ordered(held$truth))
  judging <- read_judging(list(positive = positive, decision = decision), c(trained, held$truth))
  if (isTRUE(units$tabulated)) held <- held_cases(held)
  with_measures_by(new_result(new_evidence(held, judging, units), "lvq_evaluation"))
}

# The `held` rows of a table or of one chunk, out of its `size`, how many were `unlabelled`, their
# `row_marks()`, their values of `by`, and what `with_units()` says of their `units`.
judged_rows <- function(fit, newdata, quosures, decision, privileged) {
  data <- as_frame(newdata, "newdata")
  rows <- prediction_rows(fit, newdata)
  warn_far_rows(fit, rows$table)
  test <- labelled_rows(fit, data, true_classes(fit, data, quosures$truth), quosures)
  unlabelled <- sum(is.na(test$y))
  test <- data_rows(test[names(test) != "frame"], which(!is.na(test$y) & test$weights > 0))
  x <- table_rows(rows$x, test$row)
  marks <- if (length(test$row)) row_marks(fit, table_rows(rows$table, test$row), x)
  held <- new_held(fit, x, test, decision)
  if (privileged) {
    some <- list(frame = frame_rows(rows$frame, test$row), table = table_rows(rows$table, test$row))
    informed <- informed_rows(fit, c(some, list(x = x)), new_privileged_rows(fit, some$frame))
    held <- with_informed_rows(held, fit, informed, decision)
  }
  list(
    held = held, size = nrow(data), unlabelled = unlabelled,
    marks = marks, by = read_by(quosures$by, data)[test$row],
    units = test[names(test) %in% c("weighting", "tabulated", "repeated", "groups")]
  )
}

# Copies of a row are found only within a chunk, and so count only if there is one chunk.
joined_units <- function(chunks) {
  each <- lapply(chunks, `[[`, "units")
  if (length(each) == 1) {
    return(each[[1]])
  }
  list(
    weighting = unlist(lapply(each, `[[`, "weighting"))[1],
    tabulated = any(unlist(lapply(each, `[[`, "tabulated"))),
    groups = Find(function(own) unit_name(own) == "group", each)$groups
  )
}

warn_lost_groups <- function() {
  warn(
    "data", "The fit had `groups`, which `newdata` lacks, so its rows are taken as independent. ",
    "Give `groups`, or `groups = NULL` if they are."
  )
}

held_cases <- function(held) {
  cases <- as_cases(list(tabulated = TRUE, row = seq_len(nrow(held)), weights = held$weights))
  held <- frame_rows(held, cases$table_row)
  frame_with(held, list(row = cases$row, weights = cases$weights, table_row = held$row))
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

joined_evidence <- function(chunks, grouped) {
  each <- function(name) lapply(chunks, `[[`, name)
  held <- pool(lapply(each("held"), function(held) held[grouped | names(held) != "group"]))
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
