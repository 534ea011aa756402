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
    apart = against_the_rest((means - means[all]) / record$spread[at], record)
  )
}

# Shares are compared on Cohen's arcsine scale, on which a rare level is not blown up.
share_trait <- function(label, shares, record, column) {
  shares <- pmin(pmax(round(shares, 12), 0), 1)
  all <- length(shares)
  rest <- shares - against_the_rest(shares - shares[all], record)
  angle <- function(share) 2 * asin(sqrt(pmin(pmax(share, 0), 1)))
  list(
    label = label, kind = "share", column = column, value = shares,
    apart = angle(shares) - angle(rest)
  )
}

is_share <- function(trait) trait$kind %in% c("share", "missing")

# From each subgroup's difference from all the rows to that from the others.
against_the_rest <- function(differences, record) differences / (1 - weight_shares(record))

weight_shares <- function(record) record$weight / utils::tail(record$weight, 1)

value_text <- function(values, shape = NULL, ...) {
  values <- in_shape(values, shape)
  if (!is.numeric(values)) {
    return(format(if (inherits(values, "difftime")) signif(values, 3) else values, trim = TRUE))
  }
  number_text(values, ...)
}

# The largest that have rows, each class's largest before any second, in their own order.
shown_subgroups <- function(record, most = limits$shown_subgroups) {
  weight <- utils::head(record$weight, -1)
  place <- stats::ave(-weight, record$class, FUN = function(own) rank(own, TRUE, "first"))
  sort(utils::head(order(weight == 0, place > 1, -weight), min(most, sum(weight > 0))))
}

# Up to three variables, each by its most telling trait. `traits` has a list for each variable.
what_sets_apart <- function(set, traits, record) {
  if (all(is.nan(record$missing[set, ]))) {
    return("Too few to describe.")
  }
  cases <- record$cases
  size <- 1 / (1 / cases[set] + 1 / sum(cases[-set]))
  best <- lapply(traits, function(own) {
    apart <- vapply(own, function(trait) trait$apart[set], 1)
    # Of several levels, the one that is commoner says more than the one that is rarer.
    kinds <- vapply(own, `[[`, "", "kind")
    is_level <- kinds == "missing" | (kinds == "share" & sum(kinds == "share") > 1)
    apart <- ifelse(is_level, apart, abs(apart))
    list(trait = own[which.max(apart)], apart = max(apart, 0, na.rm = TRUE))
  })
  apart <- vapply(best, `[[`, 1, "apart")
  clear <- utils::head(order(-apart), min(3, sum(apart >= max(0.2, 3 / sqrt(size)))))
  if (!length(clear)) {
    return("Nothing sets it clearly apart.")
  }
  phrases <- vapply(best[clear], function(one) trait_phrase(one$trait[[1]], set), "")
  paste0(sub("^(.)", "\\U\\1", paste(phrases, collapse = "; "), perl = TRUE), ".")
}

trait_phrase <- function(trait, set) {
  both <- c(set, length(trait$value))
  higher <- trait$apart[set] > 0
  words <- c("lower", "higher")
  if (inherits(trait$shape, c("Date", "POSIXct"))) words <- c("earlier", "later")
  if (is_share(trait)) words <- c("less often", "more often")
  values <- trait$value[both]
  text <- if (is_share(trait)) rough_percent(values) else value_text(values, trait$shape)
  # Medians may hide a shift in the tail.
  shift <- (values[1] - values[2]) * if (higher) 1 else -1
  hidden <- !isTRUE(shift > (trait$upper - trait$lower)[both[2]] / 20)
  if (trait$kind == "mean" || (trait$kind == "median" && hidden)) {
    text <- paste0(c("mean ", ""), value_text(trait$mean[both], trait$shape))
  }
  paste0(words[1 + higher], " ", trait$label, " (", text[1], ", all rows ", text[2], ")")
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

#' @export
print.lvq_subgroups <- function(x, ...) {
  if (!has_current_record(x)) {
    return(print(without_record(x)))
  }
  record <- attr(x, "record")
  sets <- shown_subgroups(record)
  traits <- lapply(utils::head(record$ranked, 2 * limits$shown_variables), variable_traits, record)
  is_counted <- identical(record[["weighting"]], "counts")
  sizes <- if (is_counted) round(utils::head(record$weight, -1)) else record$rows
  unit <- if (is_counted) "case" else "row"
  say(paste0(
    counted(sum(record$rows > 0), "subgroup"), " of ", counted(sum(sizes), unit),
    ". Each holds one class of ", ticked(record$response), ". What sets each apart:"
  ), "")
  print_fields(stats::setNames(
    paste0(
      vapply(sizes[sets], counted, "", unit), " (", rough_percent(weight_shares(record)[sets]),
      if (is_weighted(record) && !is_counted) " by weight", "). ",
      vapply(sets, what_sets_apart, "", traits, record)
    ),
    shortened(record$names[sets], 24)
  ))
  print_first_table(record, utils::head(traits, limits$shown_variables), sets)
  others <- sum(record$rows > 0) - length(sets)
  if (others) say("", paste0("tidy() also has ", counted(others, "smaller subgroup"), "."))
  if (anyDuplicated(record$class)) {
    say("", paste(
      "The subgroups of one class were formed to differ from each other, and would do so even on",
      "noise. They show kinds of rows, and not what raises a risk: lvq_effects() shows that."
    ))
  }
  invisible(x)
}

is_weighted <- function(record) !isTRUE(all.equal(record$weight, c(record$rows, sum(record$rows))))

print_first_table <- function(record, traits, sets) {
  if (!length(traits)) {
    return(say("", "The model uses none of the variables."))
  }
  variables <- length(unique(record$variable[!is_matrix_measure(record)])) +
    sum(is_matrix_measure(record))
  is_cut <- any(vapply(traits, function(own) sum(vapply(own, `[[`, "", "kind") == "share"), 1) > 8)
  say("", paste0(
    "Medians [quartiles] and shares, for ",
    if (length(traits) < variables) paste(length(traits), "of "), counted(variables, "variable"),
    " in order of their ", ranking_name, if (is_cut) ", with the 8 levels that differ most", ":"
  ), "")
  traits <- unlist(lapply(traits, telling_traits, sets, 8), recursive = FALSE)
  cells <- t(
    vapply(traits, trait_cells, character(length(sets) + 1), c(sets, length(record$weight)))
  )
  dimnames(cells) <- list(
    shortened(vapply(traits, `[[`, "", "label"), getOption("width") %/% 2),
    c(shortened(record$names[sets], 20), "All")
  )
  print(cells, quote = FALSE, right = TRUE)
}
