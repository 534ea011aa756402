# A study is a model, its rows and its splits: what lvq_resample(), lvq_importance() and
# lvq_select() each judge in their own way.

read_study <- function(inputs, arguments, splits, tune, positive, decision) {
  scheme <- read_splits(splits, "splits")
  search <- read_tune(tune)
  inputs <- with_groups_of(inputs, c(list(scheme), group_namers(search)))
  raw <- ready_for_splits(read_training_data(inputs, arguments), arguments, scheme)
  judging <- read_judging(list(positive = positive, decision = decision), raw$y)
  list(
    raw = raw, arguments = arguments, judging = judging,
    search = optional(checked_search, search, raw, arguments, judging),
    splits = make_splits(scheme, raw)
  )
}

read_tune <- function(tune) {
  if (!is.list(tune)) {
    return(if (check_flag(tune, "tune")) list())
  }
  check_known(tune, c("grid", "measure", "splits"))
}

# A nested search judges its candidates as the outer splits judge the winner.
checked_search <- function(search, raw, arguments, judging) {
  search$positive <- judging$positive
  search$decision <- if (!gives_sets(judging$decision)) judging$decision
  read_measure(search, raw$y)
  tuning_candidates(raw, arguments, search$grid)
  search
}

# The `fit` of some of a study's rows, and what a nested search found `best`.
study_fit <- function(study, part) {
  if (is.null(study$search)) {
    return(list(fit = fit_model(part, study$arguments)))
  }
  tune_model(part, study$arguments, study$search)
}

# The `values` of `judge`, named by their splits' numbers, and the table of `failures`.
run_study <- function(study, judge, label) {
  note_split_time(study$raw, length(study$splits) * if (is.null(study$search)) 1 else search_fits)
  results <- map_jobs(
    study$splits, split_work(study$raw, judge), label, progress_wanted(study$arguments)
  )
  failures <- report_failures(failure_messages(results), "split")
  numbers <- which(!has_failed(results))
  list(
    values = stats::setNames(lapply(results[numbers], `[[`, "value"), numbers), failures = failures
  )
}

split_work <- function(raw, judge) {
  pack_for_workers(raw, judge)
  function(split) hold_out(raw, split, judge)
}

# One that has an interval. By default it scores the probabilities, which is the less noisy.
study_measure <- function(study, name) {
  ordinal <- is.ordered(study$raw$y)
  if (is.function(name)) refuse_argument("measure", "a measure's name", name)
  read_measure(
    c(study$judging, list(measure = name %||% if (ordinal) "rps" else "log_loss")), study$raw$y
  )
}

print_failures <- function(failures) {
  cat(sprintf("\nSplit %d failed: %s\n", failures$number, failures$message), sep = "")
}
