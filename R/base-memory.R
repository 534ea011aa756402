# Refuses a step before it allocates too much.

memory_limit <- function() {
  check_positive(getOption("lvq.memory_limit", limits$memory), "lvq.memory_limit", finite = FALSE)
}

#' Refuse a step that would need too much memory
#' @param doubles A number: how many doubles the step would hold.
#' @param what A string: the subject of the message.
#' @param advice A string: how to need less.
#' @noRd
check_memory <- function(doubles, what, advice) {
  limit <- memory_limit()
  if (8 * doubles > limit) {
    abort(
      "memory", what, " would need about ", format_bytes(8 * doubles), " of memory, over the ",
      "limit of ", format_bytes(limit), ". ", advice, ", or raise `options(lvq.memory_limit)`."
    )
  }
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "IEC")
}
