# Where training begins, what the penalty holds it near, and what is frozen.

#' @param prototypes,class As in `new_model()`.
#' @param omega `NULL` for the metric's own start, or a list of one matrix or of one a metric.
#' @param form `NULL` for the method's metric, or a string: the one that `omega` belongs to.
#' @param anchor `NULL` to be held near the start, or a list from `anchor_at()`.
#' @param frozen A flag: does the metric stay as it starts?
#' @param gaussian_variance `NULL`, or a number: what `kernel = TRUE` came to before.
#' @param curves,offsets As in `new_model()`; `NULL` offsets for the method's own start.
#' @param shape `NULL`, or the list from `table_shape()` that the defaults followed before.
#' @param absent A number: the weight of the earlier rows for which the anchor now speaks.
#' @param fixed A flag: do the prototypes and the curves stay as they start?
#' @noRd
new_start <- function(prototypes, class, omega = NULL, form = NULL, anchor = NULL, frozen = FALSE,
                      gaussian_variance = NULL, curves = NULL, offsets = NULL, shape = NULL,
                      absent = 0, fixed = FALSE) {
  as.list(environment())
}

# `original` is the table before it was standardised.
first_start <- function(training, spec, original) {
  if (!is.null(spec$continued)) {
    return(continued_start(spec$continued, spec, sum(training$totals)))
  }
  curves <- if (spec$curves) first_curves(training, original)
  centres <- if (is.null(spec$points)) class_centres(training, spec$prototypes)
  given <- if (is.null(centres)) bend(standardise(spec$points$x, training$scaler), curves)
  new_start(
    centres$prototypes %||% t(core_matrix(given)), centres$class %||% spec$points$class,
    curves = curves
  )
}

# Imputed values would make an indicator look continuous, so values are counted in the `original`.
first_curves <- function(training, original) {
  weights <- training$case_weights
  dense <- which(!are_in_cells(training$x))
  columns <- training$scaler$active[dense]
  many <- training$scaler$compression$compressed[columns] %||%
    (column_quantiles(table_columns(original, columns), weights)[1, ] > 2)
  new_curves(training$x, weights, dense[many])
}

class_centres <- function(training, counts) {
  seen <- observed_classes(training$y)
  if (all(counts[seen] == 1)) {
    return(list(prototypes = training$means[, seen, drop = FALSE], class = seen))
  }
  members <- rows_by_class(training$y, training$case_weights)
  compact <- compact_columns(training)
  cluster <- function(at, count) {
    sample <- weighted_sample(members$weight[at], max(limits$kmeans_rows, 50 * count))
    rows <- members$row[at[sample$rows]]
    kmeans_centres(table_rows(training$x, rows), sample$weights, count, compact)
  }
  by_class <- split(seq_along(members$row), new_factor(members$class, levels(training$y)))
  centres <- Map(cluster, by_class[seen], counts[seen])
  list(prototypes = do.call(cbind, centres), class = rep(seen, vapply(centres, ncol, 1L)))
}

# The clusters are found in some `columns`, and their centres have all.
kmeans_centres <- function(x, weights, count, columns) {
  some <- table_columns(x, columns)
  centres <- core_kmeans(some, weights, count)
  if (length(columns) == n_columns(x)) {
    return(centres)
  }
  cluster <- group_numbers(core_winners(euclidean_model(centres), some, 1L))
  core_class_means(x, cluster - 1L, weights, max(cluster), 1L)
}

anchor_at <- function(model) {
  omega <- Reduce(`+`, model$omega) / length(model$omega)
  list(
    prototypes = model$prototypes, omega = omega, offsets = model$offsets,
    log_slopes = model$curves$log_slopes
  )
}

# The anchor stays, so that a converged fit does. On fewer rows it moves towards the fit by the
# share that is gone, or a small chunk would undo what the others taught. Prototypes that are
# described by their rows' `averages` stay where they are.
continued_start <- function(fit, spec, weight) {
  model <- fit$model
  if (!is.null(spec$class_weights) && !is.null(model$class_weights)) {
    model$offsets <- model$offsets + log_class_weights(model$class_weights, model$class)
  }
  gone <- max(0, 1 - weight / fit$resume$weight)
  anchor <- fit$resume$anchor
  towards <- function(old, new) if (length(old)) old + gone * (new - old)
  anchor <- Map(towards, anchor, anchor_at(model)[names(anchor)])
  # A transferred metric stays: it was fixed, or is a matrix that a diagonal method cannot train.
  frozen <- model$form != spec$metric$name || identical(fit$privileged$use, "extended")
  new_start(
    model$prototypes, model$class, model$omega, model$form, anchor, frozen,
    fit$resume$gaussian_variance, model$curves, model$offsets, fit$resume$shape,
    absent = gone * fit$resume$weight, fixed = !is.null(model$averages)
  )
}

#' Where the training of shapes begins
#' @param encoded Encoded data.
#' @param spec A model spec.
#' @param totals A numeric vector: the classes' weights.
#' @return A list with the `slots`, the `scaler`, the classes' `order`, a factor on the `spread` of
#'   the first parameters, and the `blind_steps` to take if no row can be held out. A continued fit
#'   also gives its parameters, and learns what to add to the `values` of its tables.
#' @noRd
shape_start <- function(encoded, spec, totals) {
  model <- spec$continued$model
  if (!is.null(model)) {
    return(list(
      slots = model$shapes, scaler = encoded$scaler, order = unique(model$class), spread = 0,
      blind_steps = 3, values = model$shapes$values, prototypes = model$prototypes,
      log_weights = 2 * log(t(do.call(rbind, model$omega))), offsets = model$offsets
    ))
  }
  summary <- table_summary(encoded, thread_count(spec$control))
  slots <- learn_slots(encoded, summary, spec$factor_terms)
  list(
    slots = slots, scaler = idle_scaler(summary, sort(unique(slots$columns))),
    order = class_order(encoded$y, totals), spread = 1, blind_steps = 30
  )
}

# Shapes need neither scaling nor imputation, but readers ask a scaler about the columns.
idle_scaler <- function(summary, active) {
  scaler <- new_scaler(summary, TRUE, sparse = are_mostly_zero(summary))
  replace(scaler, c("active", "constant", "unit", "gaps"), list(
    active, length(summary$mean) - length(active), 1,
    list(loadings = matrix(0, length(active), 0), noise = 1)
  ))
}
