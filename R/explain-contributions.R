# Contributions as users get them: with their rows' values, and for one row in words.

# A model that was centred on its training rows explains the class that it predicts.
explained_decision <- function(fit, decision) {
  if (gives_sets(decision)) abort("argument", "`decision` must give a class, and not sets.")
  decision %||% if (!is.null(fit$model$centres)) own_decision(fit)
}

#' @param parts A matrix from `predict_contributions()`.
#' @param fit A fit.
#' @param rows A list from `prediction_rows()`.
#' @param decision As `read_decision()` returns it.
#' @noRd
new_contributions <- function(parts, fit, rows, decision) {
  inputs <- sole_inputs(fit$design)
  frame <- if (is.data.frame(rows$frame)) narrowed_frame(rows$frame, fit$design$needs)
  structure(
    parts, rows = frame %||% rows$frame, inputs = inputs,
    story = if (nrow(parts) == 1 && !anyNA(parts)) row_story(parts, fit, rows, decision),
    class = c("lvq_contributions", class(parts))
  )
}

# The same from `informed_contributions()`. A single row prints as a table too.
informed_reasons <- function(parts, fit, rows) {
  design <- fit$informed$design
  inputs <- c(sole_inputs(fit$design), optional(sole_inputs, design))[seq_len(ncol(parts))]
  present <- intersect(c(fit$design$needs, design$needs), frame_names(rows$frame))
  structure(
    parts, rows = narrowed_frame(rows$frame, present),
    inputs = replace(inputs, !inputs %in% present, NA), class = c("lvq_contributions", class(parts))
  )
}

# For each term, the one input that it reads, or NA.
sole_inputs <- function(design) {
  inputs <- term_keys(design$terms)
  for (at in which(!inputs %in% design$needs)) {
    own <- intersect(term_inputs(design, design$terms[at]), design$needs)
    inputs[at] <- if (length(own) == 1) own else NA
  }
  inputs
}

# An input's values as text; NA if it has no one value in a row.
input_text <- function(name, frame, digits = 7) {
  values <- if (!is.na(name)) plain_values(frame_columns(frame, name)[[1]])
  if (input_type(values %||% list()) == "other") {
    return(rep(NA_character_, nrow(frame)))
  }
  text <- if (is_plain_double(values)) as_labels(signif(values, digits)) else as.character(values)
  replace(text, is_blank(text), "missing")
}

#' @export
tidy.lvq_contributions <- function(x, ...) {
  check_no_dots(...)
  inputs <- attr(x, "inputs")
  if (length(inputs) != ncol(x)) {
    abort("argument", "Make these contributions again with `predict()`.")
  }
  values <- unlist(lapply(inputs, input_text, attr(x, "rows")))
  at <- order(row(x), -c(x))
  row <- row(x)[at]
  data.frame(
    row = row, class = attr(x, "winner")[row], rival = attr(x, "rival")[row],
    term = colnames(x)[col(x)[at]], value = values[at], contribution = c(x)[at],
    rank = replace(rep_len(seq_along(inputs), length(at)), is.na(c(x)[at]), NA)
  )
}

baseline_name <- function(fit) {
  if (is.null(fit$model$centres)) "at the row of training means" else "on average in training"
}

row_story <- function(parts, fit, rows, decision) {
  sides <- c(attr(parts, "winner"), attr(parts, "rival"))
  speaking <- function(values) {
    shown <- utils::head(order(-values), min(3, sum(values > 0.02 * max(abs(parts)))))
    sizes <- vapply(values[shown], format, "", digits = 2)
    named <- paste0(valued_terms(fit, rows$frame, shown), " (", sizes, ")")
    if (length(shown)) paste0(paste(named, collapse = "; "), ".") else "Nothing of note."
  }
  fields <- c(
    `Most like` = likeness_sentence(fit, rows$x), Risk = risk_sentence(fit, rows$x, decision),
    stats::setNames(c(speaking(parts), speaking(-parts)), paste("For", shortened(sides, 20)))
  )
  note <- paste0(
    "Each number is a term's contribution. With the other terms, they take the lead of ",
    quoted(sides[1]), " over ", quoted(sides[2]), " from ", signif(attr(parts, "baseline"), 2), " ",
    baseline_name(fit), " to ", signif(attr(parts, "lead"), 2), " in this row, in ",
    head_of(fit)$score_unit, ".",
    if (has_shapes(fit$model) && !is_additive(fit$model)) {
      " Terms that interact share what they do together, so this may differ from their mean curves."
    }
  )
  list(fields = fields, note = note, parts = c(parts))
}

# The subgroup that would have the row if its class were the one that scores best.
likeness_sentence <- function(fit, x) {
  class <- fit$model$class
  scores <- head_of(fit)$scores(fit$model, prototype_distances(fit, x), class)
  rows <- fit$training$subgroups$rows
  among <- described_prototypes(class, rows %||% rep(1, length(class)), 1)
  member <- prototype_members(fit$model, x, unique(class)[which.max(scores)], among)
  rows <- rows[member]
  paste0(
    "The subgroup ", prototype_names(fit)[member],
    if (length(rows)) paste0(", which has ", counted(rows, "training row")), "."
  )
}

risk_sentence <- function(fit, x, decision) {
  decision <- decision %||% own_decision(fit)
  chances <- predict_probabilities(fit, x)[1, ]
  shown <- sort(utils::head(intersect(order(-chances), fit$model$class), 6))
  class <- predict_class(fit, x, decision)
  rule <- if (as.integer(class) != which.max(chances)) decision_phrase(decision)
  paste0(
    "The probability is ", toString(paste(figure(chances[shown]), "for", names(chances)[shown])),
    ". The predicted class is ", class, if (!is.null(rule)) paste(", which comes from", rule), "."
  )
}

# "age = 55", or "log(age) at age = 55", for those of some terms that read one value of this row.
valued_terms <- function(fit, row, at) {
  labels <- term_labels(fit$design)[at]
  inputs <- sole_inputs(fit$design)[at]
  values <- vapply(inputs, input_text, "", row, 4)
  states <- paste(inputs, ifelse(values == "missing", values, paste("=", values)))
  ifelse(is.na(values), labels, ifelse(labels == inputs, states, paste(labels, "at", states)))
}

#' @export
print.lvq_contributions <- function(x, ...) {
  story <- attr(x, "story")
  # Arithmetic keeps the attributes, and the story would no longer be true.
  if (identical(c(x), story$parts) && nrow(x) == 1) {
    print_fields(story$fields)
    say("", story$note)
  } else {
    print(matrix(x, nrow(x), ncol(x), dimnames = dimnames(x)), ...)
  }
  invisible(x)
}
