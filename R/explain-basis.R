# The features of the regression from which effects are estimated. Each says which of a design's
# columns it `reads`, and has its `values` as a function of a list of those.

new_feature <- function(reads, values) list(reads = reads, values = values)

#' @param x A table from `encode()`.
#' @param fit Its fit, whose leading columns get the most freedom.
#' @param weights A numeric vector.
#' @param events A number: the rows, or groups, of the rarer outcome.
#' @return A list of the `base` features, and of the `optional` ones: steps and products.
#' @noRd
regression_features <- function(x, fit, weights, events) {
  design <- fit$design
  columns <- measured_columns(design)
  x <- table_columns(x, columns)
  quantiles <- column_quantiles(x, weights, 1:19 / 20)
  distinct <- quantiles[20, ]
  summary <- core_summary(x, weights)
  scaled <- function(values, j) {
    values <- (values - summary$mean[j]) / max(summary$deviation[j], summary$deviation[j] == 0)
    replace(values, is.na(values), 0)
  }
  twentieths <- function(j) scaled(quantiles[1:19, j], j)
  ranking <- order(-fit$training$effects[columns])
  ranked <- unlist(lapply(design$kinds, function(kind) if (isTRUE(kind$ranked)) kind$columns))
  is_ranked <- design$columns[columns] %in% ranked
  numbers <- ranking[distinct[ranking] > 2 & !is_ranked[ranking]]
  bends <- bend_counts(numbers, quantiles[c(1, 10, 19), , drop = FALSE], events)
  own <- lapply(columns, function(j) {
    curve <- if (is_ranked[j] || (bends[j] > 0 && distinct[j] <= 2 + bends[j])) {
      through_each(scaled(sort(unique(c(core_matrix(table_columns(x, j))))), j))
    } else {
      natural_spline(spline_knots(twentieths(j), bends[j]))
    }
    new_feature(j, function(read) curve(scaled(read[[1]], j)))
  })
  gaps <- which(core_flaws(x) == 1 & !duplicated(column_groups(design)[columns]))
  steps <- lapply(utils::head(numbers, limits$stepped_columns), function(j) {
    new_feature(j, function(read) outer(scaled(read[[1]], j), unique(twentieths(j)), `>`) + 0)
  })
  leading <- utils::head(ranking[distinct[ranking] > 1], limits$shown_variables)
  pairs <- which(outer(leading, leading, `<=`), arr.ind = TRUE)
  products <- Map(function(a, b) {
    new_feature(c(a, b), function(read) scaled(read[[1]], a) * scaled(read[[2]], b))
  }, leading[pairs[, 1]], leading[pairs[, 2]])
  list(
    base = c(own, lapply(gaps, new_feature, function(read) is.na(read[[1]]) + 0)),
    optional = c(steps, products)
  )
}

#' For each column, how many coefficients it gets beyond that of a line
#' @param numbers An integer vector: the columns that may bend, the leading first.
#' @param quantiles A matrix: every column's 5%, 50% and 95% quantiles.
#' @inheritParams regression_features
#' @noRd
bend_counts <- function(numbers, quantiles, events) {
  bends <- numeric(ncol(quantiles))
  room <- function(events_each) max(events %/% events_each - length(bends) - sum(bends), 0)
  bends[utils::head(numbers, room(10) %/% 2)] <- 2
  # A long tail would set a line's slope, which is then wrong between the quartiles.
  tails <- diff(quantiles)
  skewed <- which(bends == 0 & pmax(tails[1, ], tails[2, ]) > 2 * pmin(tails[1, ], tails[2, ]))
  bends[utils::head(intersect(numbers, skewed), max(room(4), limits$least_bent_columns))] <- 1
  bends
}

# `twentieths` are a column's quantiles from 5% to 95%.
spline_knots <- function(twentieths, bends) {
  if (bends == 1) {
    unique(stats::quantile(unique(twentieths), 0:2 / 2, names = FALSE))
  } else if (bends == 2) {
    unique(twentieths[c(1, 7, 13, 19)])
  }
}

# A line if the knots are fewer than three.
natural_spline <- function(knots) {
  if (length(knots) < 3) {
    return(identity)
  }
  ends <- range(knots)
  function(values) splines::ns(values, knots = setdiff(knots, ends), Boundary.knots = ends)
}

# Straight lines between the knots, so that each knot has a height of its own.
through_each <- function(knots) {
  function(values) pmax(outer(values, knots[seq_len(max(length(knots) - 1, 1))], `-`), 0)
}

# A list with a matrix for each feature.
feature_values <- function(features, x) {
  needed <- unique(unlist(lapply(features, `[[`, "reads")))
  values <- core_matrix(table_columns(x, needed))
  lapply(features, function(feature) {
    read <- lapply(match(feature$reads, needed), function(at) values[, at])
    matrix(feature$values(read), nrow(values))
  })
}
