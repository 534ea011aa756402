# A table that is never held: memory, the time of a pass, and workers. Needs Linux, and 320 bytes of
# tempdir() a row. `LVQ_BENCH_ROWS` sets the rows of the large fit.

chunk_rows <- 1e5

survey <- function(rows) {
  set.seed(1)
  centres <- matrix(stats::rnorm(5 * 20, sd = 2 / sqrt(20)), 5)
  lvq_chunks(function(i) {
    set.seed(i)
    y <- gl(5, 1, chunk_rows)
    data.frame(centres[y, ] + stats::rnorm(chunk_rows * 20), y)
  }, rows / chunk_rows)
}

# The seconds of each pass of a streamed fit and of the whole.
traced_fit <- function(parts, ...) {
  began <- ended <- numeric()
  note <- function() as.double(Sys.time())
  suppressMessages(trace(
    "over_chunks", where = asNamespace("lvq"), print = FALSE,
    tracer = bquote(if (identical(work, chunk_cost)) .(function() began <<- c(began, note()))()),
    exit = bquote(if (identical(work, chunk_cost)) .(function() ended <<- c(ended, note()))())
  ))
  on.exit(suppressMessages(untrace("over_chunks", where = asNamespace("lvq"))))
  total <- seconds(fit <- lvq(y ~ ., parts, method = "gmlvq", ...), runs = 1)
  pass <- stats::median(ended - began)
  list(fit = fit, times = c(total = total, passes = length(began), pass = pass))
}

rows <- 2e6
parts <- survey(rows)
whole <- do.call(rbind, lapply(seq_len(parts$n), parts$read))
in_memory <- pass_seconds(y ~ ., whole)
fit <- lvq(y ~ ., whole, method = "gmlvq")
on_workers <- function(size, limit = 8 * 2^30) {
  before <- options(lvq.memory_limit = limit)
  on.exit(options(before))
  cluster <- if (size) parallel::makeCluster(size)
  on.exit(if (size) parallel::stopCluster(cluster), add = TRUE)
  traced_fit(parts, control = list(cluster = cluster))
}
runs <- list(
  `kept in memory` = on_workers(0), `kept in files` = on_workers(0, 2^26),
  `one worker` = on_workers(1), `two workers` = on_workers(2)
)
times <- t(sapply(runs, `[[`, "times"))
show_table(
  sprintf("Seconds for 2e6 x 20, whose pass takes %.3f in memory", in_memory),
  cbind(times, `pass over memory's` = times[, "pass"] / in_memory)
)
streamed <- runs[[1]]$fit
show_table("Against the fit in memory", c(
  `same bits` = all(sapply(runs, function(run) identical(run$fit$model, streamed$model))),
  `cost ratio` = utils::tail(streamed$history, 1) / utils::tail(fit$history, 1),
  `same class` = mean(predict(streamed, whole) == predict(fit, whole))
), digits = 7)
rm(whole, runs)

large <- as.double(Sys.getenv("LVQ_BENCH_ROWS", "2e7"))
show_table(sprintf("%g x 20, in a process of its own", large), callr::r(function(helpers, rows) {
  library(lvq)
  source("bench/common.R")
  list2env(helpers, globalenv())
  options(lvq.memory_limit = 2^29)
  c(helpers$traced_fit(helpers$survey(rows))$times, `peak MB` = megabytes("VmHWM"))
}, list(mget(c("survey", "traced_fit", "chunk_rows")), large)))
