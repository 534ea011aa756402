# Encoded data are raw data in numbers: the tables `x` and `privileged_x`, in their original units.
# The folds that a single fit draws for itself are cut from them.

new_encoded_data <- function(raw, design, privileged_design = NULL) {
  c(raw[c("y", "weights", "groups", "row", "size", "time_lag")], list(
    x = encode(design, raw$frame),
    privileged_x = optional(encode, privileged_design, raw$privileged_frame %||% raw$frame)
  ))
}
