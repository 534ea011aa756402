# SQL for the columns as a linear metric sees them: scaled, imputed and bent.

# `blank` is as in `sql_values()`.
sql_columns <- function(model, con, dialect, blank) {
  products <- lapply(model$columns, sql_product, dialect$factor)
  x <- paste0("x", seq_along(products))
  scaled <- numbered("z", Map(sql_scaled, x, model$columns))
  curves <- lapply(model$columns, `[[`, "curve")
  c(
    sql_variables(model, con, dialect), sql_values(products, scaled, blank),
    sql_imputation(model$columns, model$noise),
    if (any(lengths(curves))) list(numbered("z", Map(sql_bent, names(scaled), curves)))
  )
}

# Two stages: the `values` as x, and what is `computed` from them. A row is not `ok` if one is out
# of range, or if all are missing and that makes it `blank`.
sql_values <- function(values, computed, blank) {
  x <- paste0("x", seq_along(values))
  faults <- c(
    paste0("ABS(", x, ") >= 1e100"),
    if (blank) paste0("(", paste(x, "IS NULL", collapse = " AND "), ")")
  )
  list(c(numbered("x", values), ok = "ok"), c(computed, ok = sql_unless(faults, "ok")))
}

sql_product <- function(column, factor) {
  factors <- vapply(column$parts, function(part) {
    name <- paste0("v", part$variable)
    if (is.na(part$level)) name else paste0("(", sql_operation("equal", name, part$level), ")")
  }, "")
  Reduce(function(a, b) paste(factor(a), "*", factor(b)), factors)
}

# Step 4 of ?lvq_export. One stage sums the normal equations over the columns that a row has, and
# the next fills the gaps from their solution.
sql_imputation <- function(columns, noise) {
  z <- paste0("z", seq_along(columns))
  loadings <- matrix(sql_coefficient(lapply(columns, `[[`, "loadings")), ncol = length(z))
  rank <- nrow(loadings)
  cells <- which(upper.tri(matrix(0, rank, rank + 1), diag = TRUE), arr.ind = TRUE)
  l <- paste0("l", seq_len(rank))
  sums <- paste0(
    "COALESCE(SUM(CASE WHEN z IS NOT NULL THEN ", l[cells[, 1]], " * ", c(l, "z")[cells[, 2]],
    " END), 0) + ", sql_number(noise * (cells[, 1] == cells[, 2]))
  )
  kept <- c(z, "ok")
  equations <- c(
    stats::setNames(paste0("MIN(", kept, ")"), kept),
    stats::setNames(sums, cell_alias(cells[, 1], cells[, 2])),
    k = sprintf("CASE WHEN COUNT(z) < %d THEN 0 ELSE %d END", length(z), rank)
  )
  factors <- cell_alias(seq_len(rank), rank + 1)
  fills <- apply(loadings, 2, function(own) sql_sum(paste(own, "*", factors)))
  filled <- numbered("z", paste0("COALESCE(", z, ", ", fills, ") + ok"))
  list(
    structure(equations, from = function(last) with_loadings(last, loadings, z, l)),
    structure(filled, from = function(last) swept(last, kept, cells))
  )
}

cell_alias <- function(i, j) paste0("a", pmin(i, j), "_", pmax(i, j))

# The `last` stage with one row for each column, which has its `z` and its loadings.
with_loadings <- function(last, loadings, z, names) {
  rows <- paste0("(", seq_along(z), ", ", apply(loadings, 2, toString), ")")
  paste0(
    "(WITH l(j, ", toString(paste0("t", names)), ") AS (VALUES ", toString(rows), ") SELECT ", last,
    ".*, ", toString(paste0("CAST(t", names, " AS DOUBLE PRECISION) AS ", names)), ", CASE j ",
    paste("WHEN", seq_along(z), "THEN", z, collapse = " "), " END AS z FROM ", last,
    " CROSS JOIN l) AS w"
  )
}

# The `last` stage with its equations solved. Each of its `k` turns sweeps on the first unknown and
# then moves that to the end, so that one turn's text serves for all.
swept <- function(last, kept, cells) {
  rank <- max(cells[, 1])
  before <- c(seq_len(rank)[-1], 1, rank + 1)
  i <- before[cells[, 1]]
  j <- before[cells[, 2]]
  turned <- paste(cell_alias(i, j), "-", cell_alias(1, i), "* (", cell_alias(1, j), "/ a1_1)")
  turned <- ifelse(i == 1 | j == 1, paste(ifelse(i == j, -1, cell_alias(i, j)), "/ a1_1"), turned)
  names <- toString(c(kept, cell_alias(cells[, 1], cells[, 2]), "k"))
  paste0(
    "(WITH RECURSIVE r(", names, ") AS (SELECT ", names, " FROM ", last, " UNION ALL SELECT ",
    toString(c(kept, sql_flushed(turned, 1e-30), "k + 1")), " FROM r WHERE k < ", rank,
    ") SELECT * FROM r WHERE k = ", rank, ") AS w"
  )
}

sql_standardised <- function(x, by) {
  sql_flushed(sprintf("(%s - %s) / %s", x, sql_number(by$center), sql_number(by$scale)), 1e-30)
}

sql_scaled <- function(x, column) {
  if (column$flag) x <- sprintf("(CASE WHEN %s IS NULL THEN 1e0 ELSE 0e0 END)", x)
  if (isTRUE(column$sparse)) x <- sprintf("COALESCE(%s, 0)", x)
  x <- sql_finite(x)
  if (!is.null(column$robust)) {
    x <- sql_finite(sql_standardised(x, column$robust))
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
