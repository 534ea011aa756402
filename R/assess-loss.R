# A measure that is the user's own function of `truth`, `predicted` and `prob`.

users_loss <- function(rows) {
  value <- tryCatch(loss_at(TRUE, rows), error = function(error) {
    abort("argument", "`measure(truth, predicted, prob)` failed: ", conditionMessage(error))
  })
  if (!is.numeric(value) || length(value) != 1) {
    refuse_argument("measure", "a function that returns one number", value)
  }
  value
}

# Rows are judged several times over, so a total would count each as that much more evidence.
check_loss_is_average <- function(loss, y) {
  if (!is.function(loss)) {
    return()
  }
  truth <- as.integer(y)[order(y)][spread_over(length(y), limits$probe_rows)]
  prob <- matrix(1 / nlevels(y), length(truth), nlevels(y), dimnames = list(NULL, levels(y)))
  rows <- list(
    loss = loss, truth = truth, predicted = rev(truth), prob = prob, ordinal = is.ordered(y)
  )
  once <- users_loss(rows)
  if (isTRUE(abs(loss_at(rep(seq_along(truth), 2), rows)) > 1.4 * abs(once) + 1e-12)) {
    abort("argument", "`measure` grows with the number of rows. Return a mean, and not a total.")
  }
}

loss_at <- function(at, rows) {
  classes <- function(codes) new_factor(codes[at], colnames(rows$prob), rows$ordinal)
  truth <- classes(rows$truth)
  predicted <- classes(rows$predicted)
  prob <- rows$prob[at, , drop = FALSE]
  if (all(c("truth", "predicted", "prob") %in% names(formals(rows$loss)))) {
    rows$loss(truth = truth, predicted = predicted, prob = prob)
  } else {
    rows$loss(truth, predicted, prob)
  }
}

# Each row's influence, by the jackknife. It is taken within batches that have each class in its
# share, so that its cost grows with the rows and not with their square. It is NA where the function
# cannot do without a row.
loss_influence <- function(rows) {
  size <- length(rows$truth)
  count <- min(ceiling(size / limits$jackknife_rows), max(1, min(table(rows$truth)) %/% 5))
  influence <- numeric(size)
  for (batch in split(order(rows$truth), seq_len(size) %% count)) {
    without <- function(i) loss_at(batch[-i], rows)
    values <- tryCatch(vapply(seq_along(batch), without, 1), error = function(error) NA)
    influence[batch] <- (length(batch) - 1) * (mean(values) - values) / size
  }
  influence
}
