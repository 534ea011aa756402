# From raw data and a user's arguments to a fit.

#' @inheritParams read_setup
#' @inheritParams fit_as_given
#' @param informed A flag: is the fit to use privileged values at prediction?
#' @noRd
fit_model <- function(raw, arguments, link = "full", record = TRUE, design = NULL,
                      informed = record) {
  earlier <- continued_fit(arguments)
  if (!is.null(earlier)) {
    return(continue_fit(earlier, raw, arguments))
  }
  fit_by <- if (sizes_itself(arguments)) fit_after_search else fit_without_search
  fit_by(raw, arguments, link, record, design, informed && !is.null(raw$privileged))
}

fit_after_search <- function(raw, arguments, link, record, design, informed) {
  design <- design %||% ordinary_design(raw)
  # The choices are made in memory, and so on the sample of a stream.
  rows <- in_canonical_order(data_rows(raw, seq_along(raw$y)), design)
  if (!isFALSE(raw$stream$whole)) raw <- rows
  fit <- with_own_seed({
    found <- quietly(search_model(rows, arguments, design))
    setup <- read_setup(raw, found$arguments, design)
    fit_as_given(setup, link, record, found)
  })
  if (informed) fit <- with_informed(fit, rows, searched, found)
  fit$spec$given <- arguments[!names(arguments) %in% c("start", "transfer")]
  asked <- if (length(arguments$prototypes)) sum(setup$spec$prototypes) else 0
  if (record && length(fit$model$class) < asked) {
    fit$training$fewer <- TRUE
    inform("prototypes", "Used fewer prototypes than asked: the others had too few rows.")
  }
  if (found$record$outcome == "untested") inform("prototypes", untested_sentence)
  fit
}

fit_without_search <- function(raw, arguments, link, record, design, informed) {
  setup <- read_setup(raw, arguments, design)
  fit <- fit_as_given(setup, link, record)
  if (!informed) {
    return(fit)
  }
  rows <- data_rows(with_fixed_levels(setup), seq_along(setup$raw$y))
  with_informed(fit, in_canonical_order(rows, fit$design), refitted, arguments)
}

# `held` gives some rows' probabilities from models that did not learn from them. The ordinary fit
# stands even if the privileged columns are unusable.
with_informed <- function(fit, raw, held, ...) {
  ordinary <- function(folds) {
    prob <- predict_probabilities(fit, model_rows(encode(fit$design, raw$frame), fit))
    # The cases of a table of counts are too alike to be overfitted.
    if (raw$tabulated) prob else held(prob, folds, raw, ...)
  }
  raw$unlabelled <- NULL
  informed <- tryCatch(
    with_own_seed(quietly(learn_informed(fit, raw, ordinary))),
    lvq_error = function(error) list(outcome = "failed", reason = conditionMessage(error))
  )
  replace(fit, "informed", list(informed))
}

# A search has held out all the rows of a small table. On a large one, the model hardly overfits.
searched <- function(prob, folds, raw, found) {
  at <- match(found$rows, raw$row)
  if (length(at)) prob[at, ] <- found$probabilities
  prob
}

refitted <- function(prob, folds, raw, arguments) {
  arguments$transfer <- "none"
  arguments$control <- replace(read_control(arguments$control), "progress", FALSE)
  units <- raw$groups %||% raw$row
  for (test in folds) {
    fold <- new_fold(raw, list(train = which(!units %in% units[test]), test = test))
    found <- hold_out(fold, function(train, test) {
      fit <- fit_as_given(read_setup(train, arguments), "quick", FALSE)
      predict_probabilities(fit, model_rows(encode(fit$design, test$frame), fit))
    })
    prob[test, ] <- found$value %||% prob[test, ]
  }
  prob
}

untested_sentence <- paste(
  "The rows of a class, or their groups, are too few to hold some out. So this is the smallest",
  "model, and its probabilities are not calibrated."
)

# The rows in an order that comes from their values, so that no fold and no sample follows the order
# in which rows, columns or levels were given.
in_canonical_order <- function(raw, design) {
  design <- with_cells(design)
  x <- quietly(encode(design, raw$frame))
  summary <- core_summary(x, raw$weights)
  places <- order(
    telling_order(list(x = x, y = raw$y, weights = raw$weights), summary, design$columns)
  )
  mixture <- cbind(sin(places) / ifelse(summary$deviation > 0, summary$deviation, Inf))
  sorted <- function(rows, x, ...) {
    keys <- core_project(as_table(table_cells(x)), mixture)
    data_rows(rows, order(keys, core_missing_by_row(x), ..., rows$weights))
  }
  # Trouble with these rows is reported when they are encoded to teach.
  others <- tryCatch(
    optional(sorted, raw$unlabelled, quietly(encode(design, raw$unlabelled$frame))),
    lvq_error = function(error) raw$unlabelled
  )
  classes <- match(as.integer(raw$y), class_order(raw$y, class_totals(raw$y, raw$weights)))
  replace(sorted(raw, x, classes), "unlabelled", list(others))
}
