# A design turns a frame into a numeric table, in training and again at prediction.

#' @param side A list from `read_side()`.
#' @param data A frame: the training rows.
#' @param env An environment, in which the side's calls are evaluated.
#' @param sampled A flag: are the rows only a sample of the table?
#' @noRd
learn_design <- function(side, data, env, sampled = FALSE) {
  variables <- side_variables(side)
  inputs <- side_inputs(side)
  plain <- setdiff(variables, names(side$calls))
  needs <- inputs[inputs %in% c(plain, frame_names(data))]
  check_columns(data, needs, "data")
  design <- list(
    terms = side$terms, variables = variables, calls = side$calls, needs = needs, env = env,
    unnamed = is.matrix(data) && is.null(colnames(data))
  )
  if (length(design$calls)) design <- learn_calls(design, data, sampled)
  if (!reads_in_place(design, data)) {
    values <- variable_values(design, data)
    special <- values[!vapply(values, is_plain_number, TRUE)]
    known <- intersect(names(side$levels), names(special))
    special[known] <- Map(on_levels, special[known], side$levels[known])
    design$kinds <- Map(describe_variable, special, names(special))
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
    report_dependence(paste("The term", ticked(name)), frozen$dependence)
    design$calls[[name]] <- frozen$call
  }
  # A column may have been read only for its summary.
  design$shapes <- input_shapes(design$calls, data)
  design
}

has_interactions <- function(design) any(lengths(design$terms) > 1)

# Whether the table can be a view of the user's matrix.
reads_in_place <- function(design, data) {
  is.matrix(data) && !length(design$calls) && !length(design$kinds) && !has_interactions(design)
}

variable_values <- function(design, data) {
  columns <- frame_columns(data, design$needs)
  if (!length(design$calls)) {
    return(columns[design$variables])
  }
  inputs <- call_inputs(design, data)
  evaluate <- function(call, name) evaluate_call(call, name, inputs, design$env)
  c(Map(evaluate, design$calls, names(design$calls)), columns)[design$variables]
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

# A name for each of the `column_groups()`, in their order.
group_labels <- function(design) {
  groups <- column_groups(design)
  first <- sort(unique(groups))
  ifelse(
    tabulate(groups)[first] > 1, term_labels(design)[design$term[first]], design$columns[first]
  )
}

# From one item a variable to one a term. `cross` combines the items of an interaction.
by_term <- function(design, items, cross) {
  if (!has_interactions(design)) {
    return(items)
  }
  lapply(design$terms, function(term) Reduce(cross, items[match(term, design$variables)]))
}

term_labels <- function(design) vapply(design$terms, paste, "", collapse = ":")

#' @param design A list from `learn_design()`.
#' @param data A frame that has the columns `design$needs`.
#' @return A table in the original units, which says whether it `has_missing` values.
#' @noRd
encode <- function(design, data) add_flags(encode_measured(design, data), design)

# The table of some raw data without its flags, which every model of these rows can share.
measured_table <- function(raw, design) {
  remembered(raw$memo, "table", encode_measured(design, raw$frame))
}

encode_measured <- function(design, data) {
  x <- if (reads_in_place(design, data)) {
    new_table(list(data), match(design$variables, frame_names(data)))
  } else {
    new_table(encode_terms(design, data))
  }
  flaws <- core_flaws(x)
  if (any(flaws == 2)) {
    abort(
      "column", ticked(design$columns[flaws == 2]), " has an infinite value (`Inf` or `-Inf`). ",
      "Replace it with a number, or with `NA` to have it filled in."
    )
  }
  c(x, has_missing = any(flaws == 1))
}

encode_terms <- function(design, data) {
  check_encoding_memory(design, nrow(data))
  values <- variable_values(design, data)
  described <- match(design$variables, names(design$kinds))
  ready <- is.na(described) & vapply(values, is_plain_number, TRUE)
  values[ready] <- lapply(values[ready], as.double)
  for (i in which(!ready)) {
    name <- design$variables[i]
    kind <- if (is.na(described[i])) plain_description(name) else design$kinds[[described[i]]]
    values[[i]] <- encode_variable(values[[i]], kind, name)
  }
  unname(by_term(design, values, row_products))
}

row_products <- function(a, b) {
  a <- as.matrix(a)
  b <- as.matrix(b)
  a[, rep(seq_len(ncol(a)), ncol(b)), drop = FALSE] * b[, rep(seq_len(ncol(b)), each = ncol(a))]
}

check_encoding_memory <- function(design, rows) {
  added <- length(measured_columns(design)) - length(design$variables)
  if (added > 0) {
    widest <- term_labels(design)[which.max(tabulate(design$term))]
    advice <- paste("Merge levels of", ticked(widest), "or leave it out")
    check_memory(as.double(rows) * added, "The table of indicators", advice)
  }
}

# The `values`, one row a column of the design and one column a metric, and each row's term.
column_relevances <- function(model, scaler, design) {
  diagonals <- metric_diagonals(model)
  values <- matrix(
    0, length(design$columns), ncol(diagonals), dimnames = list(design$columns, NULL)
  )
  values[scaler$active, ] <- scale_columns(diagonals, 1 / pmax(colSums(diagonals), 1e-300))
  list(values = values, terms = term_labels(design)[design$term])
}

# The columns that are not flags.
measured_columns <- function(design) seq_len(length(design$columns) - length(design$flags))

add_flags <- function(x, design) {
  if (!length(design$flags)) {
    return(x)
  }
  flags <- is.na(core_matrix(table_columns(x, design$flags))) + 0
  before <- sum(vapply(x$arrays, NCOL, 1L))
  flagged <- new_table(c(x$arrays, list(flags)), c(x$columns, before + seq_len(ncol(flags))))
  c(flagged, has_missing = x$has_missing)
}
