# A transfer turns what a teacher knows into a lesson, and the model is trained on that.

#' @param training Training data.
#' @param start A start.
#' @param finish A function from what training gives to the same on the ordinary columns.
#' @param record A list of what a fit remembers: the `use`, and any `weight` and `unlabelled` rows.
#' @param learnt `NULL`, or a function that returns what training would give, if that is at hand.
#' @noRd
new_lesson <- function(training, start = training$start, finish = identity, record = NULL,
                       learnt = NULL) {
  as.list(environment())
}

plain_lesson <- function(transfer, teachers, spec) {
  teacher <- global_matrix_spec(spec)
  is_plain <- teacher$metric$name == spec$metric$name && teacher$local == spec$local
  new_lesson(teachers$training, learnt = if (is_plain) function() teachers$plain)
}

register_transfer("none", no_transfer, lesson = plain_lesson)
