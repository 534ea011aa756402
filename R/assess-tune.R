#' Choose a model's settings by cross-validation
#'
#' Races candidates over the splits: after each round the poorer ones are dropped, so most of the
#' time goes to the good ones. The best is then fitted to all the rows.
#'
#' By default it searches global and local metrics, the number of prototypes, the rank and the
#' penalty, within what the number of rows can support. An argument that you give is not searched.
#' Under `transfer = "auto"`, the race runs without the privileged columns, and the final fit
#' chooses the transfer.
#'
#' The winner's measure is optimistic, because it was chosen for it. For a fair estimate use
#' `lvq_resample(tune = TRUE)`.
#'
#' @inheritParams lvq_resample
#' @param ... For `lvq_tune()`, other named arguments of [lvq()], which all candidates share. For
#'   `predict()`, the arguments of [predict.lvq()].
#' @param grid `NULL`; a data frame with one row a candidate and one column an argument of [lvq()],
#'   where `NA` is the default; or a named list of values, to try in all combinations.
#' @param measure `NULL` for accuracy, or MAE if the response is ordered; the name of a measure of
#'   [lvq_measures()]; or a function of `truth`, `predicted` and `prob` that returns a loss.
#' @param splits `NULL` for five folds, repeated more often the fewer the rows. Otherwise as in
#'   [lvq_resample()].
#' @param object A result of `lvq_tune()`.
#' @inheritSection lvq_resample Parallel work
#' @return A list of class `lvq_tune`, which [predict()], [summary()], [coef()], [prototypes()] and
#'   [relevances()] take like a fit. It has
#'   * `fit`: the best model, fitted to all the rows.
#'   * `best`: a named list of its searched arguments.
#'   * `results`: a data frame with each candidate's arguments, the number of `splits` that it ran
#'     on, its `estimate` of the measure on those, and any `failure`. The best comes first.
#'   * `measure`: the measure's name.
#' @seealso [plot.lvq_tune()]
#' @examples
#' set.seed(1)
#' tuned <- lvq_tune(Species ~ ., iris, grid = list(prototypes = 1:2, penalty = c(3, 30)))
#' tuned
#' predict(tuned, iris[c(1, 51, 101), ])
#' @export
lvq_tune <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                     weights = NULL, subset = NULL,
                     na.action = stats::na.pass, # nolint: object_name_linter.
                     grid = NULL, measure = NULL, splits = NULL) {
  arguments <- given_arguments(..., .others = names(formals()))
  scheme <- optional(read_splits, splits, "splits")
  search <- list(grid = grid, measure = measure, splits = scheme)
  raw <- raw_data_of(environment(), c(search_groups(search), grouping_of(arguments$transfer)))
  tuned <- tune_model(ready_for_splits(raw, arguments, scheme), arguments, search)
  call <- tidy_call(match.call(), raw, inherits(x, "formula"), inherits(y, "formula"))
  call <- c(as.list(call)[!names(call) %in% c("", names(search))], tuned$best)
  # The call no longer names the groups, so a dot in its formula would make them predictors.
  if (length(raw$grouping) && !is.null(raw$formula)) {
    tuned$fit$formula <- without_columns(
      raw$formula, setdiff(raw$grouping, tuned$fit$design$needs)
    )
    call$formula <- lean_argument(tuned$fit$formula, "formula")
  }
  tuned$fit$call <- as.call(c(quote(lvq::lvq), call))
  tuned
}

#' @param raw Raw data from `ready_for_splits()`.
#' @param arguments A named list of model arguments.
#' @param search A list with any of `grid`, `measure` and `splits`.
#' @noRd
tune_model <- function(raw, arguments, search) {
  measure <- read_measure(search$measure, is.ordered(raw$y))
  candidates <- tuning_candidates(raw, arguments, search$grid)
  repeats <- min(4, ceiling(2000 / length(raw$y)))
  scheme <- optional(read_splits, search$splits, "splits") %||% inner_splits(raw, repeats)
  racers <- lapply(candidates, function(candidate) racing_arguments(c(candidate, arguments)))
  outcome <- race(raw, racers, make_splits(scheme, raw), measure, progress_wanted(arguments))
  report_failures(outcome$failure, "candidate")
  ranking <- order(!is.na(outcome$failure), -outcome$splits, measure$sign * outcome$estimate)
  best <- candidates[[ranking[1]]]
  results <- `rownames<-`(cbind(candidate_table(candidates), outcome)[ranking, ], NULL)
  structure(
    list(
      fit = fit_model(raw, c(best, arguments)), best = best, results = results,
      measure = measure$name
    ),
    class = "lvq_tune"
  )
}

