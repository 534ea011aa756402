# Gives held-out rows the values of other held-out rows, one term at a time.

#' Who lends their values to whom. Each row is predicted in several copies, each with other lenders.
#' @param study A list from `read_study()`.
#' @return A list with the positions of the `held` rows. `of_term` has for each term a matrix of
#'   places among those rows: one row a row, one column a copy.
#' @noRd
draw_donors <- function(study) {
  raw <- study$raw
  held <- sort(unique(unlist(lapply(study$splits, `[[`, "test"))))
  if (length(held) < 2) {
    abort("argument", "A term is permuted among test rows, so `splits` must hold out two or more.")
  }
  judged <- rows_in(study$splits, "test")
  copies <- max(2, min(10, ceiling(limits$permuted_rows / judged)))
  terms <- raw$ordinary$terms
  check_memory(
    judged * copies * length(terms) * (nlevels(raw$y) + 1), "The permuted predictions",
    "Hold out fewer rows, as `splits_holdout(repeats = 1)` does"
  )
  by_row <- other_places(length(held), copies)
  donors <- list(held = held, of_term = rep(list(by_row), length(terms)))
  groups <- optional(group_numbers, raw$groups[held])
  if (max(groups, 0) > 1) {
    first <- match(seq_len(max(groups)), groups)
    by_group <- matrix(first[other_places(length(first), copies)[groups, ]], ncol = copies)
    inputs <- intersect(side_inputs(raw$ordinary), frame_names(raw$frame))
    at <- function(x, rows) if (isS4(x)) x[held[rows], ] else unname(take_rows(x, held[rows]))
    varies <- function(x) !identical(at(x, seq_along(held)), at(x, first[groups]))
    varying <- Filter(function(name) varies(frame_columns(raw$frame, name)[[1]]), inputs)
    is_constant <- function(term) !any(term_inputs(raw$ordinary, list(term)) %in% varying)
    donors$of_term[vapply(terms, is_constant, TRUE)] <- list(by_group)
  }
  donors
}

# Some permutations, a column each, in which nothing keeps its place.
other_places <- function(size, count) {
  replicate(count, {
    cycle <- sample.int(size)
    replace(cycle, cycle, c(cycle[-1], cycle[1]))
  })
}

permuting_judge <- function(study, donors, decision) {
  pack_for_workers(study, donors, decision)
  function(train, test) {
    fit <- fit_model(train, c(tuned_arguments(study, train), study$arguments), record = FALSE)
    permuted_predictions(fit, test, data_rows(study$raw, donors$held), donors, decision)
  }
}

# The held-out predictions of the test rows' copies `before` any permuting, and `after` each term's.
# A term that the fit does not use has NULL. `held` is the raw data of all the held-out rows.
permuted_predictions <- function(fit, test, held, donors, decision) {
  places <- match(test$row, held$row)
  count <- ncol(donors$of_term[[1]])
  own <- rep(places, count)
  lenders <- lapply(donors$of_term, function(donor) c(donor[places, ]))
  needed <- unique(c(places, unlist(unique(lenders))))
  x <- encode(fit$design, frame_rows(held$frame, needed))
  place <- replace(integer(), needed, seq_along(needed))
  values_of <- function(rows, columns) {
    copied_table(table_columns(table_rows(x, place[rows]), columns))
  }
  copies <- values_of(own, TRUE)
  rows <- data_rows(held[c("row", "y", "weights")], own)
  predict_from <- function(table) {
    new_held(fit, model_rows(c(table, has_missing = x$has_missing), fit), rows, decision)
  }
  before <- predict_from(copies)
  before[c("place", "copy")] <- list(own, rep(seq_len(count), each = length(places)))
  after <- lapply(seq_along(lenders), function(term) {
    columns <- which(fit$design$term == term)
    if (any(columns %in% fit$scaler$active)) {
      both <- joined_tables(copies, values_of(lenders[[term]], columns))
      at <- replace(seq_len(n_columns(x)), columns, n_columns(x) + seq_along(columns))
      predict_from(table_columns(both, at))[c("predicted", "prob")]
    }
  })
  list(before = before, after = after)
}
