# Runs the tests against the lvq that is installed: Rscript tools/run-tests.R [filter]

Sys.setenv(NOT_CRAN = "true")
filter <- c(commandArgs(trailingOnly = TRUE), ".")[1]
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = filter, package = "lvq", load_package = "installed", reporter = "summary",
  stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error
cat(sum(!failed & !results$skipped), "passed,", sum(failed), "failed\n")
quit(status = as.integer(any(failed)))
