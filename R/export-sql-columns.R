# SQL for the columns as a model sees them. Databases fail in their own ways outside a function's
# domain, so every such call is guarded, and gives NULL.

sql_columns <- function(model, con) {
  x <- paste0("x", seq_along(model$columns))
  variables <- vapply(model$variables, sql_variable, "", con)
  stages <- list(
    numbered("v", variables), numbered("x", lapply(model$columns, sql_product)),
    numbered("z", Map(sql_scaled, x, model$columns))
  )
  curves <- lapply(model$columns, `[[`, "curve")
  bent <- numbered("z", Map(sql_bent, names(stages[[3]]), curves))
  c(stages, if (any(lengths(curves))) list(bent))
}

sql_variable <- function(variable, con) {
  levels <- unlist(variable$levels)
  value <- sql_value(variable$value, con)
  if (is.null(levels)) {
    return(value)
  }
  labels <- if (is.character(levels)) DBI::dbQuoteString(con, levels) else sql_number(levels)
  paste("CASE", value, paste("WHEN", labels, "THEN", seq_along(levels), collapse = " "), "END")
}

sql_value <- function(value, con) {
  if (!is.list(value)) {
    return(sql_number(value))
  }
  if (is.null(value$input)) {
    of <- vapply(value$of, sql_value, "", con)
    return(paste0("(", sql_operation(value$operation, of[1], of[2]), ")"))
  }
  name <- as.character(DBI::dbQuoteIdentifier(con, value$input))
  switch(value$type,
    text = name,
    # SQLite would read any text as 0.
    number = sprintf(
      "(CASE WHEN %1$s = %1$s + 0 AND ABS(%1$s) < 1e100 THEN CAST(%1$s AS DOUBLE PRECISION) END)",
      name
    ),
    abort(
      "column", ticked(value$input), " holds dates, times or durations, which databases keep in ",
      "different ways. Make it a number, and fit again."
    )
  )
}

sql_operation <- function(name, a, b) {
  switch(name,
    add = paste(a, "+", b), subtract = paste(a, "-", b), multiply = paste(a, "*", b),
    divide = sprintf("%s / NULLIF(%s, 0)", a, b), abs = sprintf("ABS(%s)", a),
    log = sprintf("CASE WHEN %s > 0 THEN %s END", a, sql_log(a)),
    exp = sprintf("CASE WHEN %s < 200 THEN %s END", a, sql_decay(paste0("(-", a, ")"))),
    power = sprintf(paste(
      "CASE WHEN %1$s > 0 OR (%1$s = 0 AND %2$s >= 0) OR",
      "(%1$s < 0 AND %2$s = CAST(%2$s AS INTEGER)) THEN POWER(%1$s, %2$s) END"
    ), a, b),
    less = sprintf("CASE WHEN %1$s < %2$s THEN 1e0 WHEN %1$s >= %2$s THEN 0e0 END", a, b),
    equal = sprintf("CASE WHEN %1$s = %2$s THEN 1e0 WHEN %1$s <> %2$s THEN 0e0 END", a, b)
  )
}

# A missing value gives NULL, so a flag is 0 wherever there is an answer.
sql_product <- function(column) {
  parts <- vapply(column$parts, function(part) {
    name <- paste0("v", part$variable)
    if (is.na(part$level)) name else paste0("(", sql_operation("equal", name, part$level), ")")
  }, "")
  product <- paste(c(if (column$flag) 0, parts), collapse = " * ")
  if (is.null(column$robust)) product else sql_standardised(product, column$robust)
}

sql_standardised <- function(x, by) {
  sprintf("((%s - %s) / %s)", x, sql_number(by$center), sql_number(by$scale))
}

sql_scaled <- function(x, column) {
  if (!is.null(column$robust)) {
    size <- sql_log(sprintf("ABS(%1$s) / 2 + POWER(%1$s * %1$s / 4 + 1, 0.5)", x))
    x <- sprintf("(CASE WHEN %s < 0 THEN -2 ELSE 2 END) * %s", x, size)
  }
  sql_standardised(x, column)
}

sql_bent <- function(z, curve) {
  if (is.null(curve)) {
    return(z)
  }
  x <- unlist(curve$x)
  y <- unlist(curve$y)
  from <- c(1, seq_along(x))
  lines <- sprintf(
    "%s + %s * (%s - %s)", sql_number(y[from]), sql_number(c(1, diff(y) / diff(x), 1)), z,
    sql_number(x[from])
  )
  inside <- paste("WHEN", z, "<", sql_number(x), "THEN", lines[seq_along(x)], collapse = " ")
  paste("CASE", inside, "ELSE", lines[length(lines)], "END")
}
