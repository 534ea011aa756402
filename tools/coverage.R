# Measures the tests' coverage of the R and C++ code, and lists the lines that they miss:
# Rscript tools/coverage.R

source("tools/setup.R")
install_missing(c(covr = "3.6"))
Sys.setenv(NOT_CRAN = "true", MAKEFLAGS = "-j2")
# Optimised, or the tests would take an hour in Eigen.
flags <- paste(c("-O1", "-fno-inline-functions", "--coverage"), collapse = " ")
options(covr.flags = c(CXX17FLAGS = flags, LDFLAGS = "--coverage"))
# covr compiles in place, and other builds would link its objects.
coverage <- covr::package_coverage(
  copy_of_sources("tests"), line_exclusions = c("R/RcppExports.R", "src/RcppExports.cpp")
)
lines <- covr::tally_coverage(coverage)
missed <- lines[lines$value == 0, ]
for (file in unique(missed$filename)) cat(file, missed$line[missed$filename == file], "\n")
covered <- 100 * tapply(lines$value > 0, sub("/.*", "", lines$filename), mean)
cat("Coverage:", toString(sprintf("%s %.1f%%", names(covered), covered)), "\n")
