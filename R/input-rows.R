# Which rows count, and how much.

# Some rows of raw or encoded data. Those of a sample no longer stand for its stream.
data_rows <- function(data, rows) {
  data$stream <- NULL
  if (identical(rows, seq_along(data$row))) {
    return(data)
  }
  takers <- list(
    frame = frame_rows, privileged_frame = frame_rows, x = table_rows, privileged_x = table_rows,
    y = response_rows, weights = `[`, groups = `[`, row = `[`, table_row = `[`
  )
  for (field in intersect(names(takers), names(data)[lengths(data) > 0])) {
    data[[field]] <- takers[[field]](data[[field]], rows)
  }
  data
}

optional_rows <- function(data, rows) if (length(rows)) data_rows(data, rows)

columns_used <- function(code, data) {
  used <- all.vars(code)
  if (".data" %in% used) frame_names(data) else intersect(used, frame_names(data))
}

evaluate_in <- function(quosure, data, name) {
  if (rlang::quo_is_null(quosure)) {
    return(NULL)
  }
  columns <- frame_columns(data, columns_used(quosure, data))
  tryCatch(rlang::eval_tidy(quosure, columns), error = function(error) {
    abort("argument", ticked(name), " could not be evaluated: ", conditionMessage(error))
  })
}

read_weights <- function(weights, rows) {
  if (is.null(weights)) {
    return(rep(1, rows))
  }
  weights <- plain_values(weights)
  if (!is.numeric(weights) || length(weights) != rows) {
    refuse_argument("weights", paste("a numeric vector of length", rows), weights)
  }
  weights <- as.double(unclass(weights))
  bad <- which(!is.finite(weights) | weights < 0)
  if (length(bad)) {
    abort(
      "argument", "`weights` must not be negative, missing or infinite, but row ", bad[1], " has ",
      weights[bad[1]], ". A weight of 0 leaves a row out."
    )
  }
  weights
}

group_numbers <- function(groups) match(groups, unique(groups))

group_values <- function(quosures, data) {
  # NULL means no groups, unless it came from `data$name`, where the name must be misspelt.
  groups <- lapply(quosures, evaluate_in, data, "groups")
  groups <- unique(groups[lengths(groups) > 0 | vapply(quosures, rlang::quo_is_call, TRUE, "$")])
  if (!length(groups)) {
    return(NULL)
  }
  if (length(groups) > 1) abort("argument", "`groups` is given twice, with different values.")
  groups <- plain_values(groups[[1]])
  if (!is.atomic(groups) || length(groups) != nrow(data) || anyNA(groups)) {
    refuse_argument("groups", "a column, or a vector with a value for every row", groups)
  }
  if (is.factor(groups)) as.character(groups) else groups
}

read_subset <- function(subset, rows) {
  if (is.null(subset)) {
    return(seq_len(rows))
  }
  if (is.logical(subset) && length(subset) == rows) {
    return(unname(which(subset)))
  }
  if (!is_whole(subset) || any(abs(subset) > rows) || (any(subset < 0) && any(subset > 0))) {
    refuse_argument("subset", paste("row numbers, or a logical vector of length", rows), subset)
  }
  seq_len(rows)[subset]
}

keep_usable_rows <- function(raw, na_action) {
  weighted <- raw$weights > 0
  passing <- weighted & passes_na_action(raw, na_action)
  usable <- passing & !is.na(raw$y)
  unlabelled <- if (!is.null(raw$privileged)) optional_rows(raw, which(passing & !usable))
  raw$dropped <- sum(weighted & !usable)
  if (length(raw$y) && all(is.na(raw$y))) {
    abort("data", "The response ", ticked(raw$response), " is missing in every row.")
  }
  if (!any(usable)) abort("data", "No rows are left with a response and a weight above 0.")
  raw <- data_rows(raw, which(usable))
  if (raw$invented_levels) raw$y <- drop_unused_levels(raw$y)
  replace(raw, "unlabelled", list(unlabelled[unlabelled_fields]))
}

unlabelled_fields <- c("frame", "privileged_frame", "weights", "groups", "row")

passes_na_action <- function(raw, na_action) {
  action <- if (is.character(na_action)) get0(na_action[1], mode = "function") else na_action
  if (!is.function(action)) refuse_argument("na.action", "a function", na_action)
  if (identical(action, stats::na.pass)) {
    return(TRUE)
  }
  used <- intersect(side_inputs(raw$ordinary), frame_names(raw$frame))
  if (is_sparse_matrix(raw$frame)) {
    used <- intersect(used, frame_names(raw$frame)[incomplete_sparse_columns(raw$frame)])
  }
  # R's actions cannot look into a sparse column, whose sums are missing where it is.
  columns <- lapply(frame_columns(raw$frame, used), function(values) {
    if (isS4(values)) Matrix::rowSums(abs(values)) else values
  })
  frame <- new_frame(c(columns, list(.y = raw$y)), length(raw$y))
  kept <- tryCatch(action(frame), error = function(error) {
    incomplete <- c(used, raw$response)[vapply(frame, anyNA, TRUE)]
    where <- if (length(incomplete)) paste0(" Values are missing in ", ticked(incomplete), ".")
    abort("data", "`na.action` stopped: ", conditionMessage(error), ".", where)
  })
  seq_along(raw$y) %in% as.integer(row.names(kept))
}

privileged_frame <- function(data) data$privileged_frame %||% data$frame
