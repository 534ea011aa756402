# Pins what training gives for each case of helper-cases.R: Rscript tools/pin-training.R
# A released method must go on giving the same model, so only new cases are added.

library(lvq)
source("tests/testthat/helper-cases.R")

path <- "tests/testthat/fixtures/refits.rds"
pinned <- if (file.exists(path)) readRDS(path)
cases <- c(pinned_cases(), large_cases())
added <- lapply(cases[setdiff(names(cases), names(pinned))], fit_pinned)
saveRDS(c(pinned, lapply(added, training_outcome)), path, compress = "xz")
