# What a model does along one predictor at a time, and along pairs of them.

# Some rows of `data`. Without it they are made up: each predictor has its training distribution,
# and is unrelated to the others.
background_rows <- function(fit, profile, data = NULL, count = limits$effect_rows) {
  if (!is.null(data)) {
    frame <- newdata_frame(data, fit$design, fit$scaler$active)
    return(plain_inputs(frame_rows(frame, spread_over(nrow(frame), count)), fit$design))
  }
  draw <- function(own) drawn_values(own, (sample.int(count) - 0.5) / count)
  drawn <- with_own_seed(lapply(profile$distributions, draw))
  frame_with(frame_rows(typical_row(profile, fit$design), rep(1, count)), drawn)
}

made_up_probabilities <- function(fit, rows) predict_probabilities(fit, made_up_rows(rows, fit))

# The log odds of the second class, or their mean over the cuts between ordered ones, as one column.
# Otherwise a column for each class, against the mean of all.
made_up_log_odds <- function(fit, rows) {
  prob <- made_up_probabilities(fit, rows)[, unique(fit$model$class), drop = FALSE] + 1e-300
  if (ncol(prob) > 2 && !fit$response$ordered) {
    return(log(prob) - rowMeans(log(prob)))
  }
  logs <- function(order) log(cumulative(prob[, order, drop = FALSE])[, -ncol(prob), drop = FALSE])
  odds <- rowMeans(logs(rev(seq_len(ncol(prob)))) - logs(seq_len(ncol(prob))))
  matrix(odds, dimnames = list(NULL, colnames(prob)[2]))
}

#' The values at which to try one input
#' @param name A string.
#' @param profile A list from `profile_inputs()`.
#' @return A list of the `name` and the `values`, of which the last may be missing; the `shares` of
#'   the rows that they stand for; and whether they are `steps`, with nothing between them.
#' @noRd
input_sweep <- function(name, profile) {
  own <- profile$distributions[[name]]
  values <- profile$choices[[name]]$values
  if (is.null(values) && isTRUE(own$exact) && length(own$values) <= limits$few_values) {
    values <- own$values
  }
  steps <- !is.null(values)
  if (!steps) {
    ends <- profile$numbers[c("least", "most"), name]
    steps <- !isTRUE(ends[2] - ends[1] > profile$numbers["step", name])
    grid <- if (steps) ends else seq(ends[1], ends[2], length.out = 61)
    values <- as_input(sort(unique(c(grid, as.double(own$values)))), name, profile)
  }
  if (isTRUE(own$shares[length(own$shares)] > 0)) values <- values[c(seq_along(values), NA)]
  shares <- own$shares[match(as.vector(values), c(as.vector(own$values), NA))] %||% NA
  shares <- rep_len(replace(shares, is.na(shares), 1e-9), length(values))
  list(name = name, values = values, shares = proportions(shares), steps = steps)
}

#' One row for each value of a sweep and each class: the `mean` of an outcome over some rows
#' @param sweep A list from `input_sweep()`.
#' @param rows A data frame from `background_rows()`.
#' @param fit A fit.
#' @param in_odds A flag: is the outcome the change in log odds from the row's own average, and not
#'   the probability? `lower` and `upper` then enclose four rows in five.
#' @noRd
curve_along <- function(sweep, rows, fit, in_odds) {
  count <- nrow(rows)
  rows <- frame_rows(rows, rep(seq_len(count), length(sweep$values)))
  rows[[sweep$name]] <- rep(sweep$values, each = count)
  outcomes <- (if (in_odds) made_up_log_odds else made_up_probabilities)(fit, rows)
  do.call(rbind, lapply(seq_len(ncol(outcomes)), function(k) {
    own <- matrix(outcomes[, k], count)
    if (in_odds) own <- own - drop(own %*% sweep$shares)
    limits <- apply(own, 2, stats::quantile, c(0.1, 0.9), names = FALSE)
    data.frame(
      at = seq_along(sweep$values), mean = colMeans(own), lower = limits[1, ], upper = limits[2, ],
      class = response_of(fit, match(colnames(outcomes)[k], fit$response$levels))
    )
  }))
}

