#' Effects of the predictors on the probabilities, with intervals
#'
#' Fits the model, and gives the table of effects that a paper needs: "going from no diabetes to
#' diabetes raises the probability of fair or worse health by 0.14 \[0.10, 0.18\]". These are
#' average marginal effects. One predictor is set to a value in every row, the others keep their own
#' values, and the predicted probabilities are averaged.
#'
#' A factor goes from its first level to each of the others. A number goes from its lower quartile
#' to its upper, or if those are equal, between that value and the median of the other values. That
#' one step misses what happens outside it, so look at the whole curve with `plot(result$model,
#' "effects", data = data)`. To compare ranges of your own, put the number in the data as a factor
#' made by [cut()]. A predictor changes in all the terms that use it, such as `log(age)` and
#' `age:sex`. The average is over a sample of at most 5,000 rows, and over fewer if there are
#' hundreds of predictors.
#'
#' **An effect is not a causal effect.** It compares rows that are alike in the other predictors of
#' this model, and does not say what an intervention would do.
#'
#' @section Which model:
#' A model that predicts well is regularised. That shrinks its effects, some of them to exactly 0,
#' and resampling would only repeat the error. So the estimates come from a second, looser model. It
#' uses the likelihood rule, keeps every predictor, and has little regularisation, no class weights
#' and no privileged columns. It has one prototype a class, unless [`method = "auto"`][auto] finds a
#' larger size to be better by three standard errors. If you ask for `"auto"`, it keeps your
#' `scale`, `curves` and `flag_missing`. The effects in the model that you asked for are given
#' beside these, and the print says where they differ much.
#'
#' @section The intervals:
#' The rows, or whole `groups`, are drawn with replacement 100 times. The looser model is refitted
#' to each draw, starting from its fit to all the rows, and the interval is the estimate plus or
#' minus a quantile of the t distribution times the bootstrap standard error. Its width varies by
#' about 7% with the seed, so do not rest a claim on a limit that is near 0. Counts in `weights` are
#' drawn case by case, and sampling weights go with their rows.
#'
#' A level that fewer than ten rows or groups have gets no interval.
#'
#' In simulations, the 95% intervals hold the true effect at least nine times in ten. With fewer
#' than ten rows for each column, even the looser model is shrunk, and the print warns of it.
#'
#' @inheritParams lvq_importance
#' @param tune `TRUE` to choose the settings by [lvq_tune()] first, or a list of its `grid`,
#'   `measure` and `splits`. The refits keep those settings.
#' @param positive `NULL`, or a vector of the classes whose effects are printed and plotted. With
#'   ordered classes it may name a cut, such as `"Good or higher"`. By default that is the second of
#'   two classes, every cut between ordered classes, and otherwise every class.
#' @inheritSection lvq_resample Parallel work
#' @return A list of class `lvq_effects`, with
#'   * `effects`: a data frame with one row for each `term`, `contrast` and `class`, which has the
#'     `estimate` of the change in that class's probability, and its `lower` and `upper` limits.
#'     With more than two ordered classes, a `class` may also be a level "or higher". The terms come
#'     in the order of their share of the effect, as in [relevances()]. `tidy()` returns this table.
#'   * `model`: the fit, as [lvq()] would give it, and `in_model`: its own effect for each row of
#'     that table.
#'   * `shown`, the classes that are printed; the number of `refits`; `level` and `failures`.
#' @seealso [plot.lvq_effects()], and `plot(fit, "effects")` for the whole curve along a predictor.
#' @examples
#' set.seed(1)
#' found <- lvq_effects(case ~ spontaneous + induced + age + parity, infert, method = "soft")
#' found
#' plot(found)
#' @export
lvq_effects <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                        weights = NULL, subset = NULL, groups = NULL,
                        na.action = stats::na.pass, # nolint: object_name_linter.
                        tune = FALSE, level = 0.95, positive = NULL) {
  check_share(level, "level")
  arguments <- given_arguments(..., .others = names(formals()))
  if (inherits(arguments$start, "lvq")) {
    abort("argument", "A fit in `start` has learnt from other rows, which cannot be resampled.")
  }
  inputs <- inputs_in_frame()
  search <- read_search(tune)
  raw <- if (is.null(search)) {
    read_training_data(inputs, arguments)
  } else {
    study_rows(inputs, arguments, NULL, search)
  }
  positive <- optional(read_shown_classes, positive, raw$y)
  if (!is.null(raw$groups) && length(unique(raw$groups)) < 2) {
    abort("argument", "The rows are all in one of the `groups`, so none can be resampled.")
  }
  arguments <- c(tuned_arguments(list(search = search), raw, arguments), arguments)
  fit <- fit_model(raw, arguments)
  call <- tidy_call(match.call(), inputs)
  fit$call <- as.call(
    c(quote(lvq::lvq), as.list(call)[!names(call) %in% c("", "tune", "level", "positive")])
  )
  contrasts <- read_contrasts(fit, raw)
  own <- mean_changes(fit, contrast_table(contrasts, raw, fit), contrasts, raw$weights)
  spread <- bootstrap_changes(raw, fit, contrasts, progress_wanted(arguments))
  effects_result(fit, contrasts$table, own, spread, level, positive)
}

