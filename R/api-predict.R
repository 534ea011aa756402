#' Predict from an LVQ model
#'
#' @param object A fit from [lvq()], [lvq_tune()] or [lvq_select()].
#' @param newdata A data frame or matrix. Columns are matched by name, and others are ignored. A
#'   matrix without names is matched by position. Privileged columns, and predictors that the model
#'   does not use, are not needed. A table in [chunks][lvq_chunks] is predicted one chunk at a
#'   time.
#' @param type A string: what to return. See Value.
#' @param decision `NULL`, a string, or a rule from [lvq_decision()]. The string says which class is
#'   predicted: that of the `"nearest"` prototype, the most probable one (`"mode"`), or the
#'   `"median"` of ordered classes, which suits the mean absolute error. By default `"auto"`,
#'   `"soft"` and `"lsoft"` take the mode, or the median if the classes are ordered. The other
#'   methods take the nearest prototype.
#' @param min_margin,max_distance `NULL` or a number. A row is rejected, as `NA`, if its margin is
#'   smaller or if its squared distance to the nearest prototype is larger.
#' @param axis For `type = "score"`, two classes as a character vector, or two row numbers of
#'   [prototypes()]. A class with several prototypes stands for their mean. By default the first and
#'   the last class. For `"contributions"`, give two to explain why the second is preferred to the
#'   first, or one to compare the best of the other classes with it.
#' @param privileged A flag: use whatever privileged values a row has? By default they are ignored.
#' @param ... Must be empty.
#'
#' @details Some models have a metric for each class or prototype, as an interacting default one
#'   does. Then `"projection"` and `"score"` use their mean.
#'
#' @section Probabilities:
#' The nearest prototype need not have the most probable class, since only the probabilities allow
#' for how common each class was in training.
#'
#' Unlike in logistic regression, a probability does not keep rising along a predictor. Under
#' `"auto"` it stays where it was at the edge of the training range. Under other methods it peaks
#' beyond its class's prototype, and far from all prototypes falls back towards a constant, since
#' the row is then about as far from each. A warning names any value that lies beyond the training
#' range by more than that range's width.
#'
#' @section Rows that were tested:
#' With `privileged = TRUE`, a row's probabilities are updated by the privileged values that it has,
#' all or some. A row with none gets exactly the ordinary prediction. So does every row if the
#' values did not help on held-out rows in training. An updated row gets its class from its
#' probabilities, under any method. Its contributions include the privileged terms, are in log odds,
#' and always print as a table. For a method such as `"gmlvq"`, whose own contributions are
#' distances, the ordinary log odds stay in the baseline.
#'
#' `type = "test_value"` says whom to test. From the ordinary columns alone, it gives the expected
#' fall in a row's log loss if its privileged columns were measured. Under a `decision`, it is the
#' expected fall in the cost: that of a rule from [lvq_decision()], the error rate for `"mode"`, or
#' the absolute error for `"median"`. A threshold t stands for costs of t for a false positive and
#' 1 - t for a false negative. Test the rows whose value exceeds the price of the test. The value is
#' 0 if the test did not help in training, and `NA` if too few rows had it to tell.
#'
#' Training rows may have been tested because of their class or their ordinary columns, as in a
#' case-cohort study. The model allows for that, and its risks are those of a population in which
#' everyone is tested. It assumes that within a class, and given the ordinary columns, being tested
#' says nothing about the result, and that every kind of row had some chance of a test. That a
#' value is missing is never taken as evidence.
#'
#' @section Contributions:
#' Contributions explain why a row has its class, the attribute `"winner"`, and not the best of the
#' others, the `"rival"`. The attribute `"lead"` says how far ahead the winner is, and `"baseline"`
#' how far it is on average over the training rows. The terms' contributions add up exactly to the
#' difference, so a positive one speaks for the winner. A `decision` says which class is explained.
#' Under a low threshold, the lead of that class can be negative.
#'
#' Under `"auto"`, the lead is in log odds. In an additive model, a contribution is the height of
#' the term's curve. Where predictors interact, they share what they do together, much as Shapley
#' values would. A missing value has a contribution of its own under [shapes][auto], and otherwise
#' contributes as it was imputed.
#'
#' `tidy()` turns them into reason codes: a data frame with a line for each `row` and `term`. It has
#' the explained `class`, its `rival`, the term's `value` as text, its `contribution`, and its
#' `rank`, which is 1 for the term that speaks most for that class.
#'
#' For a named method, or an `axis` of two prototypes, the baseline is the lead at the row of
#' training means. A named method's winner is the class that scores best unless you give a
#' `decision`. Under the margin rules, the lead is the difference between the two nearest
#' prototypes' squared distances.
#'
#' @return One element or row for each row of `newdata`, in order. A row without any value gets
#'   `NA`.
#'   * `"class"`: a factor with all the training levels, ordered if the response was. Under a rule
#'     for `coverage`, a logical matrix with one column a level: each row's set of classes.
#'   * `"prob"`: a matrix of probabilities, one column a level. The default method calibrates
#'     them on held-out rows.
#'   * `"cumulative"`: for ordered classes, the probability of each level or a lower one.
#'   * `"distance"`: a matrix of squared distances, one column a prototype.
#'   * `"margin"`: how clearly the winner beats the nearest other class, from 0 to 1. For `"auto"`,
#'     `"soft"` and `"lsoft"`, it is the difference of the two largest probabilities.
#'   * `"projection"`: a matrix of coordinates along the metric's eigenvectors, most relevant first,
#'     scaled so that Euclidean distances between rows are the metric's. With `diagonal = TRUE`,
#'     the directions come first, and then each weighted column.
#'   * `"score"`: the position on the axis from one prototype (0) to another (1).
#'   * `"test_value"`: what the privileged columns are expected to bring, as described below.
#'   * `"contributions"`: a matrix with one column a term, as described below. That of a single
#'     row prints as a few sentences: the subgroup that the row is most like, its probabilities, and
#'     the terms that speak for and against.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' flowers <- iris[c(1, 71, 120), ]
#' predict(fit, flowers)
#' predict(fit, flowers, type = "prob")
#' predict(fit, flowers, min_margin = 0.5)
#' predict(fit, flowers, type = "score", axis = c("versicolor", "virginica"))
#' predict(fit, iris[71, ], type = "contributions")
#' tidy(predict(fit, flowers, type = "contributions"))
#' @export
predict.lvq <- function(object, newdata, type = "class", ..., decision = NULL,
                        min_margin = NULL, max_distance = NULL, axis = NULL, privileged = FALSE) {
  check_no_dots(..., .others = names(formals()))
  fit <- as_fit(object)
  is_decided <- identical(type, "class") || (identical(type, "contributions") && is.null(axis))
  if (is_decided) decision <- decision_for(object, decision)
  decision <- read_decision(decision, response_of(fit))
  check_prediction(fit, type, decision, axis, is_decided)
  if (check_flag(privileged, "privileged")) check_informed_type(type, c(min_margin, max_distance))
  if (missing(newdata)) abort("argument", "Give `newdata`: a fit does not keep its training rows.")
  if (is_source(newdata)) {
    return(joined_predictions(map_new_chunks(newdata, fit, function(rows) {
      predict.lvq(
        fit, rows, type, decision = decision, min_margin = min_margin, max_distance = max_distance,
        axis = axis, privileged = privileged
      )
    }, if (privileged) informed_of(fit)$design$needs)))
  }
  rows <- prediction_rows(fit, newdata)
  if (privileged) {
    return(predict_informed(fit, rows, type, decision, axis))
  }
  result <- switch(type,
    class = predict_decision(fit, rows$x, decision),
    prob = predict_probabilities(fit, rows$x),
    cumulative = pmin(cumulative(predict_probabilities(fit, rows$x)), 1),
    distance = `colnames<-`(prototype_distances(fit, rows$x), prototype_names(fit)),
    margin = predict_margin(fit, rows$x),
    projection = project(fit$model, rows$x),
    score = predict_score(fit, rows$x, axis),
    test_value = predict_test_value(fit, rows, decision),
    contributions = predict_contributions(
      fit, rows$x, axis, if (is_decided) explained_decision(fit, decision)
    )
  )
  remark_on_prediction(fit, rows, type, decision)
  result <- without_rows(
    result, c(rows$blank, rejected_rows(fit, rows$x, min_margin, max_distance))
  )
  if (type == "contributions") new_contributions(result, fit, rows, decision) else result
}