# The leading inputs, if the curves of those would tell how the model decides.
curved_inputs <- function(fit) {
  leading <- leading_inputs(fit, limits$shown_variables)
  is_told <- has_shapes(fit$model) || length(fit$design$columns) <= limits$distributed_inputs / 4
  is_known <- all(leading %in% names(fit$training$profile$distributions))
  if (fit$spec$method == "auto" && is_told && is_known) leading
}

# For each pair of leading inputs, the standard deviation of the log odds that they add together and
# that neither adds alone. The strongest come first.
interacting_pairs <- function(fit) {
  inputs <- if (!is_additive(fit$model) || has_interactions(fit$design)) curved_inputs(fit)
  if (length(inputs) < 2) {
    return(NULL)
  }
  rows <- background_rows(fit, profile_of(fit, NULL), count = 500)
  others <- frame_rows(rows, c(seq_len(nrow(rows))[-1], 1))
  swapped <- function(names) made_up_log_odds(fit, replace(rows, names, others[names]))
  none <- swapped(character())
  alone <- sapply(inputs, swapped, simplify = FALSE)
  pairs <- utils::combn(inputs, 2)
  size <- apply(pairs, 2, function(both) {
    sqrt(mean((swapped(both) - alone[[both[1]]] - alone[[both[2]]] + none)^2)) / 2
  })
  pairs <- data.frame(first = pairs[1, ], second = pairs[2, ], size)[order(-size), ]
  strong <- which(pairs$size >= max(0.05, pairs$size[1] / 3) & seq_along(size) <= 4)
  pairs$example <- NA_character_
  pairs$example[strong] <- vapply(strong, function(at) {
    interaction_example(c(pairs$first[at], pairs$second[at]), frame_rows(rows, 1:40), fit)
  }, "")
  `rownames<-`(pairs, NULL)
}

# In words, the change in one of two `inputs` whose effect depends most on the other.
interaction_example <- function(inputs, rows, fit) {
  values <- lapply(fit$training$profile$distributions[inputs], function(own) {
    unique(drawn_values(own, if (is.character(own$values)) 1:10 / 11 else c(0.1, 0.5, 0.9)))
  })
  if (min(lengths(values)) < 2) {
    return(NA_character_)
  }
  # A change in a number reads better than one between levels.
  values <- values[order(vapply(values, is.character, TRUE))]
  grid <- expand.grid(c(lapply(values, seq_along), list(seq_len(nrow(rows)))))
  rows <- frame_with(frame_rows(rows, grid[[3]]), Map(`[`, values, grid[1:2]))
  odds <- made_up_log_odds(fit, rows)
  means <- rowsum(odds, interaction(grid[1:2])) / max(grid[[3]])
  dim(means) <- unname(c(lengths(values), ncol(odds)))
  steps <- utils::combn(length(values[[1]]), 2)
  changes <- means[steps[2, ], , , drop = FALSE] - means[steps[1, ], , , drop = FALSE]
  spans <- apply(changes, c(1, 3), function(own) diff(range(own)))
  best <- arrayInd(which.max(spans), dim(spans))
  own <- changes[best[1], , best[2]]
  ends <- c(which.max(own), which.min(own))
  text <- Map(input_text, names(values), lapply(names(values), function(name) {
    new_frame(values[name], length(values[[name]]))
  }), 3)
  cases <- paste("by", signif(own[ends], 2), "where", names(values)[2], "is", text[[2]][ends])
  paste0(
    names(values)[1], " from ", paste(text[[1]][steps[, best[1]]], collapse = " to "),
    " changes the log odds of ", odds_subject(fit, colnames(odds)[best[2]]), " ",
    paste(cases, collapse = ", and ")
  )
}

odds_subject <- function(fit, class) {
  if (has_cuts(fit$response)) "a higher level" else quoted(shortened(class))
}
