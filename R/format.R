# The saved form of a fit. CONTRIBUTING.md says how to change it.

current_format <- 1L

# The n-th function turns a fit of format n into one of format n + 1.
migrations <- list()

#' Bring a fit to the current format, and check all that the core will rely on
#' @param fit Any object.
#' @noRd
validate_fit <- function(fit) {
  if (!inherits(fit, "lvq")) refuse_argument("fit", "a model from `lvq()`", fit)
  for (migrate in migrations[seq_along(migrations) >= format_of(fit)]) fit <- migrate(fit)
  for (part in names(soundness)) {
    sound <- tryCatch(soundness[[part]](fit), error = function(error) FALSE)
    if (!isTRUE(sound)) refuse_damaged(part)
  }
  fit
}

format_of <- function(fit) {
  version <- if (is.list(fit)) fit[["format"]]
  if (!is_number(version) || !is_whole(version) || version < 1) refuse_damaged("format")
  if (version > current_format) {
    abort(
      "damaged", "This fit has format ", version, ", from a later version of lvq. This one reads ",
      "formats up to ", current_format, ": update the package."
    )
  }
  version
}

refuse_damaged <- function(part) {
  abort("damaged", "This fit is damaged: its ", ticked(part), " is not valid. Fit the model again.")
}

# `size` is a vector's length or a matrix's dimensions.
are_finite <- function(values, size) {
  shape <- dim(values) %||% length(values)
  is.double(values) && length(shape) == length(size) && all(shape == size) && is.finite(sum(values))
}

# Whether these are sorted positions among `count`.
are_positions <- function(values, count) {
  is.integer(values) && length(values) > 0 && !is.unsorted(values) && values[1] >= 1 &&
    values[length(values)] <= count
}

is_sound_design <- function(design) {
  all(
    is.character(design$needs), !anyNA(design$needs), is.environment(design$env),
    design$variables %in% c(design$needs, names(design$calls)),
    rlang::is_bool(design$unnamed), identical(side_variables(design), design$variables),
    identical(design_columns(design), design[c("columns", "term")])
  )
}

is_sound_scaler <- function(scaler, columns) {
  loadings <- scaler$gaps$loadings
  all(
    length(scaler$center) == columns, is.finite(scaler$center[scaler$active]),
    is.double(scaler$center), are_finite(scaler$scale, columns), scaler$scale > 0,
    are_positions(scaler$active, columns), !anyDuplicated(scaler$active),
    are_finite(loadings, c(length(scaler$active), ncol(loadings))),
    are_finite(scaler$gaps$noise, 1), scaler$gaps$noise > 0
  )
}

is_sound_model <- function(model, columns, classes) {
  height <- nrow(model$omega[[1]])
  all(
    are_positions(model$class, classes), length(unique(model$class)) > 1,
    are_finite(model$prototypes, c(columns, length(model$class))),
    length(model$metric) == length(model$class), !is.unsorted(model$metric),
    identical(unique(model$metric), seq_along(model$omega)),
    vapply(model$omega, are_finite, TRUE, c(height, columns)),
    switch(as.character(model$form),
      matrix = height >= 1,
      band = height %% 2 == 1,
      diagonal = ,
      euclidean = height == 1,
      FALSE
    )
  )
}

is_sound_link <- function(link, classes) {
  all(
    is.null(link$ranks) || identical(link$ranks, as.double(classes)),
    are_finite(link$parameters, 2 + length(link$ranks)), are_finite(link$unit, 1), link$unit > 0
  )
}

soundness <- list(
  response = function(fit) {
    is.character(fit$response$levels) && !anyDuplicated(fit$response$levels) &&
      !anyNA(fit$response$levels) && rlang::is_bool(fit$response$ordered)
  },
  settings = function(fit) {
    fit$settings$method %in% names(method_table) && rlang::is_bool(fit$settings$rule$ordinal) &&
      thread_count(list(threads = fit$settings$control$threads %||% 1)) >= 1
  },
  design = function(fit) is_sound_design(fit$design),
  scaler = function(fit) is_sound_scaler(fit$scaler, length(fit$design$columns)),
  model = function(fit) {
    is_sound_model(fit$model, length(fit$scaler$active), length(fit$response$levels))
  },
  link = function(fit) is_sound_link(fit$link, unique(fit$model$class)),
  training = function(fit) {
    is.double(fit$history) && rlang::is_bool(fit$converged) &&
      length(fit$training$wins) == length(fit$model$class)
  }
)
