#' Effects of the predictors on the probabilities, with intervals
#'
#' Gives the table of effects that a paper needs: "going from no diabetes to diabetes raises the
#' probability of fair or worse health by 0.14 \[0.10, 0.18\]". These are average marginal effects.
#' One predictor is set to a value in every row, the others keep their own values, and the
#' probabilities are averaged.
#'
#' **An effect is not a causal effect.** It compares rows that are alike in the other predictors of
#' this model, and does not say what an intervention would do.
#'
#' @section The contrasts:
#' A factor goes from its first level to each of the others. So does a number that the formula takes
#' in steps, as in `factor(code)`, `cut(age, 3)` or `I(age >= 70)`. Any other number goes from its
#' lower quartile to its upper, or if those are equal, between that value and the median of the
#' other values. That one step misses what happens outside it, so look at the whole curve with
#' `plot(result$model)`. A predictor with missing values also goes from its first level, or its
#' median, to missing. A predictor changes in all the terms that use it, such as `log(age)` and
#' `age:sex`. The average is over at most 5,000 rows, and over fewer if the predictors are many.
#'
#' A contrast gets no estimate if the data cannot tell it, and the print says why:
#' * `"rare"`: one of its two levels has fewer than ten rows or groups.
#' * `"redundant"`: the other predictors determine this one, so it cannot change alone.
#' * `"apart"`: the rows of its two levels do not overlap in the other predictors.
#' * `"unchanged"`: no term of the formula differs between its two values.
#' * `"wide"`: the table has more than one column for every two rows, or its regression would have
#'   more than 1,000 coefficients.
#'
#' @section The method:
#' A model that predicts well shrinks its effects towards 0, so no interval around them would hold
#' the truth. The estimates therefore come from Firth's logistic regression on the same terms. It is
#' multinomial for unordered classes, and ordered ones get a regression for each cut between them.
#' Each level of an ordered factor has its own coefficient, and so have a predictor's missing
#' values. As far as there are ten events for each coefficient, the leading numbers are natural
#' splines. Skewed numbers come next, with one more coefficient each: four of them always, and
#' others while there are four events for each coefficient. The rest are straight lines. Steps in
#' them, and products of two leading columns, are added where a score test clearly asks for them.
#' Privileged columns and class weights play no part.
#'
#' The intervals allow for `groups` and for sampling weights, and use no random numbers.
#'
#' The fit's own effects are given beside these. Where one lies outside the interval, the print
#' shows both.
#'
#' @inheritParams lvq_importance
#' @param tune `TRUE` to choose the settings by [lvq_tune()] first, or a list of its `grid`,
#'   `measure` and `splits`.
#' @param positive `NULL`, or a vector of the classes whose effects are printed and plotted. With
#'   ordered classes it may name a cut, such as `"Good or higher"`. By default that is the second of
#'   two classes, every cut between ordered classes, and otherwise every class.
#' @return A list of class `lvq_effects`, with
#'   * `effects`: a data frame with one row for each `term`, `contrast` and `class`, which has the
#'     `estimate` of the change in that class's probability, and its `lower` and `upper` limits,
#'     or else the `reason` for none.
#'     With more than two ordered classes, a `class` may also be a level "or higher". The terms come
#'     in the order of their share of the effect, as in [relevances()]. `tidy()` returns this table.
#'   * `model`: the fit, as [lvq()] would give it, and `in_model`: its own effect for each row of
#'     that table.
#'   * `shown`, the classes that are printed, and `level`.
#' @seealso [plot.lvq_effects()], and `plot(fit, "effects")` for the whole curve along a predictor.
#' @examples
#' fit <- lvq(case ~ spontaneous + induced + age + parity, infert)
#' found <- lvq_effects(fit, infert)
#' found
#' plot(found)
#' @export
lvq_effects <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                        weights = NULL, subset = NULL, groups = NULL,
                        na.action = stats::na.pass, # nolint: object_name_linter.
                        tune = FALSE, level = 0.95, positive = NULL) {
  if (is_model(x)) {
    return(eval(call_from_fit(x, match.call(), names(formals())), parent.frame()))
  }
  check_share(level, "level")
  arguments <- given_arguments(..., .others = names(formals()))
  if (!is.null(continued_fit(arguments))) {
    abort("argument", "A fit in `start` has learnt from other rows, which the intervals omit.")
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
    abort("argument", "The rows are all in one of the `groups`, which gives no interval.")
  }
  arguments <- c(tuned_arguments(list(search = search), raw, arguments), arguments)
  fit <- fit_model(raw, arguments)
  call <- tidy_call(match.call(), inputs)
  fit$call <- as.call(
    c(quote(lvq::lvq), as.list(call)[!names(call) %in% c("", "tune", "level", "positive")])
  )
  contrasts <- read_contrasts(fit, raw)
  most <- min(limits$regression_columns / logit_count(raw$y), sum(raw$weights) / 2)
  has_room <- varying_columns(fit) <= most
  found <- if (has_room) regression_effects(raw, fit, contrasts, level) else list(reason = "wide")
  effects_result(fit, contrasts, found, level, positive)
}

