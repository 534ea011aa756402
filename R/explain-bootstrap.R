# Effects with their uncertainty. Refits of a regularised model would show how little it moves, and
# not how far its regularisation has moved it. So both come from a looser model.

#' @param raw Raw data.
#' @param fit Their fit.
#' @param contrasts A list from `read_contrasts()`.
#' @param progress `NULL` or a flag.
#' @return A list with the loose model's `estimate`, as from `mean_changes()`, its standard `error`
#'   and the degrees of `freedom`; the terms that it `flagged` when missing; the `unit` that was
#'   resampled; and the `refits` and `failures`.
#' @noRd
bootstrap_changes <- function(raw, fit, contrasts, progress) {
  raw[c("privileged", "privileged_frame", "unlabelled")] <- list(NULL)
  loose <- quietly(fit_model(raw, loose_arguments(fit, raw)))
  x <- contrast_table(contrasts, raw, loose)
  work <- refitting_work(raw, loose, x, contrasts)
  results <- map_jobs(as.list(seq_len(limits$effect_refits)), work, "Refitting", progress)
  failures <- report_failures(failure_messages(results), "refit")
  changes <- lapply(results[!has_failed(results)], `[[`, "value")
  units <- evidence_count(raw)
  list(
    estimate = mean_changes(loose, x, contrasts, raw$weights),
    error = array_spread(changes)$sd * sqrt(units / (units - 1)),
    freedom = 1 / (1 / (units - 1) + 1 / (length(changes) - 1)), refits = length(changes),
    flagged = unique(term_labels(loose$design)[loose$design$term[loose$design$flags]]),
    unit = unit_name(raw), failures = failures
  )
}

# The size that "auto" finds to be needed, with every column kept and light tails. Measured: a
# margin's refits stay in their local minimum, and a larger model's understate how it overfits.
loose_arguments <- function(fit, raw) {
  if (!method_of(fit$spec)$sizes_itself) {
    control <- fit$spec$control[names(fit$spec$control) %in% c("threads", "progress", "weights")]
    arguments <- list(method = "auto", ordinal = rule_of(fit)$ordinal, control = control)
    fit <- quietly(fit_model(raw, arguments, record = FALSE))
  }
  arguments <- fit$spec$arguments
  arguments[c("interactions", "monotone")] <- NULL
  arguments$control[c("learn_rate", "batch_size")] <- NULL
  arguments$control$diagonal <- arguments$control$diagonal %||%
    (length(fit$design$columns) > limits$first_matrix_columns)
  # A refit starts near its end, where the cost falls by less than a row's worth.
  arguments$control[c("nu", "tolerance", "epochs")] <- list(16, 0.01 / sum(raw$weights), 300)
  arguments$control$local <- NULL
  arguments[c("sparsity", "class_weights")] <- list(0, NULL)
  size <- if (has_clearly_grown(fit[["size"]]$table)) {
    counts <- stats::setNames(tabulate(fit$model$class, nlevels(raw$y)), levels(raw$y))
    list(if (is_local(fit$spec)) "lsoft" else "soft", counts)
  }
  arguments$penalty <- min(arguments$penalty, 3)
  replace(arguments, c("method", "prototypes"), size %||% list("soft", 1))
}

# A larger model may have been chosen by chance, which costs predictions little and effects much.
has_clearly_grown <- function(sizes) {
  smallest <- sizes[sizes$prototypes == sizes$prototypes[2] & sizes$metrics %in% "shared", ]
  !is.null(sizes) && all(smallest$loss - sizes$loss[sizes$chosen] > 3 * smallest$se)
}

refitting_work <- function(raw, fit, x, contrasts) {
  pack_for_workers(raw, fit, x, contrasts)
  function(job) {
    weights <- resampled_weights(raw)
    drawn <- data_rows(replace(raw, "weights", list(weights)), which(weights > 0))
    fit$resume$weight <- sum(weights)
    tryCatch(
      list(value = mean_changes(
        quietly(fit_model(drawn, list(start = fit), record = FALSE)), x, contrasts, weights
      )),
      error = function(error) list(failure = conditionMessage(error))
    )
  }
}

# A count's cases are drawn one by one. A sampling weight goes with its row.
resampled_weights <- function(raw) {
  weights <- raw$weights
  if (is.null(raw$groups) && !identical(raw$weighting, "sampling")) {
    cases <- min(round(sum(weights)), .Machine$integer.max)
    return(stats::rmultinom(1, cases, weights)[, 1] * (sum(weights) / cases))
  }
  units <- group_numbers(raw$groups %||% raw$row)
  weights * tabulate(sample.int(max(units), replace = TRUE), max(units))[units]
}
