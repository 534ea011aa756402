# Writes man/, NAMESPACE and the Rcpp exports: Rscript tools/generate.R
# Other versions write other text, so these two are fixed. They are Debian 12's.

versions <- c(roxygen2 = "7.2.3", Rcpp = "1.0.10")
for (name in names(versions)) {
  if (utils::packageVersion(name) != versions[[name]]) {
    stop("generate with ", name, " ", versions[[name]], call. = FALSE)
  }
}
Rcpp::compileAttributes()
suppressPackageStartupMessages(roxygen2::roxygenise(load_code = roxygen2::load_source))