read_shown_classes <- function(positive, y) {
  known <- effect_classes(list(levels = levels(y), ordered = is.ordered(y)))
  labels <- if (is.atomic(positive)) unique(as_labels(positive))
  if (!length(labels) || !all(labels %in% known)) {
    refuse_argument("positive", paste("one or some of", quoted(known)), positive)
  }
  labels
}

effects_result <- function(fit, contrasts, found, level, positive) {
  table <- contrasts$table
  classes <- effect_classes(fit$response)
  each <- function(values) rep(values, each = length(classes))
  reason <- each(ifelse(table$support < limits$least_level_rows, "rare", found$reason))
  long <- function(values) ifelse(is.na(reason), c(t(values %||% 0)), NA_real_)
  effects <- data.frame(
    term = each(table$term), contrast = each(paste(table$start, "to", table$end)), class = classes,
    estimate = long(found$estimate), lower = long(found$lower), upper = long(found$upper), reason
  )
  levels <- fit$response$levels
  shown <- if (length(levels) == 2) levels[2] else if (fit$response$ordered) cut_classes(levels)
  new_result(list(
    effects = effects, in_model = c(t(mean_changes(fit, contrasts))), model = fit,
    shown = positive %||% shown %||% levels[fit$training$counts > 0],
    contrasts = table[c("term", "start", "end")], has_quartiles = any(table$support == Inf),
    level = level
  ), "lvq_effects")
}

# The effects on the classes that are shown, for the first contrasts.
shown_effects <- function(result, most) {
  effects <- cbind(result$effects, in_model = result$in_model)
  effects$place <- rep(seq_len(nrow(result$contrasts)), each = length(unique(effects$class)))
  # A limit that would print as 0 gets no star.
  effects$clear <- (effects$lower >= 5e-4 | effects$upper <= -5e-4) %in% TRUE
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
    " when one predictor changes, with ", percent(x$level), " intervals:"
  ), "")
  marked <- paste0(interval_text(shown, digits), ifelse(shown$clear, "*", " "))
  marked[is.na(shown$estimate)] <- "no estimate "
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
  print_departures(shown, named$labels, digits)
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

no_effect_reasons <- c(
  rare = paste("a level has under", limits$least_level_rows, "rows or groups"),
  redundant = "it is redundant: the other predictors determine it, so it cannot change alone",
  apart = "its two sets of rows lie apart in the other predictors, and do not overlap",
  unchanged = "no term of the formula differs between its two values",
  wide = "the columns are too many for the rows. Choose fewer with lvq_select()"
)

effect_notes <- function(effects, result) {
  terms <- lapply(split(effects$term, effects[["reason"]] %||% NA), unique)
  notes <- c(
    if (result$has_quartiles) {
      "A number goes from its lower quartile to its upper, and may have other effects beyond them."
    },
    sprintf(
      "There is no estimate for %s, because %s.", vapply(terms, listed, "", 5),
      no_effect_reasons[names(terms)]
    )
  )
  if (length(notes)) c("", paste(notes, collapse = " "))
}

# The contrasts in which the fit's own effect lies outside the interval.
print_departures <- function(effects, labels, digits) {
  beyond <- pmax(effects$lower - effects$in_model, effects$in_model - effects$upper)
  apart <- effects[which(beyond > 0 & abs(effects$in_model - effects$estimate) >= 0.005), ]
  if (nrow(apart)) {
    say("", paste(
      "The fitted model's own effects differ clearly in these. It is shrunk so as to predict well,",
      "or has another shape there. Report the estimates, and expect predictions to follow the",
      "model:"
    ))
    shown <- data.frame(
      contrast = labels[apart$place], class = apart$class, estimate = interval_text(apart, digits),
      model = sprintf("%.*f", digits, round(apart$in_model, digits) + 0)
    )
    if (length(unique(effects$class)) == 1) shown$class <- NULL
    print(utils::head(shown, limits$shown_variables), row.names = FALSE)
    if (nrow(apart) > limits$shown_variables) say("The plot shows the others.")
  }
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
    nobs = x$model$training$rows
  )
}
