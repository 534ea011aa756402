# The paths round differently, and a search magnifies that on its way.
for (path in core_kernel_names()) {
  test_that(paste("every released method trains to its pinned model on the path", path), {
    pinned <- readRDS(test_path("fixtures", "refits.rds"))
    cases <- pinned_cases()
    expect_named(pinned, names(cases), ignore.order = TRUE)
    for (name in names(cases)) {
      found <- with_kernels(path, training_outcome(fit_pinned(cases[[name]])))
      expect_equal(found, pinned[[name]], tolerance = 1e-6, label = name)
    }
  })
}
