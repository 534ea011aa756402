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
  train <- data_rows(data, split$train)
  test <- data_rows(data, split$test)
  teaching <- may_teach(data$unlabelled, split, test)
  train["unlabelled"] <- list(optional_rows(data$unlabelled, teaching))
  test["unlabelled"] <- list(NULL)
  tryCatch(
    list(value = quietly(judge(train, test))),
    error = function(error) list(failure = conditionMessage(error))
  )
}

# The unlabelled rows that say nothing of the test rows: none of their groups, or from their time
# on.
may_teach <- function(unlabelled, split, test) {
  period <- split$period %||% c(1, Inf)
  rows <- unlabelled$row
  related <- if (is.null(unlabelled$groups)) FALSE else unlabelled$groups %in% test$groups
  which(rows >= period[1] & rows <= period[2] & !rows %in% split$barred & !related)
}

has_failed <- function(results) !is.na(failure_messages(results))

failure_messages <- function(results) {
  vapply(results, function(result) result$failure %||% NA_character_, "")
}
