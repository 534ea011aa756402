local_no_informed()

expect_pinned <- function(cases) {
  pinned <- readRDS(test_path("fixtures", "refits.rds"))
  for (name in names(cases)) {
    found <- training_outcome(fit_pinned(cases[[name]]))
    # The paths round differently, and a search magnifies that on its way.
    expect_equal(found, pinned[[name]], tolerance = 1e-6, label = name)
  }
}

for (path in core_kernel_names()) {
  test_that(paste("released settings train to their pinned models on the path", path), {
    with_kernels(path, expect_pinned(pinned_cases()))
  })

  test_that(paste("every named method is pinned on a table that it samples, on the path", path), {
    skip_on_cran()
    cases <- large_cases()
    expect_setequal(vapply(cases, `[[`, "", "method"), setdiff(names(components$method), "auto"))
    expect_gt(nrow(cases[[1]]$data), max(unlist(limits[c("quantile_rows", "summary_rows")])))
    with_kernels(path, expect_pinned(cases))
  })
}
