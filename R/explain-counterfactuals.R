#' What would change a row's class?
#'
#' For each row, finds a nearby one that the fit puts in another class. It changes few columns, by
#' as little as it can, and only to values within the training range. Whole numbers stay whole, and
#' a factor takes a level that occurred. Every answer is checked by predicting it.
#'
#' The size of a change is the sum of the columns' moves in standard deviations, with 2 for another
#' category. With one metric, the nearest prototype's class and plain numeric columns, that is a
#' convex problem (Artelt and Hammer), and the answer is the smallest there is. Otherwise it is the
#' best that a local search finds, and `NA` means that it found none. Missing values stay missing,
#' and a text that is only the input of a term stays as it is, since the fit knows no other.
#'
#' This describes the model, and not the world. It does not say that changing a marker would change
#' a patient, nor that the new combination of values could occur.
#'
#' @param fit A fit from [lvq()] or [lvq_tune()].
#' @param newdata A data frame or matrix: the rows to change.
#' @param class `NULL` for each row's runner-up; or a class, for all rows or for each.
#' @param fixed `NULL`, or a character vector: the columns that must not change.
#' @param ... Must be empty.
#' @param decision `NULL`, a string or a rule, as in [predict.lvq()].
#' @param data `NULL` for the training rows' ranges, or a data frame whose ranges to keep within.
#' @param x A result of `counterfactuals()`.
#' @return A data frame of class `lvq_counterfactuals`, with the rows and columns of `newdata`. A
#'   row that is in its `class` already is unchanged, and one without an answer is `NA` throughout.
#'   `tidy()` gives the changes alone: each `row` and `column`, what it went `from` and `to` as
#'   text, and its `size`. Subsetting and dplyr's verbs give a plain data frame.
#' @examples
#' fit <- lvq(Species ~ ., iris)
#' changed <- counterfactuals(fit, iris[c(60, 75), ], "virginica", fixed = "Petal.Width")
#' changed
#' predict(fit, changed)
#' @export
counterfactuals <- function(fit, newdata, class = NULL, fixed = NULL, ..., decision = NULL,
                            data = NULL) {
  check_no_dots(..., .others = names(formals()))
  decision <- decision_for(fit, decision)
  fit <- as_fit(fit)
  if (missing(newdata)) abort("argument", "Give `newdata`: the rows to change.")
  frame <- frame_with(newdata_frame(newdata, fit$design, fit$scaler$active), list())
  known <- prediction_rows(fit, frame)
  task <- counterfactual_task(fit, fixed, names(frame), decision, profile_of(fit, data))
  targets <- read_targets(class, known$x, task)
  inputs <- plain_inputs(frame, fit$design)
  answers <- lapply(seq_along(targets), function(i) {
    if (!i %in% known$blank) changed_row(frame_rows(inputs, i), c(task, target = targets[i]))
  })
  shown <- if (is.data.frame(newdata)) intersect(names(frame), names(newdata)) else names(frame)
  result <- with_answers(frame, inputs, answers, task)[shown]
  if (is.data.frame(newdata)) attributes(result)["row.names"] <- attributes(newdata)["row.names"]
  structure(
    new_result(result, "lvq_counterfactuals"),
    changes = change_table(inputs, answers, task), targets = fit$response$levels[targets],
    found = lengths(answers) > 0, columns = c(result)
  )
}

