#' The rows that each prototype stands for
#'
#' Every training row belongs to the nearest prototype of its own class. `subgroups()` describes
#' those rows, as the first table of a paper would. Its print says what sets each subgroup apart,
#' and `plot()` draws the same.
#'
#' A subgroup holds one class only, so it describes the people who have an outcome, and gives no
#' risk of it. It is found from the data, so its differences from the others have no p-values. The
#' print names a difference if it is at least 0.2 standard deviations, and three standard errors,
#' from the other rows. It looks among the variables with the largest share of the effect: see
#' [relevances()]. The first that it names is the one that the model uses most. Where a median would
#' hide the difference, it gives the mean, or under a U shape a range of values.
#'
#' A summary of fewer than five rows would describe individuals. So the rows of such a subgroup join
#' the next nearest of their class, and a class of fewer than five rows is not described.
#'
#' Medians and shares use the rows' weights. Quartiles come from a sample of at most 20,000 rows of
#' a subgroup, and a table in chunks is described by its sample.
#'
#' @param fit A fit from [lvq()], or a result that holds one.
#' @param data `NULL`, or a data frame with the response and the predictors, to describe its rows
#'   instead. They are weighted if it has the column that the fit was weighted by.
#' @param x A result of `subgroups()`.
#' @param ... Must be empty.
#' @return A data frame of class `lvq_subgroups`, with one row a prototype: its `.class`, the number
#'   of `.rows` that it stands for, and their typical value of each variable in its own type. That
#'   is the median of numbers and dates, the commonest value of a factor, text or a logical, and the
#'   mean of a column that is mostly zero in a sparse table of more than 300. A prototype that
#'   is not described has `NA`.
#'
#'   `tidy()` has one row for each subgroup and each variable or `level`, with the `mean` or the
#'   level's share, the `median`, the `lower` and `upper` quartiles, and the share that is
#'   `missing`. The subgroup `"(all)"` has all the rows.
#' @examples
#' fit <- lvq(I(mpg > 20) ~ wt + hp + factor(cyl) + am, mtcars)
#' groups <- subgroups(fit)
#' groups
#' as.data.frame(groups)
#' plot(groups)
#' @export
subgroups <- function(fit, data = NULL) {
  fit <- as_fit(fit)
  record <- subgroup_record(fit, data)
  inputs <- in_given_order(record$variable)
  columns <- c(
    list(prototype_classes(fit), record$rows),
    lapply(split(seq_along(inputs), inputs), typical_values, record)
  )
  names(columns) <- make.unique(c(".class", ".rows", levels(inputs)))
  frame <- `row.names<-`(new_frame(columns, length(record$rows)), make.unique(record$names))
  structure(new_result(frame, "lvq_subgroups"), record = record, columns = columns)
}

# The record of `describe_sets()`, with what a print or a plot needs of the fit.
subgroup_record <- function(fit, data = NULL) {
  record <- if (is.null(data)) training_summary(fit, "subgroups") else subgroups_in(data, fit)
  c(record, list(
    names = prototype_names(fit), class = prototype_classes(fit), response = fit$response$name,
    ranked = ranked_measures(record, fit)
  ))
}

subgroups_in <- function(data, fit) {
  y <- if (!is.null(fit$formula)) response_in(fit, as_frame(data, "data"))
  y <- y %||% as.list(as_frame(data, "data"))[[fit$response$name]] %||% abort(
    "response", "`data` needs the response, ", ticked(fit$response$name), "."
  )
  y <- as_fit_classes(y, fit)
  if (length(attr(y, "unknown"))) {
    abort("labels", "`data` has the class ", quoted(attr(y, "unknown")), ", which the fit lacks.")
  }
  frame <- as_frame(data, "data")
  rows <- labelled_rows(fit, frame, y, carried_quosures(fit, frame, globalenv()))
  rows$frame <- newdata_frame(data, fit$design, fit$scaler$active)
  rows <- data_rows(rows, which(!is.na(y) & rows$weights > 0))
  if (!length(rows$y)) abort("data", "No row of `data` has a response.")
  rows <- c(rows, list(seen = model_rows(encode(fit$design, rows$frame), fit)))
  describe_subgroups(fit, rows, leading_inputs(fit, limits$shown_variables))
}

# A list with the places of each variable's measures, in the order of the ranking. A matrix's
# columns stand alone. It has only what the model uses, and only as much as could be shown.
ranked_measures <- function(record, fit) {
  design <- fit$design
  columns <- ranked_columns(fit)
  columns <- columns[fit$training$effects[columns] > 0]
  columns <- columns[!duplicated(ranked_names(design)[columns])]
  of_input <- function(name, column) {
    at <- which(record$variable == name)
    if (!length(at) || !is_matrix_measure(record, at[1])) {
      return(at)
    }
    own <- which(design$term[measured_columns(design)] == design$term[column])
    if (length(own) == length(at)) at[own == column]
  }
  found <- lapply(utils::head(columns, limits$named_columns), function(column) {
    lapply(described_by(design, column), of_input, column)
  })
  unique(Filter(length, unlist(found, recursive = FALSE)))
}

# One variable's typical value in each subgroup, from the places of its measures.
typical_values <- function(at, record) {
  sets <- seq_along(record$rows)
  shape <- record$shapes[[record$variable[at[1]]]]
  means <- record$mean[sets, at, drop = FALSE]
  if (is.factor(shape) || is.character(shape)) {
    labels <- record$level[at][max.col(round(means, 12), "first")]
    return(
      if (is.factor(shape)) factor(labels, levels(shape), ordered = is.ordered(shape)) else labels
    )
  }
  medians <- record$median[sets, at, drop = FALSE]
  values <- ifelse(is.na(medians) & !is.nan(means), means, medians)
  values[is.nan(values)] <- NA
  if (is.matrix(shape)) `colnames<-`(values, record$level[at]) else in_shape(values[, 1], shape)
}

#' @rdname subgroups
#' @export
tidy.lvq_subgroups <- function(x, ...) {
  check_no_dots(...)
  record <- record_of(x, "record")
  set <- c(col(t(record$mean)))
  long <- lapply(record[c("mean", "median", "lower", "upper", "missing")], function(values) {
    replace(c(t(values)), is.nan(t(values)), NA)
  })
  data.frame(
    subgroup = c(record$names, "(all)")[set], class = record$class[set],
    rows = c(record$rows, sum(record$rows))[set], variable = record$variable, level = record$level,
    long
  )
}

#' @export
glance.lvq_subgroups <- function(x, ...) {
  rows <- record_of(x, "record")$rows
  data.frame(subgroups = length(rows), smallest = min(rows), nobs = sum(rows))
}
