# Runs the tests against the lvq that is installed: Rscript tools/run-tests.R [filter]

# Without a time zone, loading caret asks systemd for one.
Sys.setenv(NOT_CRAN = "true", TZ = Sys.getenv("TZ", "UTC"))
reporter <- testthat::SummaryReporter$new()
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = c(commandArgs(trailingOnly = TRUE), ".")[1], package = "lvq", load_package = "installed",
  reporter = reporter, stop_on_failure = FALSE, perl = TRUE
))
failed <- results$failed > 0 | results$error
# Only the reporter sees a file that is skipped as a whole, which counts as one.
reasons <- sub("^Reason: ", "", vapply(reporter$skips$as_list(), conditionMessage, ""))
if (length(reasons)) cat("Skipped: ", paste(unique(reasons), collapse = "; "), "\n", sep = "")
passed <- !failed & !results$skipped
cat(sum(passed), "passed,", sum(failed), "failed,", length(reasons), "skipped\n")
quit(status = as.integer(any(failed) || length(reasons) && nzchar(Sys.getenv("LVQ_TEST_NO_SKIPS"))))
