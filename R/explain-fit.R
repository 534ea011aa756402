#' The prototypes of a model
#'
#' A prototype is a point that stands for some rows of one class. Under [`method = "auto"`][auto] it
#' is given as their mean, or as `NA` if they are fewer than five.
#'
#' Under the other methods, a prototype need not look like a typical member of its class. Training
#' moves it to where it separates the classes best, which can be outside the data: an age of 94, or
#' a negative share. [subgroups()] describes the rows that it stands for, and [exemplars()] finds
#' the nearest of them.
#'
#' @param fit A fit from [lvq()] or [lvq_tune()].
#' @return A data frame with one row a prototype: its `.class`, and each column in its original
#'   units. A factor has one column a level, named `factor=level`, which reads roughly as a share.
#'   An ordered factor has its rank, and a date its days since 1970. Robust scaling and curves are
#'   undone. Except under `"auto"`, a column without relevance has the same central value in every
#'   prototype.
#' @examples
#' prototypes(lvq(Species ~ ., iris))
#' @export
prototypes <- function(fit) {
  fit <- as_fit(fit)
  points_frame(fit, unname(prototype_matrix(fit)), fit$model$class)
}

points_frame <- function(fit, values, class) {
  columns <- lapply(seq_len(ncol(values)), function(j) values[, j])
  columns <- c(list(response_of(fit, class)), columns)
  new_frame(stats::setNames(columns, make.unique(c(".class", fit$design$columns))), length(class))
}

metric_names <- function(fit) {
  by_class <- fit$spec$local == "class"
  if (by_class) fit$response$levels[unique(fit$model$class)] else prototype_names(fit)
}

# The profile of the rows that were given, or else of the training rows.
profile_of <- function(fit, data) {
  if (is.null(data)) {
    return(training_summary(fit, "profile"))
  }
  frame <- newdata_frame(data, fit$design, fit$scaler$active)
  encode(fit$design, frame)
  profile_inputs(
    frame, fit$design, rep(1, nrow(frame)), leading_inputs(fit, limits$distributed_inputs)
  )
}

check_profiled <- function(inputs, fit, profile, advice) {
  lacking <- setdiff(
    intersect(inputs, described_by(fit$design)),
    c(colnames(profile$numbers), names(profile$choices))
  )
  if (length(lacking)) {
    abort("column", ticked(lacking), " is a matrix column, which has no one value. ", advice)
  }
}

prototype_matrix <- function(fit) {
  model <- fit$model
  values <- model$averages %||% original_units(model$prototypes, fit$scaler, model$curves)
  `dimnames<-`(values, list(prototype_names(fit), fit$design$columns))
}

varying_columns <- function(fit) length(fit$design$columns) - fit$scaler$constant
