# What one process keeps of a streamed table: in memory while there is room, and then in files.

stores <- new.env()

open_store <- function(id, settings) {
  options <- c(settings, list(chunks = list(), folder = tempfile("lvq")))
  stores[[id]] <- list2env(c(options, list(room = c(rows = 1, blocks = 1) * settings$memory / 4)))
  stores[[id]]$folder
}

close_store <- function(id) {
  unlink(stores[[id]]$folder, recursive = TRUE)
  rm(list = intersect(id, names(stores)), envir = stores)
}

#' Keep a value, in place of the chunk's last of that kind
#' @param chunk An environment: one of a store's chunks.
#' @param kind A string: `"rows"`, or `"blocks"` for what training reads.
#' @param value A list, or doubles.
#' @param store An environment from `open_store()`.
#' @noRd
store_value <- function(chunk, kind, value, store) {
  size <- function(value) if (is.character(value)) 0 else as.double(utils::object.size(value))
  room <- store$room[[kind]] + size(chunk[[kind]])
  if (size(value) > room) {
    path <- file.path(store$folder, paste0(kind, chunk$number))
    value <- write_whole(if (is.list(value)) serialize(value, NULL, xdr = FALSE) else value, path)
  }
  store$room[[kind]] <- room - size(value)
  chunk[[kind]] <- value
}

# A full disk shows only as a warning, or as a short file.
write_whole <- function(values, path) {
  dir.create(dirname(path), showWarnings = FALSE)
  try(suppressWarnings(writeBin(values, path)), silent = TRUE)
  bytes <- length(values) * if (is.raw(values)) 1 else 8
  if (!isTRUE(file.size(path) == bytes)) {
    abort(
      "part", "its ", format_bytes(bytes), " could not be written to ", quoted(dirname(path)),
      ". The disk may be full. Start R with `TMPDIR` on a larger one, or raise ",
      "`options(lvq.memory_limit)`."
    )
  }
  path
}

stored_rows <- function(chunk) stored_list(chunk$rows)

# `kept` is a list, or the path of its file.
stored_list <- function(kept) {
  if (is.list(kept)) {
    return(kept)
  }
  if (!file.exists(kept)) abort("part", "its temporary file is gone")
  unserialize(readBin(kept, raw(), file.size(kept)))
}

# So many of some stored doubles, after the first `skipped`.
stored_doubles <- function(kept, skipped, count) {
  if (is.double(kept)) {
    return(kept[skipped + seq_len(count)])
  }
  if (!file.exists(kept)) abort("part", "its temporary file is gone")
  connection <- file(kept, "rb")
  on.exit(close(connection))
  seek(connection, 8 * skipped)
  readBin(connection, double(), count)
}

# A named list of `work(chunk, store, ...)` for those of some chunks that this process has.
on_own_chunks <- function(id, numbers, work, ...) {
  store <- stores[[id]]
  own <- store$chunks[intersect(as.character(numbers), names(store$chunks))]
  lapply(own, function(chunk) in_chunk(chunk$label, suppressWarnings(work(chunk, store, ...))))
}

# The same for a chunk that this process is to read and keep.
adopt_chunk <- function(dealt, id, parse) {
  store <- stores[[id]]
  chunk <- list2env(dealt[c("number", "label")], parent = emptyenv())
  in_chunk(chunk$label, {
    found <- parse(read_chunk(dealt$chunk), store$inputs)
    store_value(chunk, "rows", c(found$rows, number = chunk$number), store)
  })
  store$chunks[[as.character(chunk$number)]] <- chunk
  c(found$summary, label = chunk$label)
}
