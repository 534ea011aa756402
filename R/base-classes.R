# A response is a factor. Soft targets ride on it as the attribute "soft": a matrix of each class's
# share, one row of data a column. The factor then holds each row's most probable class.

new_factor <- function(codes, levels, ordered = FALSE, soft = NULL) {
  attributes(codes) <- list(levels = levels, class = c(if (ordered) "ordered", "factor"))
  `attr<-`(codes, "soft", soft)
}

soft_factor <- function(soft, levels, ordered = FALSE) {
  new_factor(max.col(t(soft), "first"), levels, ordered, soft)
}

in_given_order <- function(values) factor(values, unique(values))

soft_of <- function(y) attr(y, "soft", exact = TRUE)

response_rows <- function(y, rows) {
  `attr<-`(y[rows], "soft", if (!is.null(soft_of(y))) soft_of(y)[, rows, drop = FALSE])
}

# The core counts classes from 0.
core_labels <- function(y, soft = soft_of(y)) `attr<-`(as.integer(y) - 1L, "soft", soft)

# Each `row` once for each `class` that has a share of it, with that much of its `weight`.
rows_by_class <- function(y, weights) {
  soft <- soft_of(y)
  if (is.null(soft)) {
    return(list(row = seq_along(y), class = as.integer(y), weight = weights))
  }
  at <- unname(which(soft > 0, arr.ind = TRUE))
  list(row = at[, 2], class = at[, 1], weight = soft[at] * weights[at[, 2]])
}

observed_classes <- function(y) {
  which((if (is.null(soft_of(y))) tabulate(y, nlevels(y)) else rowSums(soft_of(y))) > 0)
}

drop_unused_levels <- function(y) {
  seen <- observed_classes(y)
  new_factor(match(as.integer(y), seen), levels(y)[seen])
}

# The same response with other levels.
on_classes <- function(y, levels, ordered) {
  soft <- if (!is.null(soft_of(y))) outer(levels, levels(y), `==`) %*% soft_of(y)
  new_factor(match(levels(y), levels)[y], levels, ordered, soft)
}

class_totals <- function(y, weights) {
  if (!is.null(soft_of(y))) {
    return(drop(soft_of(y) %*% weights))
  }
  vapply(split(weights, y), sum, 1, USE.NAMES = FALSE)
}

cumulative <- function(probabilities, combine = `+`) {
  for (j in seq_len(ncol(probabilities))[-1]) {
    probabilities[, j] <- combine(probabilities[, j - 1], probabilities[, j])
  }
  probabilities
}

# One row a row, one column a class.
target_matrix <- function(y) {
  if (is.null(soft_of(y))) diag(nlevels(y))[y, , drop = FALSE] else t(soft_of(y))
}

# The sum of the values at each of `size` places.
sums_at <- function(values, places, size) {
  replace(numeric(size), sort(unique(places)), rowsum(as.double(values), places))
}
