# Chooses the size of a model and its temperature, by climbing the ladder on held-out rows.

#' @param raw Raw data in memory, with their levels fixed.
#' @param arguments A named list of model arguments, whose transfer is settled.
#' @param setup A list from `read_setup()`, for the first rung.
#' @return A list with the chosen `rung`, its `temperature`, the `tolerance` for its final fit, and
#'   the `record` that a fit keeps: the `outcome` in a word, the number of rows that were `held`
#'   out, and the `table` of all rungs.
#' @noRd
choose_size <- function(raw, arguments, setup) {
  ladder <- new_ladder(raw, arguments, setup)
  ladder$report <- progress_reporter("Choosing a size", NA, ladder$arguments$control$progress)
  first <- first_rung(arguments, ladder$table)
  if (!length(ladder$folds) || !judge_rung(ladder, first)) {
    return(list(rung = first, temperature = 1, record = list(outcome = "untested")))
  }
  ladder$at <- 1
  climb(ladder)
  at <- ladder$at
  ladder$tried[[at]]$temperature <- averaged_temperature(ladder)
  comparison <- ladder_comparison(ladder)
  class_shares <- length(comparison$losses)
  # The best of many models beats the shares by one standard error on a quarter of pure noise.
  chosen <- close_to_best(comparison, 1.5, c(class_shares, at))[1]
  found <- if (chosen == at) ladder$tried[[at]] else list(rung = first, temperature = 0)
  record <- list(
    outcome = if (chosen == at) "chosen" else "no signal", held = nrow(ladder$target),
    table = ladder_table(ladder, comparison, chosen)
  )
  c(found[c("rung", "temperature")], list(tolerance = 3e-4 * cost_scale(ladder), record = record))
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
