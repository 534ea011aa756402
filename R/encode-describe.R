# What some sets of rows are like, in the user's own variables and not in a design's columns.

#' @param frame A frame.
#' @param inputs A character vector: the variables.
#' @param sparse A character vector: the columns that a wide model found to be mostly zero.
#' @param weights A numeric vector.
#' @param set An integer vector: each row's set, or `NA`.
#' @param count A whole number: the sets.
#' @return A list. It has one *measure* for each number, each column of a matrix and each level of a
#'   factor, with its `variable` and its `level` or `NA`. The matrices `mean`, `missing`, `lower`,
#'   `median` and `upper` have one column a measure, and one row a set and then one for all the
#'   rows. Levels have no quartiles, nor have sparse columns if there are many. Over all the rows,
#'   there are also the `spread` and the `ranges`. It keeps each set's `weight`, and the `shapes` of
#'   the variables that are not doubles, as vectors without elements.
#' @noRd
describe_sets <- function(frame, inputs, sparse, weights, set, count) {
  measures <- input_measures(frame, inputs)
  x <- measures$x
  # The rows of no set are one more, which then becomes that of all the rows.
  last <- count + 1L
  labels <- replace(set, is.na(set), last)
  sums <- lapply(core_class_sums(x, labels - 1L, weights, last), function(values) {
    `[<-`(values, last, , colSums(values))
  })
  weight <- sums$observed[, 1] + sums$missing[, 1]
  sets <- c(
    split(seq_along(set), new_factor(set, as.character(seq_len(count)))), list(seq_along(set))
  )
  dense <- has_quartiles(measures, sparse)
  quartiles <- do.call(rbind, lapply(sets, function(rows) {
    sample <- weighted_sample(weights[rows], limits$quantile_rows)
    core_quartiles(table_rows(table_columns(x, dense), rows[sample$rows]), sample$weights)
  }))
  quartile <- function(at) {
    `[<-`(matrix(NA_real_, last, n_columns(x)), , dense, quartiles[3 * seq_len(last) - 3 + at, ])
  }
  c(measures[c("variable", "level", "shapes")], list(
    weight = weight, mean = sums$sums / sums$observed, missing = sums$missing / weight,
    lower = quartile(1), median = quartile(2), upper = quartile(3),
    spread = core_summary(x, weights)$deviation, ranges = core_ranges(x)
  ))
}

has_quartiles <- function(measures, sparse) {
  is_number <- is.na(measures$level) | is_matrix_measure(measures)
  if (sum(is_number) <= limits$compact_columns) {
    is_number
  } else {
    is_number & !measure_names(measures) %in% sparse
  }
}

is_matrix_measure <- function(record, at = seq_along(record$variable)) {
  record$variable[at] %in% names(Filter(is.matrix, record$shapes))
}

# As a design calls the columns of numbers and matrices.
measure_names <- function(record) {
  paste0(record$variable, replace(record$level, is.na(record$level), ""))
}

# The table `x` of the measures, in which a factor's levels are cells, and their names.
input_measures <- function(frame, inputs) {
  if (is_matrix_frame(frame)) {
    level <- rep(NA_character_, length(inputs))
    return(list(x = stored_table(frame, inputs), variable = inputs, level = level, shapes = list()))
  }
  columns <- frame_columns(frame, inputs)
  levels <- rep(list(NA_character_), length(inputs))
  shapes <- list()
  for (i in which(!vapply(columns, is_plain_double, TRUE))) {
    own <- variable_measures(plain_values(columns[[i]]))
    columns[[i]] <- own$array
    levels[[i]] <- own$level
    shapes[[inputs[i]]] <- own$shape
  }
  list(
    x = new_table(unname(columns)), variable = rep(inputs, lengths(levels)), level = unlist(levels),
    shapes = shapes
  )
}

variable_measures <- function(values) {
  if (is_sparse_matrix(values) || (is.matrix(values) && holds_numbers(values))) {
    array <- if (is.matrix(values)) unclass(values) + 0 else sparse_matrix_cells(values)
    level <- colnames(values) %||% as.character(seq_len(ncol(values)))
    return(list(array = array, level = level, shape = matrix(0, 0, 0)))
  }
  type <- input_type(values)
  labels <- if (type == "categories") label_set(values, "")
  if (length(labels)) {
    array <- indicator_cells(match_labels(values, labels), length(labels))
    return(list(array = array, level = labels, shape = unname(values[0])))
  }
  # Such as a list, which only a term's call can read.
  if (type != "numbers") values <- rep(NA_real_, NROW(values))
  list(array = as.double(values), level = NA_character_, shape = unname(values[0]))
}
