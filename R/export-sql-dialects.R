# What differs between databases: how a column that may be logical, or text, is read as a `number`,
# how a `date` becomes days and a `time` seconds, and how a `factor` of a product is kept within
# range.

standard_dates <- list(
  date = "CAST(CAST(%s AS DATE) - DATE '1970-01-01' AS DOUBLE PRECISION)",
  time = "CAST(EXTRACT(EPOCH FROM %s) AS DOUBLE PRECISION)"
)

# RSQLite writes dates and times as R's numbers, and other programs as text.
sqlite_number <- function(otherwise = "NULL") {
  paste("CASE WHEN %1$s = %1$s + 0 THEN CAST(%1$s AS DOUBLE PRECISION) ELSE", otherwise, "END")
}

sql_dialects <- list(
  # SQLite would read any text as 0. It never fails on a range.
  SQLite = list(
    classes = "SQLiteConnection", factor = identity,
    number = sqlite_number(), date = sqlite_number("JULIANDAY(%1$s) - 2440587.5"),
    time = sqlite_number("ROUND((JULIANDAY(%1$s) - 2440587.5) * 86400, 3)")
  ),
  DuckDB = c(standard_dates, list(
    classes = "duckdb_connection", factor = function(x) sql_factor(x),
    number = "TRY_CAST(%s AS DOUBLE)"
  )),
  # Text is the one type that a boolean and every number can be cast to. It keeps all the digits.
  PostgreSQL = c(standard_dates, list(
    classes = c("PqConnection", "PostgreSQLConnection", "PostgreSQL"),
    factor = function(x) sql_factor(x),
    number = paste(
      "CASE WHEN CAST(%1$s AS TEXT) ~ '^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$'",
      "THEN CAST(CAST(%1$s AS TEXT) AS DOUBLE PRECISION)",
      "WHEN CAST(%1$s AS TEXT) = 'true' THEN 1 WHEN CAST(%1$s AS TEXT) = 'false' THEN 0 END"
    )
  ))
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
