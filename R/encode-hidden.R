# A fit describes its rows by the columns that its terms read: `age` for log(age). But a text or a
# code that is only the input of a term, as `name` is of grepl("Dr", name), is *hidden*. The fit
# keeps none of its values, and describes the computed term instead.

#' @param design A design with its calls and kinds.
#' @param data A frame: the training rows.
#' @param values A named list: the variables' values in those rows.
#' @noRd
with_hidden_inputs <- function(design, data, values) {
  levels <- unlist(lapply(design$kinds, `[[`, "levels"))
  inputs <- call_inputs(design, data)
  for (name in setdiff(names(inputs), design$variables)) {
    own <- inputs[[name]]
    calls <- Filter(function(call) name %in% all.vars(call), design$calls)
    is_hidden <- if (input_type(own) != "categories") {
      is_used_as_code(own, calls, values[names(calls)])
    } else {
      !all(label_set(own, name) %in% levels) && !needs_levels(name, calls, inputs, design$env)
    }
    if (is_hidden) design$hidden <- c(design$hidden, name)
    if (is_hidden && is.factor(own)) design$shapes[[name]] <- character()
  }
  design
}

# Whole numbers that identify rows, of which the `calls` take a few `results` and not their order.
is_used_as_code <- function(numbers, calls, results) {
  ordering <- c("<", "<=", ">", ">=", "cut", "findInterval")
  is_plain_number(numbers) && all(
    !unlist(lapply(calls, all.names)) %in% ordering, !vapply(results, is_identifier, TRUE),
    lengths(lapply(results, unique)) <= limits$stepwise_values,
    is_whole(numbers[!is.na(numbers)]), is_identifier(numbers)
  )
}

# Whether the calls read a factor's codes or order, and not only its text.
needs_levels <- function(name, calls, inputs, env) {
  as_text <- replace(inputs, name, list(as.character(inputs[[name]])))
  results <- function(inputs) lapply(calls, piece_evaluator(inputs, env))
  is.ordered(inputs[[name]]) || !identical(results(inputs), results(as_text))
}

# The terms that stand in for hidden inputs.
computed_terms <- function(design) {
  names(Filter(function(call) any(all.vars(call) %in% design$hidden), design$calls))
}

# The variables by which some of a design's columns are described, in the order of those.
described_by <- function(design, columns = NULL) {
  computed <- computed_terms(design)
  all <- c(setdiff(design$needs, design$hidden), computed)
  if (is.null(columns)) {
    return(all)
  }
  terms <- design$terms[unique(design$term[columns])]
  inputs <- lapply(unlist(terms), function(name) c(name, all.vars(design$calls[[name]])))
  intersect(unlist(inputs), all)
}
