saved_classes <- function() {
  files <- list.files(test_path("fixtures"), "^classes-.*rds$", full.names = TRUE)
  unlist(lapply(files, readRDS), recursive = FALSE)
}

test_that("the earliest saved results still open", {
  files <- test_path("fixtures", c("results-1.rds", "results-2.rds"))
  saved <- unlist(lapply(files, readRDS), recursive = FALSE)
  withr::local_pdf(NULL)
  for (result in saved) {
    expect_output(print(result))
    expect_silent(plot(result))
    expect_equal(nrow(glance(result)), 1)
  }
  expect_equal(tidy(saved$resample)$estimate[1:4], saved$resample$measures$estimate)
  expect_silent(plot(saved$resample, "roc"))
  expect_length(predict(saved$tune, iris), 150)
  expect_refusal(update(saved$tune), "`fit`")
})

test_that("a saved result of every class prints, plots and gives the figures that it gave", {
  withr::local_pdf(NULL)
  for (case in saved_classes()) {
    expect_output(print(case$result))
    if (!inherits(case$result, "lvq_metric")) expect_silent(plot(case$result))
    expect_equal(tidy(case$result), case$tidy)
    expect_equal(glance(case$result), case$glance)
    if (!is.null(case$predictions)) expect_equal(predict(case$result, iris), case$predictions)
  }
})
