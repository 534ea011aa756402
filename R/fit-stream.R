# A fit of a table that comes in chunks.

#' @param inputs A list from `new_inputs()`, with a source for its rows.
#' @param arguments A named list of model arguments.
#' @noRd
fit_source <- function(inputs, arguments) {
  if (is.null(inputs$formula)) abort("argument", "A table in chunks needs a formula, not `x`.")
  control <- read_control(arguments$control)
  if (!is.null(control$cluster)) arguments$control$cluster <- NULL
  check_streamable(arguments)
  if (length(dim(inputs$privileged)) == 2 || is_source(inputs$privileged)) {
    abort("argument", "A table of `privileged` columns cannot stream. Name them among the data's.")
  }
  workers <- new_workers(control$cluster, control$progress)
  on.exit(dismiss_workers(workers))
  raw <- open_stream(workers, with_row_settings(inputs, arguments))
  fit_model(check_whole_table(raw, arguments), arguments)
}

# Before any chunk is read.
check_streamable <- function(arguments) {
  arguments <- optional(continued_arguments, continued_fit(arguments), arguments) %||% arguments
  control <- read_control(arguments$control)
  method <- read_method(arguments$method)
  ordinal <- unlist(arguments$ordinal)[1]
  unfixed <- names(Filter(function(rule) rule$cost != "fixed", components$rule))
  obstacle <- if (method$rule %in% unfixed) {
    paste("The `method`", quoted(method$name))
  } else if (is_one_of(ordinal, unfixed)) {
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

#' A list of `use(rows)` for each chunk of new data
#' @param data An object for which `is_source()` holds.
#' @param fit A fit.
#' @param use A function.
#' @param also A character vector of columns that are needed besides the predictors, or `TRUE` for
#'   all.
#' @noRd
map_new_chunks <- function(data, fit, use, also = NULL) {
  choose <- function(names) {
    blank <- new_frame(stats::setNames(as.list(names), names), 1)
    newdata_frame(blank, fit$design, fit$scaler$active)
    if (isTRUE(also)) names else intersect(names, c(fit$design$needs, also))
  }
  map_chunks(data, choose, use, "Predicting")
}
