# Exact summaries of a streamed table, each from one pass over its parts.

#' @param stream A list from `open_stream()`.
#' @param work A function of a part's encoded data and the `arguments`.
#' @inheritParams over_parts
#' @noRd
over_encoded <- function(stream, work, arguments, label, combine = added) {
  arguments <- c(list(stream$recipe, work), arguments)
  over_parts(stream$crew, on_encoded, arguments, combine, label)
}

on_encoded <- function(part, store, recipe, work, ...) {
  optional(work, encode_part(part, recipe), ...)
}

stream_flags <- function(stream, design) {
  stream$recipe$design <- design
  with_flags(design, over_encoded(stream, part_gaps, list(design), "Gaps"))
}

part_gaps <- function(encoded, design) gap_counts(design, encoded$x, encoded$y, encoded$weights)

# As core_wild_values() gives: for each column, the first that rules the scale of a part.
stream_wild_values <- function(stream) {
  over_encoded(stream, part_wild_values, list(), "Checking", function(a, b) ifelse(is.na(a), b, a))
}

part_wild_values <- function(encoded) core_wild_values(encoded$x)

# As core_summary() gives, and whether there are `gaps`.
stream_summary <- function(stream, compression) {
  found <- over_encoded(stream, part_summary, list(compression), "Scaling", merged_summaries)
  freedom <- found$weight - pmin(1, found$weight / found$count)
  deviation <- found$spread * sqrt(found$weight / freedom)
  reach <- pmax(found$most - found$mean, found$mean - found$least)
  varies <- found$weight > 0 & reach > 4 * .Machine$double.eps * abs(found$mean)
  list(
    mean = replace(found$mean, found$weight == 0, NaN), deviation = ifelse(varies, deviation, 0),
    gaps = found$gaps
  )
}

# Over each column's observed values. `spread` is their root mean square about the `mean`.
part_summary <- function(encoded, compression) {
  x <- compress(encoded$x, compression)
  weights <- encoded$weights
  seen <- if (x$gaps) !is.na(core_matrix(x))
  weight <- if (x$gaps) drop(weights %*% seen) else rep(sum(weights), n_columns(x))
  count <- if (x$gaps) colSums(seen) else rep(length(weights), n_columns(x))
  found <- core_summary(x, weights)
  ranges <- core_ranges(x)
  spread <- found$deviation * sqrt(pmax(1 - pmin(1, weight / count) / weight, 0))
  list(
    weight = weight, count = count, mean = replace(found$mean, count == 0, 0),
    spread = replace(spread, count == 0, 0), least = ranges[1, ], most = ranges[2, ], gaps = x$gaps
  )
}

# Chan, Golub and LeVeque's update, which a large mean does not blur, in units that keep the squares
# in range.
merged_summaries <- function(a, b) {
  share <- b$weight / pmax(a$weight + b$weight, .Machine$double.xmin)
  step <- b$mean - a$mean
  apart <- abs(step) * sqrt(share * (1 - share))
  unit <- pmax(a$spread, b$spread, apart, .Machine$double.xmin)
  squares <- (1 - share) * (a$spread / unit)^2 + share * (b$spread / unit)^2 + (apart / unit)^2
  list(
    weight = a$weight + b$weight, count = a$count + b$count, mean = a$mean + share * step,
    spread = unit * sqrt(squares), least = pmin(a$least, b$least, na.rm = TRUE),
    most = pmax(a$most, b$most, na.rm = TRUE), gaps = a$gaps || b$gaps
  )
}

#' The classes' `totals` and `means` under a scaler, and perhaps the `spectrum`
#' @param stream A list from `open_stream()`.
#' @param scaler A list from `learn_scaler()`.
#' @param second A flag: is the second moment wanted?
#' @noRd
stream_moments <- function(stream, scaler, second) {
  found <- over_encoded(stream, part_moments, list(scaler, second), "Moments")
  list(
    totals = found$totals, means = t(found$sums / found$totals),
    spectrum = if (second) leading_eigen(found$products / sum(found$totals))
  )
}

part_moments <- function(encoded, scaler, second) {
  x <- standardise(encoded$x, scaler)
  weights <- encoded$weights
  list(
    totals = class_totals(encoded$y, weights), sums = class_sums(x, encoded$y, weights),
    products = if (second) core_second_moment(x, weights) * sum(weights) else 0
  )
}
