# What a fit says about rows that may have privileged values. R/fit-informed.R has the model.

informed_of <- function(fit) {
  if (is.null(fit$privileged)) {
    abort("argument", "This fit has no privileged columns. Name them after a bar in the formula.")
  }
  informed <- fit[["informed"]] %||% abort(
    "argument", "An earlier version saved this fit, which cannot use privileged values. Fit again."
  )
  if (informed$outcome == "failed") {
    abort("argument", "This fit cannot use its privileged columns: ", informed$reason)
  }
  informed
}

check_no_clash <- function(informed) {
  if (informed$clash) {
    abort(
      "argument", "The privileged columns came in a table of their own, and their names do not ",
      "tell them from the predictors. Give all the columns distinct names, and fit again."
    )
  }
}

# The privileged columns of new rows, as a table. One that they lack is missing in all of them.
new_privileged_rows <- function(fit, frame) {
  design <- informed_of(fit)$design
  if (is.null(design)) {
    inform("privileged", "Privileged values did not clearly help in training, and are not used.")
    return(NULL)
  }
  check_no_clash(fit$informed)
  absent <- setdiff(design$needs, frame_names(frame))
  if (length(absent) == length(design$needs)) {
    inform("privileged", "`newdata` has none of the privileged columns ", ticked(absent), ".")
  }
  frame <- new_frame(frame_columns(frame, setdiff(design$needs, absent)), nrow(frame))
  x <- encode(design, padded_frame(frame, absent))
  shares <- fit$informed$shares
  scaler <- list(active = which(shares > 0), sparse = logical(length(shares)))
  warn_far_rows(c(fit$informed[c("design", "training")], list(scaler = scaler)), x)
  x
}

#' How some rows' privileged values change their probabilities
#' @param fit A fit.
#' @param rows A list with the `frame`, its `table` and `x`, as from `prediction_rows()`.
#' @param privileged_x `NULL`, or a table: their privileged columns.
#' @return A list with every row's `prob`, how much of the evidence is `present`, the places of
#'   those that are `updated`, and the `table` that the parts read.
#' @noRd
informed_rows <- function(fit, rows, privileged_x) {
  informed <- fit$informed
  prob <- predict_probabilities(fit, rows$x)
  if (informed$outcome != "helps" || !nrow(prob)) {
    return(list(prob = prob, updated = integer()))
  }
  present <- evidence_present(informed, privileged_x)
  x <- rows$table
  if (!takes_cells(fit$design)) x <- quietly(encode(with_cells(fit$design), rows$frame))
  table <- informed_table(informed, x, privileged_x)
  logs <- lapply(c(list(prob), lapply(informed$parts, predict_probabilities, table)), log_of)
  updated <- which(present > 0)
  prob[updated, ] <- softmax(informed_logits(informed, logs, present))[updated, ]
  list(prob = prob, present = present, updated = updated, table = table)
}

# The nearest prototype cannot take a privileged value into account, so an updated row gets its
# class from its probabilities.
informed_decision <- function(fit, decision) {
  decision <- decision %||% own_decision(fit)
  if (!identical(decision, "nearest")) decision else if (rule_of(fit)$ordinal) "median" else "mode"
}

informed_classes <- function(fit, rows, informed, decision) {
  if (gives_sets(decision)) {
    return(decided_sets(decision, informed$prob))
  }
  codes <- decided_classes(informed_decision(fit, decision), informed$prob)
  replace(
    predict_class(fit, rows$x, decision), informed$updated,
    response_of(fit, codes[informed$updated])
  )
}

