# What a sound fit looks like. Each field's check may rely on those before it, and may fail with any
# error. Together they cover all that prediction reads, and all that reaches the core.

are_counts <- function(values, size = 1) {
  is.integer(values) && length(values) == size && all(values >= 0)
}

are_texts <- function(values, size = length(values)) {
  is.character(values) && length(values) == size && !anyNA(values)
}

# Whether these are sorted positions among `count`.
are_positions <- function(values, count) {
  is.integer(values) && length(values) > 0 && !is.unsorted(values) && values[1] >= 1 &&
    values[length(values)] <= count
}

is_sound_response <- function(response, fit) {
  all(
    are_texts(response$name, 1), are_texts(response$levels, length(fit$training$counts)),
    !anyDuplicated(response$levels), rlang::is_bool(response$ordered),
    is.null(response[["call"]]) || is.call(response$call)
  )
}

is_sound_spec <- function(spec, fit) {
  all(
    is_one_of(spec$method, names(components$method)), is_one_of(spec$rule, names(components$rule)),
    is_one_of(spec$solver, names(components$solver)), is.list(spec$arguments),
    is.list(spec$control), is_one_of(spec$local, c("none", "class", "prototype")),
    are_counts(spec$control$threads %||% 1L), are_counts(spec$rank %||% 1L),
    fit$model$form != "band" || identical(2L * spec$band + 1L, nrow(fit$model$omega[[1]]))
  )
}

is_sound_design <- function(design, fit) {
  inputs <- unlist(lapply(design$calls, all.vars))
  read <- unlist(lapply(design$calls, function(call) names_read(call)$variables))
  all(
    design$needs %in% (design$positions %||% design$needs), design$hidden %in% design$needs,
    are_texts(design$needs), is.environment(design$env), rlang::is_bool(design$unnamed),
    design$variables %in% c(design$needs, names(design$calls)), vapply(design$calls, is.call, TRUE),
    setequal(names(design$shapes), intersect(inputs, design$needs)),
    read %in% design$needs | vapply(read, exists, TRUE, design$env),
    vapply(design$shapes, function(shape) is.atomic(shape) && !length(shape), TRUE) |
      vapply(design$shapes, is.null, TRUE),
    unlist(Map(is_sound_kind, design$kinds, names(design$kinds))),
    is.integer(design$flags %||% 1L), identical(side_variables(design), design$variables),
    identical(design_columns(design), design[c("columns", "term")])
  )
}

is_sound_kind <- function(kind, name) {
  rlang::is_string(kind$type) && switch(kind$type,
    categories = all(
      are_texts(kind$levels, kind$size), rlang::is_bool(kind$ranked),
      identical(kind$columns, if (kind$ranked) name else paste0(name, "=", kind$levels)),
      is.integer(kind$unused %||% 0L)
    ),
    durations = is_one_of(kind$units, c("secs", "mins", "hours", "days", "weeks")),
    is_one_of(kind$type, c("numbers", "dates", "times")) && are_texts(kind$parts %||% "") &&
      (is.null(kind$parts) || identical(kind$columns, paste0(name, kind$parts)))
  )
}

is_sound_scaler <- function(scaler, fit) {
  columns <- length(fit$design$columns)
  loadings <- scaler$gaps$loadings
  all(
    length(scaler$center) == columns, is.finite(scaler$center[scaler$active]),
    is.double(scaler$center), are_finite(scaler$scale, columns), scaler$scale > 0,
    are_positions(scaler$active, columns), !anyDuplicated(scaler$active),
    are_finite(loadings, c(length(scaler$active), ncol(loadings))),
    are_finite(scaler$gaps$noise), scaler$gaps$noise > 0, are_counts(scaler$constant),
    is.null(scaler$bounds) || are_finite(scaler$bounds, c(2, columns)),
    takes_cells(fit$design) == !is.null(scaler[["sparse"]]),
    !takes_cells(fit$design) || is_sound_wide_scaler(scaler, columns),
    if (identical(scale_of(fit$spec), "robust")) {
      is_sound_compression(scaler$compression, columns)
    } else {
      is.null(scaler$compression)
    }
  )
}

is_sound_wide_scaler <- function(scaler, columns) {
  sparse <- scaler$sparse
  all(
    is.logical(sparse), length(sparse) == columns, !anyNA(sparse), are_finite(scaler$unit),
    scaler$compression$center[sparse] == 0
  )
}

is_sound_compression <- function(compression, columns) {
  all(
    is.logical(compression$compressed), length(compression$compressed) == columns,
    !anyNA(compression$compressed), are_finite(compression$center, columns),
    are_finite(compression$scale, columns), compression$scale > 0
  )
}

