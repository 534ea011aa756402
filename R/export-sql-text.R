# Pieces of SQL that every database reads alike.

# A stage is a character vector of expressions, named for the next stage to read. DISTINCT keeps a
# planner from pasting each into all its uses, which would grow exponentially.
sql_nested <- function(stages) {
  from <- ""
  for (stage in stages[-length(stages)]) {
    from <- paste0(
      " FROM (SELECT DISTINCT ", toString(paste(stage, "AS", names(stage))), from, ") AS s"
    )
  }
  paste0("(SELECT ", stages[[length(stages)]], from, ")")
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
