# What a test is expected to bring for a row, before it is made. The held-out rows' updates are
# grouped into a few results, as if of one test with a table of each result's chance in each class.
# Bayes' rule then gives any row's probabilities after each result.

#' @param before,after Matrices: the held-out probabilities without and with the privileged values.
#' @param x A table: those rows' ordinary columns.
#' @param weights A numeric vector.
#' @param columns An integer vector: the leading columns of `x`.
#' @return A list with the `chances`, one row a class and one column a result; and a regression on
#'   some `columns` for the factor by which a row's value differs from what those give.
#' @noRd
virtual_test <- function(before, after, x, weights, columns) {
  updates <- log(after + 1e-4) - log(before + 1e-4)
  updates <- updates - rowMeans(updates)
  count <- min(limits$test_results, nrow(updates) %/% 5, nrow(unique(updates)))
  centres <- core_kmeans(as_table(updates), weights, count)
  result <- core_winners(euclidean_model(centres), as_table(updates), 1L)
  chances <- unname(proportions(t(rowsum(weights * after, result)) + 1e-12, 1))
  summary <- core_summary(x, weights)
  columns <- intersect(columns, which(summary$deviation > 0))
  test <- list(
    chances = chances, center = summary$mean, scale = summary$deviation,
    columns = utils::head(columns, min(limits$testing_columns, nrow(updates) %/% 30))
  )
  # A test may tell more about some kinds of row. The odds of this regression are the ratio of what
  # the rows were told to what the table expects.
  expected <- expected_fall(chances, before, entropy) + 1e-6
  told <- pmax(rowSums(after * (log_of(after) - log_of(before))), 0)
  c(test, list(coefficients = logistic_coefficients(
    linear_terms(test, x), told / (told + expected), weights * (told + expected)
  )))
}

entropy <- function(prob) -rowSums(prob * log_of(prob))

# By how much a `cost`, which is a function of probabilities, is expected to fall with the result.
expected_fall <- function(chances, prob, cost) {
  after <- 0
  for (result in seq_len(ncol(chances))) {
    joint <- scale_columns(prob, chances[, result])
    after <- after + rowSums(joint) * cost(`colnames<-`(joint / rowSums(joint), colnames(prob)))
  }
  pmax(cost(prob) - after, 0)
}

#' @param fit A fit.
#' @param rows A list with the `table` and `x`, as from `prediction_rows()`.
#' @param decision `NULL` for the log loss, or a decision that gives classes.
#' @noRd
predict_test_value <- function(fit, rows, decision = NULL) {
  test <- informed_of(fit)$test
  prob <- predict_probabilities(fit, rows$x)
  if (is.null(test) || !nrow(prob)) {
    return(rep(if (fit$informed$outcome == "too few") NA_real_ else 0, nrow(prob)))
  }
  costs <- optional(decision_costs, decision, fit$response$levels)
  cost <- function(prob) rowSums(prob * t(costs[, decided_classes(decision, prob), drop = FALSE]))
  factors <- exp(drop(linear_terms(test, rows$table) %*% test$coefficients))
  if (is.null(decision)) {
    pmin(factors * expected_fall(test$chances, prob, entropy), entropy(prob))
  } else {
    pmin(factors * expected_fall(test$chances, prob, cost), cost(prob))
  }
}

# The costs under which a decision is the best one: one row a true class, one column a decided one.
decision_costs <- function(decision, levels) {
  ranks <- seq_along(levels)
  if (identical(decision, "nearest") || gives_sets(decision)) {
    abort("argument", "A test's value needs a `decision` that gives a class from probabilities.")
  }
  if (is.character(decision)) {
    apart <- abs(outer(ranks, ranks, `-`))
    return(if (decision == "median") apart else sign(apart))
  }
  if (decision$kind == "costs") {
    return(decision$costs[levels, levels])
  }
  positive <- levels %in% decision$positive
  # A rule that calls no row positive has an infinite threshold.
  threshold <- min(decision$threshold, 1)
  outer(positive, positive, `!=`) * ifelse(positive, 1 - threshold, threshold)
}
