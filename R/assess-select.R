#' Select a small set of predictors
#'
#' Fits the model, drops the terms that contribute least to its decisions on the training rows, and
#' fits it again, down to each of the `sizes`. No step drops more than half. All of this happens
#' inside each split, so the held-out performance of each size is fair.
#'
#' With `tune`, the settings are tuned on all the terms, inside each split, and kept for every size.
#'
#' The chosen size is the smallest that is within one standard error of the best. That is the
#' standard error of their difference over the same splits, which is much smaller than the intervals
#' of the single sizes suggest. The chosen size's estimate is slightly optimistic, since it was
#' chosen among the sizes. The chosen `terms` then come from all the rows. Another sample would
#' often give other terms, so look at `frequency` before you report them.
#'
#' @inheritParams lvq_importance
#' @param splits,tune,positive,decision As in [lvq_resample()].
#' @param measure As in [lvq_importance()].
#' @param sizes `NULL`, or whole numbers: how many terms to keep. By default 1, 2, 3, 5, 10, 20, 50
#'   and so on, and all.
#' @return A list of class `lvq_selection`, which stands for its `fit` in `predict()` and the
#'   readers of a fit. It has
#'   * `performance`: a data frame with each `size`, and the `estimate`, `lower` and `upper` limits
#'     of its held-out measure.
#'   * `size`, `terms` and `fit`: the chosen panel, and its model of all the rows.
#'   * `frequency`: a matrix with one row a term and one column a size: the share of the splits that
#'     kept it.
#'   * `choice`: a data frame with how far each `size` is `behind` the best, and the paired standard
#'     error `se` of that, by which the size was chosen.
#'   * `held_out`: the chosen size's held-out predictions and measures. [confint()] gives their
#'     intervals, as in [confint.lvq_resample()].
#'   * `measure`, `positive`, `decision`, `level`, `failures`, and the `call` and `formula` from
#'     which [update()] selects again.
#' @aliases predict.lvq_selection confint.lvq_selection
#' @seealso [plot.lvq_selection()], [lvq_importance()]
#' @examples
#' set.seed(1)
#' panel <- lvq_select(Species ~ ., cbind(iris, noise = matrix(rnorm(600), 150)))
#' panel
#' predict(panel, iris[c(1, 51, 101), ])
#' @export
lvq_select <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL, privileged = NULL,
                       weights = NULL, subset = NULL, groups = NULL,
                       na.action = stats::na.pass, # nolint: object_name_linter.
                       sizes = NULL, splits = splits_kfold(), tune = FALSE, measure = NULL,
                       level = 0.95, positive = NULL, decision = NULL) {
  if (is_model(x)) {
    return(eval(call_from_fit(x, match.call(), names(formals())), parent.frame()))
  }
  check_share(level, "level")
  arguments <- given_arguments(..., .others = names(formals()))
  inputs <- inputs_in_frame()
  study <- read_study(inputs, arguments, splits, tune, measure, positive, decision)
  fixing <- intersect(c("start", "exclude"), names(Filter(length, study$arguments)))
  if (length(fixing)) {
    abort("argument", ticked(fixing), " needs all the columns, so cannot be used.")
  }
  measure <- study_measure(study)
  labels <- term_labels(study$raw$ordinary)
  sizes <- read_sizes(sizes, length(labels))
  outcome <- run_study(study, selection_judge(study, sizes, measure), "Selecting")
  by_size <- function(name) {
    lapply(seq_along(sizes), function(i) lapply(outcome$values, function(value) value[[i]][[name]]))
  }
  evidence <- Map(size_evidence, by_size("held"), by_size("probe"), list(study), list(measure))
  performance <- do.call(rbind, lapply(evidence, size_performance, measure, level))
  comparison <- compare_by_split(by_size("held"), measure$signed)
  at <- c(close_to_best(comparison, 1), length(sizes))[1]
  size <- sizes[at]
  best <- tuned_arguments(study, study$raw)
  larger <- sizes[sizes >= size]
  chosen <- eliminate_terms(study$raw, c(best, arguments), larger, identity, informed = TRUE)[[1]]
  warn_no_column(chosen$fit$model)
  # A matrix without names may still come with all the columns.
  columns <- side_inputs(study$raw$ordinary)
  chosen$fit$design$positions <- intersect(columns, frame_names(study$raw$frame))
  call <- tidy_call(match.call(), inputs, quote(lvq::lvq_select))
  kept <- function(terms) tabulate(unlist(terms), length(labels)) / length(terms)
  new_result(list(
    performance = cbind(size = sizes, performance), size = size, terms = labels[chosen$terms],
    fit = with_panel_call(chosen$fit, call, study$raw, best),
    frequency = matrix(
      unlist(lapply(by_size("terms"), kept)), length(labels), dimnames = list(labels, sizes)
    ),
    measure = measure$name, positive = measure$positive, decision = measure$decision,
    level = level, failures = outcome$failures, call = call, formula = study$raw$formula,
    choice = choice_table(comparison, sizes), held_out = evidence[[at]]
  ), "lvq_selection")
}

