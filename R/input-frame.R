# A frame is the user's data in a plain form: a data frame, or a double or sparse matrix, which is
# kept whole so that it need not be copied.

is_matrix_frame <- function(data) is.matrix(data) || is_sparse_matrix(data)

#' @param data A data frame, matrix, sparse matrix or named list.
#' @param name A string: the argument, for messages.
#' @noRd
as_frame <- function(data, name) {
  if (is_source(data)) {
    abort(
      "argument", "The table comes in chunks, which only `lvq()` with a formula, `predict()` and ",
      "`lvq_evaluate()` take. Give this function rows in memory, such as a sample."
    )
  }
  if (inherits(data, "Matrix")) data <- plain_matrix(data)
  if (is_matrix_frame(data)) {
    return(matrix_as_frame(data))
  }
  if (is.data.frame(data)) {
    return(new_frame(tidied_columns(as.list(data)), nrow(data)))
  }
  heights <- if (is.list(data) && rlang::is_named(data)) unique(vapply(data, NROW, 1))
  if (length(heights) != 1) {
    refuse_argument(name, "a data frame or a matrix", data)
  }
  new_frame(tidied_columns(data), NROW(data[[1]]))
}

matrix_as_frame <- function(data) {
  if (typeof(data) %in% c("logical", "integer")) storage.mode(data) <- "double"
  if (is.double(data) || isS4(data)) data else frame_with(data, list())
}

# Declared missing codes become NA, and a matrix of one column a vector.
tidied_columns <- function(columns) {
  wrapped <- vapply(columns, is.object, TRUE) | vapply(columns, is.array, TRUE)
  tidied <- lapply(lapply(columns[wrapped], without_missing_codes), without_spare_dimensions)
  replace(columns, wrapped, tidied)
}

new_frame <- function(columns, rows) {
  attributes(columns) <- list(
    names = as.character(names(columns)), class = "data.frame", row.names = .set_row_names(rows)
  )
  columns
}

# Columns without a name are called as as.data.frame() would call them.
frame_names <- function(data) {
  blank <- nameless_columns(data)
  replace(colnames(data), blank, paste0("V", blank))
}

nameless_columns <- function(data) which((colnames(data) %||% character(ncol(data))) %in% c("", NA))

# A named list of the columns that have these names.
frame_columns <- function(data, names) {
  at <- match(names, frame_names(data))
  columns <- if (is_sparse_matrix(data)) {
    sparse_matrix_columns(data, at)
  } else if (is.matrix(data)) {
    lapply(at, function(j) unname(data[, j]))
  } else {
    .subset(data, at)
  }
  stats::setNames(columns, names)
}

# Unless haven is loaded, `[` would drop a column's labels. Matrix's `[` takes no NA.
take_rows <- function(x, rows) {
  if (is_labelled(x)) {
    return(structure(.subset(x, rows), labels = attr(x, "labels", TRUE), class = class(x)))
  }
  if (isS4(x) && anyNA(rows)) {
    return(x[replace(rows, is.na(rows), 1), , drop = FALSE] * ifelse(is.na(rows), NA, 1))
  }
  if (length(dim(x)) == 2) x[rows, , drop = FALSE] else x[rows]
}

frame_rows <- function(data, rows) {
  if (is_matrix_frame(data)) {
    return(take_rows(data, rows))
  }
  new_frame(lapply(data, take_rows, rows), length(rows))
}

# The frame with only these columns.
narrowed_frame <- function(data, names) {
  if (is_sparse_matrix(data)) {
    return(`colnames<-`(data[, match(names, frame_names(data)), drop = FALSE], names))
  }
  new_frame(frame_columns(data, names), nrow(data))
}

# The frame with further columns that say nothing.
padded_frame <- function(data, names) {
  if (!is_sparse_matrix(data)) {
    return(frame_with(data, rlang::rep_named(names, list(rep(NA, nrow(data))))))
  }
  zeros <- Matrix::sparseMatrix(integer(), integer(), x = 0, dims = c(nrow(data), length(names)))
  `colnames<-`(cbind(data, zeros), c(frame_names(data), names))
}

# Several frames with the same columns, as one.
pool <- function(frames) {
  if (all(vapply(frames, is_sparse_matrix, TRUE))) {
    return(do.call(rbind, frames))
  }
  sparse <- vapply(frames, is_sparse_matrix, TRUE)
  frames[sparse] <- lapply(frames[sparse], frame_with, list())
  join <- function(name) {
    columns <- lapply(frames, `[[`, name)
    if (is_labelled(columns[[1]])) {
      return(`attributes<-`(unlist(lapply(columns, unclass)), attributes(columns[[1]])))
    }
    do.call(if (is_matrix_frame(columns[[1]])) rbind else c, unname(columns))
  }
  new_frame(sapply(names(frames[[1]]), join, simplify = FALSE), sum(vapply(frames, nrow, 1L)))
}

frame_with <- function(data, columns) {
  all <- if (is_matrix_frame(data)) frame_columns(data, frame_names(data)) else as.list(data)
  names(all) <- frame_names(data)
  all[names(columns)] <- columns
  new_frame(all, nrow(data))
}

#' Require each of some columns exactly once
#' @param data A frame.
#' @param needed A character vector.
#' @param name A string: the argument, for messages.
#' @noRd
check_columns <- function(data, needed, name) {
  names <- frame_names(data)
  absent <- needed[!needed %in% names]
  if (length(absent)) {
    abort(
      "column", ticked(name), " has no column ", ticked(absent), ".",
      misreading_hint(data, absent[1]) %||% suggest(absent, setdiff(names, needed))
    )
  }
  repeated <- if (anyDuplicated(names)) intersect(names[duplicated(names)], needed)
  if (length(repeated)) {
    abort(
      "column", ticked(name), " has more than one column called ", ticked(repeated),
      ". Give them different names, for example with `make.unique()`."
    )
  }
}

# A matrix with its columns in this order.
matching_columns <- function(values, columns, name) {
  if (identical(colnames(values), columns)) {
    return(values)
  }
  check_columns(values, columns, name)
  values[, match(columns, colnames(values)), drop = FALSE]
}

# What read.csv() leaves when a file is not in the form that it expects.
misreading_hint <- function(data, absent) {
  names <- frame_names(data)
  top <- as.matrix(frame_rows(data, seq_len(min(5, nrow(data)))))
  marked <- grepl("^(X\\.U\\.FEFF\\.|\u00ef\\.\\.|X\\.\\.\\.|\ufeff)", names[1], useBytes = TRUE)
  if (marked) {
    " The first name has a byte-order mark: read the file with `fileEncoding = \"UTF-8-BOM\"`."
  } else if (any(grepl("[;\t]", c(top, names), useBytes = TRUE)) || joined_name(names, absent)) {
    paste(
      " The fields seem to be separated by semicolons or tabs:",
      "read the file with `read.csv2()`, or set `sep`."
    )
  } else if (absent %in% top) {
    " That name is in the first rows, so the file seems to have a title row: read it with `skip`."
  }
}

joined_name <- function(names, absent) {
  length(names) == 1 && grepl(paste0(".", absent, "."), paste0(".", names, "."), fixed = TRUE)
}
