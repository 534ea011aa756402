# A memo lets the fits of the same rows share their preparation. It travels with raw and encoded
# data as the field `memo`, which taking some of the rows drops.

new_memo <- function() list2env(list(keys = list(), values = list()))

#' The value that a memo has under a key, which is computed only if it has none
#' @param memo `NULL`, or an environment from `new_memo()`.
#' @param key A list of all that the value depends on, besides the rows.
#' @param value An expression.
#' @noRd
remembered <- function(memo, key, value) {
  at <- Position(function(other) identical(other, key), memo$keys)
  if (!is.na(at)) {
    return(memo$values[[at]])
  }
  force(value)
  if (!is.null(memo)) {
    memo$keys <- c(memo$keys, list(key))
    memo$values <- c(memo$values, list(value))
  }
  value
}
