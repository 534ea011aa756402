# One row's prediction in words, which its contributions carry and print.

#' @param parts A matrix of one row from `predict_contributions()`.
#' @param fit A fit.
#' @param rows A list from `prediction_rows()`.
#' @noRd
with_story <- function(parts, fit, rows) {
  sides <- c(attr(parts, "winner"), attr(parts, "rival"))
  speaking <- function(values) {
    shown <- utils::head(order(-values), min(3, sum(values > 0.02 * max(abs(parts)))))
    sizes <- vapply(values[shown], format, "", digits = 2)
    named <- paste0(valued_terms(fit, rows$frame, shown), " (", sizes, ")")
    if (length(shown)) paste0(paste(named, collapse = "; "), ".") else "Nothing of note."
  }
  fields <- c(
    `Most like` = likeness_sentence(fit, rows$x), Risk = risk_sentence(fit, rows$x),
    stats::setNames(c(speaking(parts), speaking(-parts)), paste("For", shortened(sides, 20)))
  )
  note <- paste0(
    "Each number is a term's contribution, by how this row differs from the average row. With the ",
    "other terms, they take the lead of ", quoted(sides[1]), " over ", quoted(sides[2]), " from ",
    signif(attr(parts, "baseline"), 2), " at the average row to ", signif(attr(parts, "lead"), 2),
    ", in ", head_of(fit)$score_unit, "."
  )
  structure(
    parts, story = list(fields = fields, note = note, parts = c(parts)),
    class = c("lvq_contributions", class(parts))
  )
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

risk_sentence <- function(fit, x) {
  chances <- predict_probabilities(fit, x)[1, ]
  shown <- sort(utils::head(intersect(order(-chances), fit$model$class), 6))
  class <- predict_class(fit, x)
  rule <- if (as.integer(class) != which.max(chances)) decision_phrase(own_decision(fit))
  paste0(
    "The probability is ", toString(paste(figure(chances[shown]), "for", names(chances)[shown])),
    ". The predicted class is ", class, if (!is.null(rule)) paste(", which comes from", rule), "."
  )
}

# "age = 55", or "log(age) at age = 55", for those of some terms that read one value of this row.
valued_terms <- function(fit, row, at) {
  vapply(fit$design$terms[at], function(term) {
    label <- paste(term, collapse = ":")
    input <- intersect(term_inputs(fit$design, list(term)), frame_names(row))
    value <- if (length(input) == 1) plain_values(frame_columns(row, input)[[1]])
    if (length(value) != 1) {
      return(label)
    }
    state <- if (is_all_missing(value)) "missing" else paste("=", format(value, digits = 3))
    paste(c(if (label != input) c(label, "at"), input, state), collapse = " ")
  }, "")
}

#' @export
print.lvq_contributions <- function(x, ...) {
  story <- attr(x, "story")
  # Arithmetic keeps the attributes, and the story would no longer be true.
  if (identical(c(x), story$parts) && nrow(x) == 1) {
    print_fields(story$fields)
    say("", story$note)
  } else {
    print(matrix(x, nrow(x), dimnames = dimnames(x)), ...)
  }
  invisible(x)
}
