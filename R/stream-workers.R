# Talks to the processes that keep a stream's chunks: a cluster's workers, or this one alone. Every
# call goes to all of them, since a cluster of mirai's has no fixed order.

#' @param cluster `NULL`, or a cluster.
#' @param progress `NULL` or a flag.
#' @return An environment. Later it gets the `labels` of the chunks, and each one's `owners`.
#' @noRd
new_workers <- function(cluster, progress) {
  list2env(list(
    cluster = cluster, progress = progress, size = max(1, length(cluster)), calls = 0,
    id = paste(Sys.getpid(), basename(tempfile())), labels = character(), owners = integer()
  ))
}

#' Call a function in every process
#' @param workers An environment from `new_workers()`.
#' @param fun A function.
#' @param shared A list: its arguments.
#' @param each `NULL`, or a list of first arguments: one for each process that is to be called.
#' @return A list of the values.
#' @noRd
call_workers <- function(workers, fun, shared, each = NULL) {
  firsts <- if (is.null(each)) rep(list(list()), workers$size) else lapply(each, list)
  if (is.null(workers$cluster)) {
    return(lapply(firsts, function(first) do.call(fun, c(first, shared), quote = TRUE)))
  }
  ticket <- paste(workers$id, workers$calls <- workers$calls + 1)
  replies <- tryCatch(
    parallel::clusterApply(workers$cluster, firsts, reply, fun, shared, ticket),
    error = function(error) refuse_lost(workers, lost_chunks(workers), conditionMessage(error))
  )
  lapply(replies, opened_reply, ticket, workers)
}

reply <- function(first, work, shared, ticket) {
  tryCatch(
    list(ticket = ticket, value = do.call(work, c(first, shared), quote = TRUE)),
    error = function(error) list(ticket = ticket, failure = conditionMessage(error))
  )
}

# A worker that was left in mid-call answers that call first, and its sums would pass for new ones.
opened_reply <- function(reply, ticket, workers) {
  if (inherits(reply, "errorValue")) {
    refuse_lost(workers, lost_chunks(workers), "its connection ended")
  }
  if (!is.list(reply) || !identical(reply$ticket, ticket)) {
    abort(
      "part", "The cluster still holds answers to an earlier call. Stop it, and make a new one."
    )
  }
  if (is.null(reply$failure)) reply$value else abort("part", reply$failure)
}

lost_chunks <- function(workers) {
  held <- function(worker) {
    tryCatch(
      list(parallel::clusterCall(workers$cluster[worker], held_chunks, workers$id)[[1]]),
      error = function(error) NULL
    )
  }
  answers <- lapply(seq_len(workers$size), held)
  silent <- which(lengths(answers) == 0)
  if (length(silent)) {
    return(which(workers$owners %in% silent))
  }
  setdiff(seq_along(workers$labels), unlist(Filter(is.character, unlist(answers, FALSE))))
}

held_chunks <- function(id) as.character(names(stores[[id]]$chunks))

refuse_lost <- function(workers, chunks, cause) {
  abort(
    "part", "A worker was lost (", cause, ")",
    if (length(chunks)) paste0(", and with it: ", listed(workers$labels[chunks], 5)),
    ". No model was fitted. Make a new cluster."
  )
}

# `settings` go to each process's store.
start_workers <- function(workers, settings) {
  if (!is.null(workers$cluster)) {
    loaded <- tryCatch(
      parallel::clusterCall(workers$cluster, requireNamespace, "lvq", quietly = TRUE),
      error = function(error) refuse_lost(workers, NULL, conditionMessage(error))
    )
    if (any(vapply(loaded, isFALSE, TRUE))) abort("part", "The workers need lvq installed.")
    call_workers(workers, attach_packages, list(attached_packages()))
  }
  workers$folders <- unlist(call_workers(workers, open_store, list(workers$id, settings)))
}

# One that a worker lacks matters only if the formula calls it, which then fails by name.
attach_packages <- function(names) {
  for (name in names) suppressWarnings(suppressMessages(try(attachNamespace(name), silent = TRUE)))
}

# A lost worker cannot remove its files, but this process may see them.
dismiss_workers <- function(workers) {
  if (is.null(workers$cluster)) close_store(workers$id)
  for (worker in seq_along(workers$cluster)) {
    try(parallel::clusterCall(workers$cluster[worker], close_store, workers$id), silent = TRUE)
  }
  unlink(workers$folders, recursive = TRUE)
}

# Deals out the chunks of a source, and returns the summaries that `parse` makes of them.
deal_chunks <- function(workers, source, parse) {
  report <- progress_reporter("Reading", source$count, workers$progress) %||% identity
  summaries <- list()
  repeat {
    wave <- list()
    while (length(wave) < workers$size) {
      number <- length(workers$labels) + 1L
      chunk <- source$chunk(number)
      if (is.null(chunk)) break
      workers$labels[number] <- chunk_label(number, chunk$file)
      workers$owners[number] <- length(wave) + 1L
      wave <- c(wave, list(list(number = number, label = workers$labels[number], chunk = chunk)))
    }
    if (length(wave)) {
      summaries <- c(summaries, call_workers(workers, adopt_chunk, list(workers$id, parse), wave))
    }
    report(length(summaries))
    if (length(wave) < workers$size) {
      return(summaries)
    }
  }
}

#' Combine what some work gives on each chunk, in the chunks' order, so that workers change no bit
#' @param workers An environment from `new_workers()`.
#' @param work A function of a chunk, its store and the `arguments`. It may return `NULL`.
#' @param arguments A list.
#' @param combine A function of two results.
#' @param label `NULL`, or a string for the progress bar.
#' @param each A number: how many chunks each process takes at a time.
#' @noRd
over_chunks <- function(workers, work, arguments, combine = add_up, label = NULL, each = 4) {
  numbers <- seq_along(workers$labels)
  report <- if (!is.null(label)) progress_reporter(label, length(numbers), workers$progress)
  total <- NULL
  for (some in split(numbers, (numbers - 1) %/% (each * workers$size))) {
    found <- call_workers(workers, on_own_chunks, c(list(workers$id, some, work), arguments))
    found <- do.call(c, found)
    if (!all(some %in% names(found))) refuse_lost(workers, setdiff(some, names(found)), "no answer")
    total <- Reduce(combine, Filter(length, c(list(total), found[as.character(some)])))
    if (!is.null(report)) report(max(some))
  }
  total
}

# The sum of two numbers, arrays, or lists of them.
add_up <- function(a, b) if (is.list(a)) Map(add_up, a, b) else a + b
