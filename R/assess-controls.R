# The models that lvq_gain() and lvq_learning_curve() compare, and the data that each learns from.

gain_judge <- function(study, measure) {
  stand_ins <- tested_weights(study$raw)
  pack_for_workers(study, measure, stand_ins)
  function(train, test) {
    best <- tuned_arguments(study, train, replace(study$arguments, "transfer", "none"))
    arguments <- c(best, study$arguments)
    judge <- arm_judge(arguments, measure)
    fit <- fit_model(train, arguments, record = FALSE, informed = TRUE)
    arms <- list(
      with = held_arm(fit, test, measure), without = judge(train, test, transfer = "none"),
      shuffled = judge(shuffle_within_classes(train), test)
    )
    record <- fit$privileged
    if (record$unlabelled > 0) {
      arms$own <- judge(self_taught(train), test, transfer = applied_transfer(record, arguments))
    }
    weights <- stand_ins[match(test$row, study$raw$row)]
    # The other models do not need this one.
    arms$tested <- tryCatch(
      tested_arms(fit, test, arms, weights, measure$decision), lvq_error = function(error) NULL
    )
    arms
  }
}

# A function of training and test rows, and of any arguments to change, that gives a `held_arm()`.
arm_judge <- function(arguments, measure) {
  function(train, test, ...) {
    changed <- list(...)
    arguments[names(changed)] <- changed
    fit <- fit_model(train, arguments, if (measure$prob) "full" else "none", record = FALSE)
    held_arm(fit, test, measure)
  }
}

# The held-out rows, with the fit's `record` of its privileged columns.
held_arm <- function(fit, test, measure) {
  structure(held_rows(fit, test, measure$decision), record = fit$privileged)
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
    if (has_few_labels(record)) {
      "there were too few labels to tell whether the privileged columns say anything"
    } else {
      "the privileged columns said too little about the class that the predictors did not"
    }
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