# Choosing a transfer for every candidate in every split would multiply the cost by fifty.
racing_arguments <- function(arguments) {
  transfer <- arguments$transfer %||% "auto"
  if (identical(if (is.list(transfer)) transfer$name else transfer, "auto")) {
    arguments$transfer <- "none"
  }
  arguments
}

race <- function(raw, racers, splits, measure, progress) {
  results <- rep(list(list()), length(racers))
  outcome <- data.frame(
    splits = integer(length(racers)), estimate = NA_real_, failure = NA_character_
  )
  alive <- seq_along(racers)
  work <- racing_work(raw, racers, splits, measure$prob)
  rounds <- race_rounds(splits)
  for (i in seq_along(rounds)) {
    jobs <- expand.grid(split = rounds[[i]], racer = alive)
    label <- paste("Tuning, round", i, "of", length(rounds))
    found <- map_jobs(Map(c, jobs$racer, jobs$split), work, label, progress)
    results[alive] <- Map(c, results[alive], split(found, factor(jobs$racer, alive)))
    outcome[alive, ] <- standings(results[alive], measure)
    alive <- alive[is.na(outcome$failure[alive])]
    if (!length(alive)) break
    kept <- max(3, ceiling(length(alive) / 2))
    alive <- utils::head(alive[order(measure$sign * outcome$estimate[alive])], kept)
  }
  outcome
}

racing_work <- function(raw, racers, splits, link) {
  pack_for_workers(raw, racers, splits, link)
  function(job) {
    hold_out(raw, splits[[job[2]]], function(part, test) {
      held_rows(fit_model(part, racers[[job[1]]], link), test)
    })
  }
}

# The first round ends once enough rows have been held out to tell the poor candidates, and each
# later one doubles the splits.
race_rounds <- function(splits) {
  tests <- lapply(splits, `[[`, "test")
  first <- which(cumsum(lengths(tests)) >= min(600, length(unique(unlist(tests)))))[1]
  unname(split(seq_along(splits), pmax(0, ceiling(log2(seq_along(splits) / first)))))
}

# A split that no candidate can fit counts against none of them.
standings <- function(results, measure) {
  failed <- lapply(results, has_failed)
  usable <- !Reduce(`&`, failed)
  if (!any(usable)) usable[] <- TRUE
  do.call(rbind, lapply(results, function(own) {
    failure <- stats::na.omit(failure_messages(own[usable]))[1]
    helds <- lapply(own[usable], `[[`, "value")
    estimate <- if (is.na(failure)) measure$value(pool(helds)) else NA_real_
    data.frame(splits = sum(usable), estimate = estimate, failure = failure)
  }))
}

#' @rdname lvq_tune
#' @export
predict.lvq_tune <- function(object, ...) predict(as_fit(object), ...)

#' @export
coef.lvq_tune <- function(object, ...) coef(as_fit(object))

#' @export
formula.lvq_tune <- function(x, ...) formula(as_fit(x))

#' @export
nobs.lvq_tune <- function(object, ...) nobs(as_fit(object))

#' @export
summary.lvq_tune <- function(object, ...) summary(as_fit(object), ...)

#' @export
print.lvq_tune <- function(x, ...) {
  cat("Tuned LVQ: ", counted(nrow(x$results), "candidate"), ", by ", x$measure, "\n\n", sep = "")
  print(utils::head(x$results[names(x$results) != "failure"], 5), digits = 3, row.names = FALSE)
  cat("\n")
  print(x$fit)
  invisible(x)
}
