# A measure that is the user's own function of `truth`, `predicted` and `prob`.

users_loss <- function(rows) {
  value <- tryCatch(loss_at(TRUE, rows), error = function(error) {
    abort("argument", "`measure(truth, predicted, prob)` failed: ", conditionMessage(error))
  })
  if (!is_number(value)) refuse_argument("measure", "a function that returns one number", value)
  value
}

loss_at <- function(at, rows) {
  classes <- function(codes) new_factor(codes[at], colnames(rows$prob), rows$ordinal)
  rows$loss(classes(rows$truth), classes(rows$predicted), rows$prob[at, , drop = FALSE])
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
