# What a model's shapes look like from outside. R/component-metric-shapes.R says what they are.

has_shapes <- function(model) !is.null(model[["shapes"]])

# Whether the log odds are a sum of one curve for each column.
is_additive <- function(model) {
  identical(model$nu, Inf) && length(model$omega) == 1 && !anyDuplicated(model$class)
}

# One column for each of the table's columns that has slots: a straight line with the spread and the
# main direction of its shape, which rises with the column.
shape_lines <- function(shapes) {
  roots <- sqrt(shapes$weights / sum(shapes$weights[seq_len(shapes$starts[2])]))
  spread <- scale_columns(shapes$values, roots)
  lines <- vapply(split(seq_along(shapes$columns), shapes$columns), function(slots) {
    own <- spread[, slots, drop = FALSE]
    main <- own[, which.max(colSums(own^2))]
    ranks <- seq_along(slots) * !is.na(shapes$knots[slots])
    rise <- sum(crossprod(main, own) * roots[slots] * ranks)
    main * sqrt(sum(own^2) / max(sum(main^2), 1e-300)) * if (rise < 0) -1 else 1
  }, spread[, 1])
  matrix(lines, nrow(spread))
}

# A model's metrics as matrices on the columns that it uses. Shapes count as their lines.
column_metrics <- function(model) {
  if (!has_shapes(model)) {
    return(model)
  }
  lines <- shape_lines(model$shapes)
  omega <- lapply(model$omega, function(weights) c(weights) * lines)
  new_model(matrix(0, ncol(lines), length(model$class)), model$class, "matrix", omega, model$metric)
}
