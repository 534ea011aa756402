# How robust scaling and a linear model's curves bend each column.

plot_bends <- function(fit, terms, n) {
  active <- fit$scaler$active
  bent <- union(
    active[fit$model$curves$columns], which(fit$scaler$compression$compressed %in% TRUE)
  )
  bent <- intersect(ranked_columns(fit), bent)
  if (!length(bent)) {
    abort("argument", "This model has no curves. Use `method = \"soft\"`, or `curves = TRUE`.")
  }
  names <- fit$design$columns
  if (!is.null(terms)) check_terms(terms, names[bent])
  shown <- if (is.null(terms)) utils::head(bent, n %||% 6) else match(unique(terms), names)
  values <- (cbind(200:0, 0:200) / 200) %*% fit$training$ranges
  seen <- core_matrix(model_rows(c(as_table(values), has_missing = FALSE), fit))
  curves <- data.frame(
    column = rep(in_given_order(names[shown]), each = nrow(values)), x = c(values[, shown]),
    y = c(seen[, match(shown, active)])
  )
  canvas(curves, x = "x", y = "y") +
    ggplot2::geom_line(colour = ink, linewidth = 0.7) +
    class_panels("column", scales = "free") +
    ggplot2::scale_x_continuous(NULL, labels = plain_numbers, guide = sparing_axis()) +
    ggplot2::labs(y = "As the model sees it") +
    caption(
      "Where a curve is steep, a change in the column counts for more.",
      "Every curve rises: it does not give the direction of an effect.",
      if (is.null(terms)) ranking_note(length(shown), length(bent), "curve")
    )
}
