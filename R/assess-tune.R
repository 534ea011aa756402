#' Choose a model's settings by cross-validation
#'
#' Compares methods and their settings by cross-validation, and fits the best to
#' all the rows. Poor candidates are dropped after a few splits, so most of the time goes to the
#' good ones. [`method = "auto"`][auto] tunes itself, and does not need this.
#'
#' The winner is the simplest candidate that the data cannot tell from the best: its measure is
#' within a standard error of the best one, from their paired differences over the splits. Simpler
#' means fewer metrics, then fewer prototypes, then a smaller metric, then more shrinkage. Counts of
#' errors are noisy, so without a `measure` its Brier score (for ordered classes, its ranked
#' probability score) must also be within a third of a standard error, or 0.001, of the best of
#' those.
#'
#' By default it searches `"soft"` with its sparsity, which wins on most ordinary tables; `"grlvq"`;
#' and the global and local matrix models that win on signals and images, with their prototypes,
#' rank and penalty. It keeps within what the number of rows can support, fits its candidates
#' roughly, and drops those that are clearly behind after as few as 150 held-out rows. The default
#' fit of [lvq()] is always among them, and counts as the simplest. An argument that you give is not
#' searched. Under `transfer = "auto"`, the search runs without the privileged columns, and the
#' final fit chooses the transfer.
#'
#' The winner's measure is optimistic, because it was chosen for it. For a fair estimate use
#' `lvq_resample(tune = TRUE)`.
#'
#' @inheritParams lvq_resample
#' @param positive,decision As in [lvq_resample()].
#' @param ... Other named arguments of [lvq()], which all candidates share.
#' @param grid `NULL`; a data frame with one row a candidate and one column an argument of [lvq()],
#'   where `NA` is the default; or a named list of values, to try in all combinations.
#' @param measure `NULL` for accuracy, or MAE if the response is ordered; the name of a measure of
#'   [lvq_measures()]; or a function of `truth`, `predicted` and `prob` that returns a loss.
#' @param splits `NULL` for five folds, repeated more often the fewer the rows. Otherwise as in
#'   [lvq_resample()].
#' @return A list of class `lvq_tune`, which every function that takes a fit also takes. It has
#'   * `fit`: the winner, fitted to all the rows.
#'   * `best`: a named list of its searched arguments.
#'   * `results`: a data frame with each candidate's arguments, the number of `splits` that it ran
#'     on, its `estimate` of the measure on those, and any `failure`. The winner comes first.
#'   * `measure`: the measure's name, and `se`: each estimate's standard error over its splits.
#'   * `positive`, `decision` and the `call`. `predict()` and [lvq_evaluate()] use that `decision`
#'     unless they are given another. [update()] runs the search again.
#' @aliases predict.lvq_tune
#' @seealso [plot.lvq_tune()]
#' @examples
#' set.seed(1)
#' tuned <- lvq_tune(Species ~ ., iris, method = "gmlvq", grid = list(prototypes = 1:2, rank = 1:2))
#' tuned
#' predict(tuned, iris[c(1, 51, 101), ])
#' @export
lvq_tune <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                     weights = NULL, subset = NULL, groups = NULL,
                     na.action = stats::na.pass, # nolint: object_name_linter.
                     grid = NULL, measure = NULL, splits = NULL, positive = NULL,
                     decision = NULL) {
  if (is_model(x)) {
    return(eval(call_from_fit(x, match.call(), names(formals())), parent.frame()))
  }
  arguments <- given_arguments(..., .others = names(formals()))
  inputs <- inputs_in_frame()
  scheme <- optional(read_splits, splits, "splits")
  search <- list(
    grid = grid, measure = measure, splits = scheme, positive = positive, decision = decision
  )
  raw <- study_rows(inputs, arguments, scheme, search)
  found <- search_candidates(raw, arguments, search)
  fit <- fit_model(raw, c(found$best, arguments))
  found$best <- without_groups(found$best)
  tuned <- new_result(c(list(fit = fit), found), "lvq_tune")
  call <- tidy_call(match.call(), inputs, quote(lvq::lvq_tune))
  tuned$call <- call
  call <- c(as.list(call)[!names(call) %in% c("", names(search))], tuned$best)
  # The splits or a transfer may have named them.
  call$groups <- call[["groups"]] %||% raw$carried$groups
  tuned$fit$call <- as.call(c(quote(lvq::lvq), call))
  tuned
}

#' @param raw Raw data from `ready_for_splits()`.
#' @param arguments A named list of model arguments.
#' @param search A list with any of `grid`, `measure`, `splits`, `positive` and `decision`.
#' @return What `lvq_tune()` returns, but for the `fit` and the `call`.
#' @noRd
search_candidates <- function(raw, arguments, search) {
  measure <- read_measure(search, raw$y)
  candidates <- tuning_candidates(raw, arguments, search$grid)
  scored <- is.null(search$measure)
  # Nobody asked for each default candidate's own estimate, so only the choice must be good.
  quick <- scored && is.null(search$grid)
  repeats <- min(4, ceiling(race_rows(quick)[["all"]] / length(raw$y)))
  scheme <- optional(read_splits, search$splits, "splits") %||% inner_splits(raw, repeats)
  # A rough fit can stall where the default one does not, as on nearly identical columns.
  default <- attr(candidates, "default")
  rough <- is.null(search$grid) & !seq_along(candidates) %in% default
  racers <- Map(racing_arguments, lapply(candidates, c, arguments), rough)
  splits <- make_splits(scheme, raw)
  raced <- race(raw, racers, splits, measure, scored, quick, default, progress_wanted(arguments))
  outcome <- raced$outcome
  report_failures(outcome$failure, "candidate")
  report_failures(raced$lost, "split")
  ranking <- order(!is.na(outcome$failure), -outcome$splits, measure$sign * outcome$estimate)
  ranking <- union(raced$winner, ranking)
  results <- `rownames<-`(cbind(candidate_table(candidates), outcome)[ranking, ], NULL)
  list(
    best = candidates[[ranking[1]]], results = results[names(results) != "se"],
    measure = measure$name, se = results$se, positive = measure$positive,
    decision = measure$decision
  )
}

# A transfer's groups and times would keep the place where they were named, with its data.
without_groups <- function(arguments) {
  if (length(grouping_of(arguments$transfer))) arguments$transfer$groups <- list()
  if (is.list(arguments$transfer) && !is.null(arguments$transfer$folds)) {
    arguments$transfer$folds[c("groups", "time")] <- list(list(), NULL)
  }
  arguments
}

# Choosing a transfer for every candidate in every split would multiply the cost by fifty.
racing_arguments <- function(arguments, rough) {
  if (rough) arguments$control$tolerance <- arguments$control[["tolerance"]] %||% rough_tolerance
  if (is_chosen(as_transfer(arguments$transfer %||% "auto"))) arguments$transfer <- "none"
  arguments
}

race_table <- function(tuned) cbind(tuned$results, se = current_result(tuned)$se)

#' @export
print.lvq_tune <- function(x, ...) {
  say(paste0("Tuned LVQ: ", counted(nrow(x$results), "candidate"), ", by ", measure_label(x)))
  print_fields(c(Decision = optional(decision_phrase, x[["decision"]])))
  cat("\n")
  print(utils::head(x$results[names(x$results) != "failure"], 5), digits = 3, row.names = FALSE)
  cat("\nThe first is the simplest that the held-out rows cannot tell from the best.\n\n")
  print(x$fit)
  invisible(x)
}
