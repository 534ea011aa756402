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
#' @param cells A flag: do indicators and sparse matrices become cells?
#' @return An array of a table.
#' @noRd
encode_variable <- function(values, kind, name, cells) {
  values <- plain_values(values)
  if (is_all_missing(values) || (kind$type == "categories" && !length(kind$levels))) {
    return(missing_array(NROW(values), kind, cells))
  }
  check_same_type(values, kind, name)
  switch(kind$type,
    categories = encode_categories(values, kind, name, cells),
    durations = as.double(values, units = kind$units),
    encode_numbers(values, kind, name, cells)
  )
}

missing_array <- function(rows, kind, cells) {
  width <- length(kind$columns)
  if (cells && (isFALSE(kind$ranked) || width > limits$compact_columns)) {
    indicator_cells(rep(NA_integer_, rows), width)
  } else {
    matrix(NA_real_, rows, width)
  }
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

encode_numbers <- function(values, kind, name, cells) {
  if (NCOL(values) != length(kind$columns)) {
    abort(
      "column", ticked(name), " had ", counted(length(kind$columns), "column"),
      " in training, but now has ", NCOL(values), "."
    )
  }
  if (!is.null(kind$parts) && !is.null(colnames(values))) {
    values <- matching_columns(values, kind$parts, name)
  }
  if (cells && is_sparse_matrix(values)) {
    return(sparse_matrix_cells(values))
  }
  values <- densely(values)
  if (!is.double(values)) storage.mode(values) <- "double"
  values
}

takes_new_levels <- function(kind) !kind$ranked && length(kind$levels) > limits$closed_levels

encode_categories <- function(values, kind, name, cells = FALSE) {
  codes <- match_labels(values, kind$levels)
  unseen <- unique(as.character(values[is.na(codes)]))
  unseen <- unseen[!is_blank(unseen)]
  if (length(unseen) && takes_new_levels(kind) && !isTRUE(kind$unseen_as_missing)) {
    warn(
      "column", ticked(name), " has the level ", quoted(unseen), ", which training did not see. ",
      "It counts as typical."
    )
    codes[as.character(values) %in% unseen] <- 0L
  } else if (length(unseen) && !isTRUE(kind$unseen_as_missing)) {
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
  if (cells) {
    return(indicator_cells(codes, length(kind$levels)))
  }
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
