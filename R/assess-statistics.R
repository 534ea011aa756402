# The measures. Each is a function of `scored_rows()` that returns a statistic.

#' @param estimate A number.
#' @param influence A numeric vector: each row's share of the estimate's error, to first order.
#' @param support A numeric vector: the weights of the rows that it is a mean over.
#' @param rivals `NULL`, or a list of statistics of which this one is the greatest.
#' @param leverage A numeric vector: how far each row can move it, in any unit.
#' @noRd
new_statistic <- function(estimate = NA_real_, influence = NULL, support = NULL, rivals = NULL,
                          leverage = support) {
  as.list(environment())
}

mean_over <- function(values, rows) sum(values * rows$weights) / sum(rows$weights)

mean_statistic <- function(values, rows, among = TRUE) {
  weights <- rows$weights * among
  if (!sum(weights) > 0) {
    return(new_statistic())
  }
  estimate <- sum(values * weights) / sum(weights)
  new_statistic(estimate, weights * (values - estimate) / sum(weights), weights)
}

# The mean of the classes' means.
class_mean_statistic <- function(values, rows) {
  class <- match(rows$truth, sort(unique(rows$truth)))
  totals <- rowsum(rows$weights, class)[, 1]
  means <- rowsum(values * rows$weights, class)[, 1] / totals
  shares <- rows$weights / totals[class] / length(totals)
  new_statistic(mean(means), shares * (values - means[class]), shares)
}

worst_class_statistic <- function(values, rows) {
  rivals <- lapply(unique(rows$truth), function(k) mean_statistic(values, rows, rows$truth == k))
  replace(rivals[[which.max(vapply(rivals, `[[`, 1, "estimate"))]], "rivals", list(rivals))
}

# For each class, the chance that it ranks one of its rows above a row of each other class. With two
# classes, the influences are those of DeLong, DeLong and Clarke-Pearson.
auc_statistic <- function(rows) {
  classes <- sort(unique(rows$truth))
  if (length(classes) < 2 || anyNA(rows$prob)) {
    return(new_statistic())
  }
  class <- match(rows$truth, classes)
  shares <- rows$weights / rowsum(rows$weights, class)[class]
  wins <- 0
  for (k in classes) wins <- wins + pair_wins(rows$prob[, k], rows$truth == k, shares)
  wins <- wins / (length(classes) * (length(classes) - 1))
  by_class <- rowsum(shares * wins, class)
  counts <- tabulate(class[!duplicated(rows$row)])
  influence <- shares * (wins - by_class[class]) * sqrt(counts / pmax(counts - 1, 1))[class]
  rarest <- rows$weights * (class == which.min(counts))
  new_statistic(sum(by_class) / 2, influence, rarest, leverage = shares)
}

# For a row of the `own` class, the shares of the other classes that score below it. For any other
# row, the share of that class that scores above it. A tie counts half.
pair_wins <- function(scores, own, shares) {
  tie <- match(scores, sort(unique(scores)))
  tied <- rowsum(shares * cbind(own, !own), tie)
  below <- function(side) (cumsum(tied[, side]) - tied[, side] / 2)[tie]
  ifelse(own, below(2), 1 - below(1))
}

kappa_statistic <- function(rows) {
  deviation <- function(values) values - mean_over(values, rows)
  squares <- (rows$predicted - rows$truth)^2
  shift <- mean_over(rows$predicted - rows$truth, rows)
  spreads <- deviation(rows$truth)^2 + deviation(rows$predicted)^2
  by_chance <- mean_over(spreads, rows) + shift^2
  if (!by_chance > 0) {
    return(new_statistic())
  }
  ratio <- mean_over(squares, rows) / by_chance
  terms <- ratio * (spreads + 2 * shift * (rows$predicted - rows$truth)) - squares
  replace(mean_statistic(terms / by_chance, rows), "estimate", 1 - ratio)
}

is_case <- function(rows) rows$truth %in% rows$positive

is_called <- function(rows) rows$predicted %in% rows$positive

risk_logits <- function(rows) {
  stats::qlogis(pmin(pmax(risk_of(rows$prob, rows$positive), 1e-15), 1 - 1e-15))
}

# The shift of the logits that makes the mean risk the prevalence.
intercept_statistic <- function(rows) {
  case <- is_case(rows)
  logits <- risk_logits(rows)
  if (all(case == case[1]) || anyNA(logits)) {
    return(new_statistic())
  }
  excess <- function(shift) mean_over(stats::plogis(logits + shift) - case, rows)
  shift <- stats::uniroot(excess, c(-100, 100), tol = 1e-10)$root
  risks <- stats::plogis(logits + shift)
  residuals <- rows$weights * (case - risks)
  new_statistic(shift, residuals / sum(rows$weights * risks * (1 - risks)), rows$weights)
}

