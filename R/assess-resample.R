#' Estimate how well a model predicts, and how stable it is
#'
#' Fits the model on each split's training rows and predicts its test rows. Everything that is
#' learnt from data is learnt inside the split: scaling, the filling of gaps, tuning, the transfer
#' and the probabilities.
#'
#' A row is held out whole, whatever its weight, so expand a table of counts to one row a case
#' first. A test row without any value is judged as the mean row, where [predict.lvq()] would give
#' `NA`.
#'
#' @inheritParams lvq
#' @param ... Other named arguments of [lvq()], such as `method`.
#' @param splits A scheme such as [splits_kfold()]; a whole number of folds; a vector with each
#'   row's fold; or a list whose elements are training row numbers or `list(train = , test = )`.
#' @param tune `TRUE` to run [lvq_tune()] inside each split, or a list of its `grid`, `measure` and
#'   `splits`.
#'
#' @section Parallel work:
#' Under a `future::plan()`, such as `future::plan("multisession")`, the fits run on its workers.
#' [set.seed()] gives the same result as in sequence.
#'
#' @return A list of class `lvq_resample`, with
#'   * `measures`: a data frame of the measures of [lvq_measures()]. `estimate` pools all held-out
#'     rows, and `sd` is the standard deviation over splits. Splits share training rows, so `sd` is
#'     no standard error.
#'   * `by_split`: a matrix of each split's measures.
#'   * `predictions`: a data frame of the held-out rows, with their `split`, their `row` in the
#'     data, `truth`, `predicted`, `weights` and the matrix `prob`.
#'   * `confusion`: a table of truth against prediction, in weighted rows.
#'   * `relevances`: a data frame with each column's `mean` and `sd` over the fits; `NULL` for
#'     methods that learn none. Local metrics are averaged.
#'   * `prototypes`: data frames `mean` and `sd`. Each prototype of the first fit is matched with
#'     the nearest of its class in each other fit.
#'   * `splits`: each split's `train` and `test` row numbers.
#'   * `failures`: a data frame of the splits that failed, which are left out with a warning.
#' @seealso [plot.lvq_resample()]
#' @examples
#' set.seed(1)
#' result <- lvq_resample(Species ~ ., iris, splits = splits_kfold(5, repeats = 2))
#' result
#' result$relevances
#' @export
lvq_resample <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                         weights = NULL, subset = NULL,
                         na.action = stats::na.pass, # nolint: object_name_linter.
                         splits = splits_kfold(), tune = FALSE) {
  arguments <- given_arguments(..., .others = names(formals()))
  scheme <- read_splits(splits, "splits")
  search <- read_tune(tune)
  groups <- c(grouping_of(scheme), grouping_of(arguments$transfer), search_groups(search))
  raw <- ready_for_splits(raw_data_of(environment(), groups), arguments, scheme)
  if (!is.null(search)) tuning_candidates(raw, arguments, search$grid)
  splits <- make_splits(scheme, raw)
  work <- resampling_work(raw, arguments, search)
  resample_result(map_jobs(splits, work, "Resampling", progress_wanted(arguments)), splits, raw)
}

read_tune <- function(tune) {
  if (!is.list(tune)) {
    return(if (check_flag(tune, "tune")) list())
  }
  check_known(tune, c("grid", "measure", "splits"))
}

resampling_work <- function(raw, arguments, search) {
  pack_for_workers(raw, arguments, search)
  judge <- function(part, test) {
    tuned <- if (!is.null(search)) tune_model(part, arguments, search)
    fit <- tuned$fit %||% fit_model(part, arguments)
    c(list(held = held_rows(fit, test)), fit_digest(fit))
  }
  function(split) hold_out(raw, split, judge)
}

fit_digest <- function(fit) {
  list(
    relevances = if (learns_metric(fit)) mean_relevances(fit),
    prototypes = prototype_matrix(fit), class = fit$model$class, scale = fit$scaler$scale
  )
}

resample_result <- function(results, splits, raw) {
  failures <- report_failures(failure_messages(results), "split")
  numbers <- which(!has_failed(results))
  digests <- lapply(results[numbers], `[[`, "value")
  helds <- lapply(digests, `[[`, "held")
  held <- pool(helds)
  by_split <- do.call(rbind, lapply(helds, held_measures))
  rownames(by_split) <- numbers
  sizes <- vapply(helds, nrow, 1L)
  structure(
    list(
      measures = data.frame(
        measure = colnames(by_split), estimate = held_measures(held),
        sd = apply(by_split, 2, stats::sd, na.rm = TRUE), row.names = NULL
      ),
      by_split = by_split,
      predictions = new_frame(c(list(split = rep(numbers, sizes)), held), nrow(held)),
      confusion = as.table(tapply(held$weights, held[c("truth", "predicted")], sum, default = 0)),
      relevances = relevance_spread(digests),
      prototypes = prototype_spread(digests, raw$y),
      splits = lapply(splits, function(s) list(train = raw$row[s$train], test = raw$row[s$test])),
      failures = failures
    ),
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

relevance_spread <- function(digests) {
  values <- Filter(Negate(is.null), lapply(digests, `[[`, "relevances"))
  if (length(values)) {
    # A flag that a fit did not add has no relevance in it.
    columns <- unique(unlist(lapply(values, names)))
    whole <- function(own) replace(numeric(length(columns)), match(names(own), columns), own)
    data.frame(column = columns, array_spread(lapply(values, whole)))
  }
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
    counted(nrow(x$predictions), "held-out prediction"), "\n\n",
    sep = ""
  )
  print(x$measures, digits = 3, row.names = FALSE)
  if (nrow(x$confusion) <= 10) {
    cat("\n")
    print(x$confusion)
  }
  for (i in seq_len(nrow(x$failures))) {
    cat("\nSplit ", x$failures$number[i], " failed: ", x$failures$message[i], "\n", sep = "")
  }
  invisible(x)
}
