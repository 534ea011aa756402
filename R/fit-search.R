# The search of a method that sizes itself: which candidate, which transfer, for how many steps and
# at which temperature.

#' @param raw Raw data in memory, in their canonical order.
#' @param arguments A named list of model arguments.
#' @param design Their `ordinary_design()`.
#' @return A list with the chosen `arguments`, `transfer` and `temperature`, where shapes `stop`
#'   training, whether the user `asked` for the prototypes, the held-out `probabilities` of some
#'   `rows`, and the `record` that a fit keeps.
#' @noRd
search_model <- function(raw, arguments, design) {
  trial <- new_trial(read_setup(raw, arguments, design))
  spec <- trial$setup$spec
  spectrum <- if (learns_shapes(spec)) trial$teachers$training$basis$spectrum
  candidates <- model_candidates(arguments, table_facts(raw, design), spectrum)
  options <- if (is_chosen(spec$transfer)) transfer_options(trial$teachers, spec, FALSE)
  searches <- lapply(
    options$candidates %||% list(spec$transfer), compare_candidates, candidates, trial
  )
  winners <- lapply(searches, function(search) search$outcomes[[search$chosen]])
  is_tested <- all(lengths(winners))
  choice <- optional(transfer_verdict, options, if (is_tested) {
    compare_by_row(do.call(cbind, lapply(winners, `[[`, "losses")), trial$held)
  } else {
    unknown_losses(length(searches))
  })
  at <- choice$label %||% 1
  record <- if (is_tested) {
    list(outcome = "chosen", held = nrow(trial$target), table = search_table(searches[[at]], trial))
  }
  c(if (is_tested) winners[[at]] else candidates[[1]], list(
    transfer = choice, asked = any(lengths(arguments[c("prototypes", "start")])),
    record = record %||% list(outcome = "untested"), rows = trial$held$row
  ))
}

# What all the candidates are tried on: some of a setup's rows as `encoded` data, their `splits`,
# and the `held` rows of those with their `target`.
new_trial <- function(setup) {
  encoded <- search_rows(setup$encoded)
  scheme <- setup$spec$transfer$folds
  splits <- if (is.null(scheme)) search_splits(encoded) else make_splits(scheme, encoded)
  rows <- as.integer(unlist(lapply(splits, `[[`, "test")))
  list(
    setup = setup, teachers = new_teachers(setup$encoded, setup$spec), encoded = encoded,
    splits = splits, ordinal = setup$spec$rule$ordinal,
    target = target_matrix(response_rows(encoded$y, rows)),
    shares = proportions(class_totals(encoded$y, encoded$weights)),
    held = list(
      weights = encoded$weights[rows], row = encoded$row[rows], group = encoded$groups[rows]
    )
  )
}

#' The candidates' `outcomes` on the held-out rows, their `comparison`, and the place of the
#' `chosen`
#' @param transfer A list of class `lvq_transfer`.
#' @param candidates A list from `model_candidates()`.
#' @param trial A list from `new_trial()`.
#' @return `NULL` if none could be judged.
#' @noRd
compare_candidates <- function(transfer, candidates, trial) {
  needs <- vapply(candidates, function(one) one$needs %||% NA_real_, 1)
  outcomes <- held_outcomes(candidates[is.na(needs)], transfer, trial)
  if (!length(outcomes)) {
    return(NULL)
  }
  compared <- function(outcomes) {
    losses <- c(lapply(outcomes, `[[`, "losses"), list(share_losses(trial)))
    compare_by_row(do.call(cbind, losses), trial$held)
  }
  losses <- compared(outcomes)$losses[seq_along(outcomes)]
  earned <- which(needs <= 1 - min(losses) / losses[1])
  outcomes <- c(outcomes, held_outcomes(candidates[earned], transfer, trial))
  comparison <- compared(outcomes)
  prices <- vapply(outcomes, `[[`, 1, "price")
  chosen <- close_to_best(comparison, 0.25, seq_along(outcomes), prices)[1]
  list(outcomes = outcomes, comparison = comparison, chosen = chosen)
}

# Those candidates that could be judged, each with where to `stop` training and its calibration.
held_outcomes <- function(candidates, transfer, trial) {
  if (!length(trial$splits)) {
    return(NULL)
  }
  has_shapes <- vapply(candidates, `[[`, "", "form") == "shapes"
  found <- vector("list", length(candidates))
  arguments <- lapply(candidates, `[[`, "arguments")
  if (any(has_shapes)) found[has_shapes] <- held_shapes(arguments[has_shapes], transfer, trial)
  if (!all(has_shapes)) found[!has_shapes] <- held_linear(arguments[!has_shapes], transfer, trial)
  Map(function(candidate, own) {
    c(candidate, list(stop = own[c("steps", "weight")]), calibrated(own$probabilities, trial))
  }, candidates[lengths(found) > 0], found[lengths(found) > 0])
}

# The core takes all these candidates and folds at once.
held_shapes <- function(arguments, transfer, trial) {
  specs <- lapply(arguments, model_spec, trial$setup$raw, trial$setup$design)
  folds <- lapply(trial$splits, function(split) {
    fold <- new_fold(trial$encoded, split)
    teacher <- if (reads_privileged(transfer)) new_teachers(fold$train, specs[[1]])$distillation
    if (!is.null(teacher)) {
      fold$train <- distilled_data(with_unlabelled(fold$train), teacher, transfer$weight)
    }
    fold
  })
  try_shapes(lesson_of(transfer, trial$teachers, specs[[1]])$training, specs, folds)
}

# For each candidate its folds' `probabilities`, or NULL if it fails in all, as it does where the
# user's own settings rule it out.
held_linear <- function(arguments, transfer, trial) {
  judge <- function(train, test, arguments, design) {
    arguments$transfer <- transfer
    arguments$control$tolerance <- arguments$control[["tolerance"]] %||% rough_tolerance
    setup <- read_setup(train, arguments, design)
    learnt <- bounded(
      learn(new_teachers(setup$encoded, setup$spec), setup$spec, transfer), setup$encoded
    )
    x <- model_rows(encode(setup$design, test$frame), learnt)
    core_shares(learnt$model, x, nlevels(test$y), TRUE, 1L)
  }
  progress <- arguments[[1]]$control$progress
  results <- run_splits(
    search_rows(with_fixed_levels(trial$setup)), trial$splits, judge, "Choosing a model", progress,
    arguments, FALSE
  )
  lapply(unname(split(results, seq_along(arguments))), function(own) {
    if (!all(has_failed(own))) list(probabilities = lapply(own, `[[`, "value"))
  })
}

# One row for the class shares, and one for each candidate. `se` is that of a difference from the
# chosen one.
search_table <- function(search, trial) {
  each <- function(value, type) c(type[NA], vapply(search$outcomes, value, type, USE.NAMES = FALSE))
  count <- function(one) {
    counts <- optional(read_prototypes, one$arguments$prototypes, trial$encoded)
    sum(counts, NROW(one$arguments$start))
  }
  metrics <- function(one) c(sprintf("by %s", one$arguments$control$local), "shared")[1]
  places <- c(length(search$outcomes) + 1, seq_along(search$outcomes))
  new_frame(list(
    prototypes = replace(each(count, 1), 1, 0), metrics = each(metrics, ""),
    form = each(function(one) one$form, ""), nu = each(function(one) one$arguments$control$nu, 1),
    temperature = replace(each(function(one) one$temperature, 1), 1, 0),
    loss = unname(search$comparison$losses[places]),
    se = vapply(places, search$comparison$error, 1, search$chosen), chosen = places == search$chosen
  ), length(places))
}
