#' Did the privileged columns help?
#'
#' Fits three models on the same splits: with the privileged columns, without them, and with their
#' rows shuffled within each class. The shuffled columns still carry the label, and still change
#' how the model is regularised, but say nothing about any one row. Only a model that beats both
#' others has gained from privileged information.
#'
#' Two more models put the result in context. The *ceiling* is the model with privileged columns
#' when it may also use them on the test rows, as with `predict(privileged = TRUE)`. If it does no
#' better than the model without them, they have little to give, whatever the transfer. The
#' *self-taught* model is fitted if the data have rows without a response. It learns from those rows
#' too, but their labels are estimated from the ordinary predictors alone. More rows can help
#' without any privileged column, so the model must then beat this control too.
#'
#' The result also shows what testing only some rows would bring. Where only some rows have
#' privileged values, the ceiling and that curve come from those, each weighted by the inverse of
#' its chance of being tested. [predict.lvq()] says what that assumes.
#'
#' With `tune`, the settings are tuned once in each split, without the privileged columns, and all
#' the models share them. So tuning cannot favour the transfer.
#'
#' Training sets overlap, so the splits' results are not independent. The intervals allow for that
#' with Nadeau and Bengio's corrected variance, which is conservative.
#'
#' @inheritParams lvq_resample
#' @param splits,tune,positive,decision As in [lvq_resample()].
#' @param measure `NULL` for accuracy, or MAE if the response is ordered; or as in [lvq_tune()].
#'   `"log_loss"` usually detects smaller gains.
#' @param level A number between 0 and 1: the intervals' confidence level.
#' @return A list of class `lvq_gain`, with
#'   * `estimates`: a named vector, the measure's mean over the splits for `with`, `without` and
#'     `shuffled`.
#'   * `differences`: a data frame with the `gain` over each control, positive where the privileged
#'     columns did better, and its `lower` and `upper` limits.
#'   * `helped`: whether both intervals, and that of `self_taught` if there is one, lie above 0.
#'   * `ceiling`: a named vector with the ceiling's `estimate`, and its `gain` over `without` with
#'     `lower` and `upper` limits. `NULL` if it could not be fitted.
#'   * `testing`: a data frame with the measure for each `share` of the rows that is tested, if they
#'     are `chosen` or `random`. Draw it with `plot(result, "testing")`.
#'   * `self_taught`: the self-taught model's `estimate`, and the `gain` of `with` over it, on the
#'     splits in which rows without a response taught. `NULL` if they did in fewer than two.
#'   * `verdict`: the result in words.
#'   * `applied`: the number of splits in which a transfer was applied. `transfer = "auto"` may
#'     apply none, and the gain in such a split is 0.
#'   * `by_split`, `measure`, `positive`, `level` and `failures`.
#' @seealso [plot.lvq_gain()], [lvq_learning_curve()]
#' @examples
#' set.seed(1)
#' lvq_gain(
#'   Species ~ Sepal.Length + Sepal.Width | Petal.Length + Petal.Width, iris,
#'   method = "gmlvq", transfer = "regression", splits = 3
#' )
#' @export
lvq_gain <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                     weights = NULL, subset = NULL, groups = NULL,
                     na.action = stats::na.pass, # nolint: object_name_linter.
                     splits = splits_kfold(5, repeats = 3), tune = FALSE, measure = NULL,
                     level = 0.95, positive = NULL, decision = NULL) {
  if (is_model(x)) {
    return(eval(call_from_fit(x, match.call(), names(formals())), parent.frame()))
  }
  arguments <- given_arguments(..., .others = names(formals()))
  check_share(level, "level")
  if (identical(arguments$transfer, "none")) {
    abort("argument", "With `transfer = \"none\"` there is no gain to test.")
  }
  study <- read_study(inputs_in_frame(), arguments, splits, tune, measure, positive, decision)
  check_has_privileged(study$raw)
  if ("transfer" %in% names(study$search$grid)) {
    abort("argument", "This tests one `transfer`, so the `grid` of `tune` cannot vary it.")
  }
  check_splits_for_interval(study)
  measure <- read_measure(study$asked, study$raw$y)
  gain_result(run_study(study, gain_judge(study, measure), "Comparing"), measure, level)
}

