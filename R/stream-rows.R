# One way to go through the rows of a table, whether it is in memory or in chunks.
#
# A table in chunks travels as a sample of its rows, in the same form as a table in memory, with the
# field `stream`. What a sample may decide is read from it directly. What must come from every row
# goes through `reduce_rows()`, for which a table in memory is a single chunk.

#' @param workers An environment from `new_workers()`.
#' @param steps A list of calls that turn what is stored of a chunk into data like the sample.
#' @param rows,weight Numbers: the whole table's rows, and the weight of those with a response.
#' @param whole A flag: is every row in the sample?
#' @param privileged_rows A whole number: the rows with both a response and privileged values.
#' @param largest_chunk A number: its rows.
#' @noRd
new_stream <- function(workers, steps, rows, weight, whole, privileged_rows, largest_chunk) {
  as.list(environment())
}

new_step <- function(step, ...) list(step = step, arguments = list(...))

total_rows <- function(data) data$stream$rows %||% length(data$weights)

total_weight <- function(data) data$stream$weight %||% sum(data$weights)

# Applies `step(data, ...)` to the rows in memory now, and to each chunk in every later pass. It
# must cope with a chunk that has no labelled row.
transform_rows <- function(data, step, ...) {
  stream <- data$stream
  data <- step(data, ...)
  if (!is.null(stream)) {
    data$stream <- replace(stream, "steps", list(c(stream$steps, list(new_step(step, ...)))))
  }
  data
}

# The same for a step from one table `x` to another.
transform_table <- function(data, step, ...) transform_rows(data, with_table, step, ...)

with_table <- function(data, step, ...) replace(data, "x", list(step(data$x, ...)))

#' What some work gives on all the rows
#'
#' Results are merged in the chunks' order, so that the number of workers changes no bit.
#' @param data Raw, encoded or training data.
#' @param work A function of such data and of the dots.
#' @param combine A function that merges two of its results.
#' @param label A string, for the progress bar.
#' @noRd
reduce_rows <- function(data, work, ..., combine = add_up, label) {
  stream <- data$stream
  if (is.null(stream) || stream$whole) {
    return(work(data, ...))
  }
  over_chunks(stream$workers, reduce_chunk, list(stream$steps, work, ...), combine, label)
}

reduce_chunk <- function(chunk, store, steps, work, ...) {
  data <- chunk_data(chunk, steps)
  if (length(data$y)) work(data, ...)
}

# Takes the steps so far once, and stores what they give in place of each chunk. Data from before
# this call must not be reduced afterwards.
store_rows <- function(data, label) {
  if (!is.null(data$stream)) {
    first <- function(a, b) a
    lost <- over_chunks(data$stream$workers, store_chunk, list(data$stream$steps), first, label)
    if (!is.null(lost)) warn("privileged", lost)
    data$stream$steps <- list()
  }
  data
}

# Returns what was said of rows that will not teach, which the sample may not have shown.
store_chunk <- function(chunk, store, steps) {
  said <- NULL
  note <- function(warning) said <<- paste0(chunk$label, ": ", conditionMessage(warning))
  store_value(chunk, "rows", chunk_data(chunk, steps, note), store)
  said
}

# Other remarks would repeat those about the sample.
chunk_data <- function(chunk, steps, note = identity) {
  take <- function(data, one) do.call(one$step, c(list(data), one$arguments), quote = TRUE)
  quietly(withCallingHandlers(
    Reduce(take, steps, stored_rows(chunk)), lvq_warning_privileged = note
  ))
}