predict_informed <- function(fit, rows, type, decision, axis) {
  privileged_x <- new_privileged_rows(fit, rows$frame)
  informed <- informed_rows(fit, rows, privileged_x)
  remark_on_prediction(fit, rows, type, decision)
  result <- without_rows(rows = setdiff(rows$blank, informed$updated), switch(type,
    class = informed_classes(fit, rows, informed, decision),
    prob = informed$prob,
    cumulative = pmin(cumulative(informed$prob), 1),
    contributions = informed_contributions(fit, rows, informed, axis, decision)
  ))
  if (type == "contributions") informed_reasons(result, fit, rows) else result
}

check_informed_type <- function(type, rejections) {
  if (!type %in% c("class", "prob", "cumulative", "contributions")) {
    abort("argument", "`privileged = TRUE` is for classes, probabilities and contributions only.")
  }
  if (length(rejections)) {
    abort("argument", "`privileged = TRUE` takes no `min_margin` or `max_distance`.")
  }
}

remark_on_prediction <- function(fit, rows, type, decision) {
  if (rows$table$has_missing) warn_lost_columns(fit, rows$frame)
  if (type %in% c("prob", "cumulative") || reads_probabilities(decision)) {
    warn_far_rows(fit, rows$table)
  }
  if (type %in% c("projection", "score") && length(fit$model$omega) > 1) {
    inform("prototypes", "This model has several metrics, so their mean is used.")
  }
}

predict_decision <- function(fit, x, decision) {
  if (gives_sets(decision)) {
    decided_sets(decision, predict_probabilities(fit, x))
  } else {
    predict_class(fit, x, decision)
  }
}

check_prediction <- function(fit, type, decision, axis, is_decided) {
  check_choice(type, "type", c(
    "class", "prob", "cumulative", "distance", "margin", "projection", "score", "contributions",
    "test_value"
  ))
  if (reads_probabilities(decision) && !is_decided && type != "test_value") {
    abort(
      "argument", "`decision` is only for `type = \"class\"`, a test's value, and contributions ",
      "without `axis`."
    )
  }
  if (type == "cumulative" && !fit$response$ordered) {
    abort("argument", "`type = \"cumulative\"` needs an ordered response.")
  }
  check_only_for(list(axis = axis), type, list(axis = c("score", "contributions")))
}

without_rows <- function(result, rows) {
  if (is.matrix(result)) result[rows, ] <- NA else if (length(rows)) result[rows] <- NA
  for (name in row_attributes(result)) attr(result, name)[rows] <- NA
  result
}

rejected_rows <- function(fit, x, min_margin, max_distance) {
  ambiguous <- if (!is.null(min_margin)) {
    which(predict_margin(fit, x) < check_number(min_margin, "min_margin", most = 1))
  }
  far <- if (!is.null(max_distance) && !identical(max_distance, Inf)) {
    which(row_minima(prototype_distances(fit, x)) > check_number(max_distance, "max_distance"))
  }
  c(ambiguous, far)
}