#' Each ordinary and privileged term's contribution to a lead in the informed log odds
#'
#' Those odds are a sum of the models' own, and so are their contributions. A method whose
#' contributions are not in log odds leaves its own odds in the baseline.
#' @inheritParams informed_rows
#' @param informed A list from `informed_rows()`.
#' @param axis,decision As in `predict.lvq()`.
#' @noRd
informed_contributions <- function(fit, rows, informed, axis, decision) {
  sides <- informed_sides(fit, rows, informed, axis, decision)
  own <- fit$informed
  terms <- c(fit$design$term[own$columns], length(fit$design$terms) + own$design$term)
  labels <- c(term_labels(fit$design), fit$privileged$terms)
  present <- informed$present %||% 0
  if (!length(informed$updated)) own$parts <- NULL
  in_terms <- function(parts, terms) parts %*% outer(terms, seq_along(labels), `==`)
  parts <- matrix(0, nrow(sides), length(labels), dimnames = list(NULL, labels))
  if (head_of(fit)$score_unit == "log odds") {
    ordinary <- lead_parts(fit, rows$x, sides)
    power <- 1 + present * c(own$powers, 0)[1]
    parts <- parts + power * in_terms(ordinary, seq_len(ncol(ordinary)))
  }
  for (i in seq_along(own$parts)) {
    part <- own$parts[[i]]
    found <- in_terms(lead_parts(part, informed$table, sides), terms[!duplicated(part$design$term)])
    parts <- parts + present * own$powers[i + 1] * found
  }
  logs <- function(side) log_of(informed$prob[cbind(seq_len(nrow(sides)), sides[, side])])
  lead <- logs(1) - logs(2)
  structure(
    parts, baseline = lead - rowSums(parts), lead = lead, winner = fit$response$levels[sides[, 1]],
    rival = fit$response$levels[sides[, 2]]
  )
}

# A matrix with each row's winner and rival, as places among the levels.
informed_sides <- function(fit, rows, informed, axis, decision) {
  given <- match(as.character(axis), fit$response$levels)
  if (any(is.numeric(axis), length(given) > 2, is.na(given), duplicated(given))) {
    refuse_argument("axis", "one or two different classes", axis)
  }
  count <- nrow(informed$prob)
  best_but <- function(others) {
    max.col(`[<-`(informed$prob, cbind(seq_len(count), others), -1), "first")
  }
  given <- lapply(given, rep, count)
  if (!count) {
    return(matrix(0L, 0, 2))
  }
  if (length(given)) {
    return(cbind(if (length(given) == 2) given[[2]] else best_but(given[[1]]), given[[1]]))
  }
  winner <- as.integer(informed_classes(fit, rows, informed, decision))
  cbind(winner, best_but(winner))
}

# One model's contributions to the lead between each row's `sides`.
lead_parts <- function(fit, x, sides) {
  classes <- unique(fit$model$class)
  parts <- 0
  for (class in classes[-1]) {
    signs <- (sides[, 1] == class) - (sides[, 2] == class)
    own <- predict_contributions(fit, x, fit$response$levels[c(classes[1], class)])
    parts <- parts + signs * matrix(own, nrow(own), ncol(own))
  }
  parts
}

# The table that the parts read, from two that were encoded `with_cells()`.
informed_table <- function(informed, x, privileged_x) {
  ordinary <- if (length(informed$columns)) list(table_columns(x, informed$columns))
  both <- c(ordinary, list(privileged_x))
  both <- lapply(both, function(own) if (is.null(own$rows)) own else copied_table(own))
  c(Reduce(joined_tables, both), has_missing = TRUE)
}

# From 0 for a row without privileged values to 1 for one with all. It rises faster than their
# shares, since one test partly stands in for another.
evidence_present <- function(informed, privileged_x) {
  used <- which(informed$shares > 0)
  is_there <- !is.na(core_matrix(table_columns(privileged_x, used)))
  1 - (1 - drop(is_there %*% informed$shares[used]))^2
}

log_of <- function(probabilities) log(probabilities + 1e-300)

# `logs` are the log probabilities of the ordinary model, and then of the parts.
informed_logits <- function(informed, logs, present) {
  update <- Reduce(`+`, Map(`*`, informed$powers, logs))
  logs[[1]] + present * (update + rep(informed$intercepts, each = nrow(update)))
}
