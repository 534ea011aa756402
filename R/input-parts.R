# The parts of a table that is never held whole.

is_source <- function(data) {
  inherits(data, c(
    "lvq_chunks", "tbl_lazy", "Dataset", "ArrowTabular", "arrow_dplyr_query", "RecordBatchReader"
  ))
}

part_rows <- function(columns) {
  max(limits$least_chunk_rows, limits$chunk_cells %/% max(1, length(columns)))
}

#' A part that is yet to be read, in a form that can be sent to a worker
#' @param read,arguments A function that returns it, and a list.
#' @param file `NULL`, or a string: where it is from.
#' @noRd
new_part <- function(read, arguments, file = NULL) as.list(environment())

listed_parts <- function(parts) {
  list(count = length(parts), part = function(i) if (i <= length(parts)) parts[[i]])
}

# `file()` tells where the last fetch was from.
fetched_parts <- function(fetch, close, file = function() NULL) {
  part <- function(i) {
    rows <- in_part(part_label(i, file()), fetch())
    if (!is.null(rows)) new_part(identity, list(rows), file())
  }
  list(count = NA, part = part, close = close)
}

part_label <- function(number, file = NULL) {
  paste0("Part ", number, if (!is.null(file)) paste0(" (", quoted(file), ")"))
}

# Any error of `code` names the part.
in_part <- function(label, code) {
  tryCatch(code, error = function(error) abort("part", label, " failed: ", conditionMessage(error)))
}

read_part <- function(part) {
  rows <- do.call(part$read, part$arguments, quote = TRUE)
  if (length(dim(rows)) != 2) abort("data", "It is ", described(rows), ", and not a table.")
  rows
}
