# Calibrates a trained model: chooses the rows and the distances from which its head learns a link.

#' @param learnt A list from `learn()`.
#' @param encoded Encoded data.
#' @param spec A model spec.
#' @param full A flag: is it worth many rows, and refits?
#' @param transfer `NULL` for no refits, or the list of class `lvq_transfer` that they use.
#' @return `NULL` if the head has no link, or a class has no row.
#' @noRd
learn_link <- function(learnt, encoded, spec, full = TRUE, transfer = NULL) {
  classes <- unique(learnt$model$class)
  if (is.null(spec$head$calibrate) || length(observed_classes(encoded$y)) < length(classes)) {
    return(NULL)
  }
  sample <- link_sample(encoded, length(classes), full, spec$rule$ordinal)
  rows <- sample$rows
  weights <- sample$weights
  few_rows <- sum(encoded$weights) < 10 * n_columns(learnt$training$x)
  distances <- distances_to(learnt, table_rows(encoded$x, rows), spec)
  distances <- class_distances(distances, learnt$model$class)
  if (full && few_rows && !is.null(transfer)) {
    found <- cross_fitted(distances, rows, refit_plan(learnt, encoded, spec), transfer)
    rows <- rows[found$kept]
    weights <- weights[found$kept]
    distances <- found$distances[found$kept, , drop = FALSE]
  }
  members <- rows_by_class(response_rows(encoded$y, rows), weights)
  spec$head$calibrate(
    distances[members$row, , drop = FALSE], match(members$class, classes),
    if (spec$rule$ordinal) members$weight else at_class_shares(members, encoded),
    if (spec$rule$ordinal) as.double(classes)
  )
}

# Rows spread over the classes. An intercept needs a few of its class, however rare.
link_sample <- function(encoded, classes, full, ordinal) {
  y <- encoded$y
  most <- if (full) limits$link_rows else limits$rough_link_rows
  most <- max(10 * classes, min(most, limits$link_cells %/% classes))
  by_class <- order(as.integer(y), method = "radix")
  own <- encoded$weights[by_class]
  sample <- weighted_sample(own, most)
  weights <- numeric(length(y))
  if (!ordinal && length(y) > most) {
    counts <- tabulate(y, nlevels(y))
    few <- function(count, end) end - count + spread_over(count, limits$link_class_rows)
    at <- unlist(Map(few, counts, cumsum(counts)))
    weights[at] <- pmin(own[at], mean(own))
  }
  weights[sample$rows] <- sample$weights
  list(rows = by_class[weights > 0], weights = weights[weights > 0])
}

# The weights of a sample from `rows_by_class()`, with each class at its share of all the rows.
at_class_shares <- function(members, encoded) {
  shares <- proportions(class_totals(encoded$y, encoded$weights))[members$class]
  shares * sum(members$weight) * stats::ave(members$weight, members$class, FUN = proportions)
}

# On a large table the refits are rough. They share the scaling and the imputation, which know no
# labels, and stop once each class has `enough` rows.
refit_plan <- function(learnt, encoded, spec) {
  size <- c(length(encoded$y), n_columns(learnt$training$x))
  if (prod(size) * min(size) < limits$exact_refit_work) {
    return(list(encoded = encoded, spec = spec, folds = 5, enough = Inf))
  }
  encoded$scaler <- if (!is_relabelled(learnt)) learnt$training$scaler
  spec$control$tolerance <- max(spec$control$tolerance, rough_tolerance)
  list(encoded = encoded, spec = spec, folds = 3, enough = limits$refit_class_rows)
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
    found <- hold_out(new_fold(plan$encoded, split), function(train, test) {
      fold <- settled_model(
        learn(new_teachers(train, plan$spec), plan$spec, transfer), plan$spec, train
      )
      class_distances(distances_to(fold, test$x, plan$spec), fold$model$class)
    })
    if (is.null(found$failure)) distances[held, ] <- found$value
  }
  list(distances = distances, kept = kept)
}
