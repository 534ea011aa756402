#' The real rows nearest each prototype
#'
#' A prototype is not a real row. This function finds the real rows that are nearest to it under the
#' model's metric.
#'
#' @param fit A fit from [lvq()] or [lvq_tune()].
#' @param data A data frame or matrix, such as the training rows.
#' @param n A whole number: the rows for each prototype.
#' @return A data frame with `n` rows for each prototype, the nearest first: the `.prototype`, its
#'   `.class`, the `.row` number in `data`, the squared `.distance`, and then the columns of `data`.
#'   A row's own class may be another. Rows with a missing value that the model would use come last.
#' @examples
#' exemplars(lvq(Species ~ ., iris), iris, n = 2)
#' @export
exemplars <- function(fit, data, n = 3) {
  fit <- as_fit(fit)
  n <- check_count(n, "n")
  if (missing(data)) abort("argument", "Give `data`: a fit does not keep its training rows.")
  rows <- prediction_rows(fit, data)
  distances <- prototype_distances(fit, rows$x)
  usable <- setdiff(seq_len(nrow(distances)), rows$blank)
  incomplete <- core_missing_by_row(table_columns(rows$table, fit$scaler$active)) > 0
  nearest <- lapply(seq_len(ncol(distances)), function(k) {
    utils::head(usable[order(incomplete[usable], distances[usable, k])], n)
  })
  at <- cbind(unlist(nearest), rep(seq_along(nearest), lengths(nearest)))
  own <- list(
    .prototype = prototype_names(fit)[at[, 2]], .class = prototype_classes(fit)[at[, 2]],
    .row = at[, 1], .distance = distances[at]
  )
  chosen <- frame_with(frame_rows(as_frame(data, "data"), at[, 1]), list())
  new_frame(stats::setNames(c(own, chosen), make.unique(c(names(own), names(chosen)))), nrow(at))
}
