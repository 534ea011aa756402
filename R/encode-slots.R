# A variable's values fall into slots, as src/lvq/data/slots.h describes. A number has one for each
# knot, a factor one for each level, and each has a last one for its missing values.

# For each column that is a level's indicator, its term. Any other column is a number, and has NA.
factor_terms <- function(design) {
  factors <- names(Filter(function(kind) isFALSE(kind$ranked), design$kinds))
  is_factor <- unlist(by_term(design, as.list(design$variables %in% factors), `&`))
  stats::setNames(ifelse(is_factor[design$term], design$term, NA), design$columns)
}

variable_count <- function(terms) sum(!duplicated(terms, incomparables = NA))

#' The columns by how much their class means differ, and then by name
#'
#' Whatever follows this order does not depend on that of the user's columns or levels.
#' @param data Encoded data.
#' @param summary A list from `core_summary()`, of their table.
#' @param names A character vector.
#' @noRd
telling_order <- function(data, summary, names) {
  sums <- class_sums(data$x, data$y, data$weights)
  apart <- (t(sums$sums / sums$observed) - summary$mean) / summary$deviation
  between <- rowSums(t(sums$observed) * apart^2, na.rm = TRUE) / sum(data$weights)
  order(-round(between, 9), enc2utf8(names), method = "radix")
}

# The same for the classes that have rows.
class_order <- function(y, totals) {
  seen <- which(totals > 0)
  if (is.ordered(y)) {
    return(seen)
  }
  seen[order(-signif(totals[seen], 9), enc2utf8(levels(y)[seen]), method = "radix")]
}

#' The slots of a table's variables that vary
#' @param data Encoded data.
#' @param summary A list from `table_summary()`.
#' @param terms A vector from `factor_terms()`.
#' @return A list with each slot's column in `columns`, its value in `knots` or `NA`, and how many
#'   slots come before each variable in `starts`. Those of the first `between` variables are fewer
#'   than their values.
#' @noRd
learn_slots <- function(data, summary, terms) {
  varies <- summary$deviation > 0 | summary$count %in% seq_len(max(summary$count) - 1)
  columns <- telling_order(data, summary, names(terms))
  columns <- columns[varies[columns] & (is.na(terms) | summary$nonzero > 0)[columns]]
  if (!length(columns)) abort("data", "No predictor varies: each is constant or missing.")
  numbers <- columns[is.na(terms[columns])]
  found <- if (length(numbers)) number_knots(data, numbers)
  first <- order(as.logical(found$exact))
  levels <- unname(split(columns, factor(terms[columns], unique(terms[columns]))))
  knots <- c(found$knots[first], lapply(levels, `*`, NA_real_))
  columns <- c(Map(rep, numbers[first], lengths(found$knots[first])), levels)
  list(
    starts = c(0L, cumsum(lengths(knots) + 1L)), between = sum(!as.logical(found$exact)),
    columns = unlist(lapply(columns, function(own) c(own, own[1]))),
    knots = unlist(lapply(knots, c, NA_real_))
  )
}

# A knot should have a few rows of its own. The outer ones are the ends of the column's range.
number_knots <- function(data, columns) {
  sample <- weighted_sample(data$weights, limits$knot_rows)
  x <- table_columns(table_rows(data$x, sample$rows), columns)
  found <- core_knots(x, sample$weights, min(max(total_weight(data) %/% 8, 8), 64))
  ends <- asplit(table_ranges(data)[, columns, drop = FALSE], 2)
  found$knots <- Map(function(own, ends) unique(c(ends[1], own, ends[2])), found$knots, ends)
  found
}

# Each slot's variable.
slot_owners <- function(slots) rep(seq_along(slots$starts[-1]), diff(slots$starts))

slot_weights <- function(data, slots) core_slot_weights(data$x, slots, data$weights)

# The rows among a model's prototypes, where `x` is from `model_rows()`.
model_points <- function(model, x) {
  if (has_shapes(model)) as_table(core_look_up(x, model$shapes)) else x
}

is_number_shape <- function(slots) !is.na(slots$knots[utils::head(slots$starts, -1) + 1])
