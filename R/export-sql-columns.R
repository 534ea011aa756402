# SQL for the columns as a model sees them. Databases fail in their own ways outside a function's
# domain or a double's range, so every such call is guarded, and gives NULL.

sql_columns <- function(model, con, dialect) {
  scaled <- numbered("z", Map(sql_scaled, paste0("x", seq_along(model$columns)), model$columns))
  curves <- lapply(model$columns, `[[`, "curve")
  c(
    sql_variables(model, con, dialect),
    list(numbered("x", lapply(model$columns, sql_product, dialect$factor)), scaled),
    if (any(lengths(curves))) list(numbered("z", Map(sql_bent, names(scaled), curves)))
  )
}

# Two stages: the table's columns, which are also the attribute `inputs`, and then the variables.
sql_variables <- function(model, con, dialect) {
  inputs <- unique(unlist(lapply(model$variables, function(one) inputs_in(one$value)), FALSE))
  names <- vapply(inputs, `[[`, "", "input")
  # A database may take a column for an alias beside it, whatever their case.
  prefix <- "i"
  while (any(grepl(paste0("^", prefix, "[0-9]+$"), tolower(names)))) prefix <- paste0(prefix, "i")
  aliases <- stats::setNames(paste0(prefix, seq_along(names)), names)
  variables <- vapply(model$variables, sql_variable, "", aliases, con, dialect$factor)
  stages <- list(
    numbered(prefix, lapply(inputs, sql_input, con, dialect)), numbered("v", variables)
  )
  structure(stages, inputs = stats::setNames(inputs, names))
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
    number = sprintf(dialect$number, name),
    abort(
      "column", ticked(value$input), " holds dates, times or durations, which databases keep in ",
      "different ways. Make it a number, and fit again."
    )
  )
}

sql_variable <- function(variable, aliases, con, factor) {
  levels <- unlist(variable$levels)
  value <- sql_value(variable$value, aliases, factor)
  if (!is.null(levels)) {
    labels <- if (is.character(levels)) DBI::dbQuoteString(con, levels) else sql_number(levels)
    cases <- paste("WHEN", labels, "THEN", seq_along(levels), collapse = " ")
    value <- paste("CASE", value, cases, "END")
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

# A missing value gives NULL, so a flag is 0 wherever there is an answer.
sql_product <- function(column, factor) {
  factors <- vapply(column$parts, function(part) {
    name <- paste0("v", part$variable)
    if (is.na(part$level)) name else paste0("(", sql_operation("equal", name, part$level), ")")
  }, "")
  product <- Reduce(function(a, b) paste(factor(a), "*", factor(b)), factors)
  product <- paste0(if (isTRUE(column$flag)) "0 * ", factor(product))
  if (is.null(column$robust)) product else sql_standardised(product, column$robust)
}

sql_standardised <- function(x, by) {
  sql_flushed(sprintf("(%s - %s) / %s", x, sql_number(by$center), sql_number(by$scale)), 1e-30)
}

sql_scaled <- function(x, column) {
  x <- sql_finite(x)
  if (!is.null(column$robust)) {
    size <- sql_log(sprintf("ABS(%1$s) / 2 + POWER(%1$s * %1$s / 4 + 1, 0.5)", x))
    x <- sprintf("(CASE WHEN %s < 0 THEN -2 ELSE 2 END) * %s", x, size)
  }
  if (!is.null(column$bounds)) {
    x <- sprintf(
      "(CASE WHEN %1$s < %2$s THEN %2$s WHEN %1$s > %3$s THEN %3$s ELSE %1$s END)", x,
      sql_number(column$bounds[1]), sql_number(column$bounds[2])
    )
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
