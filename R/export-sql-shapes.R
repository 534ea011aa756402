# SQL for a model with shapes. Its points are one table, with a row for each slot, which is joined
# to each variable's position among the slots. Slot 0 is a level that had no training rows.

# `blank` is as in `sql_values()`.
sql_shapes <- function(model, con, dialect, blank) {
  shapes <- model$shapes
  sizes <- lengths(lapply(shapes, `[[`, "values")) + 1
  before <- cumsum(sizes) - sizes
  x <- paste0("x", seq_along(shapes))
  values <- Map(sql_looked_up, shapes, before, MoreArgs = list(model$columns, dialect$factor))
  positions <- numbered("p", Map(sql_position, x, lapply(shapes, `[[`, "knots"), before, sizes))
  c(
    sql_variables(model, con, dialect), sql_values(values, positions, blank),
    list(sql_points(shapes))
  )
}

# For each term of an additive model and each class after the first, its points.
sql_contributions <- function(fit, con, dialect) {
  if (!has_points(fit$model)) {
    abort(
      "argument", "`contributions` needs an additive model with shapes: use `interactions = FALSE`."
    )
  }
  shapes <- fit$model$shapes
  points <- model_scorecard(fit$model)$points
  terms <- fit$design$term[shapes$columns[shapes$starts[-1]]]
  classes <- if (nrow(points) > 1) paste0("_", fit$response$levels[fit$model$class[-1]])
  queries <- lapply(seq_along(fit$design$terms), function(term) {
    used <- fit$scaler$active[fit$design$term[fit$scaler$active] == term]
    columns <- if (length(used)) portable_columns(fit$design, used)
    vapply(seq_len(nrow(points)), function(k) {
      own <- portable_shapes(replace(shapes, "values", list(points[k, , drop = FALSE])), used)
      model <- list(
        variables = columns$variables, shapes = own[terms == term],
        columns = lapply(columns$parts, function(parts) list(parts = parts))
      )
      if (length(used)) sql_query(c(sql_shapes(model, con, dialect, FALSE), "z1")) else "0"
    }, "")
  })
  names <- paste0(".contribution_", rep(term_labels(fit$design), each = nrow(points)), classes)
  stats::setNames(unlist(queries), names)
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
