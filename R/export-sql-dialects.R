# What differs between databases: how a column that may be logical, or text, is read as a `number`,
# and how a `factor` of a product is kept within range.

sql_dialects <- list(
  # SQLite would read any text as 0. It never fails on a range.
  SQLite = list(
    classes = "SQLiteConnection", factor = identity,
    number = "CASE WHEN %1$s = %1$s + 0 THEN CAST(%1$s AS DOUBLE PRECISION) END"
  ),
  DuckDB = list(
    classes = "duckdb_connection", factor = function(x) sql_factor(x),
    number = "TRY_CAST(%s AS DOUBLE)"
  ),
  # Text is the one type that a boolean and every number can be cast to. It keeps all the digits.
  PostgreSQL = list(
    classes = c("PqConnection", "PostgreSQLConnection", "PostgreSQL"),
    factor = function(x) sql_factor(x),
    number = paste(
      "CASE WHEN CAST(%1$s AS TEXT) ~ '^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$'",
      "THEN CAST(CAST(%1$s AS TEXT) AS DOUBLE PRECISION)",
      "WHEN CAST(%1$s AS TEXT) = 'true' THEN 1 WHEN CAST(%1$s AS TEXT) = 'false' THEN 0 END"
    )
  )
)

dialect_of <- function(con) {
  class <- class(con)[1]
  if (class == "MariaDBConnection") {
    abort(
      "argument", "MariaDB cannot run this SQL, whose subqueries read the columns of the ",
      "outer row. Give `predict()` or `augment()` the table as `dplyr::tbl(con, name)`."
    )
  }
  Find(function(dialect) class %in% dialect$classes, sql_dialects) %||% {
    inform(
      "database", "This SQL is untested on a connection of class ", quoted(class), ". It is ",
      "tested in ", toString(names(sql_dialects)), ". Compare it with `predict()` on some rows."
    )
    sql_dialects$SQLite
  }
}
