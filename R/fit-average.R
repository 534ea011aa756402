# Makes every prototype the average of a subgroup of its class, and trains the rest of the model
# around it. The averages are taken on the scale that the model sees, so the curves are held too.

#' @param learnt A list from `new_learnt()`, with free prototypes.
#' @param spec A model spec.
#' @noRd
averaged <- function(learnt, spec) {
  curves <- learnt$model$curves
  training <- transform_rows(learnt$training, bent_rows, curves)
  # Bent rows have other principal axes.
  training$whole_spectrum <- training$whole_spectrum && is.null(curves)
  sums <- reduce_rows(training, subgroup_sums, learnt$model, label = "Averaging")
  again <- train_model(training, spec, subgroup_start(learnt, sums))
  again$model["curves"] <- list(curves)
  again$resume$anchor["log_slopes"] <- list(learnt$resume$anchor$log_slopes)
  replace(again, c("training", "privileged"), learnt[c("training", "privileged")])
}

bent_rows <- function(training, curves) {
  unimputed <- optional(bend, training$x$unimputed, curves)
  training$x <- bend(training$x, curves)
  training$x$unimputed <- unimputed
  training
}

# One row a prototype: the `weight` of its subgroup, and the `sums` of each column's values. The
# `observed` weights and `observed_sums` leave out the values that were imputed.
subgroup_sums <- function(training, model) {
  # The prototypes stand where the core expects classes.
  labels <- structure(integer(length(training$y)), soft = t(memberships(training, model)))
  sums_of <- function(x) core_class_sums(x, labels, training$case_weights, length(model$class))
  all <- sums_of(training$x)
  seen <- optional(sums_of, training$x$unimputed) %||% all
  list(
    weight = all$observed[, 1], sums = all$sums, observed = seen$observed, observed_sums = seen$sums
  )
}

# Each row is shared among the prototypes of its class. That is its most probable one, and the other
# shares of a soft target count only for a class that is no row's.
memberships <- function(training, model) {
  of_class <- outer(as.integer(training$y), model$class, `==`) +
    1e-12 * (optional(t, soft_of(training$y))[, model$class, drop = FALSE] %||% 0)
  if (!anyDuplicated(model$class)) {
    return(of_class)
  }
  shares <- core_shares(model, training$x, nlevels(training$y), FALSE, 1L) + 1e-300
  same_class <- outer(model$class, model$class, `==`)
  of_class * shares / (shares %*% same_class)
}

# A prototype with very few rows goes. If it is the largest of its class, it stays where it is.
subgroup_start <- function(learnt, found) {
  model <- learnt$model
  kept <- described_prototypes(model$class, found$weight)
  # An imputed value may lie outside the data, so it counts only where nothing was observed.
  means <- ifelse(
    found$observed > 1e-6 * found$weight, found$observed_sums / found$observed,
    found$sums / found$weight
  )
  few <- found$weight < limits$least_described_rows
  means[few, ] <- t(model$prototypes[, few, drop = FALSE])
  prototypes <- t(means[kept, , drop = FALSE])
  anchor <- learnt$resume$anchor
  anchor <- list(prototypes = prototypes, omega = anchor$omega, offsets = anchor$offsets[kept])
  new_start(
    prototypes, model$class[kept], model$omega[unique(model$metric[kept])], model$form, anchor,
    offsets = model$offsets[kept], held = TRUE
  )
}

# What the head needs, and the prototypes' `averages` in every column, which sparsity may yet drop.
with_calibration <- function(learnt, spec, temperature) {
  model <- learnt$model
  before <- spec$continued
  learnt$model$temperature <- before$model$temperature %||% temperature
  # At a temperature of 0, no column has any say.
  if (learnt$model$temperature == 0) learnt$model$omega <- lapply(model$omega, `*`, 0)
  learnt$model$priors <- before$model$priors %||%
    log(proportions(weighted_totals(learnt$training)))[model$class]
  learnt$model$averages <- before$model$averages %||%
    original_units(model$prototypes, learnt$scaler, model$curves)
  learnt
}
