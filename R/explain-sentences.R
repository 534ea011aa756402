# What sets a subgroup apart, in a sentence, and the print of all the subgroups.

# Up to three variables, each by its most telling trait: the one that the model uses most, and those
# that differ most. `traits` has a list for each variable, and is named by them.
what_sets_apart <- function(set, traits, record) {
  if (all(is.nan(record$missing[set, ]))) {
    return("Too few to describe.")
  }
  error <- sqrt(1 / record$cases[set] + 1 / sum(record$cases[-set]))
  best <- Map(function(own, name) {
    found <- most_telling(own, set)
    run <- optional(run_trait, record$bins[[name]], name, set, record)
    # A run was picked among many, and a shift of the median is easier to read.
    apart <- abs(run$apart[set] %||% 0) - error
    if (isTRUE(apart > 1.3 * found$apart)) list(trait = list(run), apart = apart) else found
  }, traits, names(traits))
  apart <- vapply(best, `[[`, 1, "apart")
  clear <- which(apart >= max(0.2, 3 * error))
  if (!length(clear)) {
    return("Nothing sets it clearly apart.")
  }
  clear <- sort(utils::head(union(clear[1], clear[order(-apart[clear])]), 3))
  phrases <- vapply(best[clear], function(one) trait_phrase(one$trait[[1]], set), "")
  paste0(sub("^(.)", "\\U\\1", paste(phrases, collapse = "; "), perl = TRUE), ".")
}

most_telling <- function(traits, set) {
  apart <- vapply(traits, function(trait) trait$apart[set], 1)
  # Of several levels, the one that is commoner says more than the one that is rarer.
  kinds <- vapply(traits, `[[`, "", "kind")
  is_level <- kinds == "missing" | (kinds == "share" & sum(kinds == "share") > 1)
  apart <- ifelse(is_level, apart, abs(apart))
  list(trait = traits[which.max(apart)], apart = max(apart, 0, na.rm = TRUE))
}

# The share of a number's values in the run of its `bins` where a subgroup differs most.
run_trait <- function(bins, name, set, record) {
  below <- cbind(0, cumulative(bins$shares))
  runs <- which(upper.tri(diag(ncol(below))), arr.ind = TRUE)
  within <- below[, runs[, 2]] - below[, runs[, 1]]
  apart <- shares_apart(within[set, ], within[nrow(within), ], weight_shares(record)[set])
  # Of two sides of one cut, that which is commoner here.
  best <- which.max(abs(apart) + 1e-6 * apart)
  if (length(best)) {
    from <- runs[best, 1]
    to <- runs[best, 2] - 1
    is_outside <- apart[best] < 0 && !(bins$exact && from == to)
    label <- paste(name, run_text(bins, from, to, is_outside))
    share_trait(label, abs(is_outside - within[, best]), record, NULL)
  }
}

run_text <- function(bins, from, to, is_outside) {
  text <- value_text(as.double(bins$values), bins$values[0])
  if (is_outside) {
    paste("up to", text[from - 1], "or above", text[to])
  } else if (from == to && (bins$exact || from == 1)) {
    paste("=", text[to])
  } else if (from == 1) {
    paste("up to", text[to])
  } else if (to == length(text)) {
    paste("above", text[from - 1])
  } else {
    paste("from", text[from - !bins$exact], "to", text[to])
  }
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
  hidden <- !isTRUE(shift > (trait$upper - trait$lower)[both[2]] / 5)
  if (trait$kind == "mean" || (trait$kind == "median" && hidden)) {
    text <- paste0(c("mean ", ""), value_text(trait$mean[both], trait$shape))
  }
  paste0(words[1 + higher], " ", trait$label, " (", text[1], ", all rows ", text[2], ")")
}

#' @export
print.lvq_subgroups <- function(x, ...) {
  if (!has_current_record(x)) {
    return(print(without_record(x)))
  }
  record <- attr(x, "record")
  sets <- shown_subgroups(record)
  ranked <- utils::head(record$ranked, 2 * limits$shown_variables)
  traits <- lapply(ranked, variable_traits, record)
  names(traits) <- record$variable[vapply(ranked, `[`, 1, 1)]
  groups <- optional(function(all) paste(" from", vapply(all, counted, "", "group")), record$groups)
  is_counted <- identical(record[["weighting"]], "counts")
  sizes <- if (is_counted) round(utils::head(record$weight, -1)) else record$rows
  unit <- if (is_counted) "case" else "row"
  say(paste0(
    counted(sum(record$rows > 0), "subgroup"), " of ", counted(sum(sizes), unit),
    groups[length(groups)],
    ". Each holds one class of ", ticked(record$response), ". What sets each apart:"
  ), "")
  print_fields(stats::setNames(
    paste0(
      vapply(sizes[sets], counted, "", unit), groups[sets], " (",
      rough_percent(weight_shares(record)[sets]),
      if (is_weighted(record) && !is_counted) " by weight", "). ",
      vapply(sets, what_sets_apart, "", traits, record)
    ),
    shortened(record$names[sets], 24)
  ))
  print_first_table(record, utils::head(traits, limits$shown_variables), sets)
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
