#' Refuse what is computed from other rows too, since each chunk would then have its own rule
#' @param call An expression or a quosure.
#' @param name A string: what it is, for the message.
#' @param frame A data frame or matrix: one chunk.
#' @param evaluate A function of such a frame that returns the call's values.
#' @noRd
check_per_row <- function(call, name, frame, evaluate = function(x) evaluate_in(call, x, name)) {
  code <- rlang::quo_squash(call)
  used <- intersect(all.vars(code), frame_names(frame))
  values <- if (is.call(code) || !length(used)) evaluate(frame)
  if (is.null(values) || NROW(values) != nrow(frame)) {
    return(invisible())
  }
  as_text <- function(values) as.character(if (is.list(values)) unlist(values) else values)
  same_alone <- function(row) {
    alone <- try(suppressWarnings(evaluate(frame_rows(frame, row))), silent = TRUE)
    identical(as_text(alone), as_text(take_rows(values, row)))
  }
  distinct <- which(!duplicated(if (is.null(dim(values))) values else values[, 1]))
  gaps <- first_missing(new_frame(frame_columns(frame, used), nrow(frame)))
  if (!all(vapply(c(utils::head(distinct, 5), gaps), same_alone, TRUE))) {
    abort(
      "argument", "The ", name, ", ", ticked(rlang::expr_text(code, nlines = 1)), ", cannot ",
      "stream, since one row alone does not give its value. Write out its constants and levels, ",
      "or make it a column."
    )
  }
}
