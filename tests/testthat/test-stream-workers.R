local_no_informed()

fit_on <- function(cluster, chunks, formula = y ~ x1 + x2 + x3 + site, ...) {
  set.seed(1)
  suppressMessages(gmlvq(formula, chunks, ..., control = list(cluster = cluster, epochs = 10)))
}

# The worker that reads the second chunk dies in its fifth pass.
deadly_chunks <- function(data) {
  lvq_chunks(function(i) {
    if (i == 2) {
      passes <- 0
      die <- function() if ((passes <<- passes + 1) == 5) tools::pskill(Sys.getpid(), 9)
      trace("core_chunk_cost", as.call(list(die)), print = FALSE, where = asNamespace("lvq"))
    }
    data[i + 4 * 0:999, ]
  }, 4)
}

test_that("any number of workers give the same bits", {
  cluster <- local_cluster(3)
  local_small_sample()
  set.seed(1)
  chunks <- in_chunks(survey(), 7)
  alone <- fitted_fields(fit_on(NULL, chunks))
  for (size in 1:3) expect_identical(fitted_fields(fit_on(cluster[1:size], chunks)), alone)
  taught_on <- function(cluster) {
    fitted_fields(fit_on(cluster, chunks, y ~ x1 + x3 | p, method = "soft", transfer = "distil"))
  }
  expect_identical(taught_on(cluster), taught_on(NULL))
  few <- in_chunks(survey(), 2)
  fit <- fit_on(cluster, few)
  expect_identical(fitted_fields(fit), fitted_fields(fit_on(NULL, few)))
  expect_null(fit$spec$control$cluster)
  expect_equal(unlist(parallel::clusterEvalQ(cluster, length(lvq:::stores))), c(0, 0, 0))
  expect_refusal(gmlvq(Species ~ ., iris, control = list(cluster = cluster)), "`cluster`")
})

test_that("workers read their own parts, with the caller's objects and packages", {
  cluster <- local_cluster(2)
  withr::local_package("splines")
  globals <- list(reader = Sys.getpid(), doubled = function(x) 2 * x)
  rlang::local_bindings(!!!globals, .env = globalenv())
  read <- function(i) if (Sys.getpid() != reader) iris[i + 3 * 0:49, ]
  environment(read) <- globalenv()
  formula <- as.formula("Species ~ ns(Petal.Length, 2) + doubled(Sepal.Width)", globalenv())
  fit <- fit_on(cluster, lvq_chunks(read, 3), formula)
  expect_same_fit(fit, iris, fit_on(NULL, iris, formula), iris)
  broken <- lvq_chunks(function(i) if (i == 2) stop("no such plate") else iris, 3)
  expect_refusal(fit_on(cluster, broken, Species ~ .), "Chunk 2", "no such plate")
  expect_s3_class(fit_on(cluster, in_chunks(iris), Species ~ .), "lvq")
})

test_that("a worker killed in mid-fit is an error that names its parts, and leaves no file", {
  skip_on_os("windows")
  cluster <- local_cluster(2)
  folders <- unlist(parallel::clusterCall(cluster, tempdir))
  withr::local_options(lvq.memory_limit = 4e5)
  set.seed(2)
  deadly <- deadly_chunks(survey(4000))
  expect_refusal(fit_on(cluster, deadly), "worker was lost", "Chunk 2", "Chunk 4")
  expect_length(spilled_files(folders), 0)
  expect_refusal(fit_on(cluster, in_chunks(survey())), "worker was lost")
})

test_that("answers left from an earlier call never pass for sums", {
  cluster <- local_cluster(1)
  parallel:::sendCall(cluster[[1]], identity, list(TRUE))
  expect_refusal(fit_on(cluster, in_chunks(iris), Species ~ .), "earlier call")
})

test_that("mirai's daemons serve, and a lost one is an error", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("mirai")
  skip_unless_installed()
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  set.seed(3)
  chunks <- in_chunks(survey(), 7)
  for (size in 2:1) {
    cluster <- mirai::make_cluster(size)
    expect_identical(fitted_fields(fit_on(cluster, chunks)), fitted_fields(fit_on(NULL, chunks)))
    expect_refusal(fit_on(cluster, deadly_chunks(survey(4000))), "worker was lost", "Chunk 2")
    parallel::stopCluster(cluster)
  }
})
