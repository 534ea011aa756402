# A weight for each column and a few directions: Lambda = D^2 + L'L. The parameters' first row is D,
# and the others are L. vignette("methods") gives its defaults.

# By default eight more than the classes, or fewer where the rows are few or the parameters many.
directions_rank <- function(spec, span) {
  classes <- sum(spec$prototypes > 0)
  metrics <- switch(spec$local, none = 1, class = classes, prototype = sum(spec$prototypes))
  affordable <- max(4, limits$wide_direction_values %/% (metrics * spec$columns))
  min(spec$rank %||% min(classes + 8, 16, affordable, max(classes, spec$rows %/% 25)), span)
}

# An even diagonal, and the directions between the class means. Where those are too few, the rows'
# covariance turns them towards others in which the rows vary. None of it is random.
directions_start <- function(training, spec, axes) {
  x <- training$x
  rank <- directions_rank(spec, n_columns(x))
  seen <- observed_classes(training$y)
  means <- scale_columns(training$means[, seen, drop = FALSE], sqrt(training$totals[seen]))
  directions <- factor_spectrum(means)$vectors
  # The class means may agree, as they do in a pure interaction.
  if (!length(directions)) directions <- cbind(training$variances)
  latest <- directions
  while (ncol(directions) < rank) {
    latest <- core_cross(x, training$case_weights * core_project(x, latest))
    directions <- qr.Q(qr(cbind(directions, latest), tol = 1e-10))
    latest <- directions[, ncol(directions) + 1 - seq_len(min(ncol(latest), rank)), drop = FALSE]
  }
  unit_trace(rbind(1, t(qr.Q(qr(directions))[, seq_len(rank), drop = FALSE])))
}

# Rare columns vary little, so the defaults follow the table's total variance, as if it had that
# many standardised columns. This is how many more it really has.
rarity <- function(context) length(context$variances) / context$shape$columns

# Each weight starts as large as a matrix metric's would over that many columns.
directions_size <- function(context) {
  rank <- directions_rank(context$spec, length(context$variances))
  likelihood_size(context) * sqrt(rarity(context) + rank / context$shape$columns)
}

# At trace 1, every further column makes all the parameters smaller.
directions_stride <- function(context) {
  if (!context$spec$rule$learns_size) 1 / sqrt(rarity(context))
}

# And a prototype could flee along columns that almost no row has, at hardly any price.
directions_penalties <- function(context) {
  if (!context$spec$rule$learns_size) {
    shape <- context$shape
    weights <- c(metric = 1, prototypes = 1 / (shape$prototypes * shape$spread))
    context$penalty * rarity(context) * weights
  }
}

dense_directions <- function(omega) {
  rbind(dense_band(omega[1, , drop = FALSE]), omega[-1, , drop = FALSE])
}

register_metric(
  "directions", function(spec, model) paste0("diagonal plus rank-", nrow(model$omega[[1]]) - 1),
  c("diagonal", "rank", "sparsity"), directions_start,
  function(spec, span) 1 + directions_rank(spec, span), function(height) height >= 2,
  dense_directions, function(omega) list(weights = omega[1, ]^2, map = omega[-1, , drop = FALSE]),
  wide = TRUE, uses = NULL, prototype_values = limits$wide_prototype_values, teacher = "directions",
  defaults = list(
    scale = "robust", emphasis = 1, metric_size = directions_size,
    metric_stride = directions_stride, penalties = directions_penalties,
    penalty = function(context) if (context$spec$rule$learns_size) 8,
    nu = function(context) if (!is.null(method_of(context$spec)$defaults$nu)) 4
  )
)