# Where the risks separate the classes, the slope is infinite.
slope_statistic <- function(rows) {
  case <- is_case(rows)
  logits <- risk_logits(rows)
  overlap <- function(side) min(logits[side], Inf) < max(logits[!side], -Inf)
  if (anyNA(logits) || !overlap(case) || !overlap(!case)) {
    return(new_statistic())
  }
  found <- suppressWarnings(stats::glm.fit(
    cbind(1, logits), case, proportions(rows$weights) * length(case),
    family = stats::quasibinomial()
  ))
  risks <- found$fitted.values
  information <- rows$weights * risks * (1 - risks)
  apart <- logits - stats::weighted.mean(logits, information)
  influence <- rows$weights * apart * (case - risks) / sum(information * apart^2)
  # Measured: between training samples it varies far more than these rows show.
  if (isTRUE(rows$resampled)) influence[] <- NA
  new_statistic(found$coefficients[[2]], influence, rows$weights)
}

is_right <- function(rows) rows$truth == rows$predicted

rank_errors <- function(rows) abs(rows$predicted - rows$truth)

at_truth <- function(matrix, rows) matrix[cbind(seq_along(rows$truth), rows$truth)]

probability_errors <- function(rows) rows$prob - (col(rows$prob) == rows$truth)

#' @param statistic A function of `scored_rows()`.
#' @param scale A string: the name of the scale on which its interval is made.
#' @param sign A number that makes it a loss; 0 if neither direction is better.
#' @param needs A character vector: the fields of the rows that it is not given without.
#' @param prob A flag: is it `NA` without probabilities?
#' @noRd
new_measure <- function(statistic, scale, sign, needs = character(), prob = FALSE) {
  as.list(environment())
}

# A measure that is a mean of one value a row, perhaps `among` some of the rows.
mean_measure <- function(values, ..., among = function(rows) TRUE) {
  new_measure(function(rows) mean_statistic(values(rows), rows, among(rows)), ...)
}

class_measure <- function(values, over, ...) {
  new_measure(function(rows) over(values(rows), rows), ...)
}

rate_measure <- function(values, among) mean_measure(values, "share", -1, "positive", among = among)

# In the order of the results, to which new ones are only ever appended.
measures <- list(
  accuracy = mean_measure(is_right, "share", -1),
  balanced_accuracy = class_measure(is_right, class_mean_statistic, "share", -1),
  auc = new_measure(auc_statistic, "area", -1, prob = TRUE),
  log_loss = mean_measure(
    function(rows) -log(pmax(at_truth(rows$prob, rows), 1e-15)), "log", 1, prob = TRUE
  ),
  mae = mean_measure(rank_errors, "log", 1, "ordinal"),
  macro_mae = class_measure(rank_errors, class_mean_statistic, "log", 1, "ordinal"),
  weighted_kappa = new_measure(kappa_statistic, "correlation", -1, "ordinal"),
  rps = mean_measure(
    function(rows) rowSums(cumulative(probability_errors(rows))^2) / (ncol(rows$prob) - 1),
    "log", 1, "ordinal", prob = TRUE
  ),
  sensitivity = rate_measure(is_called, among = is_case),
  specificity = rate_measure(Negate(is_called), among = Negate(is_case)),
  ppv = rate_measure(is_case, among = is_called),
  npv = rate_measure(Negate(is_case), among = Negate(is_called)),
  brier = mean_measure(
    function(rows) rowSums(probability_errors(rows)^2) / 2, "log", 1, prob = TRUE
  ),
  calibration_intercept = new_measure(intercept_statistic, "linear", 0, "positive", prob = TRUE),
  calibration_slope = new_measure(slope_statistic, "linear", 0, "positive", prob = TRUE),
  within_one = mean_measure(function(rows) rank_errors(rows) <= 1, "share", -1, "ordinal"),
  worst_mae = class_measure(rank_errors, worst_class_statistic, "log", 1, "ordinal"),
  coverage = mean_measure(function(rows) at_truth(rows$set, rows), "share", 0, "set"),
  set_size = mean_measure(function(rows) rowSums(rows$set), "linear", 0, "set"),
  loss = new_measure(
    function(rows) new_statistic(users_loss(rows), loss_influence(rows), rows$weights),
    "linear", 1, "loss", prob = TRUE
  )
)

measures_for <- function(rows) {
  names(Filter(function(measure) all(vapply(rows[measure$needs], is_on, TRUE)), measures))
}

statistic_of <- function(name, rows) {
  measure <- measures[[name]]
  found <- if (measure$prob && is.null(rows$prob)) new_statistic() else measure$statistic(rows)
  c(found, list(drift = rows$drift[[name]]))
}

# The jackknife is not worth its cost for an estimate alone.
estimate_of <- function(name, rows) {
  if (name == "loss") users_loss(rows) else statistic_of(name, rows)$estimate
}

all_estimates <- function(rows) vapply(measures_for(rows), estimate_of, 1, rows)
