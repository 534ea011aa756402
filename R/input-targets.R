# A response that is a matrix of probabilities, one named column a class.

is_soft_response <- function(y) length(dim(y)) == 2 && ncol(y) > 1

soft_classes <- function(y, name) {
  y <- as.matrix(y)
  labels <- colnames(y)
  refuse <- function(...) {
    abort(
      "response", "The response ", ticked(name), " must be one column of classes, or a matrix of ",
      "probabilities with one named column a class. ", ...
    )
  }
  if (!is.numeric(y) && !is.logical(y)) refuse("It is not numeric.")
  if (is.null(labels) || any(is_blank(labels), duplicated(labels))) {
    refuse("Give each column a name of its own.")
  }
  check_class_count(ncol(y), name)
  totals <- rowSums(y)
  # The tolerance allows for shares that were rounded to two digits.
  sound <- abs(totals - 1) <= min(0.1, 0.005 * ncol(y)) + 1e-9 & rowSums(y < 0) == 0
  bad <- which(!sound %in% TRUE & rowSums(!is.na(y)) > 0)
  if (length(bad)) {
    refuse(
      "Row ", bad[1], " has ", listed(signif(y[bad[1], ], 3)), ", which are not shares that sum ",
      "to 1. Divide counts by their row's sum, and give that as `weights`."
    )
  }
  soft_factor(unname(t(y / totals)), labels)
}
