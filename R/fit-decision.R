# From probabilities to a class, or to a set of classes. A decision is "nearest", "median", "mode",
# or a rule from lvq_decision().

#' @param decision `NULL`, a string or a rule.
#' @param y A factor with the classes that are to be decided among.
#' @noRd
read_decision <- function(decision, y) {
  if (inherits(decision, "lvq_decision")) {
    return(check_rule_classes(decision, y))
  }
  if (!is.null(decision) && !is_one_of(decision, c("nearest", "median", "mode"))) {
    wanted <- "\"nearest\", \"median\", \"mode\" or a rule from `lvq_decision()`"
    refuse_argument("decision", wanted, decision)
  }
  if (identical(decision, "median") && !is.ordered(y)) {
    abort("argument", "`decision = \"median\"` needs an ordered response.")
  }
  unname(decision)
}

check_rule_classes <- function(rule, y) {
  same <- if (isTRUE(rule$ordered)) identical else setequal
  if (!same(rule$levels, levels(y))) {
    abort(
      "argument", "`decision` is a rule for the classes ", quoted(rule$levels), ", but these are ",
      quoted(levels(y)), "."
    )
  }
  rule
}

# A tuning or a selection keeps the decision by which its candidates were judged.
decision_for <- function(object, decision) {
  decision %||% if (is_child_of(object, "lvq_with_fit")) object[["decision"]]
}

reads_probabilities <- function(decision) !is.null(decision) && !identical(decision, "nearest")

gives_sets <- function(decision) is.list(decision) && decision$kind == "coverage"

# `prob` has the levels as its column names.
decided_classes <- function(decision, prob) {
  if (identical(decision, "median")) {
    return(as.integer(1 + rowSums(cumulative(prob) < 0.5)))
  }
  if (is_weighing(decision)) {
    return(decided_classes(decision$by, weighted_probabilities(prob, decision$of)))
  }
  scores <- if (identical(decision, "mode")) {
    prob
  } else if (decision$kind == "costs") {
    -prob %*% decision$costs[colnames(prob), colnames(prob)]
  } else {
    # The threshold picks a side, and the side its most probable class.
    positive <- colnames(prob) %in% decision$positive
    prob + 2 * outer(risk_of(prob, positive) >= decision$threshold, positive, `==`)
  }
  max.col(scores, "first")
}

is_weighing <- function(decision) is.list(decision) && decision$kind == "weights"

weighted_probabilities <- function(prob, weights) {
  if (is.null(weights)) prob else proportions(scale_columns(prob, weights + 1e-300), 1)
}

risk_of <- function(prob, positive) rowSums(prob[, positive, drop = FALSE])

decided_sets <- function(rule, prob) set_priorities(prob, rule$ordered) >= rule$threshold

# A set holds the classes whose priority reaches a threshold. The most probable class is always in,
# and an ordered level is in whenever levels on both sides of it are.
set_priorities <- function(prob, ordered) {
  prob[cbind(seq_len(nrow(prob)), max.col(prob, "first"))] <- 1
  if (!ordered) {
    return(prob)
  }
  highest_so_far <- function(columns) cumulative(prob[, columns, drop = FALSE], pmax)
  backwards <- rev(seq_len(ncol(prob)))
  pmin(highest_so_far(TRUE), highest_so_far(backwards)[, backwards, drop = FALSE])
}
