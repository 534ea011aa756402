# The informed model, for rows that have privileged values. Two models with shapes learn from the
# tested rows: one sees those values, and the other only which of them are there. Their ratio is
# what the values say, whoever was chosen for testing. It updates the ordinary probabilities.
# vignette("methods") has the equations.

#' @param fit A fit.
#' @param raw Its raw data, in memory.
#' @param held A function of the tested rows' splits, as places in `raw`. It gives ordinary
#'   probabilities for all those rows, which for the test rows are held out as far as it can.
#' @return A list with the `outcome`: `"helps"`, `"idle"` or `"too few"`. If it helps, also the
#'   privileged `design`; the ordinary `columns` that the `parts` read; their `powers`, after that
#'   of the ordinary model; `intercepts`; the privileged columns' `shares`; the held-out `gain` in
#'   log loss and its `error`; their ranges in `training`; and the `test` of `virtual_test()`.
#' @noRd
learn_informed <- function(fit, raw, held) {
  design <- with_cells(learn_design(raw$privileged, privileged_frame(raw)))
  check_no_identifiers(design, raw$privileged, privileged_frame(raw))
  if (variable_count(factor_terms(design)) > limits$shape_variables) {
    abort("privileged", "they are more than ", counted(limits$shape_variables, "column"), ".")
  }
  all <- new_encoded_data(raw, with_cells(fit$design), design)
  tested <- usable_privileged_rows(all)
  if (is.null(tested)) {
    return(list(outcome = "too few"))
  }
  testing <- testing_model(all, tested)
  sample <- weighted_sample(all$weights[tested], limits$informed_rows)
  rows <- replace(data_rows(all, tested[sample$rows]), "weights", list(sample$weights))
  informed <- list(
    design = design, columns = informed_columns(fit, raw, length(sample$rows)),
    clash = !is.null(raw$privileged_frame) && any(design$needs %in% fit$design$needs)
  )
  parts <- tried_parts(informed, rows, fit, raw)
  if (is.null(parts)) {
    return(list(outcome = "too few"))
  }
  trial <- parts[[1]]$trial
  in_raw <- match(trial$encoded$table_row %||% trial$encoded$row, raw$row)
  judged <- in_raw[unlist(lapply(trial$splits, `[[`, "test"))]
  x <- table_rows(all$x, judged)
  ordinary <- held(lapply(trial$splits, function(split) in_raw[split$test]))[judged, , drop = FALSE]
  informed$shares <- privileged_shares_of(parts[[1]]$fit, informed)
  pooling <- new_pooling(
    ordinary, testing_chances(testing, x), parts, proportions(class_totals(all$y, all$weights)),
    evidence_present(informed, table_rows(all$privileged_x, judged))
  )
  found <- best_powers(pooling, trial)
  if (is.null(found)) {
    return(list(outcome = if (nrow(ordinary) < limits$telling_rows) "too few" else "idle"))
  }
  c(informed, found[c("gain", "error", "powers", "intercepts")], list(
    outcome = "helps", parts = lapply(parts, `[[`, "fit"),
    training = list(ranges = core_ranges(rows$privileged_x), rows = length(rows$y)),
    test = virtual_test(found$before, found$after, x, trial$held$weights, informed$columns)
  ))
}

# The leading ordinary columns. A monotone one is left to the ordinary model, which keeps it so.
informed_columns <- function(fit, raw, rows) {
  design <- fit$design
  effects <- fit$training$effects %||%
    column_effects(fit, design, model_rows(encode(design, raw$frame), fit), raw$weights)
  groups <- column_groups(design)
  free <- which(!term_labels(design)[design$term] %in% names(fit$spec$arguments$monotone))
  columns <- intersect(measured_columns(design), free)
  leading <- unique(groups[columns[order(-effects[columns])]])
  most <- min(max(rows %/% 5, 5), limits$distributed_inputs)
  columns[order(match(groups[columns], utils::head(leading, most)), na.last = NA)]
}

#' The model that sees the privileged values, and the one that does not unless it has nothing to see
#' @param informed A list with the `design` and the `columns`.
#' @param rows Encoded data: the tested rows.
#' @inheritParams learn_informed
#' @return A list from `tried_part()` for each. `NULL` if the rows are too few to be held out.
#' @noRd
tried_parts <- function(informed, rows, fit, raw) {
  own <- seq_along(informed$columns)
  is_level <- !is.na(c(factor_terms(fit$design)[informed$columns], factor_terms(informed$design)))
  groups <- c(-column_groups(fit$design)[informed$columns], column_groups(informed$design))
  names <- c(fit$design$columns[informed$columns], informed$design$columns)
  part <- function(privileged_x, is_level, candidates) {
    rows[c("x", "privileged_x", "takes_cells")] <- list(
      informed_table(informed, rows$x, privileged_x), NULL, TRUE
    )
    tried_part(rows, part_design(names, groups, is_level), candidates, fit, raw)
  }
  seeing <- part(rows$privileged_x, is_level, shape_candidates())
  if (is.null(seeing)) {
    return(NULL)
  }
  # As a constant number, a privileged variable can tell only whether it is missing.
  is_first <- !duplicated(column_groups(informed$design))
  gaps <- 0 * core_matrix(table_columns(rows$privileged_x, is_first))
  places <- ifelse(is_first, cumsum(is_first), ncol(gaps) + 1)
  gaps <- table_columns(as_table(cbind(gaps, 0)), places)
  blind <- tryCatch(
    part(gaps, is_level & seq_along(is_level) %in% own, list(seeing$winner)),
    lvq_error_data = function(error) NULL
  )
  Filter(length, list(seeing, blind))
}

