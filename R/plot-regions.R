# The regions of a map, and their borders.

extent <- function(values) if (diff(range(values)) > 0) diff(range(values)) else 1

# The step has few bits, so that its multiples are exactly even: ggplot2 warns of any others.
map_grid <- function(x, y, prototypes) {
  size <- max(40, min(200, sqrt(4e6 / prototypes)))
  lapply(list(x = x, y = y), function(values) {
    ends <- range(values) + c(-0.08, 0.08) * extent(values)
    unit <- 2^(floor(log2(diff(ends) / size)) - 4)
    step <- unit * round(diff(ends) / size / unit)
    step * seq(floor(ends[1] / step), ceiling(ends[2] / step))
  })
}

#' @param fit A fit.
#' @param axes A matrix from `leading_axes()`.
#' @param grid A list from `map_grid()`.
#' @return Data frames of the `cells` with their class, and of the points of the `borders`.
#' @noRd
map_regions <- function(fit, axes, grid) {
  cells <- expand.grid(grid)
  places <- as.matrix(cells)[, seq_len(ncol(axes)), drop = FALSE]
  model <- fit$model
  scores <- region_scores(fit, if (is_sliced(model)) {
    sliced_distances(model, axes, places)
  } else {
    core_distances(euclidean_model(crossprod(axes, model$prototypes)), as_table(places), 1L)
  })
  winners <- max.col(scores, "first")
  cells$class <- response_of(fit, unique(model$class)[winners])
  list(cells = cells, borders = region_borders(scores, winners, grid))
}

# Local metrics need whole rows, and so do weights beside the directions.
is_sliced <- function(model) length(model$omega) > 1 || metric_of(model)$wide

# Each place stands for the row on a plane that has that place, and
# the plane is tilted to pass as near the prototypes as it can.
sliced_distances <- function(model, axes, places) {
  back <- scale_columns(axes, 1 / pmax(colSums(axes^2), 1e-12 * sum(axes^2)))
  known <- cbind(1, crossprod(model$prototypes, axes))
  beside <- model$prototypes - tcrossprod(back, known[, -1, drop = FALSE])
  ridge <- diag(c(0, rep(1e-3 * mean(known[, -1]^2) + 1e-300, ncol(axes))))
  plane <- cbind(0, back) + beside %*% known %*% solve(crossprod(known) + ridge, tol = 0)
  places <- cbind(1, places)
  vapply(seq_along(model$class), function(k) {
    moved <- cbind(plane[, 1] - model$prototypes[, k], plane[, -1, drop = FALSE])
    form <- crossprod(
      moved, metric_times(replace(model, "omega", list(model$omega[model$metric[k]])), moved)
    )
    pmax(rowSums(places %*% form * places), 0)
  }, places[, 1])
}

# One column a class, the greatest for the class that is predicted.
region_scores <- function(fit, distances) {
  decision <- own_decision(fit)
  if (identical(decision, "nearest")) {
    return(-class_distances(distances, fit$model$class))
  }
  scores <- head_of(fit)$scores(fit$model, distances, fit$model$class)
  if (is_weighing(decision)) {
    logs <- log_class_weights(decision$of, unique(fit$model$class))
    scores <- scores + rep(logs, each = nrow(scores))
    decision <- decision$by
  }
  if (decision != "median") {
    return(scores)
  }
  shares <- exp(scores - log_row_sums(scores))
  below <- cumulative(shares)
  pmin(below - 0.5, 0.5 - below + shares)
}

# A class's lead changes smoothly, so its contour at 0 runs between the cells.
region_borders <- function(scores, winners, grid) {
  at <- cbind(seq_along(winners), winners)
  second <- -row_minima(-replace(scores, at, -Inf))
  lines <- unlist(recursive = FALSE, lapply(unique(winners)[-1], function(k) {
    leads <- scores[, k] - ifelse(winners == k, second, scores[at])
    grDevices::contourLines(grid$x, grid$y, matrix(leads, length(grid$x)), levels = 0)
  }))
  along <- function(name) as.double(unlist(lapply(lines, `[[`, name)))
  sizes <- vapply(lines, function(line) length(line$x), 1L)
  data.frame(x = along("x"), y = along("y"), line = rep(seq_along(lines), sizes))
}
