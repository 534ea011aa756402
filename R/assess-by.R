# The measures within each sex, centre or month.

# `quosure` names the groups in a frame. NULL if there are none.
read_by <- function(quosure, frame) {
  values <- optional(plain_values, evaluate_in(quosure, frame, "by"))
  if (is.null(values) && !rlang::quo_is_call(quosure, "$")) {
    return(NULL)
  }
  if (!is.atomic(values) || length(values) != nrow(frame)) {
    refuse_argument("by", "a column, or a vector with a value for every row", values)
  }
  values
}

# Held-out rows with the `values` of `by`, as a factor.
with_by <- function(held, values) {
  if (is.null(values)) {
    return(held)
  }
  known <- sort(unique(values[!is_blank(as.character(values))]))
  if (length(known) > limits$by_levels) {
    abort(
      "argument", "`by` has ", counted(length(known), "value"), ", and may have ",
      limits$by_levels, ". Group them, for example with `cut()`."
    )
  }
  labels <- make.unique(c(as_labels(known), "(missing)"))
  by <- new_factor(match(values, known, length(labels)), labels)
  frame_with(held, list(by = drop_unused_levels(by)))
}

# A data frame of each level's measures and their limits. NULL without `by`.
measures_by <- function(result, level = 0.95) {
  held <- result$predictions
  if (is.null(held[["by"]])) {
    return(NULL)
  }
  do.call(rbind, lapply(unname(split(seq_len(nrow(held)), held$by)), function(rows) {
    result$predictions <- frame_rows(held, rows)
    data.frame(
      by = held$by[rows[1]], rows = length(unique(held$row[rows])), measure_table(result, level)
    )
  }))
}

with_measures_by <- function(result) {
  result[["by"]] <- measures_by(result)
  result
}

# The few that a table or a plot has room for.
leading_measures <- function(result) {
  wanted <- c("auc", "mae", "sensitivity", "specificity", "calibration_intercept", "log_loss")
  utils::head(intersect(c(wanted, "accuracy"), result$by$measure), 4)
}

print_measures_by <- function(result) {
  table <- result$by
  names <- leading_measures(result)
  cells <- vapply(names, function(name) {
    own <- table[table$measure == name, ]
    ifelse(is.na(own$estimate), "", interval_text(own))
  }, levels(table$by))
  cells <- cbind(table$rows[!duplicated(table$by)], matrix(cells, nlevels(table$by)))
  say("", "Within each group of `by`. tidy() has every measure:")
  dimnames(cells) <- list(shortened(levels(table$by)), c("rows", names))
  print(cells, quote = FALSE, right = TRUE)
}
