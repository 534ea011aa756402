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
  utils::install.packages(lacking(), writable_library(), Ncpus = build_jobs())
  if (length(lacking())) stop("could not install ", toString(lacking()), call. = FALSE)
}

build_jobs <- function() max(1, min(4, parallel::detectCores()), na.rm = TRUE)

#' Build lvq from this checkout
#' @param library A string: the directory to install it in.
#' @param extra A character vector: suggested packages that are needed too.
install_lvq <- function(library = writable_library(), extra = character()) {
  install_missing(
    c(declared_packages(c("Imports", "LinkingTo")), declared_packages("Suggests")[extra])
  )
  .libPaths(c(library, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = paste0("-j", build_jobs()))
  message("Building lvq, which takes about a minute")
  log <- tempfile()
  # --preclean, because make does not know which objects a changed header touches.
  arguments <- c("CMD INSTALL --preclean --clean -l", shQuote(library), ".")
  if (system2(file.path(R.home("bin"), "R"), arguments, stdout = log, stderr = log) != 0) {
    writeLines(readLines(log))
    stop("lvq did not build", call. = FALSE)
  }
}

temporary_library <- function() {
  path <- tempfile("library")
  dir.create(path)
  path
}