gain_result <- function(outcome, measure, level) {
  values <- function(arm, all = outcome$values) {
    vapply(unname(all), function(arms) optional(measure$value, arms[[arm]]) %||% NA, 1)
  }
  lead <- function(first, second) {
    corrected_interval(measure$sign * (second - first), outcome$splits, level)
  }
  by_split <- do.call(cbind, Map(values, c("with", "without", "shuffled")))
  limits <- apply(by_split[, -1, drop = FALSE], 2, lead, first = by_split[, "with"])
  differences <- data.frame(over = colnames(limits), t(limits), row.names = NULL)
  reference <- function(own, first, second) {
    if (sum(!is.na(own)) > 1) c(estimate = mean(own, na.rm = TRUE), lead(first, second))
  }
  tested <- lapply(outcome$values, `[[`, "tested")
  # The tested rows give the difference, and all the rows its start.
  ceiling <- by_split[, "without"] + values("informed", tested) - values("without", tested)
  ceiling <- reference(ceiling, ceiling, by_split[, "without"])
  own <- values("own")
  own <- reference(own, by_split[, "with"], own)
  reasons <- vapply(outcome$values, function(arms) reason_for_none(arms$with), "")
  helped <- isTRUE(all(c(differences$lower, own["lower"]) > 0))
  verdict <- c(
    if (!all(is.na(reasons))) no_transfer_sentence(reasons),
    if (anyNA(reasons)) gain_verdict(differences, own, ceiling),
    if (anyNA(reasons) && !helped && !measures[[measure$name]]$prob) sensitive_measure_hint
  )
  new_result(list(
    estimates = colMeans(by_split, na.rm = TRUE), differences = differences,
    helped = helped, verdict = paste(verdict, collapse = " "), by_split = by_split,
    measure = measure$name, level = level, failures = outcome$failures, ceiling = ceiling,
    testing = if (length(ceiling)) testing_table(Filter(length, tested), measure),
    self_taught = own, positive = measure$positive, applied = sum(is.na(reasons))
  ), "lvq_gain")
}

no_transfer_sentence <- function(reasons) {
  none <- sum(!is.na(reasons))
  if (none < length(reasons)) {
    return(paste0("In ", none, " of ", length(reasons), " splits, no transfer was applied."))
  }
  paste0(
    "No transfer was applied in any split, because ", commonest_reason(reasons), ". So the model ",
    "is the one without them, and there is no gain to test. To test one all the same, name it, as ",
    "in transfer = \"distil\"."
  )
}

sensitive_measure_hint <- paste(
  "The log loss is usually more sensitive, since it also sees changes in probability that leave",
  "the class alone: try measure = \"log_loss\"."
)

# The `differences`, with the control for unlabelled rows if there is one.
all_differences <- function(gain) {
  own <- gain$self_taught
  rbind(gain$differences, if (!is.null(own)) data.frame(over = "self-taught", t(own[-1])))
}

gain_verdict <- function(differences, own = NULL, ceiling = NULL) {
  clear <- differences$lower > 0
  if (clear[1] && isTRUE(own["lower"] <= 0)) {
    paste(
      "The rows without a response helped, but not clearly more than under a teacher on the",
      "ordinary columns alone, so the gain cannot be credited to the privileged columns."
    )
  } else if (all(clear)) {
    "The privileged columns helped: the model beat both the one without them and the shuffled one."
  } else if (clear[1]) {
    paste(
      "The transfer beat the model without it, but not clearly the shuffled control, so the gain",
      "cannot be credited to the privileged columns."
    )
  } else if (differences$upper[1] < 0) {
    "The privileged columns did harm: the model without them was clearly better."
  } else {
    paste(c(
      "There is no clear gain: the difference from the model without them could be chance.",
      optional(ceiling_verdict, ceiling, differences[1, ])
    ), collapse = " ")
  }
}

# The transfer has failed only if its interval rules out half of the gap to the ceiling.
ceiling_verdict <- function(ceiling, difference) {
  if (!isTRUE(ceiling[["lower"]] > 0)) {
    return(unclear_ceiling_sentence(ceiling))
  }
  closed <- c(difference$gain, difference$upper) / ceiling[["gain"]]
  if (closed[2] < 0.5) {
    return("As predictors they would clearly help, but the transfer did not carry that over.")
  }
  paste0(
    "As predictors they would clearly help",
    if (closed[1] > 0) paste(
      ", and the transfer seems to close", rough_percent(min(closed[1], 1)), "of that gap"
    ),
    ". There are too few labels to tell how much it carries."
  )
}

# Few splits give a wide interval, which is no evidence that there is nothing to gain.
unclear_ceiling_sentence <- function(ceiling) {
  if (isTRUE(ceiling["gain"] > -ceiling["lower"])) {
    "As predictors they seem to help, but these splits cannot confirm it. More repeats may."
  } else {
    "Even as predictors they would not clearly help."
  }
}

#' @export
print.lvq_gain <- function(x, ...) {
  cat(
    "Gain from privileged columns: ", measure_label(x), " over ", counted(
      nrow(x$by_split), "split"
    ),
    "\n\n", sep = ""
  )
  # The self-taught control may come from fewer splits, so only its paired difference is shown.
  print(round(c(x$estimates, ceiling = x$ceiling[["estimate"]]), 3))
  if (!identical(x[["applied"]], 0L)) {
    cat("\nGain over each control, with its ", 100 * x$level, "% interval:\n", sep = "")
    differences <- all_differences(x)
    print(cbind(differences[1], round(differences[-1], 3)), row.names = FALSE)
  }
  say("", x$verdict)
  if (!is.null(x[["testing"]])) {
    gain <- interval_text(c(as.list(x$ceiling[-1]), estimate = x$ceiling[["gain"]]), 3)
    say("", paste0(
      "If every new row were tested, the gain would be ", gain, ". ",
      if (isTRUE(x$ceiling[["lower"]] > 0)) testing_sentence(x$testing)
    ))
  }
  invisible(x)
}
