.onLoad <- function(libname, pkgname) {
  inherit_methods(c(lvq_with_fit = "lvq", result_parents))
  # The frameworks are optional, so the adapters register whichever package loads first.
  when_loaded("parsnip", register_parsnip)
  when_loaded("mlr3", register_mlr3)
}

when_loaded <- function(package, register) {
  setHook(packageEvent(package, "onLoad"), function(...) register())
  if (isNamespaceLoaded(package)) register()
}

#' Register for each class the methods of its parent that it lacks
#'
#' So a method that a fit gains is gained by all that hold one. And results that were saved before
#' their classes had parents, which S3 could not find, get their parents' methods too.
#' @param parents A character vector, named by class, in which a parent comes before its children.
#' @noRd
inherit_methods <- function(parents) {
  home <- topenv()
  # Its columns are the generic, the class, the method, and NA or the package that has the generic.
  known <- getNamespaceInfo(home, "S3methods")
  for (class in names(parents)) {
    own <- known[known[, 2] == class, 1]
    gained <- known[known[, 2] == parents[[class]] & !known[, 1] %in% own, , drop = FALSE]
    gained[, 2] <- class
    apply(gained, 1, register_s3_entry, home)
    known <- rbind(known, gained)
  }
}

register_s3_entry <- function(entry, home) {
  if (is.na(entry[4])) {
    return(registerS3method(entry[1], entry[2], entry[3], home))
  }
  method <- home[[entry[3]]]
  when_loaded(entry[4], function() {
    registerS3method(entry[1], entry[2], method, asNamespace(entry[4]))
  })
}
