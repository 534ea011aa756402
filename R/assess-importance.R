#' Which terms does a model need?
#'
#' Each term's values are permuted among all the held-out rows, and each row is predicted again by
#' the model that did not learn from it. With groups, a term that is constant within every group is
#' permuted between the groups. The rise in the loss is the term's importance.
#'
#' Unlike a relevance, this can be tested. A term that is unrelated to the class has an importance
#' near 0, however many levels it has.
#'
#' Each p-value is the larger of those from two tests. The first asks whether the loss rises. But
#' permuting one of several correlated columns makes unrealistic rows, which can raise the loss
#' whatever the labels. So the second regresses the held-out classes on what each term adds to the
#' log odds, and asks whether this term's part tells the class beside the others'. Holm's method
#' then allows for the number of terms: the chance that any idle one has `p_value < 0.05` is at most
#' about 5%. The intervals are for each term alone, as in [confint()][confint.lvq_resample] with
#' twice the variance, and so are more cautious than the tests.
#'
#' This is importance to *this model*. Terms that can stand in for each other may each look
#' unimportant, and a large p-value does not show that a term is unrelated to the class.
#'
#' @inheritParams lvq_resample
#' @param tune,positive,decision As in [lvq_resample()].
#' @param splits As in [lvq_resample()], or `NULL` for five folds. Those and the permutations are
#'   then the same whatever the seed.
#' @param measure `NULL` for `"log_loss"`, or `"rps"` if the response is ordered; the name of a
#'   measure of [lvq_measures()]; or a function of `truth`, `predicted` and `prob` that returns a
#'   mean loss. A function is slower, since its interval takes one more call of it for each row.
#' @param level A number between 0 and 1: the intervals' confidence level.
#' @return A list of class `lvq_importance`, with
#'   * `importance`: a data frame with each `term`, the most important first. Its `loss` is by how
#'     much the measure gets worse, with `lower` and `upper` limits and a `p_value`.
#'   * `estimate`: the measure with nothing permuted.
#'   * `measure`, `positive`, `level` and `failures`.
#' @seealso [plot.lvq_importance()], [lvq_select()]
#' @examples
#' fit <- lvq(case ~ spontaneous + induced + age + parity, infert)
#' lvq_importance(fit, infert)
#' @export
lvq_importance <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                           weights = NULL, subset = NULL, groups = NULL,
                           na.action = stats::na.pass, # nolint: object_name_linter.
                           splits = NULL, tune = FALSE, measure = NULL, level = 0.95,
                           positive = NULL, decision = NULL) {
  if (is_model(x)) {
    return(eval(call_from_fit(x, match.call(), names(formals())), parent.frame()))
  }
  check_share(level, "level")
  arguments <- given_arguments(..., .others = names(formals()))
  inputs <- inputs_in_frame()
  study <- function(splits) read_study(inputs, arguments, splits, tune, measure, positive, decision)
  if (is.null(splits)) {
    with_own_seed(permuted_study(study(splits_kfold()), level))
  } else {
    permuted_study(study(splits), level)
  }
}

permuted_study <- function(study, level) {
  check_loss_is_average(study$asked$measure, study$raw$y)
  measure <- study_measure(study)
  donors <- draw_donors(study)
  outcome <- run_study(study, permuting_judge(study, donors, measure$decision), "Permuting")
  new_result(c(
    importance_table(outcome$values, donors, study$raw, measure, level),
    list(measure = measure$name, positive = measure$positive, level = level),
    outcome["failures"]
  ), "lvq_importance")
}

#' The `importance` of each term, and the `estimate` without any permuting
#' @param values A list with each split's `permuted_predictions()`.
#' @param donors A list from `draw_donors()`.
#' @param raw Raw data.
#' @param measure A list from `read_measure()`.
#' @param level A number.
#' @noRd
importance_table <- function(values, donors, raw, measure, level) {
  before <- pool(lapply(unname(values), `[[`, "before"))
  rows <- scored_rows(before, measure$positive, measure$loss)
  own <- before$place
  plain <- statistic_of(measure$name, rows)
  if (is.na(plain$estimate)) {
    abort("resample", "The held-out rows give no ", measure$name, ". Hold out more of each class.")
  }
  units <- list(
    row = raw$row[donors$held], group = raw$groups[donors$held],
    leverage = sums_at(plain$leverage, own, length(donors$held))
  )
  freedom <- degrees_of_freedom(units)
  if (freedom == 0) abort("resample", "Only one group is held out. Hold out two or more.")
  found <- vapply(seq_along(donors$of_term), function(term) {
    held <- pool(lapply(unname(values), after_permuting, term))
    changed <- list(predicted = as.integer(held$predicted), prob = held$prob)
    after <- statistic_of(measure$name, replace(rows, names(changed), changed))
    # A row sways a rise through its own copies, and through the values that it lends to others.
    swaying <- c(own, donors$of_term[[term]][cbind(own, before$copy)])
    influence <- sums_at(rep(after$influence - plain$influence, 2), swaying, length(donors$held))
    c(measure$sign * (after$estimate - plain$estimate), standard_error(influence, units))
  }, numeric(2))
  loss <- found[1, ]
  rises <- ifelse(found[2, ] > 1e-12, loss / found[2, ], -Inf)
  tested <- utils::head(order(-rises), min(limits$tested_terms, ceiling(length(units$row) / 10)))
  beside <- replace(0 * loss - Inf, tested, joint_ratios(values, tested, units))
  # Each row trains the models that judge the others, which widens the spread.
  chances <- stats::pt(pmin(rises, beside / sqrt(1.5)), freedom, lower.tail = FALSE)
  reach <- critical_value(level, units) * sqrt(2) * found[2, ]
  table <- data.frame(
    term = term_labels(raw$ordinary), loss = loss, lower = loss - reach, upper = loss + reach,
    p_value = stats::p.adjust(chances, "holm")
  )
  list(importance = `rownames<-`(table[order(-loss), ], NULL), estimate = plain$estimate)
}