read_shown_classes <- function(positive, y) {
  known <- effect_classes(list(levels = levels(y), ordered = is.ordered(y)))
  labels <- if (is.atomic(positive)) unique(as_labels(positive))
  if (!length(labels) || !all(labels %in% known)) {
    refuse_argument("positive", paste("one or some of", quoted(known)), positive)
  }
  labels
}

effects_result <- function(fit, contrasts, own, spread, level, positive) {
  classes <- effect_classes(fit$response)
  long <- function(values) c(t(values))
  reach <- stats::qt((1 + level) / 2, spread$freedom) * spread$error
  reach[contrasts$support < limits$least_level_rows, ] <- NA
  effects <- data.frame(
    term = rep(contrasts$term, each = length(classes)),
    contrast = rep(paste(contrasts$start, "to", contrasts$end), each = length(classes)),
    class = classes,
    estimate = long(spread$estimate), lower = long(pmax(spread$estimate - reach, -1)),
    upper = long(pmin(spread$estimate + reach, 1))
  )
  levels <- fit$response$levels
  shown <- if (length(levels) == 2) levels[2] else if (fit$response$ordered) cut_classes(levels)
  new_result(list(
    effects = effects, in_model = long(own), model = fit,
    shown = positive %||% shown %||% levels[fit$training$counts > 0], refits = spread$refits,
    contrasts = contrasts[c("term", "start", "end")], flagged = spread$flagged, unit = spread$unit,
    has_quartiles = any(contrasts$support == Inf), level = level, failures = spread$failures
  ), "lvq_effects")
}

# The effects on the classes that are shown, for the first contrasts.
shown_effects <- function(result, most) {
  effects <- cbind(result$effects, in_model = result$in_model)
  effects$place <- rep(seq_len(nrow(result$contrasts)), each = length(unique(effects$class)))
  effects$clear <- (effects$lower > 0 | effects$upper < 0) %in% TRUE
  effects[effects$class %in% result$shown & effects$place <= most, ]
}

# The `labels` of the first contrasts. A factor whose labels would not fit their `room` has its
# first level in a `note` instead.
contrast_labels <- function(result, most, room) {
  table <- utils::head(result$contrasts, most)
  whole <- paste0(table$term, ": ", table$start, " to ", table$end)
  short <- table$term %in% table$term[nchar(whole) > room]
  starts <- unique(paste(table$term, "starts from", table$start)[short])
  list(
    labels = shortened(ifelse(short, paste0(table$term, ": to ", table$end), whole), room),
    note = if (any(short)) paste0(toString(starts), ".")
  )
}

