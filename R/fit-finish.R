# What follows training. It takes out what does no work, so that there is less to read and to
# measure.

# A new model settles which prototypes it keeps. A continued one does not: on a few rows, most would
# carry none.
settled_model <- function(learnt, spec, encoded, found = NULL) {
  if (spec$head$name == "tempered") learnt <- finish_searched(learnt, encoded, found)
  if (method_of(spec)$prunes && is.null(spec$points)) {
    learnt <- without_idle_prototypes(learnt, spec)
  }
  finish_model(learnt, spec, encoded)
}

finish_model <- function(learnt, spec, encoded) {
  if (is.null(spec$head$calibrate)) learnt$model <- with_class_weights(learnt, spec)
  if (spec$sparse) learnt <- without_unused_columns(learnt)
  if (spec$head$name == "tempered") learnt$model$centres <- contribution_centres(learnt, encoded)
  learnt
}

# A model that uses no column keeps one, at no relevance.
without_unused_columns <- function(learnt) {
  used <- rowSums(metric_diagonals(learnt$model)) > 0
  with_columns(learnt, which(used | (seq_along(used) == 1 & !any(used))))
}

#' A self-sizing model with its calibration, and its prototypes' `averages`
#' @param learnt A list from `new_learnt()`.
#' @param encoded Encoded data.
#' @param found `NULL`, or a list from `search_model()`.
#' @noRd
finish_searched <- function(learnt, encoded, found) {
  learnt <- pruned(bounded(learnt, encoded), encoded, found$asked)
  learnt$model[c("temperature", "priors", "averages")] <- list(
    found$temperature %||% 1, log(proportions(learnt$training$totals))[learnt$model$class],
    subgroup_means(learnt, encoded)
  )
  learnt
}

# Beyond the training range, a linear model then stays where it was at the edge, as shapes do.
bounded <- function(learnt, encoded) {
  if (!has_shapes(learnt$model)) {
    ranges <- table_ranges(transform_rows(encoded, with_unlabelled))
    ranges[, ranges[1, ] > ranges[2, ]] <- 0
    ends <- compress(c(as_table(ranges), has_missing = FALSE), learnt$scaler)
    learnt$scaler$bounds <- core_matrix(ends)
  }
  learnt
}

# Class weights belong to the decision. A likelihood that was trained under them has multiplied each
# class's odds by its weight, which its offsets now undo.
with_class_weights <- function(learnt, spec) {
  model <- learnt$model
  trained <- learnt$training$class_factors
  if (!is.null(trained)) model$offsets <- model$offsets - log_class_weights(trained, model$class)
  model$class_weights <- class_factors(spec$decision_weights, learnt$training$totals)
  model
}

# The columns that go are then treated like constant ones, also in the imputation.
with_columns <- function(learnt, kept) {
  narrowed <- function(own) {
    own$prototypes <- own$prototypes[kept, , drop = FALSE]
    narrow <- function(omega) omega[, kept, drop = FALSE]
    own$omega <- if (is.list(own$omega)) lapply(own$omega, narrow) else narrow(own$omega)
    own
  }
  learnt$model <- narrowed(learnt$model)
  learnt$resume$anchor <- narrowed(learnt$resume$anchor)
  curves <- learnt$model$curves
  if (!is.null(curves)) {
    curves$columns <- match(curves$columns, kept)
    staying <- !is.na(curves$columns)
    learnt$model["curves"] <- list(some_curves(curves, staying))
    learnt$resume$anchor$log_slopes <- learnt$resume$anchor$log_slopes[, staying, drop = FALSE]
  }
  learnt$scaler$active <- learnt$scaler$active[kept]
  learnt$scaler$gaps$loadings <- learnt$scaler$gaps$loadings[kept, , drop = FALSE]
  learnt
}

# A prototype that coincides with a larger one of its class joins it. One that is left with under
# half a row goes, unless it is the largest of its class.
without_idle_prototypes <- function(learnt, spec) {
  model <- learnt$model
  training <- learnt$training
  sample <- weighted_sample(training$weights, limits$summary_rows)
  weights <- sample$weights
  x <- bend(table_rows(training$x, sample$rows), model$curves)
  shares <- spec$head$shares(model, x, weights, nlevels(training$y))
  host <- coinciding_hosts(model, shares)
  kept <- sort(unique(host))
  pooled <- function(values) rowsum(values, host)
  carried <- pooled(shares)[, 1] * sum(weights)
  busy <- carried >= 0.5 | carried == stats::ave(carried, model$class[kept], FUN = max)
  merged <- function(own) {
    priors <- exp(model$offsets)
    centres <- t(pooled(priors * t(own$prototypes)) / pooled(priors)[, 1])
    own$prototypes <- unname(centres[, busy, drop = FALSE])
    own$offsets <- unname(log(pooled(exp(own$offsets))[busy, 1]))
    own
  }
  learnt$resume$anchor <- merged(learnt$resume$anchor)
  learnt$model <- some_prototypes(model, kept[busy])
  learnt$model[c("prototypes", "offsets")] <- merged(model)[c("prototypes", "offsets")]
  learnt
}

# For each prototype, the largest of its class and metric that it cannot be told from.
coinciding_hosts <- function(model, shares) {
  apart <- core_distances(model, as_table(t(model$prototypes)), 1L)
  kin <- paste(model$class, model$metric)
  host <- rep(NA_integer_, length(shares))
  for (k in order(-shares)) {
    if (is.na(host[k])) host[is.na(host) & kin == kin[k] & apart[, k] < 0.1] <- k
  }
  host
}
