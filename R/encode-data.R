# Encoded data are raw data in numbers: the tables `x` and `privileged_x`, in their original units.
# The folds that a single fit draws for itself are cut from them.

#' @param raw Raw data.
#' @param design,privileged_design Lists from `learn_design()`; the second may be `NULL`.
#' @param unlabelled A flag: may the rows without a response teach?
#' @noRd
new_encoded_data <- function(raw, design, privileged_design = NULL, unlabelled = FALSE) {
  of_rows <- c(
    "y", "weights", "weighting", "tabulated", "groups", "repeated", "row", "table_row", "size",
    "time_lag"
  )
  c(raw[intersect(of_rows, names(raw))], list(
    x = add_flags(measured_table(raw, design), design), column_groups = column_groups(design),
    wide = is_wide(design),
    privileged_x = optional(encode, privileged_design, privileged_frame(raw)),
    privileged_groups = optional(column_groups, privileged_design),
    unlabelled = if (unlabelled) {
      optional(encode_unlabelled, raw$unlabelled, design, privileged_design)
    }
  ))
}

# The ordinary side's design, perhaps with `flags` for the columns whose missingness tells the
# class, and perhaps `wide`.
ordinary_design <- function(raw, flags, wide) {
  design <- remembered(raw$memo, "design", {
    learn_design(raw$ordinary, raw$frame, raw$env, !is.null(raw$stream))
  })
  if (wide) design$wide <- TRUE
  if (!flags) {
    return(design)
  }
  remembered(raw$memo, list("flags", wide), {
    with_flags(design, reduce_rows(raw, missing_counts, design, label = "Gaps"))
  })
}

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
