# Whether lvq_learning_curve() finds what privileged columns are worth, where that can be measured.

labels <- 40
rows <- 500
training_rows <- 0.8 * rows

# The label is the sign of a score, with noise. `privileged` is a function of that score.
taught_table <- function(rows, privileged) {
  x <- matrix(stats::rnorm(rows * 10), rows)
  score <- rowSums(x[, 1:5]) / sqrt(5)
  data.frame(x, p = privileged(score), y = score + stats::rnorm(rows, sd = 0.5) > 0)
}

# The mean error on new rows of fits to fresh tables, of which the first rows have labels.
true_error <- function(labels, privileged, transfer, new) {
  mean(replicate(200, {
    data <- taught_table(training_rows, privileged)
    data$y[-seq_len(labels)] <- NA
    formula <- if (transfer == "none") y ~ . - p else y ~ . | p
    fit <- suppressMessages(lvq(formula, data, transfer = transfer, method = "gmlvq"))
    mean(predict(fit, new) != new$y)
  }))
}

# The labels with which a model without the privileged column has the same mean error.
true_worth <- function(privileged, transfer) {
  new <- taught_table(20000, privileged)
  sizes <- c(20, 40, 70, 120, 220, training_rows)
  without <- vapply(sizes, true_error, 1, privileged, "none", new)
  exp(stats::approx(without, log(sizes), true_error(labels, privileged, transfer, new), rule = 2)$y)
}

answers <- function(privileged, transfer, tables = 40) {
  truth <- true_worth(privileged, transfer)
  found <- do.call(rbind, replicate(tables, simplify = FALSE, {
    data <- taught_table(rows, privileged)
    lvq_learning_curve(y ~ . | p, data, sizes = labels, transfer = transfer, method = "gmlvq")$worth
  }))
  or <- function(values, beyond) replace(values, is.na(values), beyond)
  c(
    truth = truth, median = stats::median(or(found$estimate, Inf)),
    covered = mean(or(found$lower, 0) <= truth & truth <= or(found$upper, Inf)),
    claimed = mean(found$outcome == "gain")
  )
}

show_table("The worth of a privileged column with 40 labels", t(sapply(list(
  `the score` = identity,
  `the score with noise` = function(score) score + stats::rnorm(length(score), sd = 0.5),
  `pure noise` = function(score) stats::rnorm(length(score))
), answers, "distil")))
