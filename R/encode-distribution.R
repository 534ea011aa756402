# How one variable's values are distributed. A fit keeps this in place of its rows, to draw them, to
# make up rows like them, and to tell whether new rows are like them.

#' @param values A vector or a factor.
#' @param weights A numeric vector.
#' @param sample A list from `weighted_sample()`.
#' @return A list with the `values` at which the bins end, in the variable's own type, and whether
#'   those are `exact`ly all that occur. The `shares` of the bins and then that of the missing
#'   values sum to 1. A number's first bin is its least value alone.
#' @noRd
new_distribution <- function(values, weights, sample) {
  own <- if (input_type(values) == "categories") {
    list(values = label_set(values, ""), exact = TRUE)
  } else {
    # A bin should have a few rows.
    most <- min(limits$distribution_bins, length(values) %/% 8)
    number_bins(values, sample, max(most, limits$few_values))
  }
  bins <- length(own$values)
  observed <- bin_totals(values[sample$rows], own, sample$weights)[seq_len(bins)]
  is_missing <- is.na(if (is.character(own$values)) match_labels(values, own$values) else values)
  missing <- sum(weights[is_missing]) / sum(weights)
  c(own, list(shares = c((1 - missing) * observed / max(sum(observed), 1e-300), missing)))
}

number_bins <- function(values, sample, most) {
  numbers <- as.double(values)
  found <- core_knots(as_table(numbers[sample$rows]), sample$weights, most)
  ends <- if (!all(is.na(numbers))) c(core_ranges(as_table(numbers)))
  edges <- unique(c(ends[1], found$knots[[1]], ends[2]))
  list(values = in_shape(edges, unname(values[0])), exact = found$exact)
}

# Each value's bin. After the last come that of the missing values, and that of new labels. A number
# beyond the ends is in the nearest.
bins_of <- function(values, distribution) {
  edges <- distribution$values
  if (is.character(edges)) {
    bins <- match_labels(values, edges)
    unknown <- which(is.na(bins))
    return(replace(bins, unknown, length(edges) + 2L - is_blank(as.character(values[unknown]))))
  }
  bins <- findInterval(as_numbers(values, edges), as.double(edges), left.open = TRUE) + 1L
  replace(pmin.int(bins, length(edges)), is.na(bins), length(edges) + 1L)
}

bin_totals <- function(values, distribution, weights) {
  size <- length(distribution$values) + 2L
  class_totals(new_factor(bins_of(values, distribution), as.character(seq_len(size))), weights)
}

# A named list, for those of some `inputs` that have one value in a row.
input_distributions <- function(frame, inputs, weights) {
  columns <- lapply(frame_columns(frame, inputs), plain_values)
  columns <- columns[vapply(columns, input_type, "") != "other"]
  lapply(columns, new_distribution, weights, weighted_sample(weights, limits$distribution_rows))
}

# The values at some `quantiles`, of which the last are missing. A bin stands for its upper end,
# unless that may be an outlier.
drawn_values <- function(distribution, quantiles) {
  bins <- findInterval(quantiles, cumsum(distribution$shares)) + 1
  last <- length(distribution$values)
  distribution$values[bins - (bins == last & !distribution$exact)]
}
