# The changes in one predictor at a time whose effects lvq_effects() measures.

#' @param fit A fit.
#' @param raw Its raw data.
#' @return A list with the `settings`, each a predictor's `name` and one `value` of it; the `table`
#'   of contrasts, each with its `term`, its `start` and `end` as text, the places of the settings
#'   that it goes `from` and `to`, and its `least_support()`; and the places of the `rows` over
#'   which they are averaged, with the `factors` on their weights.
#' @noRd
read_contrasts <- function(fit, raw) {
  design <- fit$design
  profile <- profile_of(fit, NULL)
  inputs <- union(described_by(design, ranked_columns(fit)), described_by(design))
  columns <- frame_columns(described_frame(design, raw$frame), inputs)
  check_profiled(inputs, fit, profile, "Fit its columns one by one.")
  values <- Map(contrasted_values, inputs, columns, list(profile), list(raw$weights))
  values <- values[lengths(values) > 1]
  first <- cumsum(lengths(values)) - lengths(values) + 1
  table <- do.call(rbind, Map(function(name, own, first) {
    text <- if (is.character(own)) own else value_text(as.double(own), own[0])
    data.frame(
      term = name, start = text[1], end = text[-1], from = first, to = first + seq_along(own[-1]),
      support = least_support(own, plain_values(columns[[name]]), raw)
    )
  }, names(values), values, unname(first)))
  settings <- unlist(Map(function(name, own) {
    lapply(seq_along(own), function(i) list(name = name, value = own[i]))
  }, names(values), values), recursive = FALSE, use.names = FALSE)
  cells <- length(settings) * as.double(length(design$columns))
  most <- min(limits$summary_rows, max(limits$least_contrast_rows, limits$contrast_cells %/% cells))
  sample <- weighted_sample(raw$weights[order(raw$y)], most)
  rows <- order(raw$y)[sample$rows]
  check_memory(
    4 * cells * length(rows), "The table of effects", "Choose the terms with `lvq_select()` first"
  )
  list(
    settings = settings, table = `rownames<-`(table, NULL), rows = rows,
    factors = sample$weights / raw$weights[rows]
  )
}

# For each contrast, the rows or groups that have its rarer level. Quartiles have rows enough.
least_support <- function(levels, values, raw) {
  if (!is.character(levels) && length(unique(values[!is.na(values)])) > length(levels)) {
    return(Inf)
  }
  counts <- vapply(
    seq_along(levels), function(i) evidence_count(raw, which(values == levels[i])), 1
  )
  pmin(counts[1], counts[-1])
}

# The value to start from, and then those to go to.
contrasted_values <- function(name, values, profile, weights) {
  choice <- profile$choices[[name]]$values
  if (is.character(choice) || length(choice) %in% seq_len(limits$contrast_levels)) {
    return(choice)
  }
  values <- plain_values(values)
  numbers <- as.double(values)
  middle <- function(kept, shares) {
    column_quantiles(as_table(numbers[kept]), weights[kept], shares)[seq_along(shares)]
  }
  ends <- middle(TRUE, c(0.25, 0.75))
  if (anyNA(ends)) {
    return(NULL)
  }
  # Where one value fills the middle half, the change is between it and the median of the others.
  others <- which(numbers != ends[1])
  if (ends[1] == ends[2] && length(others)) {
    above <- others[numbers[others] > ends[1]]
    others <- if (2 * length(above) >= length(others)) above else setdiff(others, above)
    ends <- sort(c(ends[1], middle(others, 0.5)))
  }
  # A term such as factor(k) knows only the values that occur, and two values have nothing between.
  known <- unique(numbers[!is.na(numbers)])
  if (length(known) == 2) ends <- range(known)
  if (length(choice)) ends <- vapply(ends, function(end) known[which.min(abs(known - end))], 1)
  in_shape(unique(ends), unname(values[0]))
}

# The rows once for each setting.
contrast_table <- function(contrasts, raw, fit) {
  rows <- plain_inputs(frame_rows(raw$frame, contrasts$rows), fit$design)
  frames <- lapply(contrasts$settings, function(setting) {
    set <- replace(rows, setting$name, list(rep(setting$value, nrow(rows))))
    plain_inputs(described_frame(fit$design, set), fit$design)
  })
  suppressWarnings(encode(fit$design, pool(frames)))
}

#' A matrix with one row a contrast and one column a class, or for ordered ones also a cut
#' @param fit A fit.
#' @param x A table from `contrast_table()`.
#' @param contrasts A list from `read_contrasts()`.
#' @param weights A numeric vector, for all the rows.
#' @noRd
mean_changes <- function(fit, x, contrasts, weights) {
  shares <- proportions(weights[contrasts$rows] * contrasts$factors)
  probabilities <- predict_probabilities(fit, model_rows(x, fit))
  means <- matrix(shares %*% matrix(probabilities, length(shares)), ncol = ncol(probabilities))
  changes <- means[contrasts$table$to, , drop = FALSE] - means[contrasts$table$from, , drop = FALSE]
  cuts <- seq_len(if (has_cuts(fit$response)) ncol(changes) - 1 else 0)
  cbind(changes, -cumulative(changes)[, cuts, drop = FALSE])
}

has_cuts <- function(response) response$ordered && length(response$levels) > 2

# A level may itself be called "2 or higher".
cut_classes <- function(levels) {
  cuts <- paste(levels[-1], "or higher")
  if (any(cuts %in% levels)) paste0("(", levels[-1], ") or higher") else cuts
}

effect_classes <- function(response) {
  c(response$levels, if (has_cuts(response)) cut_classes(response$levels))
}
