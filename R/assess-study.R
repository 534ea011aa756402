# A study is a model, its rows and its splits: what lvq_resample(), lvq_importance(), lvq_select(),
# lvq_gain() and lvq_learning_curve() each judge in their own way.

#' @inheritParams study_rows
#' @param splits,tune,measure,positive,decision As in `lvq_resample()`.
#' @noRd
read_study <- function(inputs, arguments, splits, tune, measure, positive, decision) {
  asked <- list(measure = measure, positive = positive, decision = decision)
  scheme <- read_splits(splits, "splits")
  search <- read_search(tune)
  raw <- study_rows(inputs, arguments, scheme, search)
  judging <- read_judging(asked, raw$y)
  if (!is.null(search)) {
    # A nested search decides the classes as the outer splits do.
    search$positive <- judging$positive
    search$decision <- if (!gives_sets(judging$decision)) judging$decision
    read_measure(search, raw$y)
    tuning_candidates(raw, arguments, search$grid)
  }
  list(
    raw = raw, arguments = arguments, asked = asked, judging = judging, search = search,
    splits = make_splits(scheme, raw)
  )
}

# The arguments of a nested search; NULL without one.
read_search <- function(tune) {
  if (is.list(tune)) {
    check_known(tune, c("grid", "measure", "splits"))
  } else if (check_flag(tune, "tune")) {
    list()
  }
}

check_splits_for_interval <- function(study) {
  if (length(study$splits) < 2) {
    abort("argument", "`splits` must give at least two, for an interval.")
  }
}

# By default it scores the probabilities, which is the less noisy.
study_measure <- function(study) {
  asked <- study$asked
  asked$measure <- asked$measure %||% if (is.ordered(study$raw$y)) "rps" else "log_loss"
  read_measure(asked, study$raw$y)
}

# The arguments that a nested search finds best on some of a study's rows; NULL without a search.
tuned_arguments <- function(study, train, arguments = study$arguments) {
  if (!is.null(study$search)) search_candidates(train, arguments, study$search)$best
}

#' @param study A list from `read_study()`.
#' @param judge A function of a split's training and test rows.
#' @param label A string, for the progress bar.
#' @param fits A number: about how many fits `judge` makes, besides a search.
#' @return A list of the `values` of `judge`, named by their splits' numbers; those `splits`; and
#'   the table of `failures`.
#' @noRd
run_study <- function(study, judge, label) {
  splits <- study$splits
  results <- run_splits(study$raw, splits, judge, label, progress_wanted(study$arguments))
  failures <- report_failures(failure_messages(results), "split")
  empty <- which(vapply(results, function(result) isTRUE(result$no_column), TRUE))
  if (length(empty)) {
    warn(
      "sparsity", "In ", length(empty), " of ", counted(length(splits), "split"), " (",
      listed(empty), "), a model used no column, and gave every row the same probabilities. The ",
      "predictors may say nothing of the class. If they should, lower `sparsity`."
    )
  }
  numbers <- which(!has_failed(results))
  list(
    values = stats::setNames(lapply(results[numbers], `[[`, "value"), numbers),
    splits = splits[numbers], failures = failures
  )
}
