# The types and levels that the chunks of a table must share.

# A column's `type`, and its `empty` self; NULL if it has no value to tell by.
column_shape <- function(values, name) {
  if (is.factor(values) || !is_all_missing(values)) {
    type <- paste(variable_type(plain_values(values), name), if (is.ordered(values)) "in order")
    type <- paste(trimws(type), if (NCOL(values) > 1) paste("in", ncol(values), "columns"))
    list(type = trimws(type), empty = take_rows(values, 0))
  }
}

frame_shapes <- function(frame) {
  if (is_sparse_matrix(frame)) {
    return(rlang::rep_named(colnames(frame), list(if (nrow(frame)) column_shape(0))))
  }
  Map(column_shape, frame, names(frame))
}

# For each column that is kept, its empty self, with the levels of all the chunks.
common_shapes <- function(summaries) {
  first <- summaries[[1]]
  for (own in summaries) {
    both <- c(names(own$shapes), names(first$shapes))
    apart <- setdiff(both, both[duplicated(both)])
    if (length(apart)) {
      abort("part", own$label, " and ", first$label, " differ: only one has ", ticked(apart), ".")
    }
  }
  labels <- vapply(summaries, `[[`, "", "label")
  names <- names(first$shapes)
  by_chunk <- stats::setNames(lapply(summaries, function(own) own$shapes[names]), labels)
  shape_at <- function(name, at) common_shape(Filter(length, lapply(by_chunk, `[[`, at)), name)
  Map(shape_at, names, seq_along(names))
}

common_shape <- function(shapes, name) {
  types <- vapply(shapes, `[[`, "", "type")
  odd <- which(types != types[1])[1]
  if (!is.na(odd)) {
    abort(
      "part", names(shapes)[odd], " has ", types[odd], " in ", ticked(name), ", where ",
      names(shapes)[1], " has ", types[1], ". Read every chunk with the same types."
    )
  }
  empties <- lapply(shapes, `[[`, "empty")
  factors <- Filter(is.factor, empties)
  if (length(factors) == length(empties) && length(factors)) {
    return(common_factor(factors, name))
  }
  Find(Negate(is.factor), empties)
}

# The levels of a chunk that has them all, and otherwise their sorted union, which no order of the
# chunks changes.
common_factor <- function(factors, name) {
  sets <- lapply(factors, levels)
  fullest <- which.max(lengths(sets))
  ordered <- is.ordered(factors[[1]])
  within <- function(own) identical(own, intersect(sets[[fullest]], own))
  odd <- names(sets)[!vapply(sets, within, TRUE)]
  if (length(odd) && ordered) {
    abort(
      "part", odd[1], " and ", names(sets)[fullest], " give ", ticked(name), " different levels, ",
      "so their order is unknown. Give every chunk all the levels, with `ordered(x, levels = )`."
    )
  }
  levels <- if (length(odd)) label_set(unlist(sets, use.names = FALSE), name) else sets[[fullest]]
  new_factor(integer(), levels, ordered)
}

# Factors get the levels of the whole table, and columns without values its types.
conformed_frame <- function(frame, shapes) {
  if (is_sparse_matrix(frame)) {
    return(narrowed_frame(frame, names(shapes)))
  }
  new_frame(Map(conformed_column, frame, shapes[names(frame)], names(frame)), nrow(frame))
}

conformed_column <- function(values, shape, name) {
  if (is.factor(shape)) {
    return(new_factor(match_labels(values, levels(shape)), levels(shape), is.ordered(shape)))
  }
  if (!is.null(colnames(shape)) && !is.null(colnames(values))) {
    return(matching_columns(values, colnames(shape), name))
  }
  blank <- !is.null(shape) && is_all_missing(values)
  if (blank) take_rows(shape, rep(NA_integer_, NROW(values))) else values
}
