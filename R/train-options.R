# The core's options: every number that training needs. vignette("methods") lists the
# defaults, which the components hold.

#' What the components' defaults may follow
#' @param training Training data.
#' @param spec A model spec.
#' @param start A start.
#' @param axes `NULL`, or the list from `training_axes()` in whose coordinates to train.
#' @return A list with the `spec`, the number of `rows`, the `batch_size`, the online `steps`, the
#'   table's `shape`, the `penalty`, the weight that is `absent` and the share that is `present`,
#'   the `variances` of the coordinates, each prototype's `class` and the `weighted_totals` of the
#'   classes. The core's options also see the first `model`.
#' @noRd
training_context <- function(training, spec, start, axes) {
  shape <- table_shape(training, start, axes)
  context <- list(
    spec = spec, rows = n_rows(training$x), shape = start$shape %||% shape, unit = shape$unit,
    variances = axes$values %||% rep(shape$unit, n_columns(training$x)),
    absent = start$absent, present = 1 / (1 + start$absent / shape$weight),
    class = start$class, weighted_totals = weighted_totals(training)
  )
  context$batch_size <- min(context$rows, setting_of("batch_size", context) %||% 0L)
  context$steps <- context$rows * as.double(max(setting_of("epochs", context), 1))
  context$penalty <- spec$penalty %||% default_of("penalty", context)
  if (spec$sparse || spec$rule$learns_size) {
    variances <- training[["variances"]] %||%
      drop(training$spectrum$vectors^2 %*% training$spectrum$values)
    groups <- training$column_groups %||% seq_along(variances)
    context$groups <- match(groups, unique(groups))
    context$group_variances <- rowsum(variances, context$groups)[context$groups]
    totals <- training$totals
    # About the F statistic of each column.
    context$class_contrasts <- between_classes(training$means, totals) /
      max(1, sum(totals > 0) - 1) / pmax(variances, 0.5 * shape$unit)
  }
  context
}

# `spread` is the total variance, and `unit` that of a typical coordinate: 1 if it is standardised.
# `signal` is the variance between the classes beyond what chance would give, in those units.
table_shape <- function(training, start, axes) {
  spread <- sum(training[["variances"]] %||% training$spectrum$values)
  coordinates <- training[["coordinates"]] %||%
    length(axes$values %||% seq_len(n_columns(training$x)))
  totals <- training$totals
  between <- sum(between_classes(training$means, totals)) - (sum(totals > 0) - 1) * spread
  list(
    signal = max(0, between) / sum(totals) * coordinates / spread,
    weight = sum(training$totals), columns = as.double(coordinates), spread = spread,
    unit = spread / coordinates, prototypes = as.double(length(start$class))
  )
}

core_options <- function(context, training, start) {
  spec <- context$spec
  setting <- function(name) setting_of(name, context)
  context$gaussian_variance <- gaussian_variance(training, start, context)
  pace <- if ("metric_pace" %in% spec$solver$honours) setting("metric_pace")
  pace <- (pace %||% 1) * (default_of("metric_stride", context) %||% 1)
  steps <- search_steps(context$variances, pace, spec$rule$learns_size)
  if (start$fixed) steps$prototype_steps <- 0 * steps$prototype_steps
  c(
    list(
      curve_step = as.double(!start$fixed),
      rule = rule_options(spec$rule, context, setting, nlevels(training$y)),
      solver = spec$solver$name,
      epochs = setting("epochs"),
      tolerance = setting("tolerance"),
      metric_freedom = if (start$frozen) "none" else metric_freedom(context$model, spec$rule),
      learn_offsets = isTRUE(setting("learn_offsets")),
      penalties = penalty_weights(context),
      batch_size = context$batch_size,
      falling_rates = setting("falling_rates") %||% TRUE,
      cautious = FALSE,
      keep_best = spec$rule$cost == "none",
      runaway = 1000 * max(sqrt(context$shape$spread), abs(context$model$prototypes)),
      seed = if (spec$solver$random) sample.int(.Machine$integer.max, 1) else 0L,
      threads = thread_count(spec$control)
    ),
    sparsity_options(context),
    steps,
    learning_rates(setting("rates"), spec$control$learn_rate)
  )
}

metric_freedom <- function(model, rule) {
  free <- if (metric_of(model)$learnt) c("shape", "all") else c("none", "size")
  free[1 + rule$learns_size]
}

penalty_weights <- function(context) {
  shape <- context$shape
  log_det <- (setting_of("log_det", context) %||% 0) * sum(context$weighted_totals)
  weights <- c(
    prototypes = context$penalty / (shape$prototypes * shape$spread), metric = context$penalty,
    offsets = 0, log_det = log_det, chain = 0, roughness = 0.2 * context$penalty
  )
  own <- default_of("penalties", context)
  as.list(replace(weights, names(own), own))
}

# A group's weight follows its spread, so that no coding of a factor is favoured.
sparsity_options <- function(context) {
  if (!context$spec$sparse) {
    return(list(sparse_groups = integer(), sparse_weights = numeric()))
  }
  # What it did against rows that are now absent is in the anchor already.
  sparsity <- context$present * (context$spec$sparsity %||% default_of("sparsity", context))
  variances <- context$group_variances[!duplicated(context$groups)]
  if (!context$spec$rule$learns_size) variances <- variances / context$shape$unit
  list(
    sparse_groups = context$groups - 1L,
    sparse_weights = sparsity * sqrt(variances / length(context$model$omega))
  )
}

rule_options <- function(rule, context, setting, classes) {
  shared <- list(name = rule$name, classes = classes, gaussian_variance = context$gaussian_variance)
  utils::modifyList(shared, as.list(rule$options(context, setting)))
}

# Those of the rule that compares models on held-out rows, at its defaults.
judging_options <- function(spec, model, classes) {
  rule <- components$rule[[spec$rule$judged_by]]
  context <- list(spec = spec, model = model, unit = 0)
  rule_options(rule, context, function(name) rule$defaults[[name]], classes)
}

# By default, the mean distance from a row to the nearest first prototype of its class.
gaussian_variance <- function(training, start, context) {
  width <- context$spec$control$kernel
  if (!isTRUE(width)) {
    return(if (is_on(width)) width^2)
  }
  start$gaussian_variance %||% {
    class <- context$model$class
    distances <- class_distances(core_distances(context$model, training$x, 1L), class)
    own <- distances[cbind(seq_len(context$rows), match(as.integer(training$y), unique(class)))]
    max(stats::weighted.mean(own, training$case_weights), 1e-6 * context$unit)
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
