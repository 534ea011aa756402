# An additive model as a scorecard. A row's points and the baseline sum to the log odds of a class
# against the first.

has_points <- function(model) has_shapes(model) && is_additive(model)

# The `baseline` of each class after the first, and its `points` as a row, one column a slot.
model_scorecard <- function(model) {
  weights <- c(model$omega[[1]])^2
  prototypes <- model$prototypes
  at_centre <- model$temperature * (model$offsets - colSums(weights * prototypes^2)) +
    tempered_intercepts(model)
  apart <- weights * (prototypes[, -1, drop = FALSE] - prototypes[, 1])
  list(
    baseline = at_centre[-1] - at_centre[1],
    points = 2 * model$temperature * crossprod(apart, model$shapes$values)
  )
}

# A data frame with a row for each class after the first and each slot, and one for its baseline.
points_table <- function(fit) {
  card <- model_scorecard(fit$model)
  slots <- slot_labels(fit$model$shapes, fit$design)
  ranks <- match(ranked_names(fit$design)[fit$model$shapes$columns], names(ranked_effects(fit)))
  order <- order(ranks)
  slots <- rbind(data.frame(term = "(baseline)", value = NA, label = "", share = 1), slots[order, ])
  class <- rep(fit$model$class[-1], each = nrow(slots))
  points <- t(cbind(card$baseline, card$points[, order, drop = FALSE]))
  data.frame(slots, class = response_of(fit, class), points = c(points), row.names = NULL)
}

# Each slot's `term`, its `value` if it is a knot, its `label`, and its `share` of the rows.
slot_labels <- function(shapes, design) {
  owner <- slot_owners(shapes)
  do.call(rbind, lapply(unname(split(seq_along(owner), owner)), function(slots) {
    columns <- utils::head(shapes$columns[slots], -1)
    knots <- utils::head(shapes$knots[slots], -1)
    is_factor <- is.na(knots[1])
    term <- (if (is_factor) term_labels(design)[design$term] else design$columns)[columns[1]]
    kind <- design$kinds[[term]]
    labels <- if (!is.null(kind$levels)) {
      kind$levels[if (is_factor) match(design$columns[columns], kind$columns) else knots]
    } else if (is_factor) {
      design$columns[columns]
    } else {
      switch(kind$type %||% "numbers",
        dates = format(.Date(knots)), times = format(.POSIXct(knots, "UTC")), number_text(knots)
      )
    }
    shares <- proportions(shapes$weights[slots])
    data.frame(term, value = c(knots, NA), label = c(labels, "(missing)"), share = shares)
  }))
}
