# From raw data and a user's arguments to a fit.

#' @inheritParams fit_as_given
#' @noRd
fit_model <- function(raw, arguments, link = "full", record = TRUE) {
  if (!sizes_itself(arguments)) {
    return(fit_as_given(raw, arguments, link, record))
  }
  # Reading the rows may have something to say, which `quietly()` below would silence.
  force(raw)
  # The choices are made in memory, and so on the sample of a stream.
  rows <- in_canonical_order(data_rows(raw, seq_along(raw$y)))
  setup <- quietly(read_setup(rows, arguments))
  if (record) note_time(expected_time(setup$encoded, setup$spec), limits$ladder_fits)
  choice <- quietly(settle_transfer(new_teachers(setup$encoded, setup$spec), setup$spec, record))
  settled <- replace(arguments, "transfer", list(choice$transfer %||% setup$spec$transfer))
  size <- choose_size(with_fixed_levels(rows, setup), settled, setup)
  if (is.null(raw$stream)) raw <- rows
  table <- ladder_size(raw, setup$design)
  fit <- fit_as_given(
    raw, rung_arguments(size$rung, arguments, table, size$tolerance), link, record,
    list(transfer = choice, temperature = size$temperature)
  )
  if (!is.null(arguments$prototypes) && length(fit$model$class) < sum(setup$spec$prototypes)) {
    fit$training$fewer <- TRUE
    inform("prototypes", "Used fewer prototypes than asked: the others coincided or had no rows.")
  }
  if (size$record$outcome == "untested") inform("prototypes", untested_sentence)
  replace(fit, "size", list(size$record))
}

untested_sentence <- paste(
  "The rows of a class, or their groups, are too few to hold some out. So this is the smallest",
  "model, and its probabilities are not calibrated."
)

# The rows in an order that comes from their values, so that the order in which they were given
# decides no fold and no sample.
in_canonical_order <- function(raw) {
  # Not the memo's design, whose remarks are still to be made.
  design <- c(quietly(learn_design(raw$ordinary, raw$frame, raw$env)), wide = TRUE)
  sorted <- function(rows, ...) {
    x <- quietly(encode(design, rows$frame))
    spread <- signif(core_summary(x, rep(1, n_rows(x)))$deviation, 4)
    mixture <- cbind(sin(seq_along(spread)) / ifelse(spread > 0, spread, Inf))
    keys <- core_project(as_table(table_cells(x)), mixture)
    data_rows(rows, order(keys, core_missing_by_row(x), ..., rows$weights))
  }
  # Trouble with these rows is reported when they are encoded to teach.
  others <- tryCatch(optional(sorted, raw$unlabelled), lvq_error = function(error) raw$unlabelled)
  replace(sorted(raw, raw$y), c("unlabelled", "memo"), list(others, NULL))
}
