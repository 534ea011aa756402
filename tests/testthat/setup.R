# The sanitizer runs choose each kernel path in turn.
if (nzchar(Sys.getenv("LVQ_TEST_KERNELS"))) core_use_kernels(Sys.getenv("LVQ_TEST_KERNELS"))
