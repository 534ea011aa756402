# Talks to the processes that keep a stream's parts: a cluster's workers, or this one alone. Every
# request goes to all of them, since a cluster of mirai's has no fixed order.

#' @param cluster `NULL`, or a cluster.
#' @param progress `NULL` or a flag.
#' @return An environment. Later it gets the `labels` of the parts, and each one's `owners`.
#' @noRd
new_crew <- function(cluster, progress) {
  list2env(list(
    cluster = cluster, progress = progress, size = max(1, length(cluster)), calls = 0,
    id = paste(Sys.getpid(), basename(tempfile())), labels = character(), owners = integer()
  ))
}

#' Call a function in every process
#' @param crew An environment from `new_crew()`.
#' @param fun A function.
#' @param shared A list: its arguments.
#' @param each `NULL`, or a list of first arguments: one for each process that is to be called.
#' @return A list of the values.
#' @noRd
ask <- function(crew, fun, shared, each = NULL) {
  firsts <- if (is.null(each)) rep(list(list()), crew$size) else lapply(each, list)
  if (is.null(crew$cluster)) {
    return(lapply(firsts, function(first) do.call(fun, c(first, shared), quote = TRUE)))
  }
  ticket <- paste(crew$id, crew$calls <- crew$calls + 1)
  replies <- tryCatch(
    parallel::clusterApply(crew$cluster, firsts, reply, fun, shared, ticket),
    error = function(error) refuse_lost(crew, lost_parts(crew), conditionMessage(error))
  )
  lapply(replies, opened_reply, ticket, crew)
}

reply <- function(first, work, shared, ticket) {
  tryCatch(
    list(ticket = ticket, value = do.call(work, c(first, shared), quote = TRUE)),
    error = function(error) list(ticket = ticket, failure = conditionMessage(error))
  )
}

# A worker that was left in mid-call answers that call first, and its sums would pass for new ones.
opened_reply <- function(reply, ticket, crew) {
  if (inherits(reply, "errorValue")) refuse_lost(crew, lost_parts(crew), "its connection ended")
  if (!is.list(reply) || !identical(reply$ticket, ticket)) {
    abort(
      "part", "The cluster still holds answers to an earlier call. Stop it, and make a new one."
    )
  }
  if (is.null(reply$failure)) reply$value else abort("part", reply$failure)
}

lost_parts <- function(crew) {
  held <- function(worker) {
    tryCatch(
      list(parallel::clusterCall(crew$cluster[worker], held_parts, crew$id)[[1]]),
      error = function(error) NULL
    )
  }
  answers <- lapply(seq_len(crew$size), held)
  silent <- which(lengths(answers) == 0)
  if (length(silent)) {
    return(which(crew$owners %in% silent))
  }
  setdiff(seq_along(crew$labels), unlist(Filter(is.character, unlist(answers, FALSE))))
}

held_parts <- function(id) as.character(names(stores[[id]]$parts))

refuse_lost <- function(crew, parts, cause) {
  abort(
    "part", "A worker was lost (", cause, ")",
    if (length(parts)) paste0(", and with it: ", listed(crew$labels[parts], 5)),
    ". No model was fitted. Make a new cluster."
  )
}

# `settings` go to each process's store.
start_crew <- function(crew, settings) {
  if (!is.null(crew$cluster)) {
    loaded <- tryCatch(
      parallel::clusterCall(crew$cluster, requireNamespace, "lvq", quietly = TRUE),
      error = function(error) refuse_lost(crew, NULL, conditionMessage(error))
    )
    if (any(vapply(loaded, isFALSE, TRUE))) abort("part", "The workers need lvq installed.")
    ask(crew, attach_packages, list(attached_packages()))
  }
  crew$folders <- unlist(ask(crew, open_store, list(crew$id, settings)))
}

# One that a worker lacks matters only if the formula calls it, which then fails by name.
attach_packages <- function(names) {
  for (name in names) suppressWarnings(suppressMessages(try(attachNamespace(name), silent = TRUE)))
}

# A lost worker cannot remove its files, but this process may see them.
dismiss_crew <- function(crew) {
  if (is.null(crew$cluster)) close_store(crew$id)
  for (worker in seq_along(crew$cluster)) {
    try(parallel::clusterCall(crew$cluster[worker], close_store, crew$id), silent = TRUE)
  }
  unlink(crew$folders, recursive = TRUE)
}

# Deals out the parts of a source, and returns the summaries that `parse` makes of them.
deal_parts <- function(crew, source, parse) {
  report <- progress_reporter("Reading", source$count, crew$progress) %||% identity
  summaries <- list()
  repeat {
    wave <- list()
    while (length(wave) < crew$size && !is.null(part <- source$part(length(crew$labels) + 1))) {
      number <- length(crew$labels) + 1L
      crew$labels[number] <- part_label(number, part$file)
      crew$owners[number] <- length(wave) + 1L
      wave <- c(wave, list(list(number = number, label = crew$labels[number], part = part)))
    }
    if (length(wave)) summaries <- c(summaries, ask(crew, adopt_part, list(crew$id, parse), wave))
    report(length(summaries))
    if (length(wave) < crew$size) {
      return(summaries)
    }
  }
}

#' Combine what some work gives on each part, in the parts' order, so that workers change no bit
#' @param crew An environment from `new_crew()`.
#' @param work A function of a part, its store and the `arguments`. It may return `NULL`.
#' @param arguments A list.
#' @param combine A function of two results.
#' @param label `NULL`, or a string for the progress bar.
#' @param each A number: how many parts each process takes at a time.
#' @noRd
over_parts <- function(crew, work, arguments, combine = added, label = NULL, each = 4) {
  numbers <- seq_along(crew$labels)
  report <- if (!is.null(label)) progress_reporter(label, length(numbers), crew$progress)
  total <- NULL
  for (some in split(numbers, (numbers - 1) %/% (each * crew$size))) {
    found <- do.call(c, ask(crew, on_own_parts, c(list(crew$id, some, work), arguments)))
    if (!all(some %in% names(found))) refuse_lost(crew, setdiff(some, names(found)), "no answer")
    total <- Reduce(combine, Filter(length, c(list(total), found[as.character(some)])))
    if (!is.null(report)) report(max(some))
  }
  total
}

# The sum of two numbers, arrays, or lists of them.
added <- function(a, b) if (is.list(a)) Map(added, a, b) else a + b
