# Mistakes in which columns are used for what.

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
copies_of_response <- function(raw) {
  rows <- which(!is.na(raw$y))
  if (length(rows) < 30) {
    return(NULL)
  }
  numbers <- suppressWarnings(as.numeric(levels(raw$y)))
  spells_response <- function(values, rows, y = raw$y[rows]) {
    labels <- if (is.numeric(values)) numbers else levels(raw$y)
    is.atomic(values) && isTRUE(all(as.vector(values[rows]) == labels[y]))
  }
  names <- intersect(side_inputs(raw$ordinary), frame_names(raw$frame))
  # A few rows of more than one class clear nearly every column.
  first <- union(utils::head(rows, 10), utils::head(rows[!duplicated(raw$y[rows])], 3))
  head <- frame_columns(frame_rows(raw$frame, first), names)
  suspects <- names[vapply(head, spells_response, TRUE, seq_along(first), as.integer(raw$y[first]))]
  suspects[vapply(frame_columns(raw$frame, suspects), spells_response, TRUE, rows)]
}

check_response_apart <- function(raw, response) {
  privileged <- if (is.null(raw$privileged_frame)) side_inputs(raw$privileged)
  both <- intersect(response, c(side_inputs(raw$ordinary), privileged))
  if (length(both)) {
    abort(
      "formula", "The response ", ticked(both), " is also among the predictors or the privileged ",
      "columns. Remove it from them."
    )
  }
}

check_sides <- function(raw) {
  if (!nrow(raw$frame)) abort("data", "The data have no rows.")
  if (!length(raw$ordinary$terms)) abort("data", "There are no predictors to learn from.")
  if (is.null(raw$privileged)) {
    return()
  }
  if (!length(raw$privileged$terms)) abort("formula", "The privileged side has no columns.")
  plain <- setdiff(side_variables(raw$privileged), names(raw$privileged$calls))
  check_columns(privileged_frame(raw), plain, "data")
  both <- intersect(side_inputs(raw$ordinary), side_inputs(raw$privileged))
  both <- intersect(both, frame_names(raw$frame))
  if (!is.null(raw$privileged_frame)) {
    columns <- lapply(raw[c("frame", "privileged_frame")], frame_columns, both)
    both <- both[unlist(Map(identical, columns[[1]], columns[[2]]))]
  }
  if (length(both)) {
    warn(
      "privileged", ticked(both), " is both a predictor and privileged, so prediction will still ",
      "need it. Remove it from the predictors if it will be absent."
    )
  }
}

check_has_privileged <- function(raw) {
  if (is.null(raw$privileged)) {
    abort(
      "argument", "There are no privileged columns. Name them after a bar in the formula, or in ",
      "`privileged`."
    )
  }
}
