# Runs independent jobs, in sequence or under the user's future::plan(). Each job has its own seed,
# so the result does not depend on where it ran.

#' @param jobs A list.
#' @param work A function of one job.
#' @param label A string, for the progress bar.
#' @param progress `NULL` or a flag.
#' @param remote A flag: may the jobs go to other processes?
#' @noRd
map_jobs <- function(jobs, work, label, progress = NULL, remote = TRUE) {
  seeds <- sample.int(.Machine$integer.max, length(jobs))
  state <- get(".Random.seed", globalenv())
  on.exit(assign(".Random.seed", state, globalenv()))
  report <- progress_reporter(label, length(jobs), progress) %||% function(done) NULL
  if (remote && runs_on_workers()) {
    return(map_on_workers(jobs, seeds, work, report))
  }
  lapply(seq_along(jobs), function(i) {
    report(i - 1)
    run_seeded(jobs[i], seeds[i], work)[[1]]
  })
}

# A plan can only have been set if future is loaded.
runs_on_workers <- function() isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")

# Evaluates its arguments. A job's function is sent to a worker with its environment, where an
# argument that is still a promise would bring the whole of its caller's frame along.
pack_for_workers <- function(...) invisible(list(...))

run_seeded <- function(jobs, seeds, work, settings = list()) {
  before <- options(c(settings, lvq.within_job = TRUE))
  kinds <- RNGkind()
  on.exit({
    options(before)
    suppressWarnings(RNGkind(kinds[1], kinds[2], kinds[3]))
  })
  Map(function(job, seed) {
    set.seed(seed, "Mersenne-Twister", "Inversion", "Rejection")
    work(job)
  }, jobs, seeds)
}

# A formula may call any of them. They come in the order in which they were attached.
attached_packages <- function() {
  Filter(function(name) nzchar(system.file("Meta", package = name)), rev(.packages()))
}

# A few batches for each worker: the data travel once a batch, and progress still moves.
map_on_workers <- function(jobs, seeds, work, report) {
  count <- min(length(jobs), 3 * future::nbrOfWorkers())
  batches <- split(seq_along(jobs), rep_len(seq_len(count), length(jobs)))
  settings <- options()[intersect(c("lvq.threads", "lvq.memory_limit"), names(options()))]
  futures <- list()
  finished <- function() sum(lengths(batches)[which(vapply(futures, future::resolved, TRUE))])
  for (batch in batches) {
    shipment <- list(run = run_seeded, arguments = list(jobs[batch], seeds[batch], work, settings))
    futures[[length(futures) + 1]] <- future::future(
      quote(do.call(run, arguments, quote = TRUE)),
      substitute = FALSE, globals = shipment, packages = attached_packages(), seed = NULL
    )
    report(finished())
  }
  results <- vector("list", length(jobs))
  for (i in seq_along(batches)) {
    results[batches[[i]]] <- future::value(futures[[i]])
    report(finished())
  }
  results
}

# Runs some code on a random stream of its own, and leaves the user's as it was.
with_own_seed <- function(code) {
  state <- get0(".Random.seed", globalenv(), inherits = FALSE)
  kinds <- RNGkind()
  on.exit({
    suppressWarnings(RNGkind(kinds[1], kinds[2], kinds[3]))
    assign(".Random.seed", state, globalenv())
    if (is.null(state)) rm(".Random.seed", envir = globalenv())
  })
  set.seed(1, "Mersenne-Twister", "Inversion", "Rejection")
  code
}
