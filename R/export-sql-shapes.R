# SQL for a model with shapes. Its points are one table, with a row for each slot, which is joined
# to each variable's position among the slots. Slot 0 is a level that had no training rows.

sql_shapes <- function(model, con, dialect) {
  shapes <- model$shapes
  sizes <- lengths(lapply(shapes, `[[`, "values")) + 1
  before <- cumsum(sizes) - sizes
  x <- paste0("x", seq_along(shapes))
  values <- Map(sql_looked_up, shapes, before, list(model$columns), list(dialect$factor))
  positions <- Map(sql_position, x, lapply(shapes, `[[`, "knots"), before, sizes)
  has_value <- paste("CASE WHEN", paste(x, "IS NOT NULL", collapse = " OR "), "THEN ok END")
  c(sql_checked_variables(model, con, dialect), list(
    c(numbered("x", values), ok = "ok"), c(numbered("p", positions), ok = has_value),
    sql_points(shapes)
  ))
}

# A missing value has a slot, so `ok` must tell it from one that cannot be read: it is then NULL.
sql_checked_variables <- function(model, con, dialect) {
  stages <- sql_variables(model, con, dialect)
  inputs <- attr(stages, "inputs")
  is_read <- function(raw, read) {
    sprintf("(%1$s IS NULL OR TRIM(CAST(%1$s AS TEXT)) = '' OR %2$s IS NOT NULL)", raw, read)
  }
  all_of <- function(checks, value) {
    paste("CASE WHEN", paste(c("1 = 1", checks), collapse = " AND "), "THEN", value, "END")
  }
  numbers <- vapply(inputs, `[[`, "", "type") == "number"
  names <- as.character(DBI::dbQuoteIdentifier(con, names(inputs)))
  levelled <- lengths(lapply(model$variables, `[[`, "levels")) > 0
  sources <- vapply(model$variables[levelled], function(one) one$value$input, "")
  aliases <- names(stages[[1]])[match(sources, names(inputs))]
  # Like the other aliases of the first stage, this is the name of no column.
  flag <- sub("1$", "0", names(stages[[1]])[1])
  stages[[1]][flag] <- all_of(is_read(names, sql_finite(stages[[1]]))[which(numbers)], "0e0")
  list(stages[[1]], c(stages[[2]], ok = all_of(is_read(aliases, stages[[2]][levelled]), flag)))
}

# A number's value, or a level's slot. Either is NULL if it is missing.
sql_looked_up <- function(shape, before, columns, factor) {
  own <- columns[unlist(shape$columns)]
  if (!is.null(shape$knots)) {
    return(sql_product(own[[1]], factor))
  }
  all_parts <- function(column, test) paste(vapply(column$parts, test, ""), collapse = " AND ")
  is_level <- vapply(
    own, all_parts, "", function(part) paste0("v", part$variable, " = ", part$level)
  )
  is_there <- all_parts(own[[1]], function(part) paste0("v", part$variable, " IS NOT NULL"))
  cases <- paste("WHEN", c(is_level, is_there), "THEN", as.integer(c(before + seq_along(own), 0)))
  paste("CASE", paste(cases, collapse = " "), "END")
}

sql_position <- function(x, knots, before, size) {
  knots <- unlist(knots)
  if (is.null(knots)) {
    return(sprintf("COALESCE(%s, %d)", x, before + size))
  }
  inner <- seq_along(knots[-1])
  between <- sprintf(
    "WHEN %1$s < %2$s THEN %3$d + (%1$s - %4$s) / %5$s", x, sql_number(knots[-1]), before + inner,
    sql_number(knots[inner]), sql_number(diff(knots))
  )
  sprintf(
    "CASE WHEN %1$s IS NULL THEN %2$d WHEN %1$s <= %3$s THEN %4$d %5$s ELSE %6$d END", x,
    before + size, sql_number(knots[1]), before + 1, paste(between, collapse = " "),
    before + size - 1
  )
}

# The stage that sums each variable's two slots, with the tables that it needs.
sql_points <- function(shapes) {
  points <- unlist(lapply(shapes, function(shape) c(shape$values, list(shape$missing))), FALSE)
  width <- seq_along(points[[1]])
  cells <- matrix(sql_coefficient(list(0 * width, points)), length(width))
  rows <- paste0("(", 0:length(points), ", ", apply(cells, 2, toString), ")")
  variables <- seq_along(shapes)
  position <- paste(
    "(CASE v", paste0("WHEN ", variables, " THEN p", variables, collapse = " "), "END)"
  )
  structure(
    numbered(
      "z", sprintf("SUM((1 - ABS(place - slot)) * CAST(c%d AS DOUBLE PRECISION)) + MIN(ok)", width)
    ),
    tables = c(
      paste0("t(slot, ", toString(paste0("c", width)), ") AS (VALUES ", toString(rows), ")"),
      paste0(
        "u(v, k) AS (VALUES ", toString(paste0("(", rep(variables, each = 2), ", ", 0:1, ")")), ")"
      )
    ),
    from = function(last) {
      paste0(
        "(SELECT ", position, " AS place, k, ok FROM ", last, " CROSS JOIN u) AS w ",
        "CROSS JOIN t WHERE slot = CAST(FLOOR(place) AS INTEGER) + k"
      )
    }
  )
}
