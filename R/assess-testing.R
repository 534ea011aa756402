# What the privileged columns bring when held-out rows are tested: all of them, or a share.

# For each row of raw data, the weight with which it stands for all the rows if it was tested.
tested_weights <- function(raw) {
  designs <- quietly(list(
    ordinary_design(raw), learn_design(raw$privileged, privileged_frame(raw))
  ))
  encoded <- quietly(new_encoded_data(raw, with_cells(designs[[1]]), with_cells(designs[[2]])))
  testing_weights(encoded, observed_rows(encoded$privileged_x))
}

#' The held-out predictions of a split's tested rows
#' @param fit The fit with privileged columns.
#' @param test Raw data: the test rows.
#' @param arms A list with those rows' predictions `with` and `without` a transfer.
#' @param weights A numeric vector from `tested_weights()`.
#' @param decision As `read_decision()` returns it.
#' @return A list with those two and the `informed` ones, and each row's place by its test's value,
#'   as the share of the weight that comes `before` it. `NULL` without tested rows.
#' @noRd
tested_arms <- function(fit, test, arms, weights, decision) {
  tested <- which(weights > 0)
  if (!length(tested)) {
    return(NULL)
  }
  design <- informed_of(fit)$design
  rows <- list(frame = test$frame, table = encode(fit$design, test$frame))
  rows$x <- model_rows(rows$table, fit)
  informed <- informed_rows(fit, rows, optional(encode, design, privileged_frame(test)))
  arms <- c(arms[c("with", "without")], list(
    informed = with_informed_rows(arms$with, fit, informed, decision)
  ))
  arms <- lapply(arms, function(held) {
    frame_with(frame_rows(held, tested), list(weights = weights[tested]))
  })
  order <- order(-predict_test_value(fit, rows, if (is.list(decision)) decision)[tested])
  shares <- proportions(weights[tested][order])
  c(arms, list(before = (cumsum(shares) - shares / 2)[order(order)]))
}

# The `measure` of all the splits' `tested_arms()` by the share of the rows that are tested.
testing_table <- function(arms, measure) {
  stacked <- function(name) pool(lapply(unname(arms), `[[`, name))
  both <- pool(list(stacked("informed"), stacked("with")))
  before <- unlist(lapply(arms, `[[`, "before"))
  value <- function(tested) {
    weights <- both$weights * c(tested, 1 - tested)
    measure$value(frame_rows(frame_with(both, list(weights = weights)), which(weights > 0)))
  }
  share <- 0:10 / 10
  data.frame(
    share, chosen = vapply(share, function(at) value(before < at), 1),
    random = vapply(share, function(at) value(at + 0 * before), 1)
  )
}

testing_sentence <- function(testing) {
  benefits <- testing$chosen - testing$chosen[1]
  part <- benefits[testing$share == 0.3] / benefits[nrow(testing)]
  paste0(
    "Testing the 30% with most to gain brings ", rough_percent(min(max(part, 0), 1)), " of the ",
    "benefit of testing all", if (part < 0.35) ", which is about as much as testing at random", "."
  )
}
