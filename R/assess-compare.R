#' Is one model better than another?
#'
#' Makes a paired comparison of two models' held-out predictions, which has far more power than
#' looking at their separate intervals. They must have held out the same rows of the same table. It
#' is best to use the same splits too: give both one vector of folds, or call [set.seed()] before
#' each.
#'
#' The verdict rests on one `measure`, which should be chosen beforehand. The other measures are
#' shown too, but among so many, one may differ by chance. The intervals are made as in
#' [confint()][confint.lvq_resample], and are conservative. They have a continuity correction, and
#' for resamplings their variance is doubled, since much of a difference between two models comes
#' from their training sample. It also allows for the `drift` of both. Where the models differ on
#' few rows or groups, an interval includes 0 unless the exact sign test, which for accuracy is
#' McNemar's, rejects it too.
#'
#' @param a,b Results of [lvq_resample()], or of [lvq_evaluate()].
#' @param measure As in [lvq_tune()].
#' @param positive `NULL` for that of the results, or as in [lvq_measures()].
#' @param level A number between 0 and 1: the intervals' confidence level.
#' @return A list of class `lvq_comparison`, with
#'   * `differences`: a data frame with each `measure` for `a` and `b`, the `difference` of `a` less
#'     `b`, and its `lower` and `upper` limits.
#'   * `better`: `"a"`, `"b"`, or `NA` if the interval of the `measure` includes 0.
#'   * `verdict`: the result in a sentence.
#'   * `measure`, `positive` and `level`.
#' @seealso [plot.lvq_comparison()], which also draws both models on one curve.
#' @examples
#' folds <- rep_len(1:5, 150)
#' petals <- lvq_resample(Species ~ Petal.Length + Petal.Width, iris, splits = folds)
#' sepals <- lvq_resample(Species ~ Sepal.Length + Sepal.Width, iris, splits = folds)
#' both <- lvq_compare(petals, sepals)
#' both
#' plot(both, "roc")
#' @export
lvq_compare <- function(a, b, measure = NULL, positive = NULL, level = 0.95) {
  check_evidence(a, "a")
  check_evidence(b, "b")
  check_share(level, "level")
  check_paired(a$predictions, b$predictions)
  if (!setequal(positive_of(a, positive), positive_of(b, positive))) {
    abort("argument", "`a` and `b` have different positive classes. Name one in `positive`.")
  }
  # Each result may have had a loss of its own, and the two cannot be compared.
  loss <- if (is.function(measure)) measure
  check_loss_is_average(loss, a$predictions$truth)
  sides <- lapply(list(a, b), replace, "loss", list(loss))
  sides <- lapply(sides, evidence_rows, positive)
  measure <- check_measure(measure, sides[[1]])
  both <- paired_units(sides, inherits(a, "lvq_resample") || inherits(b, "lvq_resample"))
  names <- intersect(measures_for(sides[[1]]), measures_for(sides[[2]]))
  table <- vapply(names, function(name) {
    found <- lapply(sides, statistic_of, name = name)
    paired_difference(found[[1]], found[[2]], measures[[name]], both, level)
  }, c(a = 0, b = 0, difference = 0, lower = 0, upper = 0))
  losses <- measures[[measure]]$sign * table[c("lower", "upper"), measure]
  better <- c("a", "b")[which(c(all(losses < 0), all(losses > 0)))[1]]
  new_result(list(
    differences = data.frame(measure = names, t(table), row.names = NULL), better = better,
    verdict = comparison_verdict(better, measure, table[, measure], level), measure = measure,
    positive = positive_of(a, positive), level = level,
    sides = lapply(list(a = a, b = b), bare_evidence)
  ), "lvq_comparison")
}

# What the plots of curves read.
bare_evidence <- function(result) {
  fields <- c("predictions", "positive", "instability", "drift", "unit")
  structure(unclass(result)[names(result) %in% fields], class = class(result))
}

check_paired <- function(a, b) {
  apart <- c(setdiff(a$row, b$row), setdiff(b$row, a$row))
  if (length(apart)) {
    abort(
      "argument", "`a` and `b` must have held out the same rows, but only one has row ",
      listed(sort(apart)), ". Use the same data, `subset` and `splits` for both."
    )
  }
  at <- match(a$row, b$row)
  same <- identical(a$truth, b$truth[at]) &&
    isTRUE(all.equal(proportions(a$weights), proportions(b$weights[at])))
  if (!same) {
    abort(
      "argument", "`a` and `b` differ in their rows' true classes, levels or weights. Both must ",
      "come from the same table, in the same order, with the same response."
    )
  }
}

# The units of both sides' rows, one side after the other. Groups that either side has hold for
# both.
paired_units <- function(sides, resampled) {
  row <- c(sides[[1]]$row, sides[[2]]$row)
  grouped <- Find(function(side) !is.null(side$group), sides)
  list(row = row, group = grouped$group[match(row, grouped$row)], widening = 1 + resampled)
}

# `a` and `b` are statistics of the `measure`, and `both` their `paired_units()`.
paired_difference <- function(a, b, measure, both, level) {
  difference <- a$estimate - b$estimate
  if (anyNA(c(difference, a$influence, b$influence))) {
    return(c(a$estimate, b$estimate, difference, NA, NA))
  }
  influence <- c(a$influence, -b$influence)
  units <- units_of(both)
  both$leverage <- c(proportions(a$leverage), proportions(b$leverage)) / 2
  by_unit <- rowsum(influence + both$leverage * difference, units)
  apart <- by_unit[abs(by_unit) > 1e-12]
  # Counts that seldom differ would give no variance, so one more unit differs in each direction, as
  # in Bonett and Price's interval.
  step <- if (measure$prob && measure$scale != "area") {
    0
  } else if (length(apart)) {
    sqrt(mean(apart^2))
  } else {
    sum(rowsum(both$leverage, units)^2)
  }
  error <- with_drift(standard_error(influence, both), both, c(a$drift, b$drift))
  error <- sqrt(error^2 + 2 * step^2)
  if (error == 0 && measure$scale == "linear") error <- NA
  continuity <- max(abs(rowsum(influence, units))) / 2
  bounds <- difference + c(-1, 1) * (critical_value(level, both) * error + continuity)
  few <- length(apart) > 0 && length(apart) <= limits$exact_test_units
  if (few && sign_flip_chance(apart) > 1 - level) bounds <- range(bounds, 0)
  c(a$estimate, b$estimate, difference, bounds)
}

comparison_verdict <- function(better, measure, row, level) {
  lead <- if (is.na(better)) "Neither is clearly better" else paste(ticked(better), "is better")
  shown <- trimws(figure(row))
  paste0(
    lead, " in ", measure, ": ", shown[1], " for `a` and ", shown[2], " for `b`, a difference of ",
    shown[3], " (", percent(level), " interval ", shown[4], " to ", shown[5], ")."
  )
}

#' @export
print.lvq_comparison <- function(x, ...) {
  cat("Paired comparison of two results, with ", percent(x$level), " intervals\n", sep = "")
  print_fields(c(Positive = optional(quoted, x$positive)))
  cat("\n")
  print_rounded(x$differences)
  say("", x$verdict)
  invisible(x)
}
