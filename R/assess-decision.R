#' A rule for deciding: a threshold, costs, or sets of classes
#'
#' Learns a rule from held-out predictions, for the `decision` of [predict.lvq()] and
#' [lvq_evaluate()]. Use it with the same model, fitted to all the rows.
#'
#' Give one of these:
#' * `sensitivity` or `specificity`: a threshold on the probability of the positive class. Of those
#'   that reach the target on the held-out rows, it is the one that does best on the other measure.
#'   It lies midway between two rows' probabilities. On new rows it will miss the target about half
#'   of the time, so check it with [lvq_evaluate()].
#' * `costs`: each row gets the class whose expected cost is least. This relies on calibrated
#'   probabilities.
#' * `coverage`: each row gets a conformal set of classes. Over rows like the held-out ones, that
#'   share of the sets holds the true class. This is a promise about all rows together, and not
#'   about each class. A set always has the most probable class, so a very accurate model covers
#'   more than was asked. A set of ordered classes is always a range of adjacent levels.
#'
#' @param result A result of [lvq_resample()] or [lvq_evaluate()].
#' @param ... Must be empty.
#' @param sensitivity,specificity `NULL`, or a number above 0 and at most 1.
#' @param costs `NULL`, or a square numeric matrix: the cost of each prediction (a column) for each
#'   truth (a row). Names are matched to the classes; without names it follows the levels' order.
#' @param coverage `NULL`, or a number between 0 and 1.
#' @param positive `NULL` for that of `result`, or as in [lvq_measures()].
#' @return A list of class `lvq_decision`, with its `kind`; its `target` and `threshold`, or its
#'   `costs`; and what it `achieved` on the held-out rows, as a named vector. Except under costs,
#'   `curve` has those figures for all thresholds.
#' @seealso [plot.lvq_decision()]
#' @examples
#' set.seed(1)
#' held <- lvq_resample(Species ~ Sepal.Length + Sepal.Width, iris)
#' fit <- lvq(Species ~ Sepal.Length + Sepal.Width, iris)
#' flowers <- iris[c(1, 51, 71, 110), ]
#'
#' screen <- lvq_decision(held, sensitivity = 0.9, positive = "virginica")
#' screen
#' predict(fit, flowers, decision = screen)
#' predict(fit, flowers, decision = lvq_decision(held, coverage = 0.95))
#' @export
lvq_decision <- function(result, ..., sensitivity = NULL, specificity = NULL, costs = NULL,
                         coverage = NULL, positive = NULL) {
  check_no_dots(..., .others = names(formals()))
  check_evidence(result, "result")
  asked <- Filter(Negate(is.null), mget(c("sensitivity", "specificity", "costs", "coverage")))
  if (length(asked) != 1) {
    abort("argument", "Give one of `sensitivity`, `specificity`, `costs` and `coverage`.")
  }
  held <- result$predictions
  kind <- names(asked)
  if (!is.null(positive) && kind %in% c("costs", "coverage")) {
    abort("argument", "`positive` is only for `sensitivity` and `specificity`.")
  }
  rule <- switch(kind,
    costs = cost_rule(held, costs),
    coverage = set_rule(held, check_share(coverage, "coverage")),
    threshold_rule(held, kind, asked[[1]], positive_of(result, positive))
  )
  shared <- list(
    kind = kind, levels = levels(held$truth), ordered = is.ordered(held$truth),
    rows = length(unique(held$row))
  )
  new_result(c(shared, rule), "lvq_decision")
}

threshold_rule <- function(held, kind, target, positive) {
  if (!is_number(target) || target <= 0 || target > 1) {
    refuse_argument(kind, "a number above 0 and at most 1", target)
  }
  if (is.null(positive)) {
    abort("argument", "With more than two classes, `", kind, "` needs a `positive` one.")
  }
  curve <- threshold_curve(scored_rows(held, positive))
  rates <- c("sensitivity", "specificity")
  enough <- curve[curve[[kind]] >= target - 1e-12, ]
  best <- enough[order(-enough[[setdiff(rates, kind)]], -enough[[kind]])[1], ]
  list(
    target = target, positive = positive, threshold = best$threshold,
    achieved = unlist(best[rates]), curve = thinned_curve(curve)
  )
}