#' @export
print.lvq_effects <- function(x, ...) {
  all <- shown_effects(x, Inf)
  shown <- shown_effects(x, limits$shown_contrasts)
  named <- contrast_labels(x, limits$shown_contrasts, max(30, getOption("width") - 26))
  response <- x$model$response$name
  # No limit that excludes 0 should look like 0.
  digits <- if (any(shown$clear & pmin(abs(shown$lower), abs(shown$upper)) < 0.005)) 3 else 2
  say(paste0(
    "The average change in the probability of ",
    if (length(x$shown) == 1) paste(ticked(response), "=", quoted(x$shown)),
    if (length(x$shown) > 1) paste("each outcome of", ticked(response)),
    " when one predictor changes, with ", percent(x$level), " intervals from ",
    counted(x$refits, "refit"), " on resampled ", x$unit, "s:"
  ), "")
  marked <- paste0(interval_text(shown, digits), ifelse(shown$clear, "*", " "))
  headings <- paste0(unique(shown$class), " ")
  cells <- matrix(
    marked, ncol = length(headings), byrow = TRUE, dimnames = list(named$labels, headings)
  )
  print(cells, quote = FALSE, right = TRUE)
  say("", paste(c(
    if (max(all$place) > nrow(cells)) {
      paste0("tidy() has ", counted(max(all$place) - nrow(cells), "more contrast"), ".")
    },
    named$note, largest_effect_sentence(all, digits),
    "Each interval stands alone, so one in", round(1 / (1 - x$level)),
    "may exclude 0 by chance. These are associations, and not causes."
  ), collapse = " "), effect_notes(all, x))
  print_failures(x$failures, "Refit")
  invisible(x)
}

largest_effect_sentence <- function(effects, digits) {
  clear <- effects[effects$clear, ]
  if (!nrow(clear)) {
    return("No interval excludes 0.")
  }
  best <- clear[which.max(abs(clear$estimate) / (clear$upper - clear$lower)), ]
  rises <- best$lower > 0
  if (!rises) best[c("estimate", "lower", "upper")] <- -best[c("estimate", "upper", "lower")]
  paste0(
    "A star marks an interval that excludes 0. For example, ", best$term, " going from ",
    best$contrast, if (rises) " raises" else " lowers", " the probability of ", quoted(best$class),
    " by ",
    interval_text(best, digits), "."
  )
}

effect_notes <- function(effects, result) {
  fit <- result$model
  moved <- which(abs(effects$estimate - effects$in_model) > (effects$upper - effects$lower) / 3)
  notes <- c(
    if (result$has_quartiles) {
      "A number goes from its lower quartile to its upper, and may have other effects beyond them."
    },
    if (anyNA(effects$lower)) {
      paste0(
        "A level with under ", limits$least_level_rows, " ", result$unit, "s gets no interval."
      )
    },
    if (length(result$flagged)) {
      paste0(
        "Whether ", listed(result$flagged), " is missing also tells the class, which is not shown."
      )
    },
    if (length(moved)) {
      paste0(
        "These estimates have little regularisation, and are the ones to report. ",
        "The \"", fit$spec$method, "\" model that you would predict with is regularised more, ",
        "and so has other effects of ", listed(unique(effects$term[moved]), 5),
        ". The plot shows both."
      )
    },
    if (fit$resume$weight < 10 * varying_columns(fit)) {
      paste(
        "With under ten rows for each column, all effects are shrunk towards 0, and the intervals",
        "may miss large ones."
      )
    }
  )
  if (length(notes)) c("", paste(notes, collapse = " "))
}

#' @export
tidy.lvq_effects <- function(x, ...) {
  check_no_dots(...)
  x$effects
}

#' @export
glance.lvq_effects <- function(x, ...) {
  effects <- shown_effects(x, Inf)
  data.frame(
    contrasts = max(effects$place), clear = length(unique(effects$place[effects$clear])),
    refits = x$refits, nobs = x$model$training$rows
  )
}
