# The one way in which anything is judged on rows that it has not seen.

#' Learn on each split's training rows and judge on its test rows
#' @param data Raw or encoded data.
#' @param splits A list from `make_splits()`.
#' @param judge A function of the training and the test data. If there are candidates, it also gets
#'   one of them and the `design` of the training rows.
#' @param label A string, for the progress bar.
#' @param progress `NULL` or a flag.
#' @param candidates `NULL`, or a list. Each is then a job of its own in every split.
#' @param remote A flag: may the jobs go to other processes?
#' @return A list of what `hold_out()` gives, split by split, and within each by candidate.
#' @noRd
run_splits <- function(data, splits, judge, label, progress, candidates = NULL, remote = TRUE) {
  jobs <- expand.grid(candidate = seq_len(max(1, length(candidates))), split = seq_along(splits))
  work <- split_work(data, splits, judge, candidates)
  map_jobs(Map(c, jobs$candidate, jobs$split), work, label, progress, remote)
}

split_work <- function(data, splits, judge, candidates) {
  pack_for_workers(data, splits, judge, candidates)
  fold <- NULL
  at <- 0
  function(job) {
    # The candidates of one split come together.
    if (at != job[2]) fold <<- new_fold(data, splits[[at <<- job[2]]], !is.null(candidates))
    if (is.null(candidates)) {
      hold_out(fold, judge)
    } else {
      hold_out(fold, judge, candidates[[job[1]]], fold$design)
    }
  }
}

#' The `train` and `test` rows of a split
#' @param data Raw or encoded data.
#' @param split A list with the places of each.
#' @param prepared A flag: is the `design` of the training rows wanted, for several models to share?
#'   If it cannot be learnt, each model is left to report why.
#' @noRd
new_fold <- function(data, split, prepared = FALSE) {
  stopifnot(!split$test %in% split$train)
  train <- data_rows(data, split$train)
  test <- replace(data_rows(data, split$test), "unlabelled", NULL)
  train$unlabelled <- optional_rows(data$unlabelled, may_teach(data$unlabelled, split, test))
  design <- if (prepared) tryCatch(quietly(ordinary_design(train)), lvq_error = function(e) NULL)
  declared(list(train = train, test = test, design = design))
}

# A list with the `value` of `judge`, or the message of its `failure`: an error ends this split
# alone. Remarks are silenced, since they would repeat those about the whole table, but it notes
# whether a model had `no_column`.
hold_out <- function(fold, judge, ...) {
  no_column <- FALSE
  note <- function(warning) no_column <<- TRUE
  judged <- function() judge(fold$train, fold$test, ...)
  tryCatch(
    list(
      value = quietly(withCallingHandlers(judged(), lvq_warning_sparsity = note)),
      no_column = no_column
    ),
    error = function(error) list(failure = conditionMessage(error))
  )
}

# The unlabelled rows that say nothing of the test rows: none of their groups, or from their time
# on.
may_teach <- function(unlabelled, split, test) {
  related <- if (is.null(unlabelled$groups)) FALSE else unlabelled$groups %in% test$groups
  which(!unlabelled$row %in% split$barred & !related)
}

has_failed <- function(results) !is.na(failure_messages(results))

failure_messages <- function(results) {
  vapply(results, function(result) result$failure %||% NA_character_, "")
}

#' Warn of the splits or candidates that failed, or stop if all did
#' @param failures A character vector with each one's message, `NA` where it worked.
#' @param noun A string: what they are called.
#' @noRd
report_failures <- function(failures, noun) {
  failed <- which(!is.na(failures))
  if (length(failed) == length(failures)) {
    abort("resample", "Every ", noun, " failed. The first said: ", failures[1])
  }
  if (length(failed)) {
    warn(
      "resample", counted(length(failed), noun), " of ", length(failures), " failed (",
      listed(failed), "); the others are kept. The first said: ", failures[failed[1]]
    )
  }
  data.frame(number = failed, message = failures[failed])
}

print_failures <- function(failures, noun = "Split") {
  cat(sprintf("\n%s %d failed: %s\n", noun, failures$number, failures$message), sep = "")
}
