# The models that lvq_gain() and lvq_learning_curve() compare, and the data that each learns from.

gain_judge <- function(study, measure) {
  pack_for_workers(study, measure)
  function(train, test) {
    best <- tuned_arguments(study, train, replace(study$arguments, "transfer", "none"))
    arguments <- c(best, study$arguments)
    judge <- arm_judge(arguments, measure)
    arms <- list(
      with = judge(train, test), without = judge(train, test, transfer = "none"),
      shuffled = judge(shuffle_within_classes(train), test)
    )
    record <- attr(arms$with, "record")
    if (record$unlabelled > 0) {
      arms$own <- judge(self_taught(train), test, transfer = applied_transfer(record, arguments))
    }
    # The given arguments may not suit a wider table, and the other models do not need this one.
    arms$ceiling <- tryCatch(
      judge_ceiling(train, test, judge, arguments), lvq_error = function(error) NULL
    )
    arms
  }
}

# A function of training and test rows, and of any arguments to change. It gives the held-out rows,
# with the fit's `record` of its privileged columns.
arm_judge <- function(arguments, measure) {
  function(train, test, ...) {
    changed <- list(...)
    arguments[names(changed)] <- changed
    fit <- fit_model(train, arguments, if (measure$prob) "full" else "none", record = FALSE)
    structure(held_rows(fit, test, measure$decision), record = fit$privileged)
  }
}

# A control makes no choice of its own.
applied_transfer <- function(record, arguments) {
  if (is.null(record$choice)) arguments$transfer else record$transfer
}

# Why a fit applied no transfer; NA if it did apply one.
reason_for_none <- function(held) {
  record <- attr(held, "record")
  if (record$transfer != "none") {
    NA_character_
  } else if (is.null(record$evidence)) {
    "too few rows had the privileged columns, or they did not vary"
  } else if (record$evidence <= least_evidence) {
    "the privileged columns said too little about the class that the predictors did not"
  } else {
    "cross-validation found no transfer that predicted better than none"
  }
}

commonest_reason <- function(reasons) names(which.max(table(reasons)))

# Rows without privileged values stay without, so that the same rows teach. The unlabelled rows are
# shuffled as one more class.
shuffle_within_classes <- function(raw) {
  inputs <- side_inputs(raw$privileged)
  shuffled <- function(data, classes) {
    frame <- privileged_frame(data)
    frame <- new_frame(frame_columns(frame, intersect(inputs, frame_names(frame))), nrow(frame))
    rows <- seq_along(classes)
    present <- rowSums(!is.na(frame)) > 0
    for (members in split(rows[present], classes[present])) {
      rows[members] <- members[sample.int(length(members))]
    }
    frame_rows(frame, rows)
  }
  raw$privileged_frame <- shuffled(raw, raw$y)
  if (!is.null(raw$unlabelled)) {
    raw$unlabelled$privileged_frame <- shuffled(raw$unlabelled, 0 * raw$unlabelled$row)
  }
  raw
}

# The ordinary columns in the place of the privileged ones.
self_taught <- function(raw) {
  raw[c("privileged", "privileged_frame")] <- list(raw$ordinary, NULL)
  raw$unlabelled["privileged_frame"] <- list(NULL)
  raw
}

# A model with both sides as its predictors. They are joined as numbers, since each side may have
# its own frame and environment.
judge_ceiling <- function(train, test, judge, arguments) {
  ordinary <- ordinary_design(train)
  ordinary$wide <- metric_for(arguments)$wide || length(ordinary$columns) > limits$shape_variables
  privileged <- learn_design(train$privileged, privileged_frame(train))
  tables <- function(raw) {
    Map(encode, list(ordinary, privileged), list(raw$frame, privileged_frame(raw)))
  }
  # Under a common scale or none, the privileged columns' own units would decide their weight.
  deviations <- lapply(tables(train), function(x) core_summary(x, train$weights)$deviation)
  factors <- ifelse(deviations[[2]] > 0, root_mean_square(deviations[[1]]) / deviations[[2]], 1)
  joined <- function(raw) {
    sides <- tables(raw)
    frame <- cbind(matrix_of(sides[[1]]), scale_columns(core_matrix(sides[[2]]), factors))
    raw[c("frame", "ordinary")] <- list(
      frame, list(terms = as.list(frame_names(frame)), env = baseenv())
    )
    replace(raw, c("privileged", "privileged_frame", "unlabelled"), list(NULL))
  }
  judge(joined(train), joined(test), transfer = "none", exclude = NULL, start = NULL)
}

# A table with cells becomes a sparse matrix, in which a missing value is 0.
matrix_of <- function(x) {
  if (!any(are_in_cells(x))) {
    return(core_matrix(x))
  }
  rlang::check_installed("Matrix")
  cells <- table_cells(x)
  Matrix::sparseMatrix(
    j = cells$columns + 1L, p = cells$starts, x = cells$values, dims = c(n_rows(x), n_columns(x))
  )
}
