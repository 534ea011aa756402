# What a resampling and an evaluation share.

#' @param held Held-out predictions.
#' @param judging A list from `read_judging()`.
#' @param rows A list that says what the rows' units are, as from `with_units()`.
#' @noRd
new_evidence <- function(held, judging, rows) {
  # So that a table of the rows adds up to their number.
  if (identical(rows$weighting, "sampling")) held$weights <- held$weights / mean(held$weights)
  estimates <- all_estimates(scored_rows(held, judging$positive, judging$loss))
  list(
    measures = data.frame(measure = names(estimates), estimate = unname(estimates)),
    predictions = held, confusion = confusion_of(held), positive = judging$positive,
    decision = judging$decision, unit = unit_name(rows)
  )
}

# `subject` says what the intervals are intervals of.
print_evidence <- function(result, subject) {
  held <- result$predictions
  print_fields(c(
    Positive = optional(positive_label, positive_of(result), held$truth),
    Decision = optional(decision_phrase, result[["decision"]])
  ))
  cat("\n")
  print_rounded(measure_table(result))
  count <- counted(length(unique(held[["group"]] %||% held$row)), current_result(result)$unit)
  say("", paste0("The limits are 95% intervals, from ", count, ", for ", subject, "."))
  if (length(positive_of(result)) && length(observed_classes(held$truth)) > 2) {
    say("", paste(
      "Sensitivity, specificity, the predictive values and calibration are about the positive",
      "class. The other measures are over all the classes: confint(positive = ) gives them for it."
    ))
  }
  if (!is.null(result[["by"]])) print_measures_by(result)
  if (nrow(result$confusion) <= 10) {
    say("", if (anyDuplicated(held$row)) "Rows, averaged over the times that each was held out:")
    print(round(confusion_of(held, once_each(held)), 1))
  }
}

decision_phrase <- function(decision) {
  if (is.character(decision)) {
    return(switch(decision,
      nearest = "the nearest prototype", median = "the median class", "the most probable class"
    ))
  }
  threshold <- signif(decision$threshold %||% 0, 3)
  if (threshold == Inf) {
    return(paste0("never ", quoted(decision$positive), ", as no threshold reaches the target"))
  }
  switch(decision$kind,
    weights = "the class weights", costs = "the class of least expected cost",
    coverage = paste0("a set that holds the true class for ", percent(decision$target), " of rows"),
    paste(quoted(decision$positive), "at a risk of", threshold, "or more")
  )
}

# A result's `measure`, with the class that it is about.
measure_label <- function(result) {
  about <- "positive" %in% measures[[result$measure]]$needs
  paste0(result$measure, if (about) paste(" for", quoted(result$positive)))
}