# Sensitivity and specificity at every threshold that changes them, from the highest down.
threshold_curve <- function(rows) {
  case <- is_case(rows)
  if (all(case == case[1])) abort("data", "The held-out rows must have both cases and others.")
  risks <- risk_of(rows$prob, rows$positive)
  steps <- sort(unique(risks), decreasing = TRUE)
  called <- function(side) {
    totals <- cumsum(rowsum(rows$weights * side, match(risks, steps))[, 1])
    c(0, unname(totals) / totals[[length(totals)]])
  }
  upper <- steps[-length(steps)]
  between <- (upper + steps[-1]) / 2
  data.frame(
    # Between neighbouring doubles, the midpoint may round down to the lower one.
    threshold = c(Inf, ifelse(between > steps[-1], between, upper), 0),
    sensitivity = called(case), specificity = 1 - called(!case)
  )
}

thinned_curve <- function(curve) {
  `rownames<-`(curve[spread_over(nrow(curve), limits$curve_points), ], NULL)
}

cost_rule <- function(held, costs) {
  costs <- read_costs(costs, levels(held$truth))
  decided <- decided_classes(list(kind = "costs", costs = costs), held$prob)
  mean_cost <- function(codes) mean_over(costs[cbind(as.integer(held$truth), codes)], held)
  list(costs = costs, achieved = c(
    cost = mean_cost(decided), cost_before = mean_cost(as.integer(held$predicted)),
    cost_of_one_class = min(vapply(seq_len(ncol(costs)), mean_cost, 1))
  ))
}

read_costs <- function(costs, levels) {
  if (is.data.frame(costs)) costs <- as.matrix(costs)
  square <- identical(dim(costs), rep(length(levels), 2))
  if (!is.numeric(costs) || !square || !all(is.finite(costs))) {
    wanted <- paste(
      "a matrix of finite numbers with a row and a column for each of", quoted(levels)
    )
    refuse_argument("costs", wanted, costs)
  }
  # Names on one side stand for both.
  at <- lapply(1:2, function(side) {
    names <- dimnames(costs)[[side]] %||% dimnames(costs)[[3 - side]] %||% levels
    if (!setequal(names, levels)) refuse_argument("costs", paste("named by", quoted(levels)), names)
    match(levels, names)
  })
  matrix(
    as.double(costs[at[[1]], at[[2]]]), length(levels),
    dimnames = list(truth = levels, predicted = levels)
  )
}

# Split conformal prediction, in which a new row, or group, counts as one more than were held out.
set_rule <- function(held, coverage) {
  rows <- scored_rows(held)
  units <- length(unique(units_of(rows)))
  needed <- coverage * (units + 1) / units
  if (needed > 1 + 1e-12) {
    abort(
      "argument", "`coverage = ", coverage, "` needs at least ",
      ceiling(coverage / (1 - coverage) - 1e-9), " held-out rows or groups, not ", units, "."
    )
  }
  priorities <- set_priorities(rows$prob, rows$ordinal)
  own <- at_truth(priorities, rows)
  falling <- order(-own)
  threshold <- own[falling][which(cumsum(proportions(rows$weights)[falling]) >= needed - 1e-9)[1]]
  outcome <- function(at) {
    c(coverage = mean_over(own >= at, rows), set_size = mean_over(rowSums(priorities >= at), rows))
  }
  steps <- own[falling][spread_over(length(own), limits$coverage_points)]
  steps <- sort(unique(c(threshold, steps)), TRUE)
  list(
    target = coverage, threshold = threshold, achieved = outcome(threshold),
    curve = data.frame(threshold = steps, t(vapply(steps, outcome, c(coverage = 0, set_size = 0))))
  )
}

#' @export
print.lvq_decision <- function(x, ...) {
  shown <- trimws(figure(x$achieved))
  outcome <- switch(x$kind,
    costs = paste0(
      "the mean cost is ", shown[1], ". It was ", shown[2], " as they were decided, and ", shown[3],
      " for giving all of them the one cheapest class."
    ),
    coverage = paste0("the coverage is ", shown[1], ", with ", shown[2], " classes in a mean set."),
    paste0(
      "the sensitivity is ", shown[1], " and the specificity ", shown[2], ". The threshold was ",
      "chosen on these rows, so report those of new ones, from lvq_evaluate()."
    )
  )
  say(
    paste0("Decision rule: ", decision_phrase(x), "."),
    paste0("On the ", counted(x$rows, "held-out row"), ", ", outcome)
  )
  invisible(x)
}
