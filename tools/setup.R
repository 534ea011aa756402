# Installs missing R packages and this one, without root. The other scripts source it. Run
# them all from the repository's root.

# The first library on the path if it can be written to, and otherwise the user's own.
writable_library <- function() {
  if (file.access(.libPaths()[1], 2) != 0) {
    own <- path.expand(strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1])
    dir.create(own, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(own, .libPaths()))
  }
  .libPaths()[1]
}

#' @param fields A character vector: fields of DESCRIPTION.
#' @return The least version of each package that they list, named by package.
declared_packages <- function(fields) {
  text <- read.dcf("DESCRIPTION", fields)
  entries <- trimws(unlist(strsplit(text, ",")))
  versions <- ifelse(grepl(">=", entries), sub(".*>= *([0-9.]+).*", "\\1", entries), "0.0")
  stats::setNames(versions, sub("[ (].*", "", entries))
}

#' @param versions A character vector of least versions, named by package.
install_missing <- function(versions) {
  lacking <- function() {
    has <- function(name, least) isTRUE(try(utils::packageVersion(name) >= least, silent = TRUE))
    unique(names(versions)[!mapply(has, names(versions), versions)])
  }
  if (!length(lacking())) {
    return(invisible())
  }
  if (identical(unname(getOption("repos")), "@CRAN@")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  # Lets fs, which testthat needs, build without libuv's headers.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  for (name in with_dependencies(lacking())) install_quietly(name)
  if (length(lacking())) stop("could not install ", toString(lacking()), call. = FALSE)
}

# With the absent packages that they need, each after its own.
with_dependencies <- function(names) {
  available <- utils::available.packages()
  needs <- function(names) tools::package_dependencies(names, available, recursive = TRUE)
  all <- union(setdiff(unlist(needs(names)), rownames(utils::installed.packages())), names)
  all[order(lengths(needs(all)))]
}

install_quietly <- function(name) {
  message("Installing ", name)
  build_in_parallel()
  logs <- temporary_folder()
  utils::install.packages(name, writable_library(), quiet = TRUE, keep_outputs = logs)
  if (!nzchar(system.file(package = name))) {
    for (log in list.files(logs, full.names = TRUE)) writeLines(readLines(log))
    stop("could not install ", name, call. = FALSE)
  }
}

build_in_parallel <- function() {
  jobs <- max(1, min(4, parallel::detectCores()), na.rm = TRUE)
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = paste0("-j", jobs))
}

#' Build lvq from this checkout
#' @param library A string: the directory to install it in.
#' @param extra A character vector: suggested packages that are needed too.
install_lvq <- function(library = writable_library(), extra = character()) {
  install_missing(
    c(declared_packages(c("Imports", "LinkingTo")), declared_packages("Suggests")[extra])
  )
  .libPaths(c(library, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  build_in_parallel()
  message("Building lvq, which takes about a minute")
  log <- tempfile()
  # With --preclean, because make does not know which objects a changed header touches.
  arguments <- c("CMD INSTALL --preclean -l", shQuote(library), shQuote(copy_of_sources()))
  if (system2(file.path(R.home("bin"), "R"), arguments, stdout = log, stderr = log) != 0) {
    writeLines(readLines(log))
    stop("lvq did not build", call. = FALSE)
  }
}

#' A folder with a copy of the package, so that builds can run side by side
#' @param also A character vector: further folders to copy.
copy_of_sources <- function(also = character()) {
  sources <- temporary_folder()
  package <- c("DESCRIPTION", "LICENSE", "NAMESPACE", "NEWS.md", "R", "inst", "man", "src")
  file.copy(c(package, also), sources, recursive = TRUE)
  sources
}

temporary_folder <- function() {
  path <- tempfile()
  dir.create(path)
  path
}
