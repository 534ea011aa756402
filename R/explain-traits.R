# Subgroups in words. A trait is one thing that can be said of each: a number's median, or the share
# of the rows that have a level or lack a value.

#' @param at An integer vector: the places of one variable's measures.
#' @param record A list from `subgroup_record()`.
#' @return A list of traits. Each has its `label`; its `kind`, which is `"median"`, `"mean"`,
#'   `"share"` or `"missing"`; its `value` and how far it lies `apart` in each subgroup and then in
#'   all the rows; and the `column` of a design that would hold it.
#' @noRd
variable_traits <- function(at, record) {
  name <- record$variable[at[1]]
  is_matrix <- is_matrix_measure(record, at[1])
  if (is_matrix) name <- paste0(name, record$level[at])
  traits <- if (is_matrix || is.na(record$level[at[1]])) {
    list(number_trait(name, at, record))
  } else {
    lapply(at[which(utils::tail(record$mean[, at, drop = FALSE], 1) > 0)], function(j) {
      level <- record$level[j]
      share_trait(paste(name, "=", level), record$mean[, j], record, paste0(name, "=", level))
    })
  }
  missing <- record$missing[, at[1]]
  if (utils::tail(missing, 1) < 0.005) {
    return(traits)
  }
  lacking <- share_trait(paste(name, "missing"), missing, record, paste0("is.na(", name, ")"))
  c(traits, list(replace(lacking, "kind", "missing")))
}

number_trait <- function(name, at, record) {
  means <- record$mean[, at]
  all <- length(means)
  ends <- record$ranges[, at]
  shape <- record$shapes[[record$variable[at]]]
  # Only a column of two values has this much variance.
  if (isTRUE(record$spread[at]^2 > (1 - 1e-9) * prod(abs(ends - means[all])) && diff(ends) > 0)) {
    label <- paste(name, "=", value_text(ends, shape)[2])
    column <- if (identical(ends, c(0, 1))) name
    return(share_trait(label, (means - ends[1]) / diff(ends), record, column))
  }
  has_median <- !is.na(record$median[all, at])
  list(
    label = name, kind = if (has_median) "median" else "mean", column = name, shape = shape,
    value = if (has_median) record$median[, at] else means, mean = means,
    lower = record$lower[, at], upper = record$upper[, at],
    apart = (means - means[all]) / record$spread[at] / (1 - weight_shares(record))
  )
}

# Shares are compared on Cohen's arcsine scale, on which a rare level is not blown up.
share_trait <- function(label, shares, record, column) {
  shares <- pmin(pmax(round(shares, 12), 0), 1)
  apart <- shares_apart(shares, utils::tail(shares, 1), weight_shares(record))
  list(label = label, kind = "share", column = column, value = shares, apart = apart)
}

# How far the `own` shares of a set that is a `part` of all the rows lie from those of the others.
shares_apart <- function(own, all, part) {
  angle <- function(share) 2 * asin(sqrt(pmin(pmax(share, 0), 1)))
  angle(own) - angle(own - (own - all) / (1 - part))
}

is_share <- function(trait) trait$kind %in% c("share", "missing")

weight_shares <- function(record) record$weight / utils::tail(record$weight, 1)

value_text <- function(values, shape = NULL, ...) {
  values <- in_shape(values, shape)
  if (!is.numeric(values)) {
    return(format(if (inherits(values, "difftime")) signif(values, 3) else values, trim = TRUE))
  }
  number_text(values, ...)
}

# Those that have rows, in their own order. If not all have room, the classes take turns.
shown_subgroups <- function(record, most = Inf) {
  weight <- utils::head(record$weight, -1)
  place <- stats::ave(-weight, record$class, FUN = function(own) rank(own, TRUE, "first"))
  sort(utils::head(order(weight == 0, place, -weight), min(most, sum(weight > 0))))
}

#' A variable's levels that differ most between some subgroups, and its other traits
#' @param traits A list from `variable_traits()`.
#' @param sets An integer vector: the subgroups.
#' @param most A whole number: the levels to keep. Of two, only the second is.
#' @noRd
telling_traits <- function(traits, sets, most) {
  is_level <- which(vapply(traits, `[[`, "", "kind") == "share")
  spread <- vapply(traits[is_level], function(trait) {
    diff(range(trait$value[c(sets, length(trait$value))], na.rm = TRUE))
  }, 1)
  kept <- if (length(is_level) == 2) 2 else utils::head(order(-spread), most)
  traits[setdiff(seq_along(traits), is_level[-kept])]
}

trait_cells <- function(trait, sets) {
  gap <- if (trait$kind == "median") (trait$upper - trait$lower)[sets] / 2 else NA
  text <- function(name) value_text(trait[[name]][sets], trait$shape, gap)
  cells <- switch(trait$kind,
    median = if (inherits(trait$shape, c("Date", "POSIXct", "difftime"))) {
      text("value")
    } else {
      paste0(text("value"), " [", text("lower"), ", ", text("upper"), "]")
    },
    mean = paste("mean", text("value")),
    rough_percent(replace(trait$value[sets], is.na(trait$value[sets]), 0))
  )
  replace(cells, is.na(trait$value[sets]), "-")
}