# What may change, and to what: `numbers` as in a profile, and the `choices`.
counterfactual_task <- function(fit, fixed, columns, decision, profile) {
  decision <- read_decision(decision, response_of(fit)) %||% own_decision(fit)
  if (gives_sets(decision)) abort("argument", "`decision` must give a class, and not sets.")
  if (!is.null(fixed) && (!is.character(fixed) || !all(fixed %in% columns))) {
    abort(
      "column", "`fixed` must name columns of `newdata`, and ", ticked(setdiff(fixed, columns)),
      " is not one.", suggest(as.character(setdiff(fixed, columns)), columns)
    )
  }
  free <- setdiff(inputs_of(fit$design, fit$scaler$active), c(fixed, fit$design$hidden))
  check_profiled(free, fit, profile, "Name it in `fixed`, or fit its columns one by one.")
  numbers <- profile$numbers %||% matrix(0, 5, 0, dimnames = list(profile_fields, NULL))
  numbers <- numbers[, colnames(numbers) %in% free & numbers["spread", ] > 0, drop = FALSE]
  two <- has_two_values(numbers)
  pairs <- lapply(stats::setNames(nm = colnames(numbers)[two]), function(name) {
    list(values = as_input(numbers[c("least", "most"), name], name, profile), ordered = FALSE)
  })
  list(
    fit = fit, decision = decision, profile = profile, numbers = numbers[, !two, drop = FALSE],
    choices = c(profile$choices[intersect(names(profile$choices), free)], pairs)
  )
}

read_targets <- function(class, x, task) {
  fit <- task$fit
  classes <- unique(fit$model$class)
  if (is.null(class)) {
    scores <- head_of(fit)$scores(fit$model, prototype_distances(fit, x), fit$model$class)
    own <- outer(as.integer(predict_class(fit, x, task$decision)), classes, `==`)
    return(classes[max.col(replace(scores, own, -Inf), "first")])
  }
  targets <- if (is.atomic(class)) match(as_labels(class), fit$response$levels)
  if (!length(targets) %in% c(1, n_rows(x)) || !all(targets %in% classes)) {
    wanted <- paste0("one of ", quoted(fit$response$levels[classes]), ", or one for each row")
    refuse_argument("class", wanted, class)
  }
  rep_len(targets, n_rows(x))
}

# The design's inputs in types that can take any of their values.
plain_inputs <- function(frame, design) {
  names <- c(design$needs, intersect(computed_terms(design), frame_names(frame)))
  columns <- lapply(frame_columns(frame, names), function(values) {
    values <- plain_values(values)
    if (is.factor(values)) as.character(values) else values
  })
  new_frame(columns, nrow(frame))
}

# Changes ever more categories, each time following the most promising few, and moves the numbers
# for the best of those. `picks` has the place of each input's new value, or 0.
changed_row <- function(row, task) {
  if (reaches_target(row, task)) {
    return(row)
  }
  best <- moved_row(row, task)
  prices <- Map(choice_prices, task$choices, row[names(task$choices)])
  beam <- list(picks = matrix(0L, 1, length(prices)), cost = 0)
  while (length((beam <- further_picks(beam, prices, best$cost))$cost)) {
    rows <- picked_rows(row, beam$picks, task$choices)
    kept <- utils::head(order(-row_minima(margins(rows, task))), 20)
    answers <- lapply(union(which(reaches_target(rows, task)), utils::head(kept, 2)), function(i) {
      row <- frame_rows(rows, i)
      answer <- if (reaches_target(row, task)) list(row = row, cost = 0) else moved_row(row, task)
      replace(answer, "cost", answer$cost + beam$cost[i])
    })
    best <- cheapest(c(list(best), answers))
    beam <- list(picks = beam$picks[kept, , drop = FALSE], cost = beam$cost[kept])
  }
  optional(without_idle_changes, best$row, row, task)
}

# The cost of going from `value` to each choice; Inf for itself, and for all if it is missing.
choice_prices <- function(choice, value) {
  at <- match(value, choice$values)
  steps <- if (choice$ordered && !is.na(at)) abs(seq_along(choice$values) - at) - 1 else 0
  prices <- rep_len(2 + 2 * steps / length(choice$values), length(choice$values))
  replace(prices, if (is_all_missing(value)) TRUE else at[!is.na(at)], Inf)
}

