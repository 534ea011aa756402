# A profile says which values each input of a design took, so that rows like the training rows can
# be made up later.

#' @param frame A frame with the design's inputs.
#' @param design A list from `learn_design()`.
#' @param weights A numeric vector.
#' @param leading A character vector: the inputs whose `distributions` it also has.
#' @return A list with `numbers`, a matrix with one column a numeric input; the `shapes` of those
#'   that have a class; and the `choices` of the other inputs. Matrix columns are in neither.
#' @noRd
profile_inputs <- function(frame, design, weights, leading) {
  frame <- described_frame(design, frame)
  inputs <- described_by(design)
  sample <- weighted_sample(weights, limits$summary_rows)
  some <- if (length(sample$rows) < nrow(frame)) frame_rows(frame, sample$rows) else frame
  # A sparse matrix has only plain numbers, which need not be taken out to be looked at.
  columns <- if (is_sparse_matrix(frame)) {
    rlang::rep_named(inputs, list(0))
  } else {
    frame_columns(some, inputs)
  }
  special <- !vapply(columns, is_plain_number, TRUE)
  columns[special] <- lapply(columns[special], plain_values)
  types <- replace(
    rep("numbers", length(columns)), special, vapply(columns[special], input_type, "")
  )
  chosen <- types == "categories" | (types == "numbers" & inputs %in% stepwise_inputs(design))
  numeric <- types == "numbers" & !chosen
  x <- if (is_sparse_matrix(frame)) {
    stored_table(some, inputs[numeric])
  } else if (any(numeric)) {
    new_table(lapply(unname(columns[numeric]), as.double))
  }
  list(
    numbers = if (any(numeric)) profile_numbers(x, inputs[numeric], sample$weights),
    shapes = lapply(columns[numeric & special], function(values) unname(values[0])),
    choices = lapply(frame_columns(frame, inputs[chosen]), profile_choices, weights),
    distributions = input_distributions(frame, leading, weights)
  )
}

# The inputs of terms such as factor(k) or I(age > 60), which a small change does not move.
stepwise_inputs <- function(design) {
  stepwise <- function(call, name) {
    identical(design$kinds[[name]]$type, "categories") ||
      any(all.names(call) %in% c("<", "<=", ">", ">=", "==", "!=", "%in%"))
  }
  unlist(lapply(design$calls[unlist(Map(stepwise, design$calls, names(design$calls)))], all.vars))
}

profile_fields <- c("least", "most", "step", "mean", "spread")

has_two_values <- function(numbers) numbers["step", ] == numbers["most", ] - numbers["least", ]

profile_numbers <- function(x, names, weights) {
  ranges <- core_ranges(x)
  summary <- core_summary(x, weights)
  matrix(
    c(ranges[1, ], ranges[2, ], core_steps(x, ranges), summary$mean, summary$deviation), 5,
    byrow = TRUE, dimnames = list(profile_fields, names)
  )
}

# The `values` that occur, whether they are `ordered`, and the place of the `typical` one.
profile_choices <- function(values, weights) {
  values <- plain_values(values)
  text <- input_type(values) == "categories"
  options <- if (text) label_set(values, "") else sort(unique(unname(values)))
  codes <- match_labels(values, options)
  seen <- sort(unique(codes))
  totals <- rowsum(weights[!is.na(codes)], codes[!is.na(codes)])[, 1]
  kept <- spread_over(length(seen), if (text) Inf else limits$stepwise_values)
  ordered <- is.ordered(values) || !text
  middle <- which(cumsum(totals)[kept] >= sum(totals) / 2)[1]
  list(
    values = options[seen[kept]], ordered = ordered,
    typical = unname(if (ordered) middle else which.max(totals)[1])
  )
}

# Numbers in the class that the input had, such as dates.
as_input <- function(values, name, profile) {
  `attributes<-`(as.double(values), attributes(profile$shapes[[name]]))
}

# One row: each number at its mean, and each category at its commonest or middle value.
typical_row <- function(profile, design) {
  row <- stats::setNames(rep(list(NA), length(design$needs)), design$needs)
  row[design$hidden] <- lapply(design$shapes[design$hidden], `[`, NA_integer_)
  for (name in colnames(profile$numbers)) {
    row[[name]] <- as_input(profile$numbers["mean", name], name, profile)
  }
  row[names(profile$choices)] <- lapply(profile$choices, function(one) one$values[one$typical])
  new_frame(row, 1)
}
