#' Estimate how well a model predicts, and how stable it is
#'
#' Fits the model on each split's training rows and predicts its test rows. Everything that is
#' learnt from data is learnt inside the split.
#'
#' The rows of one of the `groups` are held out together, and so are [copies of a row][lvq]. A table
#' of counts is held out case by case. A test row whose predictors are all missing is predicted as a
#' typical row, although [predict.lvq()] would give it `NA`.
#'
#' @param x,y A formula and its data; the predictors and the response; or
#'   [a fit and its data][lvq_resample].
#' @param ... Other named arguments of [lvq()], such as `method`.
#' @param formula,data,privileged,weights,subset,groups,na.action As in [lvq()].
#' @param splits A scheme such as [splits_kfold()]; a whole number of folds; a vector with each
#'   row's fold; a list whose elements are training row numbers or `list(train = , test = )`; or a
#'   split or set of splits from the package rsample, made from the same rows.
#' @param tune `TRUE` to run [lvq_tune()] inside each split, or a list of its `grid`, `measure` and
#'   `splits`.
#' @param measure `NULL`, or a function of `truth`, `predicted` and `prob` that returns a mean loss.
#'   It is reported as `"loss"` after the measures of [lvq_measures()], which are always given. The
#'   function does not see the rows' weights.
#' @param positive `NULL`, or the class whose detection is measured, as in [lvq_measures()].
#' @param decision `NULL`, a string or a rule: how a row gets its class, as in [predict.lvq()].
#' @param learner `NULL`, or a function of `train` and `test` that stands in for [lvq()]. See below.
#' @param by `NULL`, a column or a vector, such as sex or centre. The measures are then also given
#'   for the rows of each of its values. The models still learn from all the rows.
#'
#' @section A fit and its data:
#' This holds for every *study*: a function that holds rows out, or [lvq_effects()]. Given a fit and
#' the rows that it learnt from, it repeats the fit's own call: its formula, settings, weights,
#' groups and subset. Any argument that you give beside it replaces the fit's. A result of
#' [lvq_tune()] is tuned again within each split. For a fit from `x` and `y`, give those as
#' `data = x, y = y`.
#'
#' @section Another package's model:
#' A `learner` runs any model on the same splits, so that [lvq_compare()] can test it against an
#' LVQ model. It gets two data frames. `train` has a split's training rows, with all their columns.
#' `test` has its test rows, without the response and the privileged columns. With `x` and `y`, the
#' response is called `y`, or `.y` if a predictor has that name. It must return a matrix of
#' probabilities, with one row for each test row and one column for each class, named by the class.
#'
#' The predicted class is the most probable one, or the median of ordered classes. The measures use
#' the `weights`, but the learner must apply them itself, from a column. If it fails in one split,
#' the call stops. Its intervals are the widest of [confint()][confint.lvq_resample], with an
#' `instability` of 1, and its result has no relevances, prototypes or map.
#'
#' @section A report:
#' The package has an R Markdown template that puts a fit's curves, subgroups, effects, held-out
#' performance and calibration on one HTML page. `by` is optional.
#'
#' ```r
#' rmarkdown::draft("report.Rmd", "model-report", "lvq", edit = FALSE)
#' rmarkdown::render("report.Rmd", params = list(fit = fit, data = patients, by = "sex"))
#' ```
#'
#' @section Parallel work:
#' Under a `future::plan()`, such as `future::plan("multisession")`, a study's fits run on its
#' workers. [set.seed()] gives the same result as in sequence.
#'
#' @return A list of class `lvq_resample`, with
#'   * `measures`: a data frame of the measures of [lvq_measures()]. `estimate` pools all held-out
#'     rows, and `sd` is the standard deviation over splits. Splits share training rows, so `sd` is
#'     no standard error: [confint()][confint.lvq_resample] gives intervals.
#'   * `by`: with `by`, a data frame of each of its values' `rows`, and each `measure` with its
#'     `estimate`, `lower` and `upper`. Draw it with `plot(result, "by")`.
#'   * `by_split`: a matrix of each split's measures.
#'   * `predictions`: a data frame of the held-out rows, with their `split`, their `row` in the
#'     data, `truth`, `predicted`, `weights` and the matrix `prob`. Also each row's `group`, and
#'     the matrix `set`, if there are groups or sets. For a table of counts, `row` numbers the
#'     cases here and in `splits`, and `table_row` is the row of the table.
#'   * `confusion`: a table of truth against prediction, in weighted rows, summed over repeats.
#'   * `relevances`: a data frame with the `mean` and `sd` over the fits of each column's share of
#'     the effect, as in [relevances()]. `effects_by_split` is the matrix of each fit's shares.
#'     `terms` gives each column's term, and `ranked_names` the name under which it is plotted.
#'   * `map`: a matrix with the place of each of the `predictions` on two axes.
#'   * `tuning`: with `tune`, a data frame of the arguments that each `split` chose.
#'   * `prototypes`: data frames `mean` and `sd`. Each prototype of the first fit is matched with
#'     the nearest of its class in each other fit.
#'   * `splits`: each split's `train` and `test` row numbers.
#'   * `failures`: a data frame of the splits that failed, which are left out with a warning.
#'   * `positive`, `decision`, and the `instability` and `drift` that widen the intervals.
#' @seealso [plot.lvq_resample()], [lvq_compare()], [lvq_decision()], [lvq_evaluate()]
#' @examples
#' set.seed(1)
#' fit <- lvq(Species ~ ., iris)
#' lvq_resample(fit, iris, splits = splits_kfold(5, repeats = 2))
#'
#' # Logistic regression on the same folds
#' folds <- rep_len(1:5, nrow(infert))
#' model <- case ~ spontaneous + induced + age
#' logistic <- function(train, test) {
#'   risk <- predict(glm(model, binomial, train), test, type = "response")
#'   cbind(`0` = 1 - risk, `1` = risk)
#' }
#' lvq_compare(
#'   lvq_resample(model, infert, splits = folds),
#'   lvq_resample(model, infert, splits = folds, learner = logistic), measure = "log_loss"
#' )
#' @export
lvq_resample <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                         weights = NULL, subset = NULL, groups = NULL,
                         na.action = stats::na.pass, # nolint: object_name_linter.
                         splits = splits_kfold(), tune = FALSE, measure = NULL, positive = NULL,
                         decision = NULL, learner = NULL, by = NULL) {
  if (is_model(x)) {
    return(eval(call_from_fit(x, match.call(), names(formals())), parent.frame()))
  }
  arguments <- given_arguments(..., .others = names(formals()))
  if (!is.null(learner)) check_learner(learner, arguments, tune, decision)
  inputs <- inputs_in_frame()
  study <- read_study(inputs, arguments, splits, tune, measure, positive, decision)
  by <- rlang::enquo(by)
  if (!rlang::quo_is_null(by)) {
    frame <- optional(as_frame, inputs$data %||% inputs$x, "data")
    study$by <- read_by(by, frame %||% new_frame(list(), study$raw$size))
  }
  check_loss_is_average(measure, study$raw$y)
  if (!is.null(measure)) {
    check_measure(measure, c(study$judging, ordinal = is.ordered(study$raw$y)))
  }
  with_measures_by(if (is.null(learner)) {
    resample_result(run_study(study, resampling_judge(study), "Resampling"), study)
  } else {
    resample_learner(study, learner)
  })
}

