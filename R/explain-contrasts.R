# The changes in one predictor at a time whose effects lvq_effects() measures.

#' @param fit A fit.
#' @param raw Its raw data.
#' @return A list with the places of the `rows` over which effects are averaged, their `shares`, and
#'   how many they are `worth`. Each of the `inputs` has the design's `columns` that it changes, and
#'   a table `x` with those rows once for each of its settings. The `table` has each contrast's
#'   `term`, its `start` and `end` as text, the places of the settings that it goes `from` and `to`,
#'   and the `support` of the rarer. Its `sides` are the rows that have each, or `NULL` for
#'   quartiles.
#' @noRd
read_contrasts <- function(fit, raw) {
  design <- fit$design
  names <- union(described_by(design, ranked_columns(fit)), described_by(design))
  check_profiled(names, fit, profile_of(fit, NULL), "Fit its columns one by one.")
  frame <- described_frame(design, raw$frame)
  ladders <- Filter(length, sapply(names, input_ladders, frame, fit, raw, simplify = FALSE))
  all <- unlist(ladders, recursive = FALSE, use.names = FALSE)
  sizes <- lengths(lapply(all, `[[`, "values"))
  table <- do.call(rbind, Map(function(ladder, term, first) {
    later <- seq_along(ladder$labels)[-1]
    counts <- vapply(ladder$rows, evidence_count, 1, raw = raw)
    new_frame(list(
      term = rep(term, length(later)), start = ladder$labels[0 * later + 1],
      end = ladder$labels[later], from = 0 * later + first, to = first + later - 1,
      support = if (length(counts)) pmin(counts[1], counts[-1]) else Inf
    ), length(later))
  }, all, rep(names(ladders), lengths(ladders)), cumsum(sizes) - sizes + 1))
  sides <- lapply(all, function(ladder) {
    lapply(seq_along(ladder$labels)[-1], function(to) ladder$rows[c(1, to)])
  })
  cells <- sum(sizes) * as.double(length(design$columns))
  most <- min(limits$summary_rows, max(limits$least_contrast_rows, limits$contrast_cells %/% cells))
  sample <- weighted_sample(raw$weights[order(raw$y)], most)
  rows <- order(raw$y)[sample$rows]
  check_memory(
    4 * cells * length(rows), "The table of effects", "Choose the terms with `lvq_select()` first"
  )
  list(
    inputs = set_inputs(ladders, plain_inputs(frame_rows(frame, rows), design), design),
    table = `rownames<-`(table, NULL), sides = unlist(sides, recursive = FALSE), rows = rows,
    shares = proportions(sample$weights),
    worth = min(evidence_count(raw), sum(raw$weights), if (length(rows) < length(raw$y)) most)
  )
}

# A ladder has some `values` of an input with their `labels`, and the effects go from the first to
# each of the others. Unless those are quartiles, it has the `rows` that each stands for.
new_ladder <- function(values, cells = NULL, labels = NULL) {
  if (length(values) > 1) {
    text <- if (is.character(values)) values else value_text(as.double(values), values[0])
    list(
      values = values, labels = labels %||% text,
      rows = optional(function(cells) unname(split(seq_along(cells), cells)), cells)
    )
  }
}

input_ladders <- function(name, frame, fit, raw) {
  values <- plain_values(frame_columns(frame, name)[[1]])
  levels <- fit$training$profile$choices[[name]]$values
  if (is.character(levels)) {
    cells <- match_labels(values, levels)
    ladders <- list(new_ladder(levels, cells))
    is_missing <- is.na(cells)
    middle <- levels[1]
  } else {
    ladders <- number_ladders(name, values, frame, fit$design, raw$weights)
    is_missing <- is.na(values)
    middle <- values[middle_row(which(!is_missing), values, raw$weights)]
  }
  if (!all(is_missing) && evidence_count(raw, is_missing) >= limits$least_level_rows) {
    gap <- new_ladder(unname(middle[1:2]), is_missing)
    ladders <- c(ladders, list(replace(gap, "labels", list(c(gap$labels[1], "missing")))))
  }
  Filter(length, ladders)
}

# Among some `rows`, the one that has the median value.
middle_row <- function(rows, values, weights) {
  rows <- rows[order(values[rows])]
  rows[which(cumsum(weights[rows]) >= sum(weights[rows]) / 2)[1]]
}

