# Encoded data are raw data in numbers: the tables `x` and `privileged_x`, in their original units.
# The folds that a single fit draws for itself are cut from them.

new_encoded_data <- function(raw, design, x, privileged_design = NULL, distils = FALSE) {
  c(raw[c("y", "weights", "groups", "row", "size", "time_lag")], list(
    memo = raw$memo, x = x, column_groups = column_groups(design),
    privileged_x = optional(encode, privileged_design, raw$privileged_frame %||% raw$frame),
    privileged_groups = optional(column_groups, privileged_design),
    unlabelled = if (distils) optional(encode_unlabelled, raw$unlabelled, design, privileged_design)
  ))
}

# The ordinary side's `design`, which is learnt unless it is given, and its table `x`.
encode_ordinary <- function(raw, given, flags) {
  plain <- remembered(raw$memo, "encoded", {
    design <- given %||% learn_design(raw$ordinary, raw$frame, raw$env)
    list(design = design, x = encode(design, raw$frame))
  })
  if (!flags || !plain$x$gaps || !is.null(given)) {
    return(plain)
  }
  remembered(raw$memo, "flagged", {
    design <- with_flags(plain$design, gap_counts(plain$design, plain$x, raw$y, raw$weights))
    list(design = design, x = add_flags(plain$x, design))
  })
}