# Enough of a design to train shapes on some columns, of which the levels of one group are a factor.
part_design <- function(columns, groups, is_level) {
  term <- group_numbers(ifelse(is_level, groups, max(groups) + seq_along(groups)))
  variables <- as.character(seq_len(max(term)))
  list(
    terms = as.list(variables), variables = variables, columns = make.unique(columns), term = term,
    kinds = rlang::rep_named(variables[unique(term[is_level])], list(list(ranked = FALSE)))
  )
}

# The `trial` of some candidates, their `winner`, and enough of its `fit` to predict.
tried_part <- function(rows, design, candidates, fit, raw) {
  raw <- replace(raw, c("privileged", "y", "weights"), list(NULL, rows$y, rows$weights))
  settings <- list(
    ordinal = rule_of(fit)$ordinal,
    control = list(threads = fit$spec$control$threads, progress = FALSE)
  )
  candidates <- lapply(candidates, function(one) {
    c(one[c("form", "price")], list(arguments = under_arguments(one$arguments, settings)))
  })
  spec <- model_spec(candidates[[1]]$arguments, raw, design)
  trial <- new_trial(list(raw = raw, spec = spec, design = design, encoded = rows))
  search <- compare_candidates(no_transfer(), candidates, trial)
  if (is.null(search)) {
    return(NULL)
  }
  winner <- search$outcomes[[search$chosen]]
  spec <- replace(model_spec(winner$arguments, raw, design), "stop", list(winner$stop))
  learnt <- settled_model(train_model(trial$teachers$training, spec), spec, rows, winner)
  learnt$model$averages <- NULL
  list(trial = trial, winner = winner, fit = list(
    spec = list(method = "auto", rule = spec$rule$name, control = fit$spec$control),
    response = fit$response[c("name", "levels", "ordered")], design = design[c("terms", "term")],
    scaler = learnt$scaler[c("center", "active")], model = learnt$model
  ))
}

# Each privileged column's share of the spread that their observed values give to the log odds. A
# factor's first column has it.
privileged_shares_of <- function(part, informed) {
  shapes <- part$model$shapes
  apart <- part$model$prototypes - rowMeans(part$model$prototypes)
  owner <- slot_owners(shapes)
  weights <- replace(shapes$weights, shapes$starts[-1], 0)
  odds <- crossprod(shapes$values, apart)
  odds <- odds - (rowsum(weights * odds, owner) / (rowsum(weights, owner)[, 1] + 1e-300))[owner, ]
  spreads <- sqrt(rowsum(weights * rowSums(odds^2), owner))
  spreads <- sums_at(spreads, shapes$columns[shapes$starts[-1]], length(part$design$term))
  own <- utils::tail(spreads, length(informed$design$columns))
  own / max(sum(own), 1e-300)
}

#' The held-out rows' probabilities as a function of two numbers
#' @param ordinary A matrix of held-out probabilities.
#' @param chances A matrix from `testing_chances()`.
#' @param parts A list from `tried_parts()`.
#' @param shares A numeric vector: the classes' shares of all the rows.
#' @param present A numeric vector from `evidence_present()`.
#' @return A function of how much of the ordinary log odds is dropped, and of the power of the
#'   parts' ratio. It gives the `powers`, the `intercepts` and the `prob` among tested rows.
#' @noRd
new_pooling <- function(ordinary, chances, parts, shares, present) {
  logs <- c(list(ordinary), lapply(parts, function(part) part$winner$probabilities))
  logs <- lapply(logs, function(own) log(own + 1e-12))
  tested_shares <- if (length(parts) == 1) log(parts[[1]]$trial$shares + 1e-12) else 0
  function(dropped, power) {
    pooled <- list(
      powers = c(-dropped, power, -power)[seq_along(logs)],
      intercepts = dropped * log(shares + 1e-12) - power * tested_shares
    )
    c(pooled, list(prob = softmax(log(chances) + informed_logits(pooled, logs, present))))
  }
}

# The pooling of least held-out loss, with the probabilities `before` and `after` it and its `gain`.
# NULL unless the privileged values gain more than a standard error.
best_powers <- function(pooling, trial) {
  weights <- proportions(trial$held$weights)
  losses <- function(at) row_losses(pooling(at[1], at[2])$prob, trial$target, FALSE)
  loss <- function(at) sum(weights * losses(at))
  # The prior keeps all of the ordinary model, unless the rows say otherwise.
  best <- stats::optim(
    c(0.1, 0.7), function(at) loss(at) + (at[1]^2 + (at[2] - 0.5)^2) / sum(trial$held$weights),
    method = "L-BFGS-B", lower = 0, upper = c(1, 2), control = list(factr = 1e10)
  )$par
  without <- c(stats::optimize(function(dropped) loss(c(dropped, 0)), 0:1, tol = 0.01)$minimum, 0)
  comparison <- compare_by_row(cbind(losses(without), losses(best)), trial$held)
  error <- comparison$error(2, 1)
  if (isTRUE(-diff(comparison$losses) > error)) {
    found <- pooling(best[1], best[2])
    gain <- loss(c(0, 0)) - loss(best)
    c(found, list(before = pooling(0, 0)$prob, after = found$prob, gain = gain, error = error))
  }
}
