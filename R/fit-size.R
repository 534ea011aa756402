# Chooses the size of a model and its temperature, by climbing the ladder on held-out rows.

#' @param raw Raw data in memory, with their levels fixed.
#' @param arguments A named list of model arguments, whose transfer is settled.
#' @param setup A list from `read_setup()`, for the first rung.
#' @return A list with the chosen `rung`, its `temperature`, and the `record` that a fit keeps: the
#'   `outcome` in a word, the number of rows that were `held` out, and the `table` of all rungs.
#' @noRd
choose_size <- function(raw, arguments, setup) {
  ladder <- new_ladder(raw, arguments, setup)
  first <- first_rung(arguments, ladder$table)
  if (!length(ladder$splits) || !length(judge_rungs(ladder, list(first)))) {
    return(list(rung = first, temperature = 1, record = list(outcome = "untested")))
  }
  at <- climb(ladder)
  comparison <- ladder_comparison(ladder)
  class_shares <- length(comparison$losses)
  # The best of many models beats the shares by one standard error on a quarter of pure noise.
  chosen <- close_to_best(comparison, 1.5, c(class_shares, at))[1]
  found <- if (chosen == at) ladder$tried[[at]] else list(rung = first, temperature = 0)
  c(found[c("rung", "temperature")], list(record = list(
    outcome = if (chosen == at) "chosen" else "no signal", held = nrow(ladder$target),
    table = ladder_table(ladder, comparison, chosen)
  )))
}

# Takes the best move until none pays, and returns the place of the last rung among those tried.
climb <- function(ladder) {
  at <- 1
  spent <- character()
  repeat {
    here <- ladder$tried[[at]]$rung
    moves <- next_rungs(here, ladder$table, first = at == 1)
    places <- judge_rungs(ladder, moves[setdiff(names(moves), spent)])
    comparison <- ladder_comparison(ladder)
    best <- best_rung(ladder, comparison, at, places)
    if (best == at) {
      return(at)
    }
    # A move that was clearly worse is worth another try only in a larger model.
    is_worse <- function(place) !place %in% close_to_best(comparison, 1, c(at, place))
    spent <- c(spent, names(Filter(is_worse, places)))
    shape <- c("prototypes", "local")
    has_grown <- !identical(ladder$tried[[best]]$rung[shape], here[shape])
    if (has_grown) spent <- intersect(spent, "tighter")
    at <- best
  }
}

# Every move has a small price, and each doubling of the prototypes a larger one. Beyond its price,
# a move must gain a quarter of a standard error, or half of one if it adds prototypes.
best_rung <- function(ladder, comparison, at, places) {
  counts <- vapply(ladder$tried, function(one) one$rung$prototypes, 1)
  doublings <- log2(counts / counts[at])
  losses <- comparison$losses[seq_along(counts)]
  comparison$losses <- losses + 0.001 * losses * (seq_along(counts) != at) +
    (0.002 * losses + 0.0005) * doublings
  places <- unname(places[order(counts[places], comparison$losses[places])])
  alike <- close_to_best(comparison, 0.25, c(at, places[doublings[places] == 0]))[1]
  close_to_best(comparison, 0.5, c(alike, places[doublings[places] > 0]))[1]
}

# One row for the class shares, and one for each rung. `se` is that of a difference from the chosen.
ladder_table <- function(ladder, comparison, chosen) {
  is_held <- any(lengths(ladder$arguments[c("prototypes", "start")]) > 0)
  describe <- function(one) {
    control <- one$arguments$control
    data.frame(
      prototypes = ladder$first_count * if (is_held) 1 else one$rung$prototypes,
      metrics = if (is.null(control$local)) "shared" else paste("by", control$local),
      form = if (control$diagonal) "diagonal" else if (one$rung$plain) "plain" else "matrix",
      shrinkage = if (is.null(ladder$arguments$penalty)) one$rung$shrinkage else NA,
      nu = control$nu, temperature = one$temperature
    )
  }
  rungs <- do.call(rbind, lapply(ladder$tried, describe))
  shares <- replace(rungs[NA_integer_, ], c("prototypes", "temperature"), 0)
  places <- c(length(comparison$losses), seq_along(ladder$tried))
  table <- cbind(
    rbind(shares, rungs), loss = comparison$losses[places],
    se = vapply(places, comparison$error, 1, chosen), chosen = places == chosen
  )
  `rownames<-`(table[order(table$prototypes, table$loss), ], NULL)
}
