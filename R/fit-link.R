# The link from distances to probabilities. src/lvq/link.h has its equations.

# Enough to fit a handful of parameters; on all the rows, the link could cost more than the model.
link_rows <- function(classes) max(10 * classes, min(2000, 24000 %/% classes))

#' @param learnt A list from `learn()`.
#' @inheritParams learn
#' @param cross_fit A flag: may it take refits?
#' @noRd
learn_link <- function(learnt, encoded, spec, transfer, cross_fit) {
  classes <- unique(learnt$model$class)
  if (length(observed_classes(encoded$y)) < length(classes)) {
    return(spec$continued$link)
  }
  rows <- link_sample(encoded$y, link_rows(length(classes)), spec$rule$ordinal)
  distances <- class_distances(
    core_distances(learnt$model, table_rows(learnt$x, rows), 1L), learnt$model$class
  )
  few_rows <- sum(encoded$weights) < 10 * n_columns(learnt$training$x)
  if (cross_fit && few_rows && is.null(spec$continued)) {
    distances <- cross_fitted(distances, rows, encoded, spec, transfer)
  }
  members <- rows_by_class(response_rows(encoded$y, rows), encoded$weights[rows])
  distances <- distances[members$row, , drop = FALSE]
  weights <- members$weight
  if (!spec$rule$ordinal) weights <- at_class_shares(members, encoded)
  unit <- sum(weights * row_minima(distances)) / sum(weights)
  unit <- max(unit, 1e-6 * mean(distances), .Machine$double.xmin)
  ranks <- if (spec$rule$ordinal) as.double(classes)
  labels <- match(members$class, classes) - 1L
  parameters <- core_fit_link(t(distances) / unit, labels, weights, ranks)
  list(parameters = parameters, unit = unit, ranks = ranks)
}

# Rows spread over the classes. An intercept needs a few of its class, however rare.
link_sample <- function(y, most, ordinal) {
  by_class <- order(as.integer(y), method = "radix")
  at <- spread_over(length(y), most)
  if (!ordinal && length(y) > most) {
    counts <- tabulate(y, nlevels(y))
    few <- Map(function(count, end) end - count + spread_over(count, 5), counts, cumsum(counts))
    at <- sort(union(at, unlist(few)))
  }
  by_class[at]
}

# The weights of a sample from `rows_by_class()`, with each class at its share of all the rows.
at_class_shares <- function(members, encoded) {
  shares <- proportions(class_totals(encoded$y, encoded$weights))[members$class]
  shares * sum(members$weight) * stats::ave(members$weight, members$class, FUN = proportions)
}

# With few rows a column, a model's own rows lie too near their prototypes. So each row's distances
# come from a model that did not see it. The folds use no random numbers, and a class's only row
# always trains.
cross_fitted <- function(distances, rows, encoded, spec, transfer) {
  shared <- tabulate(encoded$y, nlevels(encoded$y))[encoded$y[rows]] > 1
  turn <- encoded$groups[rows] %||% seq_along(rows)
  for (held in split(which(shared), turn[shared] %% 5)) {
    split <- list(train = seq_along(encoded$y)[-rows[held]], test = rows[held])
    left <- observed_classes(response_rows(encoded$y, split$train))
    if (!identical(left, observed_classes(encoded$y))) next
    found <- hold_out(encoded, split, function(train, test) {
      fold <- learn(train, spec, transfer, sides = FALSE)
      class_distances(distances_to(fold, test$x, spec), fold$model$class)
    })
    if (is.null(found$failure)) distances[held, ] <- found$value
  }
  distances
}

link_probabilities <- function(link, distances) {
  core_probabilities(t(distances) / link$unit, link$ranks, link$parameters)
}
