# From raw data and a user's arguments to a fit.

#' @inheritParams read_setup
#' @inheritParams fit_as_given
#' @noRd
fit_model <- function(raw, arguments, link = "full", record = TRUE, design = NULL) {
  if (!sizes_itself(arguments)) {
    return(fit_as_given(read_setup(raw, arguments, design), link, record))
  }
  design <- design %||% ordinary_design(raw)
  # The choices are made in memory, and so on the sample of a stream.
  rows <- in_canonical_order(data_rows(raw, seq_along(raw$y)), design)
  if (!isFALSE(raw$stream$whole)) raw <- rows
  fit <- with_own_seed({
    found <- quietly(search_model(rows, arguments, design))
    setup <- read_setup(raw, found$arguments, design)
    fit_as_given(setup, link, record, found)
  })
  asked <- if (length(arguments$prototypes)) sum(setup$spec$prototypes) else 0
  if (record && length(fit$model$class) < asked) {
    fit$training$fewer <- TRUE
    inform("prototypes", "Used fewer prototypes than asked: the others had too few rows.")
  }
  if (found$record$outcome == "untested") inform("prototypes", untested_sentence)
  fit
}

untested_sentence <- paste(
  "The rows of a class, or their groups, are too few to hold some out. So this is the smallest",
  "model, and its probabilities are not calibrated."
)

# The rows in an order that comes from their values, so that no fold and no sample follows the order
# in which rows, columns or levels were given.
in_canonical_order <- function(raw, design) {
  design$wide <- TRUE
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
