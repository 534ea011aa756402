# What one process keeps of a streamed table: in memory while there is room, and then in files.

stores <- new.env()

open_store <- function(id, settings) {
  options <- c(settings, list(parts = list(), folder = tempfile("lvq")))
  stores[[id]] <- list2env(c(options, list(room = c(rows = 1, blocks = 1) * settings$memory / 4)))
  stores[[id]]$folder
}

close_store <- function(id) {
  unlink(stores[[id]]$folder, recursive = TRUE)
  rm(list = intersect(id, names(stores)), envir = stores)
}

#' Keep a value, in place of the part's last of that kind
#' @param part An environment: one of a store's parts.
#' @param kind A string: `"rows"` for a list, or `"blocks"` for doubles.
#' @param value That.
#' @param store An environment from `open_store()`.
#' @noRd
keep <- function(part, kind, value, store) {
  size <- function(value) if (is.character(value)) 0 else as.double(utils::object.size(value))
  room <- store$room[[kind]] + size(part[[kind]])
  if (size(value) > room) {
    path <- file.path(store$folder, paste0(kind, part$number))
    value <- write_whole(if (is.list(value)) serialize(value, NULL, xdr = FALSE) else value, path)
  }
  store$room[[kind]] <- room - size(value)
  part[[kind]] <- value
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

kept_rows <- function(part) {
  rows <- part$rows
  if (is.list(rows)) {
    return(rows)
  }
  if (!file.exists(rows)) abort("part", "its temporary file is gone")
  unserialize(readBin(rows, raw(), file.size(rows)))
}

# A named list of `work(part, store, ...)` for those of some parts that this process has.
on_own_parts <- function(id, numbers, work, ...) {
  store <- stores[[id]]
  own <- store$parts[intersect(as.character(numbers), names(store$parts))]
  lapply(own, function(part) in_part(part$label, suppressWarnings(work(part, store, ...))))
}

# The same for a part that this process is to read and keep.
adopt_part <- function(dealt, id, parse) {
  store <- stores[[id]]
  part <- list2env(dealt[c("number", "label")], parent = emptyenv())
  in_part(part$label, {
    found <- parse(read_part(dealt$part), store$request)
    keep(part, "rows", found$rows, store)
  })
  store$parts[[as.character(part$number)]] <- part
  c(found$summary, label = part$label)
}
