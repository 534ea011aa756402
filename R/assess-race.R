# Races candidates over splits, and picks the winner.

#' @param raw Raw data from `ready_for_splits()`.
#' @param racers A list of the candidates' arguments, the simplest first.
#' @param splits A list of splits.
#' @param measure A list from `read_measure()`.
#' @param scored,brisk Flags: are the probabilities compared too? May they end a race early?
#' @param progress `NULL` or a flag.
#' @return A list with the `outcome`, a data frame with one row a candidate; the `winner`; and the
#'   `lost` splits that no candidate could fit, as a message or `NA` for each split.
#' @noRd
race <- function(raw, racers, splits, measure, scored, brisk, progress) {
  results <- rep(list(list()), length(racers))
  outcome <- data.frame(
    splits = integer(length(racers)), estimate = NA_real_, failure = NA_character_, se = NA_real_
  )
  alive <- seq_along(racers)
  link <- if (measure$prob) "full" else if (scored) "quick" else "none"
  work <- racing_work(raw, racers, splits, link, measure$decision)
  rounds <- race_rounds(splits, if (brisk) 150 else 600)
  for (i in seq_along(rounds)) {
    jobs <- expand.grid(racer = alive, split = rounds[[i]])
    label <- paste("Tuning, round", i, "of", length(rounds))
    found <- map_jobs(Map(c, jobs$racer, jobs$split), work, label, progress)
    results[alive] <- Map(c, results[alive], split(found, factor(jobs$racer, alive)))
    usable <- usable_results(results[alive])
    outcome[alive, ] <- do.call(rbind, lapply(usable, standing, measure))
    sound <- is.na(outcome$failure[alive])
    alive <- alive[sound]
    if (!length(alive)) break
    helds <- lapply(usable[sound], lapply, `[[`, "value")
    losses <- measure$sign * outcome$estimate[alive]
    if (i == length(rounds)) {
      winner <- alive[winner_among(helds, losses, measure, scored)]
      return(list(outcome = outcome, winner = winner, lost = failure_messages(results[[winner]])))
    }
    alive <- alive[survivors(helds, losses, scored, brisk)]
  }
  list(outcome = outcome)
}

racing_work <- function(raw, racers, splits, link, decision) {
  pack_for_workers(raw, racers, splits, link, decision)
  # The jobs of one split come together, and share what they prepare.
  shared <- list()
  function(job) {
    if (!identical(shared$split, job[2])) {
      shared <<- list(split = job[2], train = new_memo(), test = new_memo())
    }
    hold_out(raw, splits[[job[2]]], function(part, test) {
      fit <- fit_model(c(part, memo = shared$train), racers[[job[1]]], link, record = FALSE)
      held_rows(fit, c(test, memo = shared$test), decision)
    })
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

standing <- function(results, measure) {
  failure <- stats::na.omit(failure_messages(results))[1]
  sound <- is.na(failure)
  helds <- lapply(results, `[[`, "value")
  data.frame(
    splits = length(results), estimate = if (sound) measure$value(pool(helds)) else NA_real_,
    failure = failure,
    se = if (sound) error_over_splits(split_values(helds, measure$value), helds) else NA_real_
  )
}

split_values <- function(helds, value) {
  vapply(helds, function(held) tryCatch(value(held), lvq_error = function(error) NA), 1)
}

# Repeats of the same rows are no new evidence, so the splits count as at most as many as would hold
# each row out once.
error_over_splits <- function(values, helds) {
  rows <- unlist(lapply(helds, `[[`, "row"))
  stats::sd(values, na.rm = TRUE) / sqrt(length(helds) * length(unique(rows)) / length(rows))
}

# The Brier score, or for ordered classes the ranked probability score.
probability_score <- function(held) mean_over(probability_losses(held), held)

probability_losses <- function(held) {
  errors <- held$prob - (col(held$prob) == as.integer(held$truth))
  if (is.ordered(held$truth)) errors <- cumulative(errors)
  rowSums(errors^2)
}

# `helds` has, for each candidate, its held-out rows of each split.
survivors <- function(helds, losses, scored, brisk) {
  helds <- lapply(helds, pool)
  places <- rank(losses)
  if (scored) places <- places + rank(vapply(helds, probability_score, 1))
  size <- if (brisk) max(3, length(losses) / 2) else max(4, length(losses) / 3)
  kept <- utils::head(order(places), ceiling(size))
  if (brisk) kept <- union(kept[1], setdiff(kept, which(outscored(helds) & losses > min(losses))))
  sort(kept)
}

# Whether each one's probabilities are two standard errors behind the best, row by row.
outscored <- function(helds) {
  rows <- scored_rows(helds[[1]])
  losses <- lapply(helds, probability_losses)
  best <- losses[[which.min(vapply(losses, mean_over, 1, rows))]]
  vapply(losses, function(own) {
    behind <- mean_statistic(own - best, rows)
    isTRUE(behind$estimate > 2 * standard_error(behind$influence, rows))
  }, TRUE)
}

winner_among <- function(helds, losses, measure, scored) {
  close <- which(errors_behind(helds, losses, measure$value) <= 1)
  if (scored) {
    # A narrower margin, or one of the many simpler candidates would pass by luck.
    scores <- vapply(lapply(helds[close], pool), probability_score, 1)
    behind <- errors_behind(helds[close], scores, probability_score)
    close <- close[behind <= 1 / 3 | scores < min(scores) + 0.001]
  }
  c(close, 1)[1]
}

# How many standard errors each loss is behind the least.
errors_behind <- function(helds, losses, value) {
  best <- c(which.min(losses), 1)[1]
  by_split <- lapply(helds, split_values, value)
  errors <- vapply(lapply(by_split, `-`, by_split[[best]]), error_over_splits, 1, helds[[best]])
  (losses - losses[best]) / pmax(errors, 1e-12, na.rm = TRUE)
}
