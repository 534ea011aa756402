# Measures the installed package: Rscript bench/run.R [part...]
# With no argument it runs every part. bench/README.md has the method and the current figures.

source("tools/setup.R")
install_missing(c(
  mlbench = "2.1", modeldata = "1.1", ordinal = "2022.11", quadprog = "1.5", callr = "3.7",
  ranger = "0.14", glmnet = "4.1"
))
library(lvq)
source("bench/common.R")
options(width = 120)

parts <- c(
  "tables", "phases", "nominal", "kohonen", "ordinal", "svm-plus", "speed", "jobs", "growth",
  "wide", "scale", "memory", "evidence", "effects", "importance", "gain", "curve"
)
chosen <- commandArgs(trailingOnly = TRUE)
if (!all(chosen %in% parts)) stop("the parts are ", toString(parts), call. = FALSE)
for (part in if (length(chosen)) chosen else parts) {
  set.seed(1)
  source(file.path("bench", paste0(part, ".R")), local = new.env())
}
