# The models that lvq_gain() compares, and the data that each learns from.

gain_work <- function(raw, arguments, link, decision) {
  pack_for_workers(raw, arguments, link, decision)
  judge <- function(part, test, ...) {
    changed <- list(...)
    arguments[names(changed)] <- changed
    fit <- fit_model(part, arguments, link, record = FALSE)
    structure(held_rows(fit, test, decision), unlabelled = fit$privileged$unlabelled)
  }
  function(split) {
    hold_out(raw, split, function(part, test) {
      arms <- list(
        with = judge(part, test), without = judge(part, test, transfer = "none"),
        shuffled = judge(shuffle_within_classes(part), test)
      )
      if (isTRUE(attr(arms$with, "unlabelled") > 0)) {
        own <- if (is_distil(arguments$transfer)) arguments$transfer else "distil"
        arms$own <- judge(self_taught(part), test, transfer = own)
      }
      # The given arguments may not suit a wider table, and the other models do not need this one.
      arms$ceiling <- tryCatch(judge_ceiling(part, test, judge), lvq_error = function(error) NULL)
      arms
    })
  }
}

is_distil <- function(transfer) is.list(transfer) && transfer$name == "distil"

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
  raw[c("privileged", "privileged_env", "privileged_frame")] <- list(raw$ordinary, raw$env, NULL)
  raw$unlabelled["privileged_frame"] <- list(NULL)
  raw
}

# A model with both sides as its predictors. They are joined as numbers, since each side may have
# its own frame and environment.
judge_ceiling <- function(part, test, judge) {
  ordinary <- learn_design(part$ordinary, part$frame, part$env)
  privileged <- learn_design(part$privileged, privileged_frame(part), part$privileged_env)
  tables <- function(raw) {
    Map(encode, list(ordinary, privileged), list(raw$frame, privileged_frame(raw)))
  }
  # Under a common scale or none, the privileged columns' own units would decide their weight.
  deviations <- lapply(tables(part), function(x) core_summary(x, part$weights)$deviation)
  factors <- ifelse(deviations[[2]] > 0, root_mean_square(deviations[[1]]) / deviations[[2]], 1)
  joined <- function(raw) {
    sides <- lapply(tables(raw), core_matrix)
    frame <- cbind(sides[[1]], scale_columns(sides[[2]], factors))
    raw[c("frame", "ordinary")] <- list(frame, list(terms = as.list(frame_names(frame))))
    replace(raw, c("privileged", "privileged_frame", "unlabelled"), list(NULL))
  }
  judge(joined(part), joined(test), transfer = "none", exclude = NULL, start = NULL)
}
