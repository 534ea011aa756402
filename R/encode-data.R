# Encoded data are raw data in numbers: the tables `x` and `privileged_x`, in their original units.
# The folds that a single fit draws for itself are cut from them.

#' @param raw Raw data.
#' @param design,privileged_design Lists from `learn_design()`; the second may be `NULL`.
#' @param unlabelled A flag: may the rows without a response teach?
#' @noRd
new_encoded_data <- function(raw, design, privileged_design = NULL, unlabelled = FALSE) {
  of_rows <- c(
    "y", "weights", "groups", "row", "table_row", "size", "weighting", "tabulated", "repeated",
    "time_lag", "times", "stream"
  )
  declared(c(lapply(rlang::set_names(of_rows), function(name) raw[[name]]), list(
    x = encode(design, raw$frame), column_groups = column_groups(design),
    takes_cells = takes_cells(design),
    privileged_x = optional(encode, privileged_design, privileged_frame(raw)),
    privileged_groups = optional(column_groups, privileged_design),
    unlabelled = if (unlabelled) {
      optional(encode_unlabelled, raw$unlabelled, design, privileged_design)
    },
    # A `scaler` that every fold is to use, and the rows as a trained model has `seen` them.
    scaler = NULL, seen = NULL
  )))
}

ordinary_design <- function(raw) learn_design(raw$ordinary, raw$frame, !is.null(raw$stream))

# For each column, a value that dominates its scale, or NA. Of chunks, the first that has one.
wild_values <- function(encoded) {
  first <- function(a, b) ifelse(is.na(a), b, a)
  all <- transform_rows(encoded, with_unlabelled)
  reduce_rows(all, wild_in_rows, combine = first, label = "Checking")
}

wild_in_rows <- function(encoded) {
  dense <- !are_in_cells(encoded$x)
  replace(rep(NA_real_, length(dense)), dense, core_wild_values(table_columns(encoded$x, dense)))
}
