# Some results are data frames that carry a record as attributes, and the `columns` that it was made
# for. The record would not follow their rows, so an edit makes them plain data frames.

without_record <- function(x) {
  attributes(x) <- c(attributes(x)["names"], list(row.names = .row_names_info(x, 0L)))
  `class<-`(x, "data.frame")
}

#' @export
`[.lvq_counterfactuals` <- function(x, ...) without_record(x)[...]

#' @export
`[.lvq_subgroups` <- `[.lvq_counterfactuals`

# nolint start: object_name_linter, object_length_linter. The linter cannot see dplyr's generic.
#' @exportS3Method dplyr::dplyr_reconstruct lvq_counterfactuals
dplyr_reconstruct.lvq_counterfactuals <- function(data, template) without_record(data)

#' @exportS3Method dplyr::dplyr_reconstruct lvq_subgroups
dplyr_reconstruct.lvq_subgroups <- dplyr_reconstruct.lvq_counterfactuals
# nolint end

# An edit in place keeps the class. Counterfactuals of an earlier release have no `columns`.
has_current_record <- function(x) {
  made <- attr(x, "columns")
  if (is.null(made)) length(attr(x, "found")) == nrow(x) else identical(made, c(x)[names(made)])
}

record_of <- function(x, name) {
  if (!has_current_record(x)) {
    abort("argument", "This result was edited, so only its data frame is left. Make it again.")
  }
  attr(x, name)
}
