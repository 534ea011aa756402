# Summaries of all the rows of a table. Those of two chunks can be merged.

# The `mean` and `deviation` of each column's observed values, and whether any is missing.
row_summary <- function(data, threads) {
  c(core_summary(data$x, data$weights, threads), has_missing = data$x$has_missing)
}

table_summary <- function(data, threads) {
  reduce_rows(data, row_summary, threads, combine = merged_summaries, label = "Scaling")
}

summary_freedom <- function(summary) {
  summary$weight - pmin(1, summary$weight / pmax(summary$count, 1))
}

# Chan, Golub and LeVeque's update, which a large mean does not blur, in units that keep the squares
# in range. The degrees of freedom and the test for a constant column are those of core_summary().
merged_summaries <- function(a, b) {
  tiny <- .Machine$double.xmin
  freedom <- summary_freedom
  both <- add_up(a[c("weight", "count", "nonzero")], b[c("weight", "count", "nonzero")])
  first <- ifelse(a$count > 0, a$mean, b$mean)
  step <- ifelse(b$count > 0, b$mean - first, 0)
  share <- b$weight / pmax(both$weight, tiny)
  apart <- abs(step) * (abs(step) > 8 * .Machine$double.eps * abs(first) & both$count > 0)
  unit <- pmax(a$deviation, b$deviation, apart, tiny)
  squares <- freedom(a) * (a$deviation / unit)^2 + freedom(b) * (b$deviation / unit)^2 +
    a$weight * share * (apart / unit)^2
  c(both, list(
    mean = first + share * step, deviation = unit * sqrt(squares / pmax(freedom(both), tiny)),
    has_missing = a$has_missing || b$has_missing
  ))
}

#' The classes' `totals` and `means` of a standardised table, and its `spectrum`
#' @param data Encoded data whose `x` is standardised.
#' @param means A flag: are the classes wanted?
#' @param axes A string: `"none"`; `"whole"`; or `"leading"` if a wide table's may come from a
#'   sample.
#' @param most A number: how many of the leading axes are needed.
#' @param threads A whole number.
#' @noRd
learn_moments <- function(data, means, axes, most = Inf, threads = 1L) {
  sampled <- axes == "leading" && n_columns(data$x) > limits$spectrum_size
  square <- axes != "none" && !sampled && total_rows(data) >= n_columns(data$x)
  found <- if (means || square) {
    reduce_rows(
      data, row_moments, means, square, threads, combine = merged_moments, label = "Moments"
    )
  }
  spectrum <- if (square) {
    leading_eigen(found$square, most)
  } else if (axes != "none") {
    sample <- weighted_sample(data$weights, if (sampled) limits$spectrum_size else Inf)
    rows <- core_matrix(table_rows(data$x, sample$rows))
    factor_spectrum(t(rows * sqrt(proportions(sample$weights))), most)
  }
  list(totals = found$totals, means = found$means, spectrum = spectrum)
}

row_moments <- function(data, means, square, threads) {
  x <- data$x
  weights <- data$weights
  list(
    weight = sum(weights), totals = if (means) class_totals(data$y, weights),
    means = if (means) core_class_means(x, core_labels(data$y), weights, nlevels(data$y), threads),
    square = if (square) core_second_moment(x, weights, threads)
  )
}

# A class without rows has a mean of NaN.
merged_moments <- function(a, b) {
  both <- add_up(a[c("weight", "totals")], b[c("weight", "totals")])
  weighted <- function(own) {
    scale_columns(replace(own$means, is.nan(own$means), 0), own$totals / both$totals)
  }
  c(both, list(
    means = if (length(a$means)) weighted(a) + weighted(b),
    square = (a$weight * a$square + b$weight * b$square) / both$weight
  ))
}

# Each column's weighted sum of squares between the classes.
between_classes <- function(means, totals) {
  drop(means[, totals > 0, drop = FALSE]^2 %*% totals[totals > 0])
}

# Each column's least and greatest value, in two rows.
table_ranges <- function(data) {
  reduce_rows(data, row_ranges, combine = wider_ranges, label = "Ranges")
}

row_ranges <- function(data) core_ranges(data$x)

wider_ranges <- function(a, b) rbind(pmin(a[1, ], b[1, ]), pmax(a[2, ], b[2, ]))
