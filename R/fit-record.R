# What a fit remembers of its rows, which it does not keep.

training_record <- function(fit, learnt, request, raw) {
  y <- request$encoded$y
  weights <- request$encoded$weights
  model <- fit$model
  winners <- core_winners(model, learnt$x, thread_count(fit$spec$control))
  right <- model$class[winners] == as.integer(y)
  nearest <- own_decision(fit) == "nearest"
  predicted <- if (nearest) model$class[winners] else predict_class(fit, learnt$x)
  errors <- abs(as.integer(predicted) - as.integer(y))
  size <- length(model$class)
  before <- request$spec$continued$training
  list(
    rows = length(winners), dropped = raw$dropped - (learnt$privileged$unlabelled %||% 0L),
    kept = learnt$run$kept,
    counts = tabulate(rows_by_class(y, weights)$class, nlevels(y)),
    means = class_means(learnt, request), filled = filled_cells(request$encoded),
    ranges = training_ranges(request$encoded, request$spec$continued),
    profile = before$profile %||% profile_inputs(raw$frame, request$design, weights),
    first = before$first %||% first_shares(learnt$training, request$spec),
    fewer = any(short_classes(learnt$training$start, request$spec)),
    predicted = tabulate(predicted, nlevels(y)),
    wins = tabulate(winners, size), right_wins = tabulate(winners[right], size),
    shares = if (is.null(model$nu)) {
      class_totals(new_factor(winners, as.character(seq_len(size))), weights) / sum(weights)
    } else {
      prototype_shares(model, learnt$x, weights, nlevels(y))
    },
    error = stats::weighted.mean(errors > 0, weights), mae = stats::weighted.mean(errors, weights)
  )
}

# In the original units, one class a row. The training data's own serve if they have the true labels
# and every column, on a straight scale; otherwise the means are those of the observed values.
class_means <- function(learnt, request) {
  scaler <- learnt$training$scaler
  if (keeps_every_column(scaler) && is.null(scaler$compression) && !learnt$distilled) {
    return(original_units(learnt$training$means, scaler))
  }
  x <- request$encoded$x
  y <- request$encoded$y
  means <- function(x) {
    t(core_class_means(x, core_labels(y), request$encoded$weights, nlevels(y), 1L))
  }
  if (!x$gaps) {
    return(means(x))
  }
  values <- core_matrix(x)
  means(as_table(replace(values, is.na(values), 0))) / means(as_table(1 - is.na(values)))
}

# Each column's relevance before the labels had any say. A matrix metric starts even over the span
# of the rows, so a factor has a share for each level but one. "soft" gives a factor one in all.
first_shares <- function(training, spec) {
  groups <- training$column_groups
  shares <- if (!is.null(spec$defaults$emphasis)) {
    1 / tabulate(groups)[groups]
  } else if (spec$metric$full && training$whole_spectrum) {
    rowSums(training$spectrum$vectors^2)
  } else {
    rep(1, length(groups))
  }
  replace(numeric(length(training$scaler$center)), training$scaler$active, shares / sum(shares))
}

# Each column's least and greatest value, over the rows of a continued fit too.
training_ranges <- function(encoded, continued) {
  ranges <- core_ranges(encoded$x)
  before <- if (is.null(continued)) ranges else continued$training$ranges
  if (!is.null(before)) rbind(pmin(ranges[1, ], before[1, ]), pmax(ranges[2, ], before[2, ]))
}

# A factor's gap is one cell.
filled_cells <- function(encoded) {
  x <- encoded$x
  first <- which(!duplicated(encoded$column_groups))
  if (x$gaps) sum(is.na(core_matrix(table_columns(x, first)))) + 0 else 0
}

short_classes <- function(start, spec) {
  asked <- !is.null(spec$arguments$prototypes) && is.null(spec$continued)
  asked & tabulate(start$class, length(spec$prototypes)) < spec$prototypes
}

# What a fit remembers of its privileged columns.
privileged_record <- function(learnt, choice, request, raw) {
  done <- learnt$privileged
  if (!is.null(request$spec$continued) || is.null(raw$privileged)) {
    lent <- request$spec$continued$privileged
    return(optional(replace, lent, "unlabelled", done$unlabelled %||% 0L))
  }
  record <- list(
    terms = term_labels(raw$privileged), asked = request$spec$transfer$name,
    transfer = done$transfer %||% "none", use = done$use %||% "none", rows = done$rows %||% 0L,
    weight = done$weight, unlabelled = done$unlabelled %||% 0L,
    evidence = choice$distilled$evidence, choice = choice$table, chosen = choice$label
  )
  if (!is.null(done)) {
    record$relevances <- list(
      before = column_relevances(done$before$model, done$before$scaler, request$design),
      privileged = column_relevances(done$side$model, done$side$scaler, request$privileged_design)
    )
  }
  record
}
