# From a frame to its table, under a design. A design that `takes_cells()` keeps factors and sparse
# matrices as cells.

#' @param design A list from `learn_design()`.
#' @param data A frame that has the columns `design$needs`.
#' @return A table in the original units, which says whether it `has_missing` values.
#' @noRd
encode <- function(design, data) {
  if (is_sparse_matrix(data) && !takes_cells(design)) {
    data <- densely(narrowed_frame(data, design$needs))
  }
  x <- if (reads_in_place(design, data)) {
    stored_table(data, design$variables)
  } else {
    encode_beside_stored(design, data)
  }
  flaws <- core_flaws(x)
  if (any(flaws == 2)) {
    abort(
      "column", ticked(design$columns[flaws == 2]), " has an infinite value (`Inf` or `-Inf`). ",
      "Replace it with a number, or with `NA` to have it imputed."
    )
  }
  if (length(design$flags)) {
    x <- joined_tables(x, as_table(is.na(core_matrix(table_columns(x, design$flags))) + 0))
  }
  c(x, has_missing = any(flaws == 1))
}

# Saved fits have this as `wide`.
takes_cells <- function(design) isTRUE(design[["wide"]])

with_cells <- function(design) replace(design, "wide", TRUE)

stored_table <- function(data, names) {
  array <- if (is_sparse_matrix(data)) sparse_matrix_cells(data) else data
  new_table(list(array), match(names, frame_names(data)))
}

# Of a sparse matrix, only the columns that a term computes with are taken out.
encode_beside_stored <- function(design, data) {
  check_encoding_memory(design, nrow(data))
  stored <- are_stored_terms(design, data)
  x <- new_table(encode_terms(some_terms(design, !stored), data))
  if (!any(stored)) {
    return(x)
  }
  x <- joined_tables(x, stored_table(data, unlist(design$terms[stored])))
  table_columns(x, order(order(stored[design$term[measured_columns(design)]])))
}

encode_terms <- function(design, data) {
  values <- variable_values(design, data)
  described <- match(design$variables, names(design$kinds))
  ready <- is.na(described) & vapply(values, is_plain_number, TRUE)
  values[ready] <- lapply(values[ready], as.double)
  for (i in which(!ready)) {
    name <- design$variables[i]
    kind <- if (is.na(described[i])) plain_description(name) else design$kinds[[described[i]]]
    values[[i]] <- encode_variable(values[[i]], kind, name, takes_cells(design))
  }
  unname(by_term(design, values, row_products))
}

check_encoding_memory <- function(design, rows) {
  added <- length(measured_columns(design)) - length(design$variables)
  if (added > 0 && !takes_cells(design)) {
    widest <- term_labels(design)[which.max(tabulate(design$term))]
    advice <- paste0("Merge levels of ", ticked(widest), " or leave it out, fit with ", wide_advice)
    check_memory(as.double(rows) * added, "The table of indicators", advice)
  }
}
