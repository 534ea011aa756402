# Turns the response into a factor.

evaluate_response <- function(expr, data, env, name = variable_name(expr)) {
  columns <- if (!is.null(data)) frame_names(data)
  outside <- setdiff(all.vars(expr), columns)
  if (!is.null(data)) {
    needed <- if (any(are_values_in(outside, env))) intersect(all.vars(expr), columns)
    check_columns(data, needed %||% names_read(expr)$variables, "data")
  }
  inside <- if (!is.null(data)) frame_columns(data, intersect(all.vars(expr), columns))
  labelled <- Filter(is_labelled, mget(outside, env, ifnotfound = NA, inherits = TRUE))
  tryCatch(
    eval_frozen(expr, c(inside, tidied_columns(labelled)), env),
    error = function(error) {
      abort("response", "The response ", ticked(name), " failed: ", conditionMessage(error))
    }
  )
}

# A function of the same name, as `train` or `data` may be, is no value.
are_values_in <- function(names, env) {
  vapply(names, function(name) !is.null(get0(name, env)) && !is.function(get0(name, env)), TRUE)
}

# A response that is computed from the columns, as it is to be computed from those of new rows.
frozen_response <- function(expr, data, env) {
  columns <- new_frame(frame_columns(data, columns_used(expr, data)), nrow(data))
  if (is.call(expr) && length(columns)) freeze(expr, columns, env)
}

response_values <- function(y, name) {
  if (length(dim(y)) == 2 && ncol(y) == 1) y <- if (is.data.frame(y)) y[[1]] else y[, 1]
  y <- densely(plain_values(y))
  if (!typeof(y) %in% c("logical", "integer", "double", "character") || length(dim(y)) > 1) {
    abort("response", "The response ", ticked(name), " must be one column of classes.")
  }
  y
}

with_response <- function(raw, y, name) {
  soft <- is_soft_response(y)
  y <- if (soft) soft_classes(y, name) else response_values(y, name)
  if (length(y) != nrow(raw$frame)) {
    abort(
      "response", "The response ", ticked(name), " has ", counted(length(y), "value"),
      ", but the predictors have ", counted(nrow(raw$frame), "row"), "."
    )
  }
  raw$response <- name
  if (soft) {
    # The columns' order can serve as the classes'.
    return(replace(raw, c("y", "numbered"), list(y, TRUE)))
  }
  raw$numbered <- is.numeric(y) || is.logical(y)
  raw$invented_levels <- !is.factor(y)
  raw$y <- if (is.numeric(y)) number_classes(y, name) else label_classes(y, name)
  raw
}

check_whole_classes <- function(values, name) {
  odd <- values[!is.finite(values) | values != round(values)]
  if (length(odd)) {
    abort(
      "response", "The response ", ticked(name), " has values such as ", odd[1], ", which are ",
      "not classes. Make classes with `cut()`, with `ordered_result = TRUE` to keep their order."
    )
  }
}

number_classes <- function(y, name) {
  values <- sort(unique(as.vector(y)))
  check_whole_classes(values, name)
  check_class_count(length(values), name)
  new_factor(match(y, values), as_labels(values))
}

label_classes <- function(y, name) {
  if (!is.factor(y)) y <- as.character(y)
  labels <- label_set(y, name)
  if (!is.factor(y) && length(labels) > 10) {
    numbers <- suppressWarnings(as.numeric(chartr(",", ".", labels)))
    if (mean(is.na(numbers)) < 0.5) check_whole_classes(numbers[!is.na(numbers)], name)
  }
  check_class_count(length(labels), name)
  codes <- match_labels(y, labels)
  blank <- if (anyNA(codes)) which(is.na(codes) & !is.na(as.character(y)))
  if (length(blank)) {
    warn(
      "labels", "The response ", ticked(name), " is empty (\"\") in ",
      counted(length(blank), "row"), ", taken as missing and left out: ", listed(blank), "."
    )
  }
  warn_near_duplicates(labels, name)
  if (!is.factor(y)) note_lone_labels(labels, tabulate(codes, length(labels)), name)
  if (is.ordered(y)) warn_alphabetical(labels, name)
  new_factor(codes, labels, is.ordered(y))
}

# In text from a file, a class of one row among large ones is most often a slip.
note_lone_labels <- function(labels, counts, name) {
  if (any(counts == 1) && sum(counts[counts >= 10]) > 0.9 * sum(counts)) {
    inform(
      "labels", "The response ", ticked(name), " has ", quoted(labels[counts == 1]), " in one row ",
      "only. It is taken as a class: check that it is not a misspelling, or a row of totals."
    )
  }
}

check_two_classes <- function(raw) {
  seen <- observed_classes(raw$y)
  if (length(seen) < 2) {
    abort(
      "response", "The response ", ticked(raw$response), " has only one class, ",
      quoted(levels(raw$y)[seen]), ". At least two are needed."
    )
  }
}
