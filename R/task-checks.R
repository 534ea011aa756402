# Mistakes in which columns a task uses for what.

# A misspelt `- id` would otherwise leave the column in.
check_removed <- function(pieces, data) {
  if (!"." %in% piece_variables(pieces)) {
    return()
  }
  removed <- Filter(is.symbol, pieces$exprs[pieces$signs < 0])
  beside_dot <- Filter(function(expr) "." %in% all.vars(expr), pieces$exprs)
  named <- setdiff(piece_variables(list(exprs = c(removed, beside_dot))), ".")
  if (length(named)) check_columns(data, setdiff(named, frame_names(data)), "data")
}

# The predictors that hold the response under another name. On a few rows that could be chance.
copies_of_response <- function(task) {
  rows <- which(!is.na(task$y))
  if (length(rows) < 30) {
    return(NULL)
  }
  numbers <- suppressWarnings(as.numeric(levels(task$y)))
  spells_response <- function(values, rows) {
    labels <- if (is.numeric(values)) numbers else levels(task$y)
    is.atomic(values) && isTRUE(all(as.vector(values[rows]) == labels[task$y[rows]]))
  }
  names <- intersect(side_inputs(task$ordinary), frame_names(task$data))
  first <- utils::head(rows, 10)
  head <- frame_columns(frame_rows(task$data, seq_len(max(first))), names)
  suspects <- names[vapply(head, spells_response, TRUE, first)]
  suspects[vapply(frame_columns(task$data, suspects), spells_response, TRUE, rows)]
}

check_response_apart <- function(task, response) {
  hidden <- if (is.null(task$hidden_data)) side_inputs(task$privileged)
  both <- intersect(response, c(side_inputs(task$ordinary), hidden))
  if (length(both)) {
    abort(
      "formula", "The response ", ticked(both), " is also among the predictors or the privileged ",
      "columns. Remove it from them."
    )
  }
}

check_sides <- function(task) {
  if (!nrow(task$data)) abort("data", "The data have no rows.")
  if (!length(task$ordinary$terms)) abort("data", "There are no predictors to learn from.")
  if (is.null(task$privileged)) {
    return()
  }
  if (!length(task$privileged$terms)) abort("formula", "The privileged side has no columns.")
  plain <- setdiff(side_variables(task$privileged), names(task$privileged$calls))
  check_columns(task$hidden_data %||% task$data, plain, "data")
  both <- intersect(side_inputs(task$ordinary), side_inputs(task$privileged))
  both <- intersect(both, frame_names(task$data))
  if (!is.null(task$hidden_data)) {
    same <- Map(identical, frame_columns(task$data, both), frame_columns(task$hidden_data, both))
    both <- both[unlist(same)]
  }
  if (length(both)) {
    warn(
      "privileged", ticked(both), " is both a predictor and privileged, so prediction will still ",
      "need it. Remove it from the predictors if it will be absent."
    )
  }
}
