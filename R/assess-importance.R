#' Which terms does a model need?
#'
#' In each split, each term's values are permuted among the test rows, and the loss on those rows is
#' measured again. Unlike a relevance, this has a null: a term that says nothing costs nothing,
#' however many levels it has.
#'
#' A p-value tests two things, and takes the weaker. The loss must rise. And it must rise by more
#' than it does against shuffled labels, because permuting one of several correlated columns makes
#' odd rows, which cost something whatever the labels. Holm's method then allows for the number of
#' terms: if none is related to the class, the chance that any has `p_value < 0.05` is at most about
#' 5%. The intervals are for each term alone, as in [confint()][confint.lvq_resample] with twice the
#' variance.
#'
#' This is importance to *this model*. Terms that can stand in for each other may each look idle,
#' and a large p-value does not show that a term is unrelated to the class.
#'
#' @inheritParams lvq_resample
#' @param measure `NULL` for `"log_loss"`, or `"rps"` if the response is ordered; the name of a
#'   measure of [lvq_measures()]; or a function of `truth`, `predicted` and `prob` that returns a
#'   loss. A function is slower, since its interval takes one more call of it for each row.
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
  inputs <- new_inputs(
    x, y, formula, data, privileged, {{ weights }}, {{ subset }}, {{ groups }}, na.action
  )
  asked <- list(measure = measure, positive = positive, decision = decision)
  study <- read_study(inputs, arguments, splits, tune, asked)
  measure <- study_measure(study)
  if (all(lengths(lapply(study$splits, `[[`, "test")) < 2)) {
    abort("argument", "A term is permuted among test rows, so `splits` must hold out two or more.")
  }
  outcome <- run_study(study, importance_judge(study, measure), "Permuting")
  sizes <- vapply(outcome$values, function(value) length(value$row), 1L)
  new_result(list(
    importance = importance_table(outcome$values, term_labels(study$raw$ordinary), level),
    estimate = stats::weighted.mean(vapply(outcome$values, `[[`, 1, "estimate"), sizes),
    measure = measure$name, positive = measure$positive, level = level,
    failures = outcome$failures
  ), "lvq_importance")
}

importance_judge <- function(study, measure) {
  pack_for_workers(study, measure)
  times <- max(2, min(10, ceiling(limits$permuted_rows / rows_in(study$splits, "test"))))
  function(train, test) {
    fit <- fit_model(train, c(tuned_arguments(study, train), study$arguments), record = FALSE)
    permuted_losses(fit, test, measure, times)
  }
}

# For the `true` labels and for `shuffled` ones, a matrix with one column a term: the rise in the
# loss, and under it each row's influence on that.
permuted_losses <- function(fit, test, measure, times) {
  size <- length(test$row)
  x <- encode(fit$design, test$frame)
  values <- core_matrix(x)
  own <- rep(seq_len(size), times)
  donors <- other_rows(size, times)
  shuffle <- other_rows(size, times)
  copies <- values[own, , drop = FALSE]
  losses <- copy_losses(fit, data_rows(test[c("row", "y", "weights")], own), measure, shuffle)
  before <- losses(c(as_table(copies), has_missing = x$has_missing))
  rises <- vapply(seq_along(fit$design$terms), function(term) {
    columns <- which(fit$design$term == term)
    if (!any(columns %in% fit$scaler$active)) {
      return(matrix(0, size + 1, 2))
    }
    places <- replace(seq_len(ncol(values)), columns, ncol(values) + seq_along(columns))
    permuted <- new_table(list(copies, values[donors, columns, drop = FALSE]), places)
    rise <- losses(c(permuted, has_missing = x$has_missing)) - before
    # A row sways the rise through its own copies, and through the values that it lends to others.
    rbind(rise[1, ], rowsum(rise[-1, ], own) + rowsum(rise[-1, ], donors))
  }, matrix(0, size + 1, 2))
  list(
    row = test$row, group = test$groups, estimate = measure$sign * before[[1]],
    true = matrix(rises[, 1, ], size + 1), shuffled = matrix(rises[, 2, ], size + 1)
  )
}

# Some permutations in which no row keeps its place, end to end.
other_rows <- function(size, times) {
  as.vector(replicate(times, {
    cycle <- sample.int(size)
    replace(cycle, cycle, c(cycle[-1], cycle[1]))
  }))
}

# A function from a table of the copies to their loss and influences, under both sets of labels.
copy_losses <- function(fit, copies, measure, shuffle) {
  function(table) {
    held <- new_held(fit, model_rows(table, fit), copies, measure$decision)
    rows <- scored_rows(held, measure$positive, measure$loss)
    vapply(list(rows$truth, rows$truth[shuffle]), function(truth) {
      statistic <- statistic_of(measure$name, replace(rows, "truth", list(truth)))
      if (is.na(statistic$estimate)) {
        abort("resample", "These test rows give no ", measure$name, ". Use larger test sets.")
      }
      measure$sign * c(statistic$estimate, statistic$influence)
    }, numeric(length(shuffle) + 1))
  }
}

importance_table <- function(values, terms, level) {
  each <- function(name) lapply(unname(values), `[[`, name)
  rows <- list(row = unlist(each("row")), group = unlist(each("group")), widening = 2)
  shares <- proportions(lengths(each("row")))
  pooled <- function(rises) {
    weighted <- Map(`*`, rises, shares)
    influences <- do.call(rbind, lapply(weighted, function(rise) rise[-1, , drop = FALSE]))
    list(
      estimate = Reduce(`+`, lapply(weighted, function(rise) rise[1, ])),
      error = apply(influences, 2, standard_error, rows)
    )
  }
  rise <- pooled(each("true"))
  excess <- pooled(Map(`-`, each("true"), each("shuffled")))
  ratio <- function(found) ifelse(found$error > 1e-12, found$estimate / found$error, -Inf)
  freedom <- length(unique(units_of(rows))) - 1
  chances <- stats::pt(pmin(ratio(rise), ratio(excess)), freedom, lower.tail = FALSE)
  reach <- critical_value(level, rows) * rise$error
  table <- data.frame(
    term = terms, loss = rise$estimate, lower = rise$estimate - reach,
    upper = rise$estimate + reach, p_value = stats::p.adjust(chances, "holm")
  )
  `rownames<-`(table[order(-table$loss), ], NULL)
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