# Every way to change one more input that costs less than `most`.
further_picks <- function(beam, prices, most) {
  input <- rep(seq_along(prices), lengths(prices))
  ways <- expand.grid(way = seq_along(input), from = seq_along(beam$cost))
  cost <- beam$cost[ways$from] + unlist(prices, use.names = FALSE)[ways$way]
  open <- cost < most & beam$picks[cbind(ways$from, input[ways$way])] == 0
  ways <- ways[open, ]
  picks <- beam$picks[ways$from, , drop = FALSE]
  picks[cbind(seq_len(nrow(ways)), input[ways$way])] <- sequence(lengths(prices))[ways$way]
  new <- !duplicated(picks)
  list(picks = picks[new, , drop = FALSE], cost = cost[open][new])
}

picked_rows <- function(row, picks, choices) {
  rows <- frame_rows(row, rep(1, nrow(picks)))
  for (j in which(colSums(picks) > 0)) {
    rows[[names(choices)[j]]][picks[, j] > 0] <- choices[[j]]$values[picks[, j]]
  }
  rows
}

changed_inputs <- function(changed, row, task) {
  names <- c(colnames(task$numbers), names(task$choices))
  names[vapply(names, function(name) isTRUE(changed[[name]] != row[[name]]), TRUE)]
}

# Rounding up one column can make the change of another needless.
without_idle_changes <- function(changed, row, task) {
  for (name in changed_inputs(changed, row, task)) {
    undone <- replace(changed, name, row[name])
    if (reaches_target(undone, task)) changed <- undone
  }
  changed
}

# The user's frame with the answers written into it, in its own types.
with_answers <- function(frame, inputs, answers, task) {
  for (i in which(lengths(answers) > 0)) {
    for (name in changed_inputs(answers[[i]], frame_rows(inputs, i), task)) {
      frame[[name]] <- with_value(frame[[name]], i, answers[[i]][[name]])
    }
  }
  frame_rows(frame, replace(seq_along(answers), !lengths(answers), NA))
}

with_value <- function(column, i, value) {
  if (is.factor(column)) levels(column) <- union(levels(column), value)
  if (inherits(column, "difftime")) units(value) <- units(column)
  if (is_plain_number(column) && is_whole(value) && abs(value) < 2^31) {
    value <- if (is.logical(column) && value %in% 0:1) value == 1 else as.integer(value)
  }
  column[i] <- value
  column
}

change_table <- function(inputs, answers, task) {
  rows <- lapply(which(lengths(answers) > 0), function(i) {
    row <- frame_rows(inputs, i)
    names <- changed_inputs(answers[[i]], row, task)
    moves <- (numbers_of(answers[[i]], task) - numbers_of(row, task)) / task$numbers["spread", ]
    text <- vapply(names, function(name) {
      both <- c(row[[name]], answers[[i]][[name]])
      if (is.numeric(both)) number_text(both, digits = 5) else trimws(format(both))
    }, c("", ""))
    data.frame(
      row = rep(i, length(names)), column = names, from = text[1, ], to = text[2, ],
      size = as.double(moves[names]), row.names = NULL
    )
  })
  none <- data.frame(row = 1L, column = "", from = "", to = "", size = 0)[0, ]
  do.call(rbind, c(list(none), rows))
}

#' @export
print.lvq_counterfactuals <- function(x, ...) {
  found <- attr(x, "found")
  if (!has_current_record(x)) {
    return(print(without_record(x)))
  }
  changes <- attr(x, "changes")
  for (i in utils::head(seq_along(found), 20)) {
    own <- changes[changes$row == i, ]
    outcome <- if (nrow(own)) {
      paste0(toString(paste(own$column, "from", own$from, "to", own$to)), ".")
    } else if (found[i]) {
      "it is there already."
    }
    lead <- paste0("Row ", i, " to ", quoted(attr(x, "targets")[i]), ":")
    say(paste(lead, outcome %||% "no change within the range of the data was found."))
  }
  if (length(found) > 20) {
    say(paste0("tidy() has the other ", counted(length(found) - 20, "row"), "."))
  }
  invisible(x)
}
