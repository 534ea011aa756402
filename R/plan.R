# A plan is every number that the core needs for one training run. The defaults live here, and
# vignette("methods") lists them.

#' @param sample A list from `prepare_sample()`.
#' @param settings A list from `model_settings()`.
#' @param model A list: the starting model.
#' @param axes `NULL`, or the list from `training_axes()` in whose coordinates to train.
#' @param learn_metric A flag.
#' @noRd
training_plan <- function(sample, settings, model, axes, learn_metric) {
  control <- settings$control
  spread <- sum(sample$spectrum$values)
  # The variance of a typical coordinate: 1 for standardised columns.
  unit <- spread / length(axes$values %||% seq_len(n_columns(sample$x)))
  epochs <- control$epochs %||% default_epochs(settings, n_rows(sample$x))
  penalty <- settings$penalty %||% default_penalty(settings)
  c(
    list(
      rule = rule_plan(sample, settings, model, unit),
      solver = settings$solver,
      epochs = epochs,
      tolerance = control$tolerance %||% default_tolerance(settings),
      learn_metric = learn_metric,
      metric_penalty = penalty,
      prototype_penalty = penalty / (length(model$class) * spread),
      log_det = (control$log_det %||% 0) * sum(sample$weights),
      basis = axes$vectors,
      batch_size = if (settings$solver == "adam") batch_size(settings, n_rows(sample$x)) else 0L,
      keep_best = settings$hebbian,
      runaway = 1000 * max(sqrt(spread), abs(model$prototypes)),
      seed = if (draws_rows(settings)) sample.int(.Machine$integer.max, 1) else 0L,
      threads = thread_count(control)
    ),
    search_steps(axes$values %||% rep(unit, n_columns(sample$x)), metric_pace(settings)),
    learning_rates(settings, unit, n_rows(sample$x) * as.double(max(epochs, 1)))
  )
}

draws_rows <- function(settings) settings$solver %in% c("online", "adam")

default_penalty <- function(settings) {
  if (settings$solver == "online") 0 else if (settings$local == "none") 20 else 30
}

# Local metrics go on fitting the training rows long after their test error has stopped falling.
default_tolerance <- function(settings) {
  if (draws_rows(settings)) 1e-3 else if (settings$local == "none") 1e-5 else 1e-4
}

default_epochs <- function(settings, rows) {
  switch(settings$solver,
    lbfgs = 100L,
    waypoint = 300L,
    adam = max(10, ceiling(1500 / ceiling(rows / batch_size(settings, rows)))),
    online = if (settings$hebbian) 10L else 30L
  )
}

batch_size <- function(settings, rows) min(rows, settings$control$batch_size %||% 128L)

default_slope <- function(rule) if (rule$ordinal) 5 else 10

rule_plan <- function(sample, settings, model, unit) {
  control <- settings$control
  gas <- control$neural_gas %||% 0
  kernel <- control$kernel %||% 0
  c(settings$rule, list(
    classes = nlevels(sample$y),
    activation = settings$activation,
    slope = control$slope %||% default_slope(settings$rule),
    negligible = 1e-14 * if (kernel > 0) 1 else unit,
    gas_range = if (isTRUE(gas)) max(tabulate(model$class)) / 2 else gas,
    kernel_variance = if (isTRUE(kernel)) own_class_distance(sample, model, unit) else kernel^2
  ))
}

# The mean distance from a row to the nearest prototype of its class.
own_class_distance <- function(sample, model, unit) {
  distances <- class_distances(core_distances(model, sample$x, 1L), model$class)
  own <- distances[cbind(seq_along(sample$y), match(as.integer(sample$y), unique(model$class)))]
  max(stats::weighted.mean(own, sample$case_weights), 1e-6 * unit)
}

# Collinear columns stall a search, and whitening the data would overfit. So the search is
# whitened, and the objective is left alone.
search_steps <- function(variances, pace = 1) {
  unit <- mean(variances)
  widths <- sqrt(variances / unit + 0.001)
  list(prototype_steps = sqrt(unit * widths), metric_steps = pace / widths)
}

# Measured: the margin rule finds better minima if the prototypes settle before the metric does,
# and the threshold rule if both move together.
metric_pace <- function(settings) {
  if (settings$solver != "lbfgs" || settings$rule$ordinal) {
    return(1)
  }
  if (settings$local == "none") 0.1 else 0.3
}

learning_rates <- function(settings, unit, steps) {
  rates <- switch(settings$solver,
    online = if (settings$hebbian) {
      c(0.03, (if (settings$form == "diagonal") 0.1 else 1) / (steps * unit))
    } else {
      c(0.03 * unit, if (settings$form == "diagonal") 1e-4 else 1e-3)
    },
    adam = c(0.02, 0.002),
    c(0.3, 0.1)
  )
  names(rates) <- c("prototypes", "metric")
  given <- settings$control$learn_rate
  if (isTRUE(given$linked)) rates <- rates * given$parts / rates[["prototypes"]]
  rates[names(given$parts)] <- given$parts
  list(prototype_rate = rates[["prototypes"]], metric_rate = rates[["metric"]])
}
