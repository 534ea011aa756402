# SQL for a model's variables. Databases fail in their own ways outside a function's domain or a
# double's range, so every such call is guarded, and gives NULL.

# Two stages: the table's columns, and then the variables. A NULL there is a missing value. `ok` is
# 0, or NULL for a row that predict() would refuse.
sql_variables <- function(model, con, dialect) {
  inputs <- unique(unlist(lapply(model$variables, function(one) inputs_in(one$value)), FALSE))
  names <- vapply(inputs, `[[`, "", "input")
  # A database may take a column for an alias beside it, whatever their case.
  prefix <- "i"
  while (any(grepl(paste0("^", prefix, "[0-9]+$"), tolower(names)))) prefix <- paste0(prefix, "i")
  aliases <- stats::setNames(paste0(prefix, seq_along(names)), names)
  read <- numbered(prefix, lapply(inputs, sql_input, con, dialect))
  numbers <- vapply(inputs, `[[`, "", "type") != "text"
  unread <- sql_unread(as.character(DBI::dbQuoteIdentifier(con, names)), sql_finite(read))[numbers]
  variables <- vapply(model$variables, sql_variable, "", aliases, con, dialect$factor)
  faults <- unlist(Map(function(one, value) {
    if (length(one$levels)) {
      sql_unread(aliases[[one$value$input]], value)
    } else {
      sql_infinite(one$value, aliases, dialect$factor)
    }
  }, model$variables, variables))
  flag <- paste0(prefix, 0)
  list(
    c(read, stats::setNames(sql_unless(unread, "0e0"), flag)),
    c(numbered("v", variables), ok = sql_unless(faults, flag))
  )
}

sql_unless <- function(faults, value) {
  paste("CASE WHEN", paste(c("1 = 0", faults), collapse = " OR "), "THEN NULL ELSE", value, "END")
}

sql_is_given <- function(raw) sprintf("TRIM(CAST(%s AS TEXT)) <> ''", raw)

sql_unread <- function(raw, read) sprintf("(%s AND %s IS NULL)", sql_is_given(raw), read)

# The conditions under which a step of a computed value is infinite, and not only undefined.
sql_infinite <- function(value, aliases, factor) {
  if (!is.list(value) || is.null(value$operation)) {
    return(NULL)
  }
  of <- vapply(value$of, sql_value, "", aliases, factor)
  defined <- switch(value$operation, divide = "<> 0", log = , power = ">= 0", "IS NOT NULL")
  c(
    sprintf(
      "(%s IS NULL AND %s %s AND %s IS NOT NULL)", sql_finite(sql_value(value, aliases, factor)),
      of[1], defined, of[length(of)]
    ),
    unlist(lapply(value$of, sql_infinite, aliases, factor))
  )
}

inputs_in <- function(value) {
  if (!is.list(value)) {
    return(NULL)
  }
  if (is.null(value$input)) unlist(lapply(value$of, inputs_in), FALSE) else list(value)
}

sql_input <- function(value, con, dialect) {
  name <- as.character(DBI::dbQuoteIdentifier(con, value$input))
  switch(value$type,
    text = name,
    number = , date = , time = sprintf(dialect[[value$type]], name),
    abort(
      "column", ticked(value$input), " holds durations, which databases keep in different units. ",
      "Make it a number, and fit again."
    )
  )
}

sql_variable <- function(variable, aliases, con, factor) {
  levels <- unlist(variable$levels)
  value <- sql_value(variable$value, aliases, factor)
  if (!is.null(levels)) {
    labels <- if (is.character(levels)) DBI::dbQuoteString(con, levels) else sql_number(levels)
    cases <- paste("WHEN", labels, "THEN", seq_along(levels), collapse = " ")
    new <- if (isTRUE(variable$open)) paste("ELSE CASE WHEN", sql_is_given(value), "THEN 0 END")
    value <- paste("CASE", value, cases, new, "END")
  }
  sprintf("CAST(%s AS DOUBLE PRECISION)", value)
}

sql_value <- function(value, aliases, factor) {
  if (!is.list(value)) {
    return(sql_number(value))
  }
  if (!is.null(value$input)) {
    alias <- aliases[[value$input]]
    return(if (value$type == "text") alias else sql_finite(alias))
  }
  of <- vapply(value$of, sql_value, "", aliases, factor)
  paste0("(", sql_operation(value$operation, of[1], of[2], factor), ")")
}

# `factor` is the dialect's guard of what is multiplied or divided.
sql_operation <- function(name, a, b, factor) {
  switch(name,
    add = paste(a, "+", b), subtract = paste(a, "-", b), abs = sprintf("ABS(%s)", a),
    multiply = paste(factor(a), "*", factor(b)),
    divide = sprintf("%s / NULLIF(%s, 0)", factor(a), factor(b)),
    log = sprintf("CASE WHEN %s > 0 THEN %s END", a, sql_log(a)),
    exp = sprintf("CASE WHEN %s < 200 THEN %s END", a, sql_decay(paste0("(-", a, ")"))),
    power = sql_power(a, factor(b)),
    less = sprintf("CASE WHEN %1$s < %2$s THEN 1e0 WHEN %1$s >= %2$s THEN 0e0 END", a, b),
    equal = sprintf("CASE WHEN %1$s = %2$s THEN 1e0 WHEN %1$s <> %2$s THEN 0e0 END", a, b)
  )
}

# The log of the result shows whether it would be out of range.
sql_power <- function(a, b) {
  size <- paste(b, "*", sql_log(sprintf("ABS(%s)", a)))
  sprintf(paste(
    "CASE WHEN %1$s = 0 THEN (CASE WHEN %2$s > 0 THEN 0e0 WHEN %2$s = 0 THEN 1e0 END)",
    "WHEN %1$s < 0 AND %2$s <> FLOOR(%2$s) THEN NULL WHEN %3$s < -700 THEN 0e0",
    "WHEN %3$s < 200 THEN POWER(%1$s, %2$s) END"
  ), a, b, size)
}
