# The core's options: every number that one training run needs. vignette("methods") lists the
# defaults, which the parts hold.

#' @param training Training data.
#' @param spec A model spec.
#' @param start A start.
#' @param model A model: where training begins, on the columns.
#' @param axes `NULL`, or the list from `training_axes()` in whose coordinates to train.
#' @noRd
core_options <- function(training, spec, start, model, axes) {
  spread <- sum(training$spectrum$values)
  # `unit` is the variance of a typical coordinate: 1 for standardised columns.
  run <- list(
    spec = spec, model = model, rows = n_rows(training$x),
    unit = spread / length(axes$values %||% seq_len(n_columns(training$x)))
  )
  setting <- function(name) spec$control[[name]] %||% default_of(name, run)
  run$batch_size <- min(run$rows, setting("batch_size") %||% 0L)
  run$steps <- run$rows * as.double(max(setting("epochs"), 1))
  run$gaussian_variance <- gaussian_variance(training, start, run)
  penalty <- spec$penalty %||% setting("penalty")
  pace <- if ("metric_pace" %in% spec$solver$honours) setting("metric_pace")
  c(
    list(
      rule = rule_options(run, setting, nlevels(training$y)),
      solver = spec$solver$name,
      epochs = setting("epochs"),
      tolerance = setting("tolerance"),
      learn_metric = !start$frozen && metric_of(model)$learnt,
      metric_penalty = penalty,
      prototype_penalty = penalty / (length(model$class) * spread),
      log_det = (setting("log_det") %||% 0) * sum(training$weights),
      basis = axes$vectors,
      batch_size = run$batch_size,
      falling_rates = setting("falling_rates") %||% TRUE,
      keep_best = spec$rule$cost == "none",
      runaway = 1000 * max(sqrt(spread), abs(model$prototypes)),
      seed = if (spec$solver$random) sample.int(.Machine$integer.max, 1) else 0L,
      threads = thread_count(spec$control)
    ),
    search_steps(axes$values %||% rep(run$unit, n_columns(training$x)), pace %||% 1),
    learning_rates(setting("rates"), spec$control$learn_rate)
  )
}

default_of <- function(name, run) {
  value <- function(default) if (is.function(default)) default(run) else default
  value(run$spec$rule$defaults[[name]]) %||% value(run$spec$solver$defaults[[name]])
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
search_steps <- function(variances, pace = 1) {
  unit <- mean(variances)
  widths <- sqrt(variances / unit + 0.001)
  list(prototype_steps = sqrt(unit * widths), metric_steps = pace / widths)
}

learning_rates <- function(rates, given) {
  names(rates) <- c("prototypes", "metric")
  if (isTRUE(given$linked)) rates <- rates * given$parts / rates[["prototypes"]]
  rates[names(given$parts)] <- given$parts
  list(prototype_rate = rates[["prototypes"]], metric_rate = rates[["metric"]])
}
