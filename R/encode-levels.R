# Fixes the levels of a whole table, so that each of its folds knows them all.

# `setup` is from `read_setup()`.
with_fixed_levels <- function(setup) {
  raw <- setup$raw
  raw$y <- setup$encoded$y
  raw$ordinary <- with_call_levels(raw$ordinary, setup$design, raw$frame)
  raw$privileged <- with_call_levels(raw$privileged, setup$privileged_design, privileged_frame(raw))
  raw$frame <- with_levels(raw$frame, setup$design)
  frame <- if (is.null(raw$privileged_frame)) "frame" else "privileged_frame"
  raw[[frame]] <- with_levels(raw[[frame]], setup$privileged_design)
  raw
}

# Text becomes factors with the design's levels.
with_levels <- function(data, design) {
  kinds <- design$kinds[setdiff(names(design$kinds), names(design$calls))]
  text <- Filter(
    function(values) is.character(plain_values(values)), frame_columns(data, names(kinds))
  )
  if (!length(text)) {
    return(data)
  }
  frame_with(
    data,
    Map(function(values, kind) factor(plain_values(values), kind$levels), text, kinds[names(text)])
  )
}

# A call such as factor(k) finds its levels in the rows that it is given, and a fold may lack some.
# So the side takes them from the design of the whole table, and inside its calls too.
with_call_levels <- function(side, design, data) {
  kinds <- design$kinds[intersect(names(design$kinds), names(design$calls))]
  if (length(kinds)) side$levels <- Filter(length, lapply(kinds, `[[`, "levels"))
  for (name in names(design$calls)) {
    if ("training_levels" %in% all.names(design$calls[[name]])) {
      value_of <- piece_evaluator(call_inputs(design, data), design$env)
      side$calls[[name]] <- with_training_levels(side$calls[[name]], value_of, design$env)
    }
  }
  side
}

on_levels <- function(values, levels) {
  labels <- as.character(unique(values))
  known <- all(labels %in% levels | is_blank(labels))
  if (known) new_factor(match_labels(values, levels), levels, is.ordered(values)) else values
}
