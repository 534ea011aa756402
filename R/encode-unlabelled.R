# Rows that have privileged values and no response. They travel with raw and encoded data as the
# field `unlabelled`, and only distillation reads them.

# A level that no labelled row has counts as missing. Any other trouble leaves all these rows out,
# since a fit without them is still sound.
encode_unlabelled <- function(rows, design, privileged_design) {
  side <- function(design, frame) {
    design$kinds <- lapply(design$kinds, c, unseen_as_missing = TRUE)
    quietly(encode(design, frame))
  }
  tryCatch(
    {
      encoded <- c(rows[c("weights", "groups", "row")], list(
        x = side(design, rows$frame),
        privileged_x = side(privileged_design, privileged_frame(rows))
      ))
      blank <- c(blank_rows(encoded$privileged_x), blank_rows(encoded$x, measured_columns(design)))
      optional_rows(encoded, setdiff(seq_along(encoded$row), blank))
    },
    lvq_error = function(error) {
      warn("privileged", "The rows without a response do not teach: ", conditionMessage(error))
      NULL
    }
  )
}

# Encoded data with their unlabelled rows after the others, at a response of NA.
with_unlabelled <- function(encoded) {
  extra <- encoded$unlabelled
  if (is.null(extra)) {
    return(encoded)
  }
  for (side in c("x", "privileged_x")) {
    stacked <- as_table(rbind(core_matrix(encoded[[side]]), core_matrix(extra[[side]])))
    has_missing <- encoded[[side]]$has_missing || extra[[side]]$has_missing
    encoded[[side]] <- c(stacked, has_missing = has_missing)
  }
  encoded$y <- response_rows(encoded$y, c(seq_along(encoded$y), NA * extra$row))
  fields <- c("weights", "groups", "row")
  encoded[fields] <- Map(c, encoded[fields], extra[fields])
  replace(encoded, "unlabelled", list(NULL))
}