after_permuting <- function(value, term) {
  value$after[[term]] %||% value$before[c("predicted", "prob")]
}

# For each of some terms, the score test of its part of the log odds, in a regression of the
# held-out classes on the parts of the others.
joint_ratios <- function(values, terms, units) {
  held <- pool(lapply(unname(values), function(one) {
    frame_rows(one$before, which(one$before$copy == 1))
  }))
  prob <- held$prob
  part <- function(value, term) {
    drops <- log(value$before$prob + 1e-12) - log(after_permuting(value, term)$prob + 1e-12)
    copies <- max(value$before$copy)
    rowsum(drops, rep(seq_len(nrow(drops) / copies), copies)) / copies
  }
  parts <- c(
    lapply(terms, function(term) do.call(rbind, lapply(values, part, term))),
    lapply(seq_len(ncol(prob))[-1], `==`, col(prob))
  )
  x <- vapply(parts, c, c(prob))
  target <- target_matrix(held$truth)
  weights <- held$weights / mean(held$weights)
  vapply(seq_along(terms), function(term) {
    test <- score_test(x, term, log(prob + 1e-12) - parts[[term]], target, weights)
    # Rows of one group, and repeats of a row, may move together.
    together <- standard_error(sums_at(test$scores, held$place, length(units$row)), units)^2
    variance <- test$variance * max(1, together / (sum(test$scores^2) + 1e-300))
    if (variance > 1e-12) sum(test$scores) / sqrt(variance) else -Inf
  }, 1)
}

#' Each row's share of the `scores` of one column, and the `variance` of their sum
#' @param x A matrix with one row for each row and class.
#' @param at A whole number: the tested column. The others' coefficients are fitted, from 0.
#' @param logits,target Matrices with one column a class: the offsets, and the outcomes.
#' @param weights A numeric vector.
#' @noRd
score_test <- function(x, at, logits, target, weights) {
  row <- c(row(target))
  for (turn in 1:10) {
    prob <- softmax(logits)
    apart <- x - rowsum(x * c(prob), row)[row, , drop = FALSE]
    gram <- weighted_gram(apart, c(weights * prob))
    residuals <- c(weights * (target - prob))
    solved <- solve(
      gram[-at, -at] + diag(0.1, ncol(x) - 1), cbind(crossprod(x, residuals)[-at], gram[-at, at])
    )
    step <- drop(times(x, append(solved[, 1], 0, at - 1)))
    size <- sqrt(stats::weighted.mean(step^2, c(prob)))
    if (size < 0.05) break
    logits <- logits + step * min(1, 1 / size)
  }
  own <- drop(times(apart, append(-solved[, 2], 1, at - 1)))
  list(scores = rowsum(own * residuals, row), variance = sum(c(weights^2 * prob) * own^2))
}

clear_terms <- function(result) {
  result$importance$term[which(result$importance$p_value < 1 - result$level)]
}

importance_verdict <- function(result) {
  clear <- clear_terms(result)
  found <- if (length(clear)) paste("the model clearly needs", listed(clear))
  paste0(
    "Allowing for ", counted(nrow(result$importance), "term"), ", ",
    found %||% "none is clearly needed", "."
  )
}

#' @export
print.lvq_importance <- function(x, ...) {
  say(paste0(
    "How much worse the held-out ", measure_label(x), " gets, from ", figure(x$estimate),
    ", when a term is permuted, with ", percent(x$level), " intervals:"
  ), "")
  shown <- utils::head(x$importance, 10)
  shown$p_value <- ifelse(shown$p_value < 0.001, "<0.001", figure(shown$p_value))
  print_rounded(shown)
  say("", importance_verdict(x))
  print_failures(x$failures)
  invisible(x)
}
