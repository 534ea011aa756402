# A fit of a table that comes in parts.

#' @param frame An environment: that of a call of `lvq()`.
#' @param arguments A named list of model arguments.
#' @return A list with the `fit`, and its sample as `raw` data.
#' @noRd
fit_source <- function(frame, arguments) {
  inputs <- route_inputs(mget(c("x", "y", "formula", "data"), frame))
  if (is.null(inputs$formula)) abort("argument", "A table in parts needs a formula, not `x`.")
  control <- read_control(arguments$control)
  if (!is.null(control$cluster)) arguments$control$cluster <- NULL
  check_streamable(arguments, control)
  quosures <- list(
    weights = eval(quote(rlang::enquo(weights)), frame),
    subset = eval(quote(rlang::enquo(subset)), frame)
  )
  request <- new_stream_request(
    inputs$formula, frame$privileged, frame$na.action, c(quosures, grouping_of(arguments$transfer))
  )
  crew <- new_crew(control$cluster, control$progress)
  on.exit(dismiss_crew(crew))
  raw <- open_stream(crew, inputs$data, request)
  fit <- withCallingHandlers(
    fit_model(raw, arguments),
    lvq_warning_rowwise = function(warning) abort("column", conditionMessage(warning))
  )
  list(fit = fit, raw = raw)
}

# Before any part is read.
check_streamable <- function(arguments, control) {
  if (inherits(arguments$start, "lvq")) {
    arguments <- continued_arguments(arguments, validate_fit(arguments$start))
    control <- arguments$control
  }
  method <- read_method(arguments$method)
  ordinal <- unlist(arguments$ordinal)[1]
  obstacle <- if (components$rule[[method$rule]]$cost != "fixed") {
    paste("The `method`", quoted(method$name))
  } else if (is_one_of(ordinal, c("pairs", "sums"))) {
    paste("The `ordinal` rule", quoted(ordinal))
  } else if (isTRUE(components$solver[[control$solver %||% "lbfgs"]]$random)) {
    paste("The `solver`", quoted(control$solver))
  }
  if (!is.null(obstacle)) {
    abort(
      "argument", obstacle, " takes the rows in random order, so it cannot stream. Use a method ",
      "with a fixed cost, such as \"gmlvq\" or \"soft\", and the solver \"lbfgs\" or \"waypoint\"."
    )
  }
}

#' A list of `use(rows)` for each part of new data
#' @param data An object for which `is_source()` holds.
#' @param fit A fit.
#' @param use A function.
#' @param also A character vector: columns that are needed besides the predictors.
#' @noRd
map_new_parts <- function(data, fit, use, also = NULL) {
  choose <- function(names) {
    blank <- new_frame(stats::setNames(as.list(names), names), 1)
    newdata_frame(blank, fit$design, fit$scaler$active)
    intersect(names, c(fit$design$needs, also))
  }
  map_parts(data, choose, use, "Predicting")
}