# A term such as factor(k), cut(age, 3) or I(age >= 70) takes a number in steps.
number_ladders <- function(name, values, frame, design, weights) {
  reading <- Filter(function(call) name %in% all.vars(call), design$calls)
  alone <- Filter(function(call) identical(intersect(all.vars(call), design$needs), name), reading)
  results <- Map(function(call, term) {
    suppressWarnings(evaluate_call(call, term, call_inputs(design, frame), design$env))
  }, alone, names(alone))
  steps <- Filter(function(own) is.logical(own) || input_type(own) == "categories", results)
  is_smooth <- name %in% design$variables || length(steps) < length(reading) || !length(steps)
  list(
    if (is_smooth) quartile_ladder(values, weights),
    if (length(steps)) step_ladder(values, steps, weights, is_smooth)
  )
}

quartile_ladder <- function(values, weights) {
  numbers <- as.double(values)
  known <- unique(numbers[!is.na(numbers)])
  if (length(known) <= 2) {
    return(new_ladder(in_shape(sort(known), unname(values[0])), numbers))
  }
  middle <- function(kept, shares) {
    column_quantiles(as_table(numbers[kept]), weights[kept], shares)[seq_along(shares)]
  }
  ends <- middle(TRUE, c(0.25, 0.75))
  # Where one value fills the middle half, the change is between it and the median of the others.
  if (ends[1] == ends[2]) {
    others <- which(numbers != ends[1])
    above <- others[numbers[others] > ends[1]]
    others <- if (2 * length(above) >= length(others)) above else setdiff(others, above)
    ends <- sort(c(ends[1], middle(others, 0.5)))
  }
  new_ladder(in_shape(ends, unname(values[0])))
}

# One value for each combination of the `steps`. Where any of its values would do, it is labelled
# by their range.
step_ladder <- function(values, steps, weights, is_smooth) {
  steps <- new_frame(steps, length(values))
  cells <- first_alike(column_readers(steps, names(steps)), length(values))
  rows <- unname(split(which(!is.na(values)), cells[!is.na(values)]))
  middles <- vapply(rows, middle_row, 1L, values, weights)
  rows <- rows[order(values[middles])]
  ends <- vapply(rows, function(own) range(as.double(values[own])), c(0, 0))
  text <- matrix(value_text(c(ends), unname(values[0])), 2)
  ranges <- ifelse(ends[1, ] == ends[2, ], text[1, ], paste0("[", text[1, ], ", ", text[2, ], "]"))
  cells <- replace(NA * cells, unlist(rows), rep(seq_along(rows), lengths(rows)))
  new_ladder(unname(sort(values[middles])), cells, if (!is_smooth && !is.unsorted(ends)) ranges)
}

set_inputs <- function(ladders, rows, design) {
  reads <- lapply(design$terms, function(term) c(term, term_inputs(design, list(term))))
  readers <- rep(seq_along(reads), lengths(reads))
  Map(function(name, own) {
    values <- do.call(c, lapply(own, `[[`, "values"))
    set <- frame_rows(rows, rep(seq_len(nrow(rows)), length(values)))
    set[[name]] <- rep(values, each = nrow(rows))
    list(
      columns = which(design$term %in% readers[unlist(reads) == name]),
      x = suppressWarnings(encode(design, set))
    )
  }, names(ladders), ladders)
}

# A fit's own effects: one row a contrast, and one column a class, or for ordered ones also a cut.
mean_changes <- function(fit, contrasts) {
  means <- do.call(rbind, lapply(contrasts$inputs, function(input) {
    probabilities <- predict_probabilities(fit, model_rows(input$x, fit))
    each <- contrasts$shares %*% matrix(probabilities, length(contrasts$shares))
    matrix(each, ncol = ncol(probabilities))
  }))
  changes <- means[contrasts$table$to, , drop = FALSE] - means[contrasts$table$from, , drop = FALSE]
  cuts <- seq_len(if (has_cuts(fit$response)) ncol(changes) - 1 else 0)
  cbind(changes, -cumulative(changes)[, cuts, drop = FALSE])
}

effect_classes <- function(response) {
  c(response$levels, if (has_cuts(response)) cut_classes(response$levels))
}
