# Pieces of SQL that every database reads alike.

# A stage is a character vector of expressions, named for the next stage to read. DISTINCT keeps a
# planner from pasting each into all its uses, which would grow exponentially. The stages follow
# each other, since SQLite's parser takes little nesting. One that reads more than the last has its
# `tables` and its `from` as attributes.
sql_query <- function(stages, prefix = "s") {
  last <- length(stages)
  steps <- lapply(seq_len(last - 1), function(i) {
    stage <- stages[[i]]
    source <- attr(stage, "from") %||% if (i > 1) identity
    from <- if (!is.null(source)) paste(" FROM", source(paste0(prefix, i - 1)))
    columns <- toString(paste(stage, "AS", names(stage)))
    c(attr(stage, "tables"), paste0(prefix, i, " AS (SELECT DISTINCT ", columns, from, ")"))
  })
  paste0(
    "(WITH ", toString(unlist(steps)), " SELECT ", stages[[last]], " FROM ", prefix, last - 1, ")"
  )
}

numbered <- function(prefix, expressions) {
  stats::setNames(unlist(expressions), paste0(prefix, seq_along(expressions)))
}

sql_number <- function(value) sprintf("(%.17e)", as.double(unlist(value)))

sql_sum <- function(terms) paste0("(", paste(terms, collapse = " + "), ")")

sql_least <- function(values) {
  if (length(values) == 1) {
    return(values)
  }
  paste0(
    "(SELECT MIN(v) FROM (", paste("SELECT", values, "AS v", collapse = " UNION ALL "), ") AS m)"
  )
}

# The base of LOG differs between databases. Some fail where EXP would underflow.
sql_log <- function(x) sprintf("(LOG(%s) / LOG(%s))", x, sql_number(exp(1)))

sql_decay <- function(x) sprintf("(CASE WHEN %1$s > 700 THEN 0 ELSE EXP(-%1$s) END)", x)

# PostgreSQL also fails where a product leaves a double's range. Adding a `size` and taking it away
# again makes 0 of what is under about 1e-16 times that, and needs the value only once.
sql_flushed <- function(x, size) sprintf("((%1$s + %2$s) - %2$s)", x, sql_number(size))

sql_finite <- function(x) sprintf("(CASE WHEN ABS(%1$s) < 1e100 THEN %1$s END)", x)

# Any two of these have a product and a ratio within range.
sql_factor <- function(x) sql_flushed(sql_finite(x), 1e-134)

# For a number on the standardised scale, by which the rows are multiplied.
sql_coefficient <- function(value) {
  value <- unlist(value)
  sql_number(value * (abs(value) > 1e-50))
}
