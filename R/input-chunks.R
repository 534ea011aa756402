# The chunks of a table that is never held whole.

is_source <- function(data) {
  inherits(data, c(
    "lvq_chunks", "tbl_lazy", "Dataset", "ArrowTabular", "arrow_dplyr_query", "RecordBatchReader"
  ))
}

chunk_rows <- function(columns) {
  max(limits$least_chunk_rows, limits$chunk_cells %/% max(1, length(columns)))
}

#' A chunk that is yet to be read, in a form that can be sent to a worker
#' @param read,arguments A function that returns it, and a list.
#' @param file `NULL`, or a string: where it is from.
#' @noRd
new_chunk <- function(read, arguments, file = NULL) as.list(environment())

listed_chunks <- function(chunks) {
  list(count = length(chunks), chunk = function(i) if (i <= length(chunks)) chunks[[i]])
}

# `file()` tells where the last fetch was from.
fetched_chunks <- function(fetch, close, file = function() NULL) {
  chunk <- function(i) {
    rows <- in_chunk(chunk_label(i, file()), fetch())
    if (!is.null(rows)) new_chunk(identity, list(rows), file())
  }
  list(count = NA, chunk = chunk, close = close)
}

chunk_label <- function(number, file = NULL) {
  paste0("Chunk ", number, if (!is.null(file)) paste0(" (", quoted(file), ")"))
}

# Any error of `code` names the chunk.
in_chunk <- function(label, code) {
  tryCatch(code, error = function(error) abort("part", label, " failed: ", conditionMessage(error)))
}

read_chunk <- function(chunk) {
  rows <- do.call(chunk$read, chunk$arguments, quote = TRUE)
  if (length(dim(rows)) != 2) abort("data", "It is ", described(rows), ", and not a table.")
  rows
}
