# Peak memory, and the delay of an interrupt, each in a process of its own. Needs Linux.

# The rise of the resident set's peak over its size once the input exists, in MB.
peak_memory <- function(make, call) {
  callr::r(function(make, call) {
    library(lvq)
    source("bench/common.R")
    data <- eval(str2lang(make))
    invisible(gc())
    writeLines("5", "/proc/self/clear_refs") # resets the peak
    before <- megabytes("VmRSS")
    eval(str2lang(call))
    input <- as.numeric(utils::object.size(data)) / 2^20
    c(input = input, beyond = megabytes("VmHWM") - before, peak = megabytes("VmHWM"))
  }, list(make, call))
}

frame <- "with(simulated(1e6, 50), data.frame(x, y))"
taught <- "lvq(data$x, data$y, privileged = paste0('V', 31:40), transfer = '%s', method = 'gmlvq')"
transfers <- c("fusion", "itml", "regression", "distil", "auto")
peaks <- rbind(
  `1e6 x 50, auto` = peak_memory(frame, "lvq(y ~ ., data)"),
  `1e6 x 50, matrix` = peak_memory("simulated(1e6, 50)", "lvq(data$x, data$y, method = 'gmlvq')"),
  `1e6 x 50, formula` = peak_memory(frame, "lvq(y ~ ., data, method = 'gmlvq')"),
  t(sapply(transfers, function(name) peak_memory("simulated(1e5, 40)", sprintf(taught, name))))
)
show_table(
  "Memory in MB; the transfers on 1e5 x (30 + 10)", cbind(peaks, ratio = peaks[, 2] / peaks[, 1])
)

child <- callr::r_session$new()
child$run(function() {
  library(lvq)
  source("bench/common.R")
  list2env(simulated(5e5, 50), globalenv())
  NULL
})
interrupt_delay <- function(call) {
  child$call(function(call) {
    tryCatch(repeat eval(str2lang(call), globalenv()), interrupt = function(condition) NULL)
  }, list(call))
  Sys.sleep(stats::runif(1, 0.5, 3))
  child$interrupt()
  began <- Sys.time()
  child$poll_process(60000)
  child$read()
  as.double(Sys.time() - began, units = "secs")
}
calls <- c(
  auto = "lvq(x, y)",
  threads = "lvq(x, y, method = 'lgmlvq', control = list(threads = 2))",
  online = "lvq(x, y, method = 'mlvq')",
  fusion = "lvq(x, y, privileged = paste0('V', 1:10), transfer = 'fusion', method = 'gmlvq')",
  predict = "predict(lvq(x[1:5000, ], y[1:5000], method = 'gmlvq'), x, 'prob')"
)
show_table(
  "Longest of five delays after an interrupt on 500,000 x 50, in seconds",
  sapply(calls, function(call) max(replicate(5, interrupt_delay(call))))
)
child$close()