read_sizes <- function(sizes, terms) {
  if (is.null(sizes)) {
    steps <- c(3, outer(c(1, 2, 5), 10^(0:5)))
    return(as.integer(sort(c(steps[steps < terms], terms))))
  }
  if (!length(sizes) || !is_whole(sizes) || any(sizes < 1 | sizes > terms)) {
    refuse_argument("sizes", paste("whole numbers from 1 to the", counted(terms, "term")), sizes)
  }
  as.integer(sort(unique(sizes)))
}

selection_judge <- function(study, sizes, measure) {
  pack_for_workers(study, sizes, measure)
  probes <- probe_rows(study$raw)
  function(train, test) {
    arguments <- c(tuned_arguments(study, train), study$arguments)
    eliminate_terms(train, arguments, sizes, function(panel) {
      warn_no_column(panel$fit$model)
      list(
        terms = panel$terms, held = held_rows(panel$fit, test, measure$decision),
        probe = tryCatch(held_rows(panel$fit, probes)$prob, lvq_error = function(error) NULL)
      )
    })
  }
}

#' @param raw Raw data.
#' @param arguments A named list of model arguments.
#' @param sizes An integer vector, rising.
#' @param use A function of a list with the kept `terms`' places and their `fit`.
#' @param informed A flag: is the smallest fit to use privileged values at prediction?
#' @return A list with the value of `use` at each size.
#' @noRd
eliminate_terms <- function(raw, arguments, sizes, use, informed = FALSE) {
  terms <- seq_along(raw$ordinary$terms)
  found <- list()
  repeat {
    wanted <- length(terms) %in% sizes
    is_last <- length(terms) == sizes[1]
    link <- if (wanted) "full" else "none"
    fit <- quietly(fit_terms(raw, terms, arguments, link, informed && is_last))
    if (wanted) found <- c(list(use(list(terms = terms, fit = fit))), found)
    if (is_last) {
      return(found)
    }
    size <- max(sizes[sizes < length(terms)], ceiling(length(terms) / 2))
    terms <- terms[sort(ranked_terms(fit, raw)[seq_len(size)])]
  }
}

fit_terms <- function(raw, terms, arguments, link, informed) {
  side <- raw$ordinary
  side$terms <- side$terms[terms]
  side$calls <- side$calls[intersect(names(side$calls), unlist(side$terms))]
  raw$ordinary <- side
  arguments$monotone <- arguments$monotone[names(arguments$monotone) %in% term_labels(side)]
  if (length(c(arguments$rank, arguments$band))) {
    columns <- length(learn_design(side, raw$frame)$columns)
    arguments$rank <- optional(min, arguments$rank, columns)
    arguments$band <- optional(min, arguments$band, columns - 1)
  }
  fit_model(raw, arguments, link, informed = informed)
}

# By their mean absolute contribution. Those that a sparse fit left out follow, by how far their
# class means lie apart.
ranked_terms <- function(fit, raw) {
  raw <- sampled_rows(raw, limits$ranking_rows)
  x <- encode(fit$design, raw$frame)
  used <- colSums(raw$weights * abs(predict_contributions(fit, model_rows(x, fit))))
  summary <- core_summary(x, raw$weights)
  contrasts <- (t(fit$training$means) - summary$mean) / summary$deviation
  apart <- between_classes(replace(contrasts, !is.finite(contrasts), 0), fit$training$totals)
  order(-used, -vapply(split(apart, fit$design$term), max, 1))
}

