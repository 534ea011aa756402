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
    stacked <- stacked_tables(encoded[[side]], extra[[side]])
    has_missing <- encoded[[side]]$has_missing || extra[[side]]$has_missing
    encoded[[side]] <- c(stacked, has_missing = has_missing)
  }
  encoded$y <- response_rows(encoded$y, c(seq_along(encoded$y), NA * extra$row))
  fields <- c("weights", "groups", "row")
  encoded[fields] <- Map(c, encoded[fields], extra[fields])
  replace(encoded, "unlabelled", list(NULL))
}

# A teacher would label rows in other units, or from another population, wrongly and with
# confidence.
warn_unlike_rows <- function(encoded, designs) {
  compared <- list(x = compact_columns(encoded), privileged_x = seq_along(designs[[2]]$columns))
  samples <- lapply(list(encoded, encoded$unlabelled), function(rows) {
    some <- function(x, columns) {
      rows <- spread_over(n_rows(x), limits$compared_rows)
      core_matrix(table_columns(table_rows(x, rows), columns))
    }
    do.call(cbind, Map(some, rows[names(compared)], compared))
  })
  names <- unlist(Map(function(design, columns) design$columns[columns], designs, compared))
  findings <- unlist(lapply(seq_along(names), function(j) {
    how <- unlikeness(lapply(samples, function(values) values[, j]), 0.01 / length(names))
    if (!is.null(how)) paste(ticked(names[j]), how)
  }))
  if (length(findings)) {
    warn(
      "privileged", "The rows without a response are unlike those with one: ", listed(findings, 3),
      ". They may teach the wrong thing. Check their units and their source, or leave them out."
    )
  }
}

# NULL, or how the second of two samples of a column differs from the first. A difference must be
# large, and less likely than `chance`.
unlikeness <- function(values, chance) {
  lacking <- vapply(values, function(own) mean(is.na(own)), 1)
  if (lacking[2] > 0.9 && lacking[1] < 0.1 && min(lengths(values)) >= 10) {
    return("is nearly always missing in them, or has a level that the others lack")
  }
  values <- lapply(values, sort)
  if (all(lengths(values)) && (is_shifted(values, chance) || is_partly_beyond(values, chance))) {
    middle <- vapply(values, function(own) {
      paste(sprintf("%.3g", stats::quantile(own, c(0.1, 0.9))), collapse = " to ")
    }, "")
    paste("is mostly", middle[2], "in them and", middle[1], "in the others")
  }
}

# Kuiper's statistic sees a change of spread as well as a shift.
is_shifted <- function(sorted, chance) {
  below <- function(own) findInterval(unlist(sorted), own) / length(own)
  apart <- diff(range(0, below(sorted[[1]]) - below(sorted[[2]])))
  square <- apart^2 / sum(1 / lengths(sorted))
  apart > 0.6 && square > 1 && 8 * square * exp(-2 * square) < chance
}

# Some of the rows lie past one end of the first sample. By chance, so many would lead both samples
# together with a hypergeometric probability.
is_partly_beyond <- function(sorted, chance) {
  sizes <- lengths(sorted)
  beyond <- max(sum(sorted[[2]] < sorted[[1]][1]), sum(sorted[[2]] > sorted[[1]][sizes[1]]))
  beyond > 0.15 * sizes[2] && 2 * stats::dhyper(0, sizes[1], sizes[2], beyond) < chance
}
