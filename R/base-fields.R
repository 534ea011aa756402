# A list whose fields are declared by its constructor. They can change, but none can be added or
# removed, so a reader finds all of them in one place.

declared <- function(fields) structure(fields, class = "lvq_fields")

#' @export
`[<-.lvq_fields` <- function(x, names, value) {
  stopifnot(names %in% names(x))
  declared(`[<-`(unclass(x), names, if (is.null(value)) list(NULL) else value))
}

#' @export
`[[<-.lvq_fields` <- function(x, name, value) `[<-.lvq_fields`(x, name, list(value))

#' @export
`$<-.lvq_fields` <- `[[<-.lvq_fields` # nolint: object_name_linter.
