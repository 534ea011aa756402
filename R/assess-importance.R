#' Which terms does a model need?
#'
#' Each term's values are permuted among all the held-out rows, and each row is predicted again by
#' the model that did not learn from it. With groups, a term that is constant within every group is
#' permuted between the groups. The rise in the loss is the term's importance.
#'
#' Unlike a relevance, this can be tested. A term that is unrelated to the class has an importance
#' near 0, however many levels it has.
#'
#' Each p-value is the larger of those from two tests. The first asks whether the loss rises. The
#' second asks whether it rises by more than it does with shuffled labels. That is needed because
#' permuting one of several correlated columns makes unrealistic rows, which can raise the loss
#' whatever the labels. Holm's method then allows for the number of terms: if none is related to the
#' class, the chance that any has `p_value < 0.05` is at most about 5%. The intervals are for each
#' term alone, as in [confint()][confint.lvq_resample] with twice the variance.
#'
#' This is importance to *this model*. Terms that can stand in for each other may each look
#' unimportant, and a large p-value does not show that a term is unrelated to the class.
#'
#' @inheritParams lvq_resample
#' @param measure `NULL` for `"log_loss"`, or `"rps"` if the response is ordered; the name of a
#'   measure of [lvq_measures()]; or a function of `truth`, `predicted` and `prob` that returns a
#'   mean loss. A function is slower, since its interval takes one more call of it for each row.
#' @param level A number between 0 and 1: the intervals' confidence level.
#' @inheritSection lvq_resample Parallel work
#' @return A list of class `lvq_importance`, with
#'   * `importance`: a data frame with each `term`, the most important first. Its `loss` is by how
#'     much the measure gets worse, with `lower` and `upper` limits and a `p_value`.
#'   * `estimate`: the measure with nothing permuted.
#'   * `measure`, `positive`, `level` and `failures`.
#' @seealso [plot.lvq_importance()], [lvq_select()]
#' @examples
#' set.seed(1)
#' lvq_importance(Species ~ ., transform(iris, noise = rnorm(150)))
#' @export
lvq_importance <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                           weights = NULL, subset = NULL, groups = NULL,
                           na.action = stats::na.pass, # nolint: object_name_linter.
                           splits = splits_kfold(), tune = FALSE, measure = NULL, level = 0.95,
                           positive = NULL, decision = NULL) {
  check_share(level, "level")
  arguments <- given_arguments(..., .others = names(formals()))
  study <- read_study(inputs_in_frame(), arguments, splits, tune, measure, positive, decision)
  check_loss_is_average(measure, study$raw$y)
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
  copies <- cbind(own, before$copy)
  labels <- list(true = rows$truth, shuffled = as.integer(raw$y)[donors$held[donors$label[copies]]])
  judge <- function(held) {
    lapply(labels, function(truth) {
      changed <- list(truth = truth, predicted = as.integer(held$predicted), prob = held$prob)
      statistic_of(measure$name, replace(rows, names(changed), changed))
    })
  }
  plain <- judge(before)
  if (is.na(plain$true$estimate + plain$shuffled$estimate)) {
    abort("resample", "The held-out rows give no ", measure$name, ". Hold out more of each class.")
  }
  # A row sways a rise through its own copies, and through the values that it lends to others.
  units <- list(
    row = raw$row[donors$held], group = raw$groups[donors$held], widening = 2,
    leverage = sums_at(plain$true$leverage, own, length(donors$held))
  )
  found <- vapply(seq_along(donors$of_term), function(term) {
    permuted <- function(one) one$after[[term]] %||% one$before[c("predicted", "prob")]
    after <- judge(pool(lapply(unname(values), permuted)))
    lender <- donors$of_term[[term]][copies]
    rises <- Map(function(after, before) {
      influence <- after$influence - before$influence
      influence <- sums_at(c(influence, influence), c(own, lender), length(donors$held))
      measure$sign * c(after$estimate - before$estimate, influence)
    }, after, plain)
    with_error <- function(rise) c(rise[1], standard_error(rise[-1], units))
    c(with_error(rises$true), with_error(rises$true - rises$shuffled))
  }, c(loss = 0, error = 0, excess = 0, excess_error = 0))
  ratio <- function(at) ifelse(found[at + 1, ] > 1e-12, found[at, ] / found[at + 1, ], -Inf)
  freedom <- degrees_of_freedom(units)
  if (freedom == 0) abort("resample", "Only one group is held out. Hold out two or more.")
  chances <- stats::pt(pmin(ratio(1), ratio(3)), freedom, lower.tail = FALSE)
  loss <- unname(found["loss", ])
  reach <- critical_value(level, units) * unname(found["error", ])
  table <- data.frame(
    term = term_labels(raw$ordinary), loss = loss, lower = loss - reach, upper = loss + reach,
    p_value = stats::p.adjust(unname(chances), "holm")
  )
  list(importance = `rownames<-`(table[order(-loss), ], NULL), estimate = plain$true$estimate)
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
