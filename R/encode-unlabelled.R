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

# A teacher would label rows in other units, or from another population, wrongly and with
# confidence. Kuiper's statistic sees a change of spread as well as a shift. It must be large, and
# beyond chance among all the columns.
warn_unlike_rows <- function(encoded, designs) {
  some <- function(x) core_matrix(table_rows(x, spread_over(n_rows(x), limits$compared_rows)))
  sides <- lapply(list(encoded, encoded$unlabelled), function(rows) {
    cbind(some(rows$x), some(rows$privileged_x))
  })
  is_unlike <- function(j) {
    values <- lapply(sides, function(side) sort(side[, j]))
    if (!all(lengths(values))) {
      return(FALSE)
    }
    below <- function(own) findInterval(unlist(values), own) / length(own)
    apart <- diff(range(0, below(values[[1]]) - below(values[[2]])))
    square <- apart^2 / sum(1 / lengths(values))
    apart > 0.6 && square > 1 && 8 * square * exp(-2 * square) < 0.01 / ncol(sides[[1]])
  }
  unlike <- Filter(is_unlike, seq_len(ncol(sides[[1]])))
  if (length(unlike)) {
    middle <- function(side) {
      ends <- apply(side[, unlike, drop = FALSE], 2, stats::quantile, c(0.1, 0.9), na.rm = TRUE)
      sprintf("%.3g to %.3g", ends[1, ], ends[2, ])
    }
    findings <- paste0(
      "`", unlist(lapply(designs, `[[`, "columns"))[unlike], "` is mostly ", middle(sides[[2]]),
      " in them and ", middle(sides[[1]]), " in the others"
    )
    warn(
      "privileged", "The rows without a response are unlike those with one: ", listed(findings, 3),
      ". They may teach the wrong thing. Check their units and their source, or leave them out."
    )
  }
}