# One size's held-out predictions, as a resampling has them.
size_evidence <- function(helds, probes, study, measure) {
  probes <- Filter(length, probes)
  judging <- measure[c("positive", "decision")]
  judging$loss <- optional(lean_closure, measure$loss)
  c(new_evidence(pool(helds), judging, study$raw), list(
    loss = judging$loss,
    instability = instability_of(probes, study$splits[as.integer(names(probes))])
  ))
}

size_performance <- function(evidence, measure, level) {
  rows <- scored_rows(evidence$predictions, measure$positive, measure$loss)
  limits <- measure_limits(measure$name, c(rows, widening = 1 + evidence$instability), level)
  data.frame(estimate = estimate_of(measure$name, rows), lower = limits[1], upper = limits[2])
}

choice_table <- function(comparison, sizes) {
  best <- c(which.min(comparison$losses), length(sizes))[1]
  data.frame(
    size = sizes, behind = comparison$losses - comparison$losses[best],
    se = vapply(seq_along(sizes), comparison$error, 1, best)
  )
}

chosen_evidence <- function(x) new_result(saved_field(x, "held_out"), "lvq_resample")

#' @export
confint.lvq_selection <- function(object, parm, level = object$level, ...) {
  confint.lvq_evidence(chosen_evidence(object), parm, level, ...)
}

# The call of lvq() that makes the panel's fit. A dot would bring the dropped terms back.
with_panel_call <- function(fit, call, raw, best) {
  own <- c("", "sizes", "splits", "tune", "measure", "level", "positive", "decision")
  call <- c(as.list(call)[!names(call) %in% own], without_groups(best))
  call$groups <- call[["groups"]] %||% raw$carried$groups
  # A small panel may have had to lower these.
  narrowed <- c(intersect(c("rank", "band"), names(best)), intersect("monotone", names(call)))
  call[narrowed] <- fit$spec$arguments[narrowed]
  if (is.null(raw$formula)) {
    call$x <- as.name("<x>")
  } else {
    right <- side_expression(fit$design, raw$ordinary$calls)
    if (!is.null(raw$privileged) && is.null(raw$privileged_frame)) {
      right <- call("|", right, side_expression(raw$privileged, raw$privileged$calls))
      call$privileged <- NULL
    }
    fit$formula[[3]] <- right
    call$formula <- lean_argument(fit$formula, "formula")
  }
  replace(fit, "call", list(as.call(c(quote(lvq::lvq), call))))
}

side_expression <- function(side, calls) {
  joined <- function(pieces, by) Reduce(function(a, b) call(by, a, b), pieces)
  joined(lapply(side$terms, function(term) {
    joined(lapply(term, function(name) calls[[name]] %||% as.name(name)), ":")
  }), "+")
}

#' @export
print.lvq_selection <- function(x, ...) {
  say(paste0(
    "Held-out ", measure_label(x), " by the number of terms, with ", percent(x$level), " intervals:"
  ), "")
  print_rounded(do.call(cbind, Filter(length, list(x$performance, x[["choice"]][-1]))))
  shares <- sort(x$frequency[, as.character(x$size)][match(x$terms, rownames(x$frequency))], TRUE)
  say("", paste0(
    "The smallest panel that is behind the best by at most one standard error has ",
    counted(x$size, "term"), ". That is the paired standard error of the difference over the same ",
    "splits, and not the one behind the intervals. With the share of the splits that kept each: ",
    listed(paste0(names(shares) %||% x$terms, " (", percent(shares), ")"), 20), "."
  ))
  if (!is.null(x[["held_out"]])) {
    say("", "Held-out measures of that size. These rows chose it, so they flatter it a little:", "")
    print_rounded(measure_table(chosen_evidence(x), x$level))
  }
  print_failures(x$failures)
  invisible(x)
}
