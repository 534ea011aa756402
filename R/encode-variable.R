# One variable of a model: what kind it is, and its numeric columns. Plain numbers, by far the most
# common kind, need no description.

#' @param values A vector, factor or matrix: the training values.
#' @param name A string.
#' @return A list with the `type`, the names of the `columns`, and what encoding needs.
#' @noRd
describe_variable <- function(values, name) {
  values <- plain_values(values)
  type <- variable_type(values, name)
  if (type == "categories") {
    return(describe_categories(values, name))
  }
  suffixes <- if (NCOL(values) > 1) colnames(values) %||% seq_len(ncol(values))
  list(
    type = type,
    columns = paste0(name, suffixes),
    parts = if (NCOL(values) > 1) colnames(values),
    units = if (type == "durations") units(values)
  )
}

describe_categories <- function(values, name) {
  labels <- label_set(values, name)
  if (!is.factor(values)) check_text(values, labels, name)
  warn_near_duplicates(labels, name)
  ranked <- is.ordered(values) || !length(labels)
  if (ranked) warn_alphabetical(labels, name)
  columns <- if (ranked) name else paste0(name, "=", labels)
  unused <- if (!ranked) which(tabulate(match_labels(values, labels), length(labels)) == 0)
  list(
    type = "categories", columns = columns, levels = labels, size = length(labels), ranked = ranked,
    unused = unused
  )
}

plain_description <- function(name) list(type = "numbers", columns = name)

#' @param values A vector, factor or matrix.
#' @param kind A list from `describe_variable()`.
#' @param name A string.
#' @return A double vector or matrix.
#' @noRd
encode_variable <- function(values, kind, name) {
  values <- plain_values(values)
  if (is_all_missing(values) || (kind$type == "categories" && !length(kind$levels))) {
    return(matrix(NA_real_, NROW(values), length(kind$columns)))
  }
  check_same_type(values, kind, name)
  switch(kind$type,
    categories = encode_categories(values, kind, name),
    durations = as.double(values, units = kind$units),
    encode_numbers(values, kind, name)
  )
}

check_same_type <- function(values, kind, name) {
  type <- variable_type(values, name)
  if (type != kind$type) {
    text <- as.character(values[!is.na(values)])
    odd <- c(text[is.na(suppressWarnings(as.numeric(text)))], text)
    abort(
      "column", ticked(name), " held ", kind$type, " in training, but now holds ", type,
      " (", class(values)[1], "), such as ", quoted(odd[1]), ". Convert it to the same type."
    )
  }
}

encode_numbers <- function(values, kind, name) {
  if (NCOL(values) != length(kind$columns)) {
    abort(
      "column", ticked(name), " had ", counted(length(kind$columns), "column"),
      " in training, but now has ", NCOL(values), "."
    )
  }
  if (!is.null(kind$parts) && !is.null(colnames(values))) {
    values <- matching_columns(values, kind$parts, name)
  }
  if (!is.double(values)) storage.mode(values) <- "double"
  values
}

matching_columns <- function(values, columns, name) {
  if (identical(colnames(values), columns)) {
    return(values)
  }
  check_columns(values, columns, name)
  values[, match(columns, colnames(values)), drop = FALSE]
}

encode_categories <- function(values, kind, name) {
  codes <- match_labels(values, kind$levels)
  unseen <- unique(as.character(values[is.na(codes)]))
  unseen <- unseen[!is_blank(unseen)]
  if (length(unseen) && !isTRUE(kind$unseen_as_missing)) {
    abort(
      "column", ticked(name), " has the level ", quoted(unseen), ", which training did not see. ",
      "Recode it as one of ", quoted(kind$levels), ", or as `NA`.",
      if (any(look_of(unseen) %in% look_of(kind$levels))) {
        " It differs from one only in case, spaces or encoding."
      }
    )
  }
  if (kind$ranked) {
    return(as.double(codes))
  }
  warn_unused_levels(kind$levels[intersect(kind$unused, codes)], name)
  indicators <- matrix(0, length(codes), length(kind$levels))
  indicators[cbind(seq_along(codes), codes)] <- 1
  indicators[is.na(codes), ] <- NA
  indicators
}

# A declared level is no mistake, and a rare one is often missing from a training set.
warn_unused_levels <- function(labels, name) {
  if (length(labels)) {
    warn(
      "column", ticked(name), " has the level ", quoted(labels), ", which had no training rows. ",
      "It counts as none of the other levels."
    )
  }
}

# Text becomes factors with the design's levels.
with_levels <- function(data, design) {
  kinds <- design$kinds[setdiff(names(design$kinds), names(design$calls))]
  text <- Filter(
    function(values) is.character(plain_values(values)), frame_columns(data, names(kinds))
  )
  if (!length(text)) {
    return(data)
  }
  frame_with(
    data,
    Map(function(values, kind) factor(plain_values(values), kind$levels), text, kinds[names(text)])
  )
}

# A call such as factor(k) finds its levels in the rows that it is given, and a fold may lack some.
# So the side takes them from the design of the whole table, and inside its calls too.
with_call_levels <- function(side, design, data) {
  kinds <- design$kinds[intersect(names(design$kinds), names(design$calls))]
  if (length(kinds)) side$levels <- Filter(length, lapply(kinds, `[[`, "levels"))
  for (name in names(design$calls)) {
    if ("training_levels" %in% all.names(design$calls[[name]])) {
      value_of <- piece_evaluator(call_inputs(design, data), design$env)
      side$calls[[name]] <- with_training_levels(side$calls[[name]], value_of, design$env)
    }
  }
  side
}

on_levels <- function(values, levels) {
  labels <- as.character(unique(values))
  known <- all(labels %in% levels | is_blank(labels))
  if (known) new_factor(match_labels(values, levels), levels, is.ordered(values)) else values
}