is_sound_model <- function(model, fit) {
  columns <- if (has_shapes(model)) nrow(model$shapes$values) else length(fit$scaler$active)
  height <- nrow(model$omega[[1]])
  all(
    are_positions(model$class, length(fit$response$levels)), length(unique(model$class)) > 1,
    are_finite(model$prototypes, c(columns, length(model$class))),
    identical(model$metric, metric_owners(model$class, fit$spec$local)),
    length(model$omega) == max(model$metric), is_one_of(model$form, names(components$metric)),
    vapply(model$omega, are_finite, TRUE, c(height, columns)), metric_of(model)$allows(height),
    identical(length(model$curves$columns), fit$spec$curves),
    is.null(model$temperature) ||
      identical(dim(model$averages), c(length(model$class), length(fit$design$columns))),
    metric_of(model)$takes_cells == takes_cells(fit$design),
    if (model$form == "shapes") are_sound_shapes(model$shapes, fit) else !has_shapes(model),
    is.null(model$centres) ||
      are_finite(model$centres, c(length(fit$design$columns), length(unique(model$class)))),
    is.null(model$class_weights) || are_finite(model$class_weights, length(fit$response$levels)),
    !any(fit$scaler[["sparse"]][fit$scaler$active[model$curves$columns]]),
    is.null(model$curves) || are_sound_curves(model$curves, columns)
  )
}

are_sound_shapes <- function(shapes, fit) {
  size <- dim(shapes$values)
  owner <- slot_owners(shapes)
  all(
    are_positions(shapes$starts + 1L, size[2] + 1), diff(shapes$starts) > 1,
    length(owner) == size[2],
    are_finite(shapes$values, size), are_finite(shapes$weights, size[2]),
    are_counts(shapes$between),
    is.double(shapes$knots), lengths(shapes[c("knots", "columns")]) == size[2],
    !any(diff(shapes$knots) <= 0, na.rm = TRUE),
    sum(!is.na(shapes$knots)) == sum((diff(shapes$starts) - 1)[is_number_shape(shapes)]),
    identical(sort(unique(shapes$columns), na.last = TRUE), fit$scaler$active),
    are_finite(shapes$axes, size[c(1, 1)]), are_finite(shapes$variances, size[1])
  )
}

are_sound_curves <- function(curves, columns) {
  count <- length(curves$columns)
  heights <- c(knots = 7, means = 6, covariances = 36, log_slopes = 6)
  all(
    are_positions(curves$columns, columns),
    mapply(are_finite, curves[names(heights)], lapply(heights, c, count))
  )
}

is_sound_resume <- function(resume, fit) {
  anchor <- resume$anchor %||% anchor_at(fit$model)
  all(
    are_finite(resume$weight), are_finite(anchor$prototypes, dim(fit$model$prototypes)),
    are_finite(anchor$omega, dim(fit$model$omega[[1]])),
    are_finite(resume$gaussian_variance %||% 1),
    length(anchor$log_slopes) == length(fit$model$curves$log_slopes),
    length(anchor$offsets) == length(fit$model$offsets), vapply(resume$shape, are_finite, TRUE)
  )
}

is_sound_training <- function(training, fit) {
  columns <- length(fit$design$term)
  all(
    are_counts(training$rows), are_counts(training$counts, length(fit$response$levels)),
    are_finite(training$effects, columns), is.double(training$ranges), !anyNA(training$ranges),
    identical(dim(training$ranges), c(2L, columns)),
    vapply(training$profile$distributions, function(own) are_finite(sum(own$shares)), TRUE)
  )
}

is_sound_informed <- function(informed, fit) {
  is_sound_part <- function(part) {
    model <- part$model
    all(
      are_sound_shapes(model$shapes, part), head_of(part)$is_sound(part),
      are_positions(model$class, length(fit$response$levels)),
      are_finite(model$prototypes, c(nrow(model$shapes$values), length(model$class)))
    )
  }
  is.null(informed) || informed$outcome != "helps" || all(
    is_sound_design(informed$design, fit), vapply(informed$parts, is_sound_part, TRUE),
    are_finite(informed$powers, 1 + length(informed$parts)),
    informed$columns %in% measured_columns(fit$design),
    are_finite(informed$intercepts, length(fit$response$levels)),
    are_finite(informed$shares, length(informed$design$columns))
  )
}

soundness <- list(
  response = is_sound_response, spec = is_sound_spec, design = is_sound_design,
  scaler = is_sound_scaler, model = is_sound_model, resume = is_sound_resume,
  link = function(link, fit) head_of(fit)$is_sound(fit), training = is_sound_training,
  informed = is_sound_informed
)
