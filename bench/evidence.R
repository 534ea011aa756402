# How often intervals and sets hold the truth, and how often lvq_compare() claims a difference
# where there is none. The truth is measured on 20,000 further rows.

#' A table whose class follows a logistic model in its first two columns
#' @param rows,columns,signal Numbers.
#' @param cuts A numeric vector: the thresholds between the classes. Several make them ordered.
#' @param copies A number: the rows of each patient, which share the class and most of their values.
patients <- function(rows, columns, signal, cuts = 0.7, copies = 1) {
  x <- matrix(stats::rnorm(rows / copies * columns), ncol = columns)
  score <- signal * (x[, 1] + x[, 2]) / sqrt(2) + stats::rlogis(nrow(x))
  id <- rep(seq_len(nrow(x)), each = copies)
  y <- cut(
    score, c(-Inf, cuts, Inf), letters[0:length(cuts) + 1], ordered_result = length(cuts) > 1
  )
  data.frame(x[id, ] + (copies > 1) * stats::rnorm(rows * columns, sd = 0.3), id = id, y = y[id])
}

designs <- list(
  strong = function(rows = 200) patients(rows, 5, 3),
  weak = function(rows = 200) patients(rows, 5, 1),
  `no signal` = function(rows = 200) patients(rows, 5, 0),
  wide = function(rows = 120) patients(rows, 30, 2),
  grouped = function(rows = 400) patients(rows, 5, 2, copies = 4),
  ordinal = function(rows = 200) patients(rows, 5, 2, cuts = c(-2, 0, 2))
)
tables <- 200

performance <- function(fit, population) {
  predicted <- predict(fit, population)
  suppressWarnings(lvq_measures(population$y, predicted, predict(fit, population, "prob")))
}

covers <- function(limits, truth) limits[, 1] <= truth & truth <= limits[, 2]

one_table <- function(draw, population) {
  data <- draw()
  groups <- if (anyDuplicated(data$id)) data$id
  held <- lvq_resample(y ~ . - id, data, splits = splits_kfold(5, 1, groups))
  fit_to <- function(rows) lvq(y ~ . - id, data[rows, ], groups = groups[rows])
  fit <- fit_to(held$splits[[1]]$train)
  sets <- predict(fit_to(TRUE), population, decision = lvq_decision(held, coverage = 0.9))
  new <- draw()
  list(
    truth = performance(fit, population), resampled = confint(held),
    new = confint(lvq_evaluate(fit, new, groups = if (!is.null(groups)) new$id)),
    sets = mean(sets[cbind(seq_len(nrow(sets)), population$y)])
  )
}

coverage <- function(draw) {
  population <- draw(20000)
  runs <- suppressWarnings(replicate(tables, one_table(draw, population), simplify = FALSE))
  expected <- rowMeans(sapply(runs, `[[`, "truth"), na.rm = TRUE)
  share <- function(held) rowMeans(sapply(runs, held), na.rm = TRUE)
  list(
    intervals = cbind(
      `new rows` = share(function(run) covers(run$new, run$truth)),
      resampled = share(function(run) covers(run$resampled, expected))
    ),
    sets = mean(sapply(runs, `[[`, "sets"))
  )
}

# The two models have one of the two informative columns each, so neither is better.
claims <- function(draw, rival) {
  rowMeans(suppressWarnings(replicate(tables, {
    data <- draw()
    groups <- if (anyDuplicated(data$id)) data$id
    formulas <- list(y ~ . - id - X2, rival)
    held <- lapply(formulas, function(formula) {
      lvq_resample(formula, data, splits = splits_kfold(5, 1, groups))
    })
    differences <- lvq_compare(held[[1]], held[[2]])$differences
    stats::setNames(differences$lower > 0 | differences$upper < 0, differences$measure)
  })), na.rm = TRUE)
}

for (name in names(designs)) {
  found <- coverage(designs[[name]])
  show_table(paste("Coverage:", name), found$intervals, 2)
  show_table("Coverage of 90% sets", found$sets)
}
show_table("False claims of lvq_compare()", lapply(designs, claims, y ~ . - id - X1), 2)
