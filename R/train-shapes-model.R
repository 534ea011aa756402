# The model from what the core has found. Each variable's points are centred on the training rows,
# and a slot that had none is at that centre.
shape_model <- function(found, form, training, spec) {
  shapes <- training$basis[c("starts", "between", "columns", "knots", "weights")]
  owner <- slot_owners(shapes)
  shares <- shapes$weights / rowsum(shapes$weights, owner)[owner]
  centres <- t(rowsum(shares * t(found$values), owner))
  values <- scale_columns(found$values - centres[, owner, drop = FALSE], shares > 0)
  # From here on, the mean metric is Euclidean.
  unit <- sqrt(rowMeans(found$weights))
  prototypes <- unit * (found$prototypes - found$base - rowSums(centres))
  axes <- shape_axes(training, c(shapes, list(values = unit * values)), prototypes, form)
  shapes$values <- crossprod(axes$kept, unit * values)
  shapes[c("axes", "variances")] <- axes[c("vectors", "values")]
  class <- training$order[form$class]
  rising <- order(class)
  metrics <- if (is_local(spec)) order(training$order) else 1
  omega <- lapply(metrics, function(k) rbind(sqrt(found$weights[, k]) / unit)[, seq_along(axes$values), drop = FALSE])
  model <- new_model(
    crossprod(axes$kept, prototypes)[, rising, drop = FALSE], class[rising], "shapes",
    omega, metric_owners(class[rising], spec$local), offsets = found$offsets[rising], nu = form$nu
  )
  c(model, list(shapes = shapes))
}

# The directions that are `kept`, and within them the principal axes of the rows' points. Under one
# metric and Gaussian shares, only the directions in which the prototypes differ have a say.
shape_axes <- function(training, shapes, prototypes, form) {
  is_flat <- ncol(form$log_weights) == 1 && form$nu == Inf
  kept <- if (is_flat) {
    qr.Q(qr(prototypes[, -1, drop = FALSE] - prototypes[, 1]))
  } else {
    diag(nrow(prototypes))
  }
  sample <- weighted_sample(training$weights, limits$whitening_rows)
  points <- core_look_up(table_rows(training$x, sample$rows), shapes) %*% kept
  axes <- eigen(core_second_moment(as_table(points), sample$weights), symmetric = TRUE)
  list(kept = kept, vectors = axes$vectors, values = pmax(axes$values, 0))
}
