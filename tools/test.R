# Builds lvq in a temporary library and runs its tests: Rscript tools/test.R [filter]
# Tests that need an optional package which is not installed are skipped.

source("tools/setup.R")
install_lvq(temporary_folder(), extra = c("testthat", "withr", "callr"))
source("tools/run-tests.R")
