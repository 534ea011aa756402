# The saved form of a fit. CONTRIBUTING.md says how to change it.

current_format <- 4L

# Format 1 kept no anchor, nor the columns' ranges or profile. Its nominal link had no intercepts.
from_format_1 <- function(fit) {
  old <- fit$settings
  fit$settings <- NULL
  fit$spec <- c(
    old[c("method", "local", "rank", "band", "control", "solver")],
    list(rule = old$rule$name, arguments = old$options, curves = 0L)
  )
  for (i in which(vapply(fit$design$kinds, `[[`, "", "type") == "categories")) {
    fit$design$kinds[[i]]$size <- length(fit$design$kinds[[i]]$levels)
  }
  fit$scaler$constant <- length(fit$scaler$center) - length(fit$scaler$active)
  if (!is.null(fit$privileged)) fit$privileged$unlabelled <- 0L
  if (is.null(fit$link$ranks) && length(fit$link$parameters) == 2) {
    fit$link$parameters <- c(fit$link$parameters, numeric(length(unique(fit$model$class))))
  }
  wins <- fit$training$wins
  fit$training[c("filled", "ranges", "shares", "predicted", "means")] <- list(
    0, matrix(c(-Inf, Inf), 2, length(fit$design$columns)), wins / sum(wins),
    tabulate(rep(fit$model$class, wins), length(fit$response$levels)),
    original_units(fit$training$means, fit$scaler)
  )
  fit$resume <- list(weight = as.double(fit$training$rows), anchor = recovered_anchor(fit))
  replace(fit, "format", 2L)
}

# A default start can be found again: the class means, and the Euclidean metric in the rotation
# nearest to the fit's. Otherwise the fit is its own anchor.
recovered_anchor <- function(fit) {
  anchor <- anchor_at(fit$model)
  if (!is.null(fit$call$start) || (fit$privileged$use %||% "none") != "none") {
    return(anchor)
  }
  class <- fit$model$class
  means <- c(as_table(fit$training$means[class, , drop = FALSE]), has_missing = FALSE)
  if (!anyDuplicated(class)) anchor$prototypes <- t(core_matrix(standardise(means, fit$scaler)))
  metric <- metric_of(fit$model)
  anchor$omega <- if (metric$full) {
    unit_trace(do.call(tcrossprod, unname(svd(anchor$omega)[c("u", "v")])))
  } else {
    metric$start(list(x = as_table(t(anchor$prototypes))), fit$spec)
  }
  anchor
}

# Format 2 did not record the columns' effects, and its class means stand in for its rows.
from_format_2 <- function(fit) {
  seen <- fit$training$counts > 0
  means <- fit$training$means[seen, , drop = FALSE]
  x <- model_rows(c(as_table(means), has_missing = anyNA(means)), fit)
  fit$training$effects <- column_effects(fit, fit$design, x, as.double(fit$training$counts[seen]))
  replace(fit, "format", 3L)
}

# Up to format 3 the default method was "gmlvq", which `update()` must now name.
from_format_3 <- function(fit) {
  fit$spec$arguments$method <- fit$spec$method
  # The arguments of "auto" are those that it chose, and not those that it was given.
  if (fit$spec$method == "auto") fit$spec$given <- list()
  if (is.call(fit$call)) fit$call$method <- fit$spec$method
  fit$training$totals <- as.double(fit$training$counts)
  fit$training$subgroups$cases <- fit$training$subgroups$rows
  fit$weighting <- fit$spec$control$weights
  fit$carried <- list(groups = if (is.symbol(fit$call$groups)) fit$call$groups)
  replace(fit, "format", 4L)
}

# The n-th function turns a fit of format n into one of format n + 1.
migrations <- list(from_format_1, from_format_2, from_format_3)

# The checks cost more than predicting a row, so the fit that last passed is not checked again.
last_sound <- new.env()

#' Bring a fit to the current format, and check it
#' @param fit Any object.
#' @noRd
validate_fit <- function(fit) {
  if (!inherits(fit, "lvq")) refuse_other_model(fit)
  if (identical(fit, last_sound$fit)) {
    return(fit)
  }
  for (migrate in migrations[seq_along(migrations) >= format_of(fit)]) {
    fit <- tryCatch(migrate(fit), condition = function(condition) refuse_damaged("layout"))
  }
  field <- NULL
  is_sound <- function(name) isTRUE(soundness[[field <<- name]](fit[[name]], fit))
  unsound <- function(condition) field
  damaged <- tryCatch(Find(Negate(is_sound), names(soundness)), error = unsound, warning = unsound)
  if (!is.null(damaged)) refuse_damaged(damaged)
  last_sound$fit <- fit
  fit
}

# How a fit is taken out of each framework's class.
fit_wrappers <- c(
  workflow = "`workflows::extract_fit_engine()`", model_fit = "`parsnip::extract_fit_engine()`",
  train = "`$finalModel`", Learner = "`$model`"
)

# A framework may have prepared the columns, so its fit is not taken out in silence.
refuse_other_model <- function(object) {
  wrapper <- intersect(class(object), names(fit_wrappers))[1]
  if (is.na(wrapper)) refuse_argument("fit", "a model from `lvq()`", object)
  abort(
    "argument", "This is an object of class ", wrapper, ". Take the LVQ model out of it with ",
    fit_wrappers[[wrapper]], ". That model reads the columns as they are after any preprocessing."
  )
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

refuse_damaged <- function(name) {
  abort("damaged", "This fit is damaged: its ", ticked(name), " is not valid. Fit the model again.")
}

as_fit <- function(fit) validate_fit(if (is_child_of(fit, "lvq_with_fit")) fit$fit else fit)

# What no migration can make up, since it takes the rows.
training_summary <- function(fit, name) {
  fit$training[[name]] %||% abort(
    "argument", "An earlier version saved this fit, without its ", name, ". Give its training ",
    "rows as `data`."
  )
}