# Nothing shows how far an outside model moves with its training rows, so it may be the most.
resample_learner <- function(study, learner) {
  judge <- learner_judge(learner, study$judging$decision)
  results <- run_splits(
    study$raw, study$splits, judge, "Resampling", progress_wanted(study$arguments)
  )
  failed <- which(has_failed(results))[1]
  if (!is.na(failed)) {
    abort("resample", "In split ", failed, ", the `learner` ", results[[failed]]$failure)
  }
  helds <- stats::setNames(lapply(results, `[[`, "value"), seq_along(results))
  fields <- resampled_evidence(helds, study, report_failures(failure_messages(results), "split"))
  new_result(c(fields, instability = 1, outside = TRUE), "lvq_resample")
}

resampling_judge <- function(study) {
  probes <- probe_rows(study$raw)
  function(train, test) {
    best <- tuned_arguments(study, train)
    fit <- fit_model(train, c(best, study$arguments), record = FALSE)
    x <- model_rows(encode(fit$design, test$frame), fit)
    # What only widens an interval or draws a map must not fail the split.
    views <- tryCatch(split_views(fit, x, probes, study$judging), lvq_error = function(error) NULL)
    held <- new_held(fit, x, test, study$judging$decision)
    c(list(held = held, best = best), views, fit_digest(fit, train))
  }
}

