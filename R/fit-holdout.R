# The one way in which anything is judged on rows that it has not seen.

#' Learn on a split's training rows and judge on its test rows
#'
#' Remarks are silenced, since they would repeat those about the whole table, and an error ends this
#' split alone.
#' @param data Raw or encoded data.
#' @param split A list of `train` and `test` positions.
#' @param judge A function of the two parts of the data.
#' @return A list with the `value` of `judge`, or the message of its `failure`.
#' @noRd
hold_out <- function(data, split, judge) {
  tryCatch(
    list(value = quietly(judge(data_rows(data, split$train), data_rows(data, split$test)))),
    error = function(error) list(failure = conditionMessage(error))
  )
}

has_failed <- function(results) !is.na(failure_messages(results))

failure_messages <- function(results) {
  vapply(results, function(result) result$failure %||% NA_character_, "")
}
