# The link from distances to probabilities. src/lvq/heads/link.h has its equations.

# Enough to fit a handful of parameters; on all the rows, the link could cost more than the model.
link_rows <- function(classes, full) {
  max(10 * classes, min(if (full) 2000 else 400, 24000 %/% classes))
}

#' @param learnt A list from `learn()`.
#' @inheritParams learn
#' @param full A flag: is it worth many rows, and refits?
#' @noRd
learn_link <- function(learnt, encoded, spec, transfer, full) {
  classes <- unique(learnt$model$class)
  if (length(observed_classes(encoded$y)) < length(classes)) {
    return(spec$continued$link)
  }
  rows <- link_sample(encoded$y, link_rows(length(classes), full), spec$rule$ordinal)
  few_rows <- sum(encoded$weights) < 10 * n_columns(learnt$training$x)
  distances <- class_distances(
    core_distances(learnt$model, table_rows(learnt$x, rows), 1L), learnt$model$class
  )
  if (full && few_rows && is.null(spec$continued)) {
    found <- cross_fitted(distances, rows, refit_plan(learnt, encoded, spec), transfer)
    rows <- rows[found$kept]
    distances <- found$distances[found$kept, , drop = FALSE]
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

# On a large table, three rough refits calibrate as well as five exact ones. They share the scaling
# and the filling of gaps, which know no labels, and stop once each class has `enough` rows.
refit_plan <- function(learnt, encoded, spec) {
  size <- c(length(encoded$y), n_columns(learnt$training$x))
  if (prod(size) * min(size) < 1e7) {
    return(list(encoded = encoded, spec = spec, folds = 5, enough = Inf))
  }
  encoded$scaler <- if (!learnt$distilled) learnt$training$scaler
  spec$control$tolerance <- max(spec$control$tolerance, rough_tolerance)
  list(encoded = encoded, spec = spec, folds = 3, enough = 150)
}

# With few rows a column, a model's own rows lie too near their prototypes. So the `distances` of
# the rows that are `kept` come from a model that did not see them. The folds use no random numbers,
# and a class's only row always trains.
cross_fitted <- function(distances, rows, plan, transfer) {
  y <- plan$encoded$y
  classes <- observed_classes(y)
  kept <- tabulate(y, nlevels(y))[y[rows]] == 1
  turn <- plan$encoded$groups[rows] %||% seq_along(rows)
  for (held in split(which(!kept), turn[!kept] %% plan$folds)) {
    if (all(tabulate(y[rows[kept]], nlevels(y))[classes] >= plan$enough)) break
    kept[held] <- TRUE
    split <- list(train = seq_along(y)[-rows[held]], test = rows[held])
    if (!identical(observed_classes(response_rows(y, split$train)), classes)) next
    found <- hold_out(plan$encoded, split, function(train, test) {
      fold <- learn(train, plan$spec, transfer, sides = FALSE)
      class_distances(distances_to(fold, test$x, plan$spec), fold$model$class)
    })
    if (is.null(found$failure)) distances[held, ] <- found$value
  }
  list(distances = distances, kept = kept)
}

link_probabilities <- function(link, distances) {
  core_probabilities(t(distances) / link$unit, link$ranks, link$parameters)
}