# The probabilities and rates of the probe rows, and the places of those and the test rows on the
# fit's map.
split_views <- function(fit, x, probes, judging) {
  probe <- model_rows(encode(fit$design, probes$frame), fit)
  axes <- cbind(leading_axes(fit$model, 2), 0)[, 1:2, drop = FALSE]
  rows <- scored_rows(new_held(fit, probe, probes, judging$decision), judging$positive)
  list(
    probe = rows$prob,
    rates = if (length(rows$positive)) vapply(boundary_measures, estimate_of, 1, rows),
    map = lapply(list(probes = probe, rows = x), function(own) {
      core_project(model_points(fit$model, own), axes)
    })
  )
}

# Each fit has its own axes. They are turned and scaled so that the probe rows lie as near as they
# can to where the first fit has them.
aligned_maps <- function(maps) {
  unit <- function(map) sqrt(mean(map$probes^2)) + 1e-300
  do.call(rbind, lapply(unname(maps), function(map) {
    turn <- svd(crossprod(map$probes, maps[[1]]$probes))
    map$rows %*% tcrossprod(turn$u, turn$v) / unit(map)
  }))
}

fit_digest <- function(fit, train) {
  some <- sampled_rows(train, limits$ranking_rows)
  x <- model_rows(encode(fit$design, some$frame), fit)
  by_column <- function(values) stats::setNames(values, fit$design$columns)
  list(
    effects = by_column(column_effects(fit, fit$design, x, some$weights)),
    ranked_names = by_column(ranked_names(fit$design)),
    terms = by_column(term_labels(fit$design)[fit$design$term]),
    prototypes = prototype_matrix(fit), class = fit$model$class, scale = fit$scaler$scale
  )
}

# What every resampling has. `helds` are the splits' held-out rows, named by the splits' numbers.
resampled_evidence <- function(helds, study, failures) {
  judging <- study$judging
  judging$loss <- optional(lean_closure, judging$loss)
  held <- pool(helds)
  split <- rep(as.integer(names(helds)), vapply(helds, nrow, 1L))
  held <- new_frame(c(list(split = split), held), nrow(held))
  held <- with_by(held, study[["by"]][held[["table_row"]] %||% held$row])
  evidence <- new_evidence(held, judging, study$raw)
  by_split <- do.call(rbind, lapply(helds, function(held) {
    all_estimates(scored_rows(held, judging$positive, judging$loss))
  }))
  evidence$measures$sd <- unname(apply(by_split, 2, stats::sd, na.rm = TRUE))
  rows <- function(split) lapply(split[c("train", "test")], function(at) study$raw$row[at])
  c(list(
    measures = evidence$measures, by_split = by_split, predictions = evidence$predictions,
    confusion = evidence$confusion, unit = evidence$unit, splits = lapply(study$splits, rows),
    failures = failures
  ), judging)
}

resample_result <- function(outcome, study) {
  digests <- outcome$values
  each <- function(name) Filter(Negate(is.null), lapply(digests, `[[`, name))
  effects <- stacked_relevances(each("effects"))
  by_column <- function(name) unlist(unname(each(name)))[colnames(effects)]
  new_result(c(resampled_evidence(each("held"), study, outcome$failures), list(
    relevances = relevance_spread(effects), prototypes = prototype_spread(digests, study$raw$y),
    terms = by_column("terms"), effects_by_split = effects,
    ranked_names = by_column("ranked_names"),
    map = if (length(each("map")) == length(digests)) aligned_maps(each("map")),
    tuning = if (length(each("best"))) {
      cbind(split = as.integer(names(digests)), candidate_table(each("best")))
    },
    instability = instability_of(each("probe"), outcome$splits),
    drift = drift_of(each("rates"), outcome$splits)
  )), "lvq_resample")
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
    colnames(values) <- make.unique(c(".class", colnames(reference$prototypes)))[-1]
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
    "Resampled ", if (isTRUE(x[["outside"]])) "learner" else "LVQ", ": ",
    counted(nrow(x$by_split), "split"), ", ",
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
  print_failures(x$failures)
  invisible(x)
}
