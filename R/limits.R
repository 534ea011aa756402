# The limits that ?`lvq-package` documents.

most_classes <- 1000
most_prototypes <- 100000

#' Refuse a step that would need too much memory
#' @param doubles A number: how many doubles the step would hold.
#' @param what A string: the subject of the message.
#' @param advice A string: how to need less.
#' @noRd
check_memory <- function(doubles, what, advice) {
  limit <- getOption("lvq.memory_limit", 8 * 2^30)
  if (8 * doubles > check_positive(limit, "lvq.memory_limit", finite = FALSE)) {
    abort(
      "memory", what, " would need about ", format_bytes(8 * doubles), " of memory, over the ",
      "limit of ", format_bytes(limit), ". ", advice, ", or raise `options(lvq.memory_limit)`."
    )
  }
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "IEC")
}

check_model_memory <- function(x, settings) {
  rows <- as.double(n_rows(x))
  columns <- as.double(n_columns(x))
  span <- min(rows, columns)
  rotated <- settings$form == "matrix" && needs_whole_spectrum(x, settings)
  inputs <- if (rotated) span else columns
  height <- switch(settings$form,
    matrix = min(settings$rank, span),
    band = 2 * settings$band + 1,
    1
  )
  prototypes <- sum(pmin(settings$prototypes, rows))
  metrics <- switch(settings$local,
    none = 1,
    class = sum(settings$prototypes > 0),
    prototype = prototypes
  )
  # L-BFGS holds about 28 vectors of parameters, and the pass up to 32 partial gradients.
  solver <- (28 + min(32, ceiling(rows / 1792))) * inputs * (prototypes + metrics * height)
  spectrum <- if (rotated) 3 * span * (span + columns) else 0
  check_memory(
    rows * inputs + solver + spectrum + metrics * height * columns,
    "This model", "Lower `rank` or `prototypes`, use fewer rows"
  )
}
