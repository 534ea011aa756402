# Races candidates over splits, and picks the winner.

#' @param raw Raw data from `ready_for_splits()`.
#' @param racers A list of the candidates' arguments, the simplest first.
#' @param splits A list of splits.
#' @param measure A list from `read_measure()`.
#' @param scored,quick Flags: are the probabilities compared too? May they end a race early?
#' @param default `NULL`, or the place of a candidate that is dropped only if it is clearly behind.
#' @param progress `NULL` or a flag.
#' @return A list with the `outcome`, a data frame with one row a candidate; the `winner`; and the
#'   `lost` splits that no candidate could fit, as a message or `NA` for each split.
#' @noRd
race <- function(raw, racers, splits, measure, scored, quick, default, progress) {
  results <- rep(list(list()), length(racers))
  outcome <- data.frame(
    splits = integer(length(racers)), estimate = NA_real_, failure = NA_character_, se = NA_real_
  )
  alive <- seq_along(racers)
  link <- if (measure$prob) "full" else if (scored) "quick" else "none"
  judge <- candidate_judge(link, measure$decision)
  rounds <- race_rounds(splits, race_rows(quick)[["first"]])
  for (i in seq_along(rounds)) {
    label <- paste("Tuning, round", i, "of", length(rounds))
    found <- run_splits(raw, splits[rounds[[i]]], judge, label, progress, racers[alive])
    results[alive] <- Map(c, results[alive], split(found, seq_along(alive)))
    usable <- usable_results(results[alive])
    outcome[alive, ] <- do.call(rbind, lapply(usable, candidate_outcome, measure))
    sound <- is.na(outcome$failure[alive])
    alive <- alive[sound]
    if (!length(alive)) break
    helds <- lapply(usable[sound], lapply, `[[`, "value")
    if (i == length(rounds)) {
      winner <- alive[winner_among(helds, measure, scored)]
      return(list(outcome = outcome, winner = winner, lost = failure_messages(results[[winner]])))
    }
    losses <- measure$sign * outcome$estimate[alive]
    alive <- alive[survivors(helds, losses, scored, quick, which(alive %in% default))]
  }
  list(outcome = outcome)
}

race_rows <- function(quick) if (quick) limits$quick_race_rows else limits$race_rows

candidate_judge <- function(link, decision) {
  pack_for_workers(link, decision)
  function(train, test, arguments, design) {
    held_rows(fit_model(train, arguments, link, record = FALSE, design), test, decision)
  }
}

# The first round ends once enough rows have been held out to tell the poor candidates, and each
# later one doubles the splits.
race_rounds <- function(splits, enough) {
  tests <- lapply(splits, `[[`, "test")
  first <- which(cumsum(lengths(tests)) >= min(enough, length(unique(unlist(tests)))))[1]
  unname(split(seq_along(splits), pmax(0, ceiling(log2(seq_along(splits) / first)))))
}

# A split that no candidate can fit counts against none of them.
usable_results <- function(results) {
  usable <- !Reduce(`&`, lapply(results, has_failed))
  if (any(usable)) lapply(results, `[`, usable) else results
}

candidate_outcome <- function(results, measure) {
  failure <- stats::na.omit(failure_messages(results))[1]
  sound <- is.na(failure)
  helds <- lapply(results, `[[`, "value")
  data.frame(
    splits = length(results), estimate = if (sound) measure$value(pool(helds)) else NA_real_,
    failure = failure,
    se = if (sound) error_over_splits(split_values(helds, measure$value), helds) else NA_real_
  )
}

# Each row's Brier score, or for ordered classes its ranked probability score, but for a factor.
probability_losses <- function(held) {
  errors <- probability_errors(scored_rows(held))
  if (is.ordered(held$truth)) errors <- cumulative(errors)
  rowSums(errors^2)
}

# `helds` has, for each candidate, its held-out rows of each split.
survivors <- function(helds, losses, scored, quick, favoured) {
  helds <- lapply(helds, pool)
  scores <- if (scored) {
    compare_by_row(do.call(cbind, lapply(helds, probability_losses)), scored_rows(helds[[1]]))
  }
  places <- rank(losses) + if (scored) rank(scores$losses) else 0
  size <- if (quick) max(3, length(losses) / 2) else max(4, length(losses) / 3)
  kept <- union(utils::head(order(places), ceiling(size)), favoured)
  if (quick) {
    kept <- intersect(kept, c(kept[1], close_to_best(scores, 2), which(losses == min(losses))))
  }
  sort(kept)
}

winner_among <- function(helds, measure, scored) {
  close <- close_to_best(compare_by_split(helds, measure$signed), 1)
  if (scored && length(close)) {
    # A narrower margin, or one of the many simpler candidates would pass by luck.
    scores <- compare_by_split(helds[close], function(one) mean_over(probability_losses(one), one))
    tied <- which(scores$losses < min(scores$losses) + 0.001)
    close <- close[sort(c(close_to_best(scores, 1 / 3), tied))]
  }
  c(close, 1)[1]
}
