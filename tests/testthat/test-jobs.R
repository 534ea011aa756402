test_that("workers give the same results as a sequence", {
  skip_on_cran()
  skip_if_not_installed("future")
  skip_unless_installed()
  data <- withr::with_seed(1, taught(60, 4))
  run <- function() {
    set.seed(2)
    list(
      gmlvq_resample(y ~ . | p, data, transfer = "itml", control = list(solver = "online")),
      lvq_tune(y ~ . - p, data, grid = list(method = c("lvq1", "glvq")), splits = 3)$results,
      gmlvq_gain(y ~ . | p, data, transfer = "itml", splits = 3),
      runif(1)
    )
  }
  in_sequence <- suppressMessages(run())
  before <- future::plan("multisession", workers = 2)
  withr::defer(future::plan(before))
  expect_identical(suppressMessages(run()), in_sequence)
  expect_false(Sys.getpid() %in% map_jobs(1:2, function(job) Sys.getpid(), "Asking"))
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE, lvq.progress = TRUE)
  expect_match(capture_messages(gmlvq_resample(y ~ ., data)), "Resampling", all = FALSE)
})

test_that("a formula may use an attached package on the workers", {
  skip_on_cran()
  skip_if_not_installed("future")
  skip_unless_installed()
  withr::local_package("splines")
  formula <- as.formula("Species ~ ns(Petal.Length, 2)", globalenv())
  run <- function() gmlvq_resample(formula, iris, splits = rep(1:2, 75))$predictions
  in_sequence <- run()
  before <- future::plan("multisession", workers = 2)
  withr::defer(future::plan(before))
  expect_identical(run(), in_sequence)
})

test_that("a sequence shows progress, and leaves the generator as it was", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE, lvq.progress = TRUE)
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  messages <- capture_messages(gmlvq_resample(Species ~ ., iris))
  expect_match(messages, "Resampling", all = FALSE)
  expect_false(any(grepl("Training", messages)))
  expect_equal(RNGkind()[1], "L'Ecuyer-CMRG")
})
