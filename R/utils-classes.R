# Responses as factors.

new_factor <- function(codes, levels, ordered = FALSE) {
  attributes(codes) <- list(levels = levels, class = c(if (ordered) "ordered", "factor"))
  codes
}

observed_classes <- function(y) which(tabulate(y, nlevels(y)) > 0)

drop_unused_levels <- function(y) {
  seen <- observed_classes(y)
  new_factor(match(as.integer(y), seen), levels(y)[seen])
}

class_totals <- function(y, weights) vapply(split(weights, y), sum, 1, USE.NAMES = FALSE)
