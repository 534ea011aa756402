# Where training begins, what the penalty holds it near, and what is frozen.

#' @param prototypes,class As in `new_model()`.
#' @param omega `NULL` for the metric's own start, or a list of one matrix or of one a metric.
#' @param form `NULL` for the method's metric, or a string: the one that `omega` belongs to.
#' @param anchor `NULL` to be held near the start, or a list of `prototypes` and one `omega`.
#' @param frozen A flag: does the metric stay as it starts?
#' @param gaussian_variance `NULL`, or a number: what `kernel = TRUE` came to before.
#' @noRd
new_start <- function(prototypes, class, omega = NULL, form = NULL, anchor = NULL, frozen = FALSE,
                      gaussian_variance = NULL) {
  as.list(environment())
}

first_start <- function(training, spec) {
  if (!is.null(spec$continued)) {
    return(continued_start(spec$continued, spec, sum(training$case_weights)))
  }
  if (is.null(spec$points)) {
    return(do.call(new_start, class_centres(training, spec$prototypes)))
  }
  new_start(t(core_matrix(standardise(spec$points$x, training$scaler))), spec$points$class)
}

class_centres <- function(training, counts) {
  seen <- observed_classes(training$y)
  if (all(counts[seen] == 1)) {
    return(list(prototypes = training$means[, seen, drop = FALSE], class = seen))
  }
  cluster <- function(rows, count) {
    # A start needs no more rows than this.
    rows <- rows[spread_over(length(rows), max(2000, 50 * count))]
    core_kmeans(table_rows(training$x, rows), training$case_weights[rows], count)
  }
  centres <- Map(cluster, split(seq_along(training$y), training$y)[seen], counts[seen])
  list(prototypes = do.call(cbind, centres), class = rep(seen, vapply(centres, ncol, 1L)))
}

anchor_at <- function(model) {
  list(prototypes = model$prototypes, omega = Reduce(`+`, model$omega) / length(model$omega))
}

# The anchor stays, so that a converged fit does. On fewer rows it moves towards the fit by the
# share that is gone, or a small chunk would undo what the others taught.
continued_start <- function(fit, spec, weight) {
  model <- fit$model
  gone <- max(0, 1 - weight / fit$training$weight)
  anchor <- fit$resume$anchor %||% recovered_anchor(fit)
  anchor <- Map(function(old, new) old + gone * (new - old), anchor, anchor_at(model))
  # A transferred metric stays: it was fixed, or is a matrix that a diagonal method cannot train.
  frozen <- model$form != spec$metric$name || identical(fit$privileged$use, "extended")
  new_start(
    model$prototypes, model$class, model$omega, model$form, anchor, frozen,
    fit$resume$gaussian_variance
  )
}

# A fit saved in format 1 has no anchor. A default start can be found again: the class means, and
# the Euclidean metric in the rotation nearest to the fit's. Otherwise the fit is its own anchor.
recovered_anchor <- function(fit) {
  anchor <- anchor_at(fit$model)
  if (!is.null(fit$call$start) || (fit$privileged$use %||% "none") != "none") {
    return(anchor)
  }
  class <- fit$model$class
  if (!anyDuplicated(class)) anchor$prototypes <- fit$training$means[, class, drop = FALSE]
  metric <- metric_of(fit$model)
  anchor$omega <- if (metric$full) {
    unit_trace(do.call(tcrossprod, unname(svd(anchor$omega)[c("u", "v")])))
  } else {
    metric$start(list(x = as_table(t(anchor$prototypes))), fit$spec)
  }
  anchor
}
