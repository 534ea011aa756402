#' Estimate how well a model predicts, and how stable it is
#'
#' Fits the model on each split's training rows and predicts its test rows. Everything that is
#' learnt from data is learnt inside the split: scaling, the filling of gaps, tuning, the transfer
#' and the probabilities.
#'
#' A row is held out whole, whatever its weight, so expand a table of counts to one row a case
#' first; a warning says when the rows look like one. A test row without any value is judged as the
#' mean row, where [predict.lvq()] would give `NA`.
#'
#' @inheritParams lvq
#' @param ... Other named arguments of [lvq()], such as `method`.
#' @param splits A scheme such as [splits_kfold()]; a whole number of folds; a vector with each
#'   row's fold; a list whose elements are training row numbers or `list(train = , test = )`; or a
#'   split or set of splits from the package rsample, made from the same rows.
#' @param tune `TRUE` to run [lvq_tune()] inside each split, or a list of its `grid`, `measure` and
#'   `splits`.
#' @param positive `NULL`, or the label of the class whose detection is measured. With two classes
#'   it is by default the second level, as in [glm()]. With more, it may be several labels.
#' @param decision `NULL`, a string or a rule: how a row gets its class, as in [predict.lvq()].
#'
#' @section Parallel work:
#' Under a `future::plan()`, such as `future::plan("multisession")`, the fits run on its workers.
#' [set.seed()] gives the same result as in sequence.
#'
#' @return A list of class `lvq_resample`, with
#'   * `measures`: a data frame of the measures of [lvq_measures()]. `estimate` pools all held-out
#'     rows, and `sd` is the standard deviation over splits. Splits share training rows, so `sd` is
#'     no standard error: [confint()][confint.lvq_resample] gives intervals.
#'   * `by_split`: a matrix of each split's measures.
#'   * `predictions`: a data frame of the held-out rows, with their `split`, their `row` in the
#'     data, `truth`, `predicted`, `weights` and the matrix `prob`. Also each row's `group`, and
#'     the matrix `set`, if there are groups or sets.
#'   * `confusion`: a table of truth against prediction, in weighted rows, summed over repeats.
#'   * `relevances`: a data frame with each column's `mean` and `sd` over the fits; `NULL` for
#'     methods that learn none. Local metrics are averaged. `relevances_by_split` is the matrix of
#'     each fit's.
#'   * `tuning`: with `tune`, a data frame of the arguments that each `split` chose.
#'   * `prototypes`: data frames `mean` and `sd`. Each prototype of the first fit is matched with
#'     the nearest of its class in each other fit.
#'   * `splits`: each split's `train` and `test` row numbers.
#'   * `failures`: a data frame of the splits that failed, which are left out with a warning.
#'   * `positive`, `decision`, and the `instability` that widens the intervals.
#' @seealso [plot.lvq_resample()], [lvq_compare()], [lvq_decision()], [lvq_evaluate()]
#' @examples
#' set.seed(1)
#' result <- lvq_resample(Species ~ ., iris, splits = splits_kfold(5, repeats = 2))
#' result
#' result$relevances
#' @export
lvq_resample <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                         weights = NULL, subset = NULL,
                         na.action = stats::na.pass, # nolint: object_name_linter.
                         splits = splits_kfold(), tune = FALSE, positive = NULL, decision = NULL) {
  arguments <- given_arguments(..., .others = names(formals()))
  scheme <- read_splits(splits, "splits")
  search <- read_tune(tune)
  groups <- c(grouping_of(scheme), grouping_of(arguments$transfer), search_groups(search))
  raw <- ready_for_splits(raw_data_of(environment(), groups), arguments, scheme)
  judging <- read_judging(list(positive = positive, decision = decision), raw$y)
  if (!is.null(search)) search <- checked_search(search, raw, arguments, judging)
  splits <- make_splits(scheme, raw)
  work <- resampling_work(raw, arguments, search, judging$decision)
  results <- map_jobs(splits, work, "Resampling", progress_wanted(arguments))
  resample_result(results, splits, raw, judging)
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

resampling_work <- function(raw, arguments, search, decision) {
  pack_for_workers(raw, arguments, search, decision)
  probes <- probe_rows(raw)
  judge <- function(part, test) {
    tuned <- if (!is.null(search)) tune_model(part, arguments, search)
    fit <- tuned$fit %||% fit_model(part, arguments)
    # A row outside the split, which this fit need not be able to read, must not fail it.
    probe <- tryCatch(held_rows(fit, probes)$prob, lvq_error = function(error) NULL)
    c(
      list(held = held_rows(fit, test, decision), best = tuned$best, probe = probe), fit_digest(fit)
    )
  }
  function(split) hold_out(raw, split, judge)
}

fit_digest <- function(fit) {
  list(
    relevances = if (learns_metric(fit)) mean_relevances(fit),
    prototypes = prototype_matrix(fit), class = fit$model$class, scale = fit$scaler$scale
  )
}

resample_result <- function(results, splits, raw, judging) {
  failures <- report_failures(failure_messages(results), "split")
  numbers <- which(!has_failed(results))
  digests <- stats::setNames(lapply(results[numbers], `[[`, "value"), numbers)
  each <- function(name) Filter(Negate(is.null), lapply(digests, `[[`, name))
  held <- pool(each("held"))
  split <- rep(numbers, vapply(each("held"), nrow, 1L))
  evidence <- new_evidence(new_frame(c(list(split = split), held), nrow(held)), judging)
  by_split <- do.call(rbind, lapply(each("held"), function(held) {
    all_estimates(scored_rows(held, judging$positive))
  }))
  evidence$measures$sd <- unname(apply(by_split, 2, stats::sd, na.rm = TRUE))
  relevances <- stacked_relevances(each("relevances"))
  structure(
    c(list(
      measures = evidence$measures, by_split = by_split, predictions = evidence$predictions,
      confusion = evidence$confusion,
      relevances = optional(relevance_spread, relevances),
      prototypes = prototype_spread(digests, raw$y),
      splits = lapply(splits, function(s) list(train = raw$row[s$train], test = raw$row[s$test])),
      failures = failures, relevances_by_split = relevances,
      tuning = if (length(each("best"))) cbind(split = numbers, candidate_table(each("best"))),
      instability = instability_of(each("probe"), splits[numbers])
    ), judging),
    class = "lvq_resample"
  )
}

# The mean and standard deviation of some arrays of one shape.
array_spread <- function(arrays) {
  count <- Reduce(`+`, lapply(arrays, Negate(is.na)))
  total <- function(items) Reduce(`+`, lapply(items, function(item) replace(item, is.na(item), 0)))
  mean <- total(arrays) / count
  list(mean = mean, sd = sqrt(total(lapply(arrays, function(a) (a - mean)^2)) / (count - 1)))
}

# One row a fit. A flag that a fit did not add has no relevance in it.
stacked_relevances <- function(values) {
  columns <- unique(unlist(lapply(values, names)))
  zeros <- stats::setNames(numeric(length(columns)), columns)
  do.call(rbind, lapply(values, function(own) replace(zeros, match(names(own), columns), own)))
}

relevance_spread <- function(relevances) {
  data.frame(column = colnames(relevances), array_spread(asplit(unname(relevances), 1)))
}

prototype_spread <- function(digests, y) {
  classes <- vapply(digests, function(digest) length(unique(digest$class)), 1L)
  reference <- digests[[which.max(classes)]]
  spread <- array_spread(lapply(digests, matched_prototypes, reference))
  class <- new_factor(reference$class, levels(y), is.ordered(y))
  lapply(spread, function(values) {
    colnames(values) <- colnames(reference$prototypes)
    data.frame(.class = class, values, check.names = FALSE, row.names = NULL)
  })
}

matched_prototypes <- function(digest, reference) {
  columns <- match(colnames(reference$prototypes), colnames(digest$prototypes))
  values <- digest$prototypes[, columns, drop = FALSE]
  nearest <- vapply(seq_along(reference$class), function(k) {
    same <- which(digest$class == reference$class[k])
    offsets <- (t(values[same, , drop = FALSE]) - reference$prototypes[k, ]) / reference$scale
    same[which.min(colSums(offsets^2, na.rm = TRUE))][1]
  }, 1L)
  unname(values[nearest, , drop = FALSE])
}

#' @export
print.lvq_resample <- function(x, ...) {
  cat(
    "Resampled LVQ: ", counted(nrow(x$by_split), "split"), ", ",
    counted(nrow(x$predictions), "held-out prediction"), "\n",
    sep = ""
  )
  print_evidence(x, "the performance of models trained like these on further rows like these")
  if (!is.null(x$tuning)) {
    chosen <- sort(table(candidate_labels(x$tuning[-1])), decreasing = TRUE)
    say(
      "", paste0("Tuning chose: ", paste0(names(chosen), " (", chosen, ")", collapse = "; "), ".")
    )
  }
  for (i in seq_len(nrow(x$failures))) {
    cat("\nSplit ", x$failures$number[i], " failed: ", x$failures$message[i], "\n", sep = "")
  }
  invisible(x)
}
