skip_if_not_installed("class")

# class draws its rows with replacement. So lvq gets one epoch on those draws, laid out in such a
# way that its own shuffle visits them in class's order.
expect_steps_of_class <- function(method, theirs = list(), ours = list()) {
  data <- blobs(90, 3, gap = 1.5)
  x <- as.matrix(data[1:3])
  first <- order(rep_len(1:3, 9))
  codebook <- list(x = x[first, ], cl = data$y[first])
  arguments <- c(list(x, data$y, codebook, niter = 400), theirs)
  expected <- withr::with_seed(1, do.call(getExportedValue("class", method), arguments))
  drawn <- withr::with_seed(1, sample(90, 400, TRUE))
  seed <- withr::with_seed(2, sample.int(.Machine$integer.max, 1))
  rows <- drawn[order(core_row_order(400, seed))]
  fit <- withr::with_seed(2, lvq(
    y ~ ., data[rows, ],
    method = method, scale = FALSE, start = data.frame(.class = codebook$cl, codebook$x),
    control = c(list(epochs = 1), ours)
  ))
  expect_gt(max(abs(expected$x - codebook$x)), 0.1)
  expect_equal(coef(fit), expected$x, ignore_attr = TRUE, tolerance = 1e-10)
}

test_that("Kohonen's rules take the steps of the package class", {
  set.seed(1)
  for (method in c("lvq1", "olvq1", "lvq2", "lvq3")) expect_steps_of_class(method)
  expect_steps_of_class("olvq1", list(alpha = 0.1), list(learn_rate = 0.1))
  expect_steps_of_class("lvq2", list(alpha = 0.1, win = 0.5), list(learn_rate = 0.1, window = 0.5))
  expect_steps_of_class("lvq3", list(win = 0.2, epsilon = 0.4), list(window = 0.2, epsilon = 0.4))
})

test_that("their defaults solve XOR, also with uneven weights", {
  set.seed(2)
  data <- xor_blobs()
  for (method in c("olvq1", "lvq2", "lvq3")) {
    fit <- lvq(y ~ ., data, method = method, weights = rep(c(1, 1, 1, 1, 60), 40))
    expect_lt(error_rate(fit, xor_blobs()), 0.02)
    expect_output(print(summary(fit)), "Kohonen")
  }
})

test_that("they say that they ignore an order, and their settings are theirs alone", {
  set.seed(3)
  data <- blobs(ordered = TRUE)
  expect_output(print(lvq(y ~ ., data, method = "lvq3")), "ignores the order")
  expect_refusal(lvq(y ~ ., data, method = "lvq3", ordinal = TRUE), "no ordinal form")
  expect_refusal(gmlvq(y ~ ., data, control = list(window = 0.2)), "`window`", "lvq2")
  expect_refusal(lvq(y ~ ., data, method = "lvq2", control = list(epsilon = 0)), "`epsilon`")
  expect_refusal(lvq_control(window = 2), "`window`")
  expect_refusal(lvq_control(windo = 0.2), "Did you mean `window`")
})

test_that("the default codebook has the size that the package class gives", {
  skip_if_not_installed("class")
  set.seed(1)
  y <- gl(2, 100)
  for (columns in c(18, 58)) {
    x <- matrix(rnorm(200 * columns), 200) + 3 * as.integer(y)
    theirs <- nrow(class::lvqinit(x, y)$x)
    for (method in c("olvq1", "lvq2", "lvq3")) {
      expect_equal(nrow(coef(suppressMessages(lvq(x, y, method = method)))), theirs)
    }
  }
})
