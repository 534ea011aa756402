# Runs lintr on all the R code: Rscript tools/lint.R

# lintr looks names up in the package's namespace and then along the search path. The R code is
# attached here, so that no build is needed, with the helpers that tests and benchmarks share.
known <- attach(NULL, name = "lvq sources")
suppressPackageStartupMessages(library(testthat))
known[["%||%"]] <- rlang::`%||%`
for (name in c("tidy", "glance", "augment")) known[[name]] <- getExportedValue("generics", name)
shared <- sort(Sys.glob(c("R/*.R", "tests/testthat/helper-*.R")), method = "radix")
shared <- c(shared, "tools/setup.R", "bench/common.R", "bench/peers.R", "bench/svm.R")
for (file in shared) sys.source(file, known)
for (name in utils::globalVariables(package = known)) assign(name, NULL, known)

files <- list.files(
  c("R", "tests", "tools", "bench", "vignettes"), "[.](R|Rmd)$", full.names = TRUE, recursive = TRUE
)
lints <- parallel::mclapply(setdiff(files, "R/RcppExports.R"), lintr::lint, mc.cores = 2)
for (found in unlist(lints, recursive = FALSE)) {
  cat(found$filename, ":", found$line_number, ": ", found$message, "\n", sep = "")
}
quit(status = as.integer(sum(lengths(lints)) > 0))
