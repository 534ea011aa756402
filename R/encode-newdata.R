# The data to predict.

#' Read the data to predict
#' @param newdata A data frame, a matrix, or a numeric vector that is one row.
#' @param design A list from `learn_design()`.
#' @param used An integer vector: the columns that count. What only the others need may be absent.
#' @noRd
read_newdata <- function(newdata, design, used = seq_along(design$columns)) {
  encode(design, newdata_frame(newdata, design, used))
}

# The same as a frame, which has every column that the design needs.
newdata_frame <- function(newdata, design, used) {
  if (is.atomic(newdata) && length(newdata) && is.null(dim(newdata))) {
    one_column <- length(design$needs) == 1
    newdata <- if (one_column) stats::setNames(list(newdata), design$needs) else t(newdata)
  }
  data <- as_frame(newdata, "newdata")
  renamed <- design$unnamed && !any(design$needs %in% frame_names(data))
  if (is.null(colnames(newdata) %||% names(newdata)) || renamed) {
    data <- named_by_position(data, design)
  }
  data <- with_nameless_column(data, design$nameless)
  absent <- setdiff(design$needs, frame_names(data))
  if (length(absent) && length(used) < length(design$columns)) {
    data <- padded_frame(data, setdiff(absent, inputs_of(design, used)))
  }
  check_columns(data, design$needs, "newdata")
  data
}

# The only column without a name is the same wherever it stands.
with_nameless_column <- function(data, name) {
  blank <- if (length(name)) nameless_columns(data)
  if (length(blank) == 1 && !name %in% colnames(data)) colnames(data)[blank] <- name
  data
}

inputs_of <- function(design, columns) {
  term_inputs(design, design$terms[unique(design$term[columns])])
}

named_by_position <- function(data, design) {
  names <- if (ncol(data) == length(design$positions)) design$positions else design$needs
  if (ncol(data) != length(names)) {
    abort(
      "column", "`newdata` has no column names, so it is matched by position. It has ",
      counted(ncol(data), "column"), " where the model needs ", length(design$needs), "."
    )
  }
  if (!identical(frame_names(data), names)) colnames(data) <- names
  data
}
