# How held-out rows are to be judged: by which decision, for which class, and by which measure.

#' @param asked A list with any of `measure`, `positive` and `decision`, as `lvq_tune()` takes them.
#' @param y A factor: the response.
#' @return A list of the checked `positive` and `decision`, and of the user's `loss` if `measure` is
#'   a function.
#' @noRd
read_judging <- function(asked, y) {
  decision <- read_decision(asked$decision, y)
  positive <- asked$positive %||% if (is.list(decision)) decision$positive
  c(
    list(positive = read_positive(positive, y), decision = decision),
    loss = if (is.function(asked$measure)) asked$measure
  )
}

#' One measure to compare models by
#' @inheritParams read_judging
#' @return The list of `read_judging()` with the measure's `name`, its `value` as a function of
#'   held-out rows, the `sign` that makes that a loss, that `signed` value, and whether it needs
#'   `prob`.
#' @noRd
read_measure <- function(asked, y) {
  judging <- read_judging(asked, y)
  if (gives_sets(judging$decision)) {
    abort("argument", "Models are compared by their classes, so `decision` cannot give sets.")
  }
  name <- check_measure(asked$measure, list(ordinal = is.ordered(y), positive = judging$positive))
  sign <- measures[[name]]$sign
  value <- function(held) estimate_of(name, scored_rows(held, judging$positive, judging$loss))
  c(
    judging, name = name, sign = sign, value = value, signed = function(held) sign * value(held),
    prob = measures[[name]]$prob || reads_probabilities(judging$decision)
  )
}

# The name of a measure that is better in one direction.
check_measure <- function(name, rows) {
  if (is.function(name)) {
    return("loss")
  }
  lacks_class <- is_one_of(name, names(measures)) && "positive" %in% measures[[name]]$needs
  if (lacks_class && is.null(rows$positive)) {
    abort("argument", "With more than two classes, \"", name, "\" needs a `positive` one.")
  }
  directed <- names(Filter(function(measure) measure$sign != 0, measures[measures_for(rows)]))
  check_choice(name %||% if (rows$ordinal) "mae" else "accuracy", "measure", directed)
}
