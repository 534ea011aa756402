# New rows whose classes are known: their response, weights and groups, as a fit reads them.

# The response as the fit's formula reads it from a frame; NULL if the frame does not have it.
response_in <- function(fit, data) {
  code <- fit$response[["call"]] %||% fit$formula[[2]]
  env <- environment(fit$formula)
  # In train$y, the y is no column, and would give the training labels whatever the rows.
  outside <- setdiff(names_read(code)$variables, frame_names(data))
  # The formulas of case_when() read columns too.
  unquoted <- do.call(substitute, list(code, list(`~` = quote(list))))
  reads_rows <- any(names_read(unquoted)$variables %in% frame_names(data))
  is_known <- are_values_in(outside, env) | outside %in% c(names(env), names(baseenv()))
  if (!reads_rows || !all(is_known)) {
    return(NULL)
  }
  evaluate <- function(rows) evaluate_response(code, rows, env, fit$response$name)
  withCallingHandlers(
    check_rowwise(fit$formula[[2]], "response", data, evaluate),
    lvq_error_rowwise = function(error) {
      abort("response", conditionMessage(error), " Or give the true classes as `truth`.")
    }
  )
  evaluate(data)
}

# Labels as the fit's factor. Those that it does not know become NA, and are its attribute
# "unknown".
as_fit_classes <- function(y, fit) {
  name <- fit$response$name
  labels <- as_labels(if (is_soft_response(y)) soft_classes(y, name) else response_values(y, name))
  codes <- match_labels(labels, fit$response$levels)
  structure(response_of(fit, codes), unknown = unique(labels[is.na(codes) & !is_blank(labels)]))
}

# The fit's own `weights` and `groups` as quosures, as far as a frame has their columns.
carried_quosures <- function(fit, frame, env) {
  is_there <- function(code) length(code) && all(all.vars(code) %in% frame_names(frame))
  lapply(Filter(is_there, fit$carried), rlang::new_quosure, env)
}

#' @param fit A fit.
#' @param frame A frame.
#' @param y A factor: its rows' classes.
#' @param quosures A list with any of their `weights` and `groups`.
#' @return A list as from `with_units()`.
#' @noRd
labelled_rows <- function(fit, frame, y, quosures) {
  weights <- optional(evaluate_in, quosures$weights, frame, "weights")
  rows <- list(
    frame = frame, y = y, row = seq_len(nrow(frame)), weights = read_weights(weights, nrow(frame)),
    groups = group_values(quosures[names(quosures) == "groups"], frame)
  )
  used <- intersect(fit$design$needs, frame_names(frame))
  is_carried <- identical(optional(rlang::quo_squash, quosures$weights), fit$carried$weights)
  rows$weighting <- if (!is.null(weights)) {
    declared_weighting(weights) %||% fit$spec$control$weights %||%
      (if (is_carried) fit$weighting) %||% guess_weighting(rows, used, all.vars(fit$formula[[2]]))
  }
  with_units(rows, telling_readers(frame, used))
}
