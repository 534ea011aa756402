# The columns inside computed terms, such as log(a) or poly(a, 2).

# What the columns inside calls looked like in training: each without its rows.
input_shapes <- function(calls, data) {
  names <- intersect(unlist(lapply(calls, all.vars)), frame_names(data))
  Map(function(values, read) {
    if (!read || !is_labelled(values)) values <- plain_values(values)
    if (is.atomic(values) && is.null(dim(values))) take_rows(unname(values), 0)
  }, frame_columns(data, names), names %in% unlist(lapply(calls, label_readers)))
}

#' Give a new column the type, levels and units that it had in training
#' @param values A vector.
#' @param shape `NULL`, or an empty vector from `input_shapes()`.
#' @param name A string.
#' @noRd
conform_input <- function(values, shape, name) {
  values <- densely(plain_values(values))
  if (is.null(shape)) {
    return(values)
  }
  if (is_labelled(shape)) {
    return(`attributes<-`(conform_input(values, plain_values(shape), name), attributes(shape)))
  }
  if (is_all_missing(values)) {
    return(shape[rep(NA_integer_, NROW(values))])
  }
  check_same_type(values, list(type = variable_type(shape, name)), name)
  if (is.factor(shape)) {
    codes <- encode_categories(values, list(levels = levels(shape), ranked = TRUE), name)
    return(new_factor(as.integer(codes), levels(shape), is.ordered(shape)))
  }
  if (inherits(shape, "difftime")) units(values) <- units(shape)
  if (is.character(shape)) as.character(values) else values
}

# New rows may show a dependence that the training rows did not, as a first missing value does.
check_calls_rowwise <- function(design, data) {
  inputs <- if (length(design$calls) && nrow(data) > 1) call_inputs(design, data)
  for (name in if (length(inputs)) names(design$calls)) {
    if (call_dependence(design$calls[[name]], inputs, design$env) != "none") {
      warn(c("rowwise", "column"), dependence_sentence(paste("The term", ticked(name))))
    }
  }
}

call_inputs <- function(design, data) {
  shapes <- design$shapes
  new_frame(
    Map(conform_input, frame_columns(data, names(shapes)), shapes, names(shapes)), nrow(data)
  )
}
