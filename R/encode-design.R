# A design turns a frame into a numeric table, in training and again at prediction.

#' @param side A list from `read_side()`.
#' @param data A frame: the training rows.
#' @param sampled A flag: are the rows only a sample of the table?
#' @noRd
learn_design <- function(side, data, sampled = FALSE) {
  variables <- side_variables(side)
  inputs <- side_inputs(side)
  plain <- setdiff(variables, names(side$calls))
  needs <- inputs[inputs %in% c(plain, frame_names(data))]
  check_columns(data, needs, "data")
  design <- list(
    terms = side$terms, variables = variables, calls = side$calls, needs = needs, env = side$env,
    unnamed = is_matrix_frame(data) && is.null(colnames(data))
  )
  if (length(nameless_columns(data)) == 1) design$nameless <- paste0("V", nameless_columns(data))
  if (length(design$calls)) design <- learn_calls(design, data, sampled)
  if (!reads_in_place(design, data)) {
    values <- variable_values(some_terms(design, !are_stored_terms(design, data)), data)
    special <- values[!vapply(values, is_plain_number, TRUE)]
    known <- intersect(names(side$levels), names(special))
    special[known] <- Map(on_levels, special[known], side$levels[known])
    design$kinds <- Map(describe_variable, special, names(special))
    if (length(design$calls)) design <- with_hidden_inputs(design, data, values)
  }
  c(design, design_columns(design))
}

learn_calls <- function(design, data, sampled) {
  design$shapes <- input_shapes(design$calls, data)
  inputs <- call_inputs(design, data)
  for (name in names(design$calls)) {
    call <- design$calls[[name]]
    suppressWarnings(evaluate_call(call, name, inputs, design$env))
    frozen <- freeze(call, inputs, design$env, summaries = !sampled)
    if (frozen$dependence == "outside") refuse_outside_term(name)
    if (frozen$dependence == "rows") refuse_dependence(paste("The term", ticked(name)))
    design$calls[[name]] <- frozen$call
  }
  # A column may have been read only for its summary.
  design$shapes <- input_shapes(design$calls, data)
  replace(design, "needs", list(intersect(design$needs, side_inputs(design))))
}

has_interactions <- function(design) any(lengths(design$terms) > 1)

# Whether the table can be a view of the user's matrix.
reads_in_place <- function(design, data) {
  is_matrix_frame(data) && !length(design$calls) && !length(design$kinds) &&
    !has_interactions(design)
}

# For each term, whether it is a column of a sparse matrix as it stands.
are_stored_terms <- function(design, data) {
  if (!is_sparse_matrix(data)) {
    return(logical(length(design$terms)))
  }
  lengths(design$terms) == 1 & !term_keys(design$terms) %in% names(c(design$calls, design$kinds))
}

# Enough of a design to give the values of some of its terms.
some_terms <- function(design, kept) {
  if (all(kept)) {
    return(design)
  }
  design$terms <- design$terms[kept]
  design$variables <- side_variables(design)
  replace(design, "needs", list(intersect(design$needs, side_inputs(design))))
}

# A frame may bring the values of `computed_terms()` along, as one that is made up must.
variable_values <- function(design, data) {
  given <- intersect(computed_terms(design), frame_names(data))
  columns <- frame_columns(data, c(design$needs, given))
  calls <- design$calls[setdiff(names(design$calls), given)]
  if (!length(calls)) {
    return(columns[design$variables])
  }
  inputs <- call_inputs(design, data)
  evaluate <- function(call, name) evaluate_call(call, name, inputs, design$env)
  c(Map(evaluate, calls, names(calls)), columns)[design$variables]
}

# The frame with all the variables that its rows are `described_by()`.
described_frame <- function(design, frame) {
  computed <- computed_terms(design)
  if (length(computed)) frame_with(frame, variable_values(design, frame)[computed]) else frame
}

# The names of the table's columns, and the term that each belongs to.
design_columns <- function(design) {
  columns <- as.list(design$variables)
  columns[match(names(design$kinds), design$variables)] <- lapply(design$kinds, `[[`, "columns")
  columns <- by_term(design, columns, function(a, b) as.vector(outer(a, b, paste, sep = ":")))
  term <- rep(seq_along(columns), lengths(columns))
  columns <- unlist(columns)
  if (length(design$flags)) {
    flagged <- term[design$flags]
    whole <- has_factor(design)[flagged]
    subjects <- ifelse(whole, term_labels(design)[flagged], columns[design$flags])
    columns <- c(columns, paste0("is.na(", subjects, ")"))
    term <- c(term, flagged)
  }
  list(columns = make.unique(columns), term = term)
}

# For each term, whether it has indicators.
has_factor <- function(design) {
  factors <- names(Filter(function(kind) isFALSE(kind$ranked), design$kinds))
  unlist(by_term(design, as.list(design$variables %in% factors), `|`))
}

# A number for each column, which a factor's indicators share.
column_groups <- function(design) {
  groups <- seq_along(design$term)
  shared <- which(has_factor(design)[design$term[measured_columns(design)]])
  replace(groups, shared, match(design$term[shared], design$term))
}

# From one item a variable to one a term. `cross` combines the items of an interaction.
by_term <- function(design, items, cross) {
  if (!has_interactions(design)) {
    return(items)
  }
  lapply(design$terms, function(term) Reduce(cross, items[match(term, design$variables)]))
}

term_labels <- function(design) vapply(design$terms, paste, "", collapse = ":")

# The `values`, one row a column of the design and one column a metric, and each row's term.
column_relevances <- function(model, scaler, design) {
  diagonals <- metric_diagonals(column_metrics(model))
  values <- matrix(
    0, length(design$columns), ncol(diagonals), dimnames = list(design$columns, NULL)
  )
  values[scaler$active, ] <- scale_columns(diagonals, 1 / pmax(colSums(diagonals), 1e-300))
  list(values = values, terms = term_labels(design)[design$term])
}

# The columns that are not flags.
measured_columns <- function(design) seq_len(length(design$columns) - length(design$flags))
