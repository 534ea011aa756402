# The core's options: every number that one training run needs. vignette("methods") lists the
# defaults, which the parts hold.

#' What the parts' defaults may follow
#' @param training Training data.
#' @param spec A model spec.
#' @param start A start.
#' @param axes `NULL`, or the list from `training_axes()` in whose coordinates to train.
#' @return A list with the `spec`, the number of `rows`, the `batch_size`, the online `steps`, the
#'   table's `shape`, the `penalty`, the weight that is `absent` and the share that is `present`,
#'   and the `variances` of the coordinates. Later it gets the
#'   `model`.
#' @noRd
new_run <- function(training, spec, start, axes) {
  shape <- table_shape(training, start, length(axes$values %||% seq_len(n_columns(training$x))))
  run <- list(
    spec = spec, rows = n_rows(training$x), shape = start$shape %||% shape, unit = shape$unit,
    variances = axes$values %||% rep(shape$unit, n_columns(training$x)),
    absent = start$absent, present = 1 / (1 + start$absent / shape$weight)
  )
  run$batch_size <- min(run$rows, setting_of("batch_size", run) %||% 0L)
  run$steps <- run$rows * as.double(max(setting_of("epochs", run), 1))
  run$penalty <- spec$penalty %||% default_of("penalty", run)
  if (spec$sparse || spec$rule$probabilistic) {
    variances <- drop(training$spectrum$vectors^2 %*% training$spectrum$values)
    groups <- training$column_groups %||% seq_along(variances)
    run$groups <- match(groups, unique(groups))
    run$group_variances <- rowsum(variances, run$groups)[run$groups]
    totals <- training$totals
    # About the F statistic of each column.
    run$class_contrasts <- between_classes(training$means, totals) / max(1, sum(totals > 0) - 1) /
      pmax(variances, 0.5 * shape$unit)
  }
  run
}

# `spread` is the total variance, and `unit` that of a typical coordinate: 1 if it is standardised.
# `signal` is the variance between the classes beyond what chance would give, in those units.
table_shape <- function(training, start, coordinates) {
  spread <- sum(training$spectrum$values)
  totals <- training$totals
  between <- sum(between_classes(training$means, totals)) - (sum(totals > 0) - 1) * spread
  list(
    signal = max(0, between) / sum(totals) * coordinates / spread,
    weight = sum(training$totals), columns = as.double(coordinates), spread = spread,
    unit = spread / coordinates, prototypes = as.double(length(start$class))
  )
}

core_options <- function(run, training, start) {
  spec <- run$spec
  setting <- function(name) setting_of(name, run)
  run$gaussian_variance <- gaussian_variance(training, start, run)
  pace <- if ("metric_pace" %in% spec$solver$honours) setting("metric_pace")
  c(
    list(
      rule = rule_options(run, setting, nlevels(training$y)),
      solver = spec$solver$name,
      epochs = setting("epochs"),
      tolerance = setting("tolerance"),
      metric_freedom = if (start$frozen) "none" else metric_freedom(run$model, spec$rule),
      learn_offsets = isTRUE(setting("offsets")),
      penalties = penalty_weights(
        run, (setting("log_det") %||% 0) * sum(weighted_totals(training))
      ),
      batch_size = run$batch_size,
      falling_rates = setting("falling_rates") %||% TRUE,
      keep_best = spec$rule$cost == "none",
      runaway = 1000 * max(sqrt(run$shape$spread), abs(run$model$prototypes)),
      seed = if (spec$solver$random) sample.int(.Machine$integer.max, 1) else 0L,
      threads = thread_count(spec$control)
    ),
    sparsity_options(run),
    search_steps(run$variances, pace %||% 1, spec$rule$probabilistic),
    learning_rates(setting("rates"), spec$control$learn_rate)
  )
}

metric_freedom <- function(model, rule) {
  free <- if (metric_of(model)$learnt) c("shape", "all") else c("none", "size")
  free[1 + rule$probabilistic]
}

penalty_weights <- function(run, log_det) {
  shape <- run$shape
  weights <- c(
    prototypes = run$penalty / (shape$prototypes * shape$spread), metric = run$penalty, offsets = 0,
    log_det = log_det, chain = 0, roughness = 0.2 * run$penalty
  )
  own <- default_of("penalties", run)
  as.list(replace(weights, names(own), own))
}

# A group's weight follows its spread, so that no coding of a factor is favoured.
sparsity_options <- function(run) {
  if (!run$spec$sparse) {
    return(list(sparse_groups = integer(), sparse_weights = numeric()))
  }
  # What it did against rows that are now absent is in the anchor already.
  sparsity <- run$present * (run$spec$sparsity %||% default_of("sparsity", run))
  variances <- run$group_variances[!duplicated(run$groups)]
  if (!run$spec$rule$probabilistic) variances <- variances / run$shape$unit
  list(
    sparse_groups = run$groups - 1L,
    sparse_weights = sparsity * sqrt(variances / length(run$model$omega))
  )
}

rule_options <- function(run, setting, classes) {
  rule <- run$spec$rule
  shared <- list(name = rule$name, classes = classes, gaussian_variance = run$gaussian_variance)
  utils::modifyList(shared, as.list(rule$options(run, setting)))
}

# By default, the mean distance from a row to the nearest first prototype of its class.
gaussian_variance <- function(training, start, run) {
  width <- run$spec$control$kernel
  if (!isTRUE(width)) {
    return(if (is_on(width)) width^2)
  }
  start$gaussian_variance %||% {
    class <- run$model$class
    distances <- class_distances(core_distances(run$model, training$x, 1L), class)
    own <- distances[cbind(seq_len(run$rows), match(as.integer(training$y), unique(class)))]
    max(stats::weighted.mean(own, training$case_weights), 1e-6 * run$unit)
  }
}

# Collinear columns stall a search, and whitening the data would overfit. So the search is
# whitened, and the objective is left alone.
search_steps <- function(variances, pace = 1, sized = FALSE) {
  unit <- mean(variances)
  widths <- sqrt(variances / unit + 0.001)
  if (sized) pace <- pace / sqrt(unit)
  list(prototype_steps = sqrt(unit * widths), metric_steps = pace / widths)
}

learning_rates <- function(rates, given) {
  names(rates) <- c("prototypes", "metric")
  if (isTRUE(given$linked)) rates <- rates * given$parts / rates[["prototypes"]]
  rates[names(given$parts)] <- given$parts
  list(prototype_rate = rates[["prototypes"]], metric_rate = rates[["metric"]])
}
