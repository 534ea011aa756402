long_calls <- list(
  batch = quote(lvq(x, y, method = "lgmlvq", prototypes = 8, control = c(endless, threads = 2))),
  online = quote(lvq(x, y, method = "gmlvq", control = c(endless, solver = "online"))),
  adam = quote(lvq(x, y, method = "gmlvq", control = c(endless, solver = "adam"))),
  auto = quote(lvq(x, y, control = list(threads = 2))),
  itml = quote(lvq(
    x[1:500, ], y[1:500], privileged = x[1:500, 1:2], method = "gmlvq",
    transfer = transfer_itml(sweeps = 1e8)
  )),
  resample = quote(lvq_resample(x, y, splits = splits_loo(groups = 1:20000 %% 500)))
)

# Returns once the child is at work, since an idle R ignores a signal.
start_repeating <- function(child, call) {
  begun <- tempfile()
  work <- function(text, begun) {
    tryCatch(
      {
        file.create(begun)
        repeat eval(str2lang(text), globalenv())
      },
      interrupt = function(condition) "stopped"
    )
  }
  child$call(work, list(deparse1(call), begun))
  while (!file.exists(begun) && child$poll_process(20) == "timeout") next
}

# A shell's background jobs start with SIGINT ignored, and recent versions of R leave it so.
ignores_interrupts <- function(child) {
  status <- file.path("/proc", child$get_pid(), "status")
  file.exists(status) && any(grepl("^SigIgn:.*[2367abef]$", readLines(status)))
}

test_that("a real signal stops each long call, joins its threads and leaves R usable", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("callr")
  skip_unless_installed()
  child <- callr::r_session$new()
  withr::defer(child$kill())
  child$run(function() {
    library(lvq)
    set.seed(1)
    data <- list(
      x = matrix(rnorm(4e5), 20000), y = gl(4, 1, 20000),
      endless = list(epochs = 1e8, tolerance = 0)
    )
    list2env(data, globalenv())
    NULL
  })
  skip_if(ignores_interrupts(child), "R was started with SIGINT ignored")
  threads <- function() length(list.files(file.path("/proc", child$get_pid(), "task")))
  idle <- threads()
  for (name in names(long_calls)) {
    start_repeating(child, long_calls[[name]])
    Sys.sleep(1)
    child$interrupt()
    # The wait is generous, so that a busy machine cannot fail it. bench/ measures the delay.
    expect_equal(child$poll_process(20000), "ready", label = name)
    expect_equal(child$read()$result, "stopped", label = name)
    expect_equal(threads(), idle)
  }
  expect_equal(child$run(function() stats::nobs(lvq::lvq(Species ~ ., iris))), 150)
})
