# The link from distances to probabilities. src/lvq/link.h has its equations.

# Enough to fit a handful of parameters; on all the rows, the link could cost more than the model.
link_rows <- function(classes) max(10 * classes, min(2000, 24000 %/% classes))

#' @param learnt A list from `learn()`.
#' @param problem A list from `new_problem()`.
#' @param settings A list from `model_settings()`.
#' @noRd
learn_link <- function(learnt, problem, settings) {
  classes <- unique(learnt$model$class)
  if (length(observed_classes(problem$y)) < length(classes)) {
    return(settings$start$link)
  }
  by_class <- order(as.integer(problem$y), method = "radix")
  rows <- by_class[spread_over(length(by_class), link_rows(length(classes)))]
  distances <- class_distances(
    core_distances(learnt$model, table_rows(learnt$sample$x, rows), 1L), learnt$model$class
  )
  if (sum(problem$weights) < 10 * n_columns(learnt$sample$x) && is.null(settings$start$model)) {
    distances <- cross_fitted(distances, rows, problem, settings)
  }
  weights <- problem$weights[rows]
  unit <- sum(weights * row_minima(distances)) / sum(weights)
  unit <- max(unit, 1e-6 * mean(distances), .Machine$double.xmin)
  ranks <- if (settings$rule$ordinal) as.double(classes)
  labels <- match(as.integer(problem$y)[rows], classes) - 1L
  parameters <- core_fit_link(t(distances) / unit, labels, weights, ranks)
  list(parameters = parameters, unit = unit, ranks = ranks)
}

# With few rows a column, a model's own rows lie too near their prototypes. So each row's distances
# come from a model that did not see it. The folds use no random numbers, and a class's only row
# always trains.
cross_fitted <- function(distances, rows, problem, settings) {
  shared <- tabulate(problem$y, nlevels(problem$y))[problem$y[rows]] > 1
  turn <- problem$groups[rows] %||% seq_along(rows)
  for (held in split(which(shared), turn[shared] %% 5)) {
    rest <- problem_rows(problem, seq_along(problem$y)[-rows[held]])
    if (!identical(observed_classes(rest$y), observed_classes(problem$y))) next
    fold <- tryCatch(quietly(learn(rest, settings)), lvq_error = function(error) NULL)
    if (is.null(fold)) next
    found <- held_out_distances(fold$model, fold$sample, problem, rows[held], settings)
    distances[held, ] <- class_distances(found, fold$model$class)
  }
  distances
}

link_probabilities <- function(link, distances) {
  core_probabilities(t(distances) / link$unit, link$ranks, link$parameters)
}

# From one column a prototype to one a class.
class_distances <- function(distances, class) {
  if (!anyDuplicated(class)) {
    return(distances)
  }
  nearest <- lapply(split(seq_along(class), class), function(k) {
    do.call(pmin.int, lapply(k, function(j) distances[, j]))
  })
  matrix(unlist(nearest, use.names = FALSE), nrow(distances), length(nearest))
}

row_minima <- function(matrix) matrix[cbind(seq_len(nrow(matrix)), max.col(-matrix, "first"))]
