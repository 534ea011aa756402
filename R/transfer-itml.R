# The information-theoretic transfer: chooses pairs and their bounds for src/lvq/transfer/itml.h.

#' @rdname transfer_auto
#' @export
transfer_itml <- function(slack = 1, percentiles = c(10, 90), pairs = 300, sweeps = 10,
                          tolerance = NULL, widths = NULL, use = NULL) {
  new_transfer(
    "itml", use,
    slack = slack, percentiles = percentiles, pairs = pairs, sweeps = sweeps,
    tolerance = tolerance, widths = widths
  )
}

itml_omega <- function(teacher, transfer) {
  start <- floored_metric(teacher$omega)
  pairs <- itml_pairs(teacher, transfer, metric_root(start, ncol(start)))
  metric_root(core_itml(start, pairs, transfer$slack, transfer$sweeps)$metric, nrow(teacher$omega))
}

# The projections never raise the rank, and a trained metric is nearly singular.
floored_metric <- function(omega) {
  found <- eigen(crossprod(omega), symmetric = TRUE)
  tcrossprod(scale_columns(found$vectors, sqrt(pmax(found$values, 0.001 * found$values[1]))))
}

# All pairs of distinct rows, or a sample if there are more than `most`. One pair a row.
candidate_pairs <- function(rows, most) {
  if (choose(rows, 2) <= most) {
    return(cbind(sequence(seq_len(rows - 1)), rep(seq_len(rows)[-1], seq_len(rows - 1))))
  }
  first <- sample.int(rows, most, replace = TRUE)
  cbind(first, (first + sample.int(rows - 1, most, replace = TRUE) - 1) %% rows + 1)
}

pair_differences <- function(rows, pairs) {
  rows[pairs[, 1], , drop = FALSE] - rows[pairs[, 2], , drop = FALSE]
}

itml_pairs <- function(teacher, transfer, root) {
  z <- teacher$z[teacher$rows, , drop = FALSE]
  pairs <- candidate_pairs(nrow(z), 20 * max(transfer$pairs, 250))
  own <- rowSums(mapped(pair_differences(z, pairs), root)^2)
  privileged <- rowSums(pair_differences(teacher$t, pairs)^2)
  bounds_of <- function(distances) {
    stats::quantile(distances, transfer$percentiles / 100, names = FALSE)
  }
  ranks <- as.integer(teacher$y)[teacher$rows]
  ranks_apart <- abs(ranks[pairs[, 1]] - ranks[pairs[, 2]])
  tolerance <- transfer$tolerance %||% (length(observed_classes(teacher$y)) > 2)
  alike <- ranks_apart <= teacher$ordinal * tolerance
  apart <- own > 1e-12 * mean(own)
  pick <- function(wanted) {
    found <- which(wanted & apart)
    found[sample.int(length(found), min(length(found), transfer$pairs))]
  }
  near <- pick(alike & privileged <= bounds_of(privileged)[1])
  far <- pick(!alike & privileged >= bounds_of(privileged)[2])
  widths <- transfer$widths %||% c(Inf, Inf)
  bounds <- pair_bounds(bounds_of(own[apart]), ranks_apart[near], ranks_apart[far], widths)
  order <- sample.int(length(bounds))
  list(
    differences = t(pair_differences(z, pairs[c(near, far)[order], , drop = FALSE])),
    signs = rep(c(1, -1), c(length(near), length(far)))[order],
    bounds = bounds[order]
  )
}

# Nearer ranks are held closer, and further ranks pushed further.
pair_bounds <- function(limits, near_ranks, far_ranks, widths) {
  bell <- function(ranks, width) pmax(exp(-ranks^2 / (2 * width^2)), 1e-12)
  c(
    limits[1] / bell(near_ranks, widths[1]),
    limits[2] * bell(max(far_ranks, 0) - far_ranks, widths[2])
  )
}

check_percentiles <- function(value, name) {
  if (!is.numeric(value) || length(value) != 2 || !isTRUE(all(diff(c(0, value, 100)) >= 0))) {
    refuse_argument(name, "two rising numbers from 0 to 100", value)
  }
  value
}

register_metric_transfer(
  "itml", transfer_itml, itml_omega,
  checks = list(
    slack = check_positive, percentiles = check_percentiles, pairs = check_count,
    sweeps = check_count, tolerance = function(...) check_count(..., least = 0),
    widths = function(...) check_positive(..., count = 2, finite = FALSE)
  ),
  obstacle = function(transfer, spec) {
    if (!spec$rule$ordinal && length(c(transfer$tolerance, transfer$widths))) {
      "its `tolerance` and `widths` need an ordered response"
    }
  }
)
