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

# Step 4 of ?lvq_export. One stage sums the normal equations over the columns that a row has, each
# of the next eliminates one unknown, and the last fills the gaps.
sql_imputation <- function(columns, noise) {
  z <- paste0("z", seq_along(columns))
  loadings <- matrix(sql_coefficient(lapply(columns, `[[`, "loadings")), ncol = length(z))
  rank <- nrow(loadings)
  cells <- which(upper.tri(matrix(0, rank, rank + 1), diag = TRUE), arr.ind = TRUE)
  i <- cells[, 1]
  j <- cells[, 2]
  a <- function(i, j) paste0("a", pmin(i, j), "_", pmax(i, j))
  l <- paste0("l", seq_len(rank))
  sums <- paste0(
    "COALESCE(SUM(CASE WHEN z IS NOT NULL THEN ", l[i], " * ", c(l, "z")[j], " END), 0) + ",
    sql_number(noise * (i == j))
  )
  kept <- stats::setNames(nm = c(z, "ok"))
  equations <- c(replace(kept, TRUE, paste0("MIN(", kept, ")")), stats::setNames(sums, a(i, j)))
  eliminations <- lapply(seq_len(rank), function(k) {
    ratio <- paste(a(k, j), "/", a(k, k))
    left <- ifelse(i == k, ratio, paste(a(i, j), "-", a(i, k), "*", ratio))
    c(kept, stats::setNames(sql_flushed(left, 1e-30), a(i, j))[j > k])
  })
  fills <- apply(loadings, 2, function(own) sql_sum(paste(own, "*", a(seq_len(rank), rank + 1))))
  c(
    list(with_loadings(equations, loadings, z, l)), eliminations,
    list(numbered("z", paste0("COALESCE(", z, ", ", fills, ") + ok")))
  )
}

# A stage that reads one row for each column, with its `z` and its loadings.
with_loadings <- function(stage, loadings, z, names) {
  rows <- paste0("(", seq_along(z), ", ", apply(loadings, 2, toString), ")")
  structure(
    stage,
    tables = paste0("l(j, ", toString(paste0("t", names)), ") AS (VALUES ", toString(rows), ")"),
    from = function(last) {
      paste0(
        "(SELECT ", last, ".*, ",
        toString(paste0("CAST(t", names, " AS DOUBLE PRECISION) AS ", names)),
        ", CASE j ", paste("WHEN", seq_along(z), "THEN", z, collapse = " "), " END AS z FROM ",
        last,
        " CROSS JOIN l) AS w"
      )
    }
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
