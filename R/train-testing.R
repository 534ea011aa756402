# Who was tested: that is, which rows have privileged values. Where that depends on the class, as in
# a case-cohort study, the tested rows alone would mislead.

#' @param data A list with a table `x`, and its rows' `y` and `weights`.
#' @param tested An integer vector: the places of the tested rows.
#' @return `NULL` if that is all of them. Otherwise a logistic regression within each class, on the
#'   `columns` in which the tested rows differ most.
#' @noRd
testing_model <- function(data, tested) {
  is_tested <- seq_along(data$y) %in% tested
  if (all(is_tested)) {
    return(NULL)
  }
  summary <- core_summary(data$x, data$weights)
  sums <- class_sums(data$x, new_factor(1L + is_tested, c("no", "yes")), data$weights)
  apart <- abs(diff(sums$sums / sums$observed)) / summary$deviation
  columns <- utils::head(order(-apart, na.last = NA), limits$testing_columns)
  model <- list(columns = columns, center = summary$mean, scale = summary$deviation)
  x <- linear_terms(model, data$x)
  by_class <- lapply(split(seq_along(data$y), data$y), function(rows) {
    # Ten rows of the rarer kind for each coefficient.
    width <- min(ncol(x), 1 + min(tabulate(1 + is_tested[rows], 2)) %/% 10)
    logistic_coefficients(
      x[rows, seq_len(width), drop = FALSE], is_tested[rows], data$weights[rows], ncol(x)
    )
  })
  c(model, list(coefficients = matrix(unlist(by_class), ncol(x))))
}

# An intercept and some standardised columns, whose tails are cut off.
linear_terms <- function(model, x) {
  values <- core_matrix(rescale_table(x, model$center, model$scale, model$columns))
  cbind(rep(1, nrow(values)), pmin(pmax(replace(values, is.na(values), 0), -4), 4))
}

# `size` coefficients, of which those beyond the columns of `x` are 0.
logistic_coefficients <- function(x, y, weights, size = ncol(x)) {
  if (all(y == 1)) {
    return(c(20, numeric(size - 1)))
  }
  kept <- independent_columns(weighted_gram(x, weights))
  rows <- list(weights = weights, counted = FALSE)
  model <- firth_logistic(x[, kept, drop = FALSE], cbind(1 - y, y), rows)
  replace(numeric(size), kept, model$coefficients[, 2])
}

# The chance that each row of a table would be tested, were it of each class.
testing_chances <- function(model, x) {
  if (is.null(model)) 1 else stats::plogis(linear_terms(model, x) %*% model$coefficients) + 1e-3
}

# The weights under which the tested rows stand for all the rows of their class; 0 for the others.
testing_weights <- function(data, tested) {
  model <- testing_model(data, tested)
  if (is.null(model)) {
    return(data$weights)
  }
  chances <- testing_chances(model, data$x)[cbind(seq_along(data$y), data$y)]
  weights <- data$weights / chances * seq_along(data$y) %in% tested
  factors <- class_totals(data$y, data$weights) / pmax(class_totals(data$y, weights), 1e-300)
  weights * factors[data$y]
}
