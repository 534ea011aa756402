test_that("at all the rows the curve is a resampling, with the corrected interval", {
  set.seed(1)
  data <- blobs(200, 12, classes = 2, gap = 1.5)
  folds <- rep(1:5, each = 40)
  found <- gmlvq_learning_curve(y ~ ., data, sizes = c(160, 8), splits = folds, measure = "auc")
  by_split <- gmlvq_resample(y ~ ., data, splits = folds)$by_split[, "auc"]
  reach <- qt(0.975, 4) * sd(by_split) * sqrt(1 / 5 + 1 / 4)
  expect_equal(
    unlist(found$curve[2, ]), c(160, mean(by_split) + c(0, -reach, reach)), ignore_attr = TRUE
  )
  expect_lt(found$curve$estimate[1], found$curve$estimate[2] - 0.05)
  expect_refusal(gmlvq_learning_curve(y ~ ., data, sizes = 161, splits = folds), "to 160")
})

test_that("labels are drawn with every class, in their shares, and group by group", {
  set.seed(2)
  data <- data.frame(x = rnorm(200), y = rep(c("a", "b", "c"), c(150, 44, 6)))
  raw <- raw_for(y ~ x, data)
  order <- labelling_order(raw)
  expect_equal(tabulate(raw$y[order[1:6]]), c(2, 2, 2))
  expect_lte(max(abs(tabulate(raw$y[order[1:100]]) - c(75, 22, 3))), 1)
  raw$groups <- rep(1:100, each = 2)
  expect_true(all(rle(raw$groups[labelling_order(raw)])$lengths == 2))
})

test_that("withheld rows join those that never had a label", {
  set.seed(3)
  data <- transform(withheld(100, 60), site = sample(c("a", "b"), 100, TRUE))
  raw <- study_rows(new_inputs(y ~ . | p, data), list(), NULL, NULL)
  few <- withheld_labels(raw, 1:20)
  expect_equal(few$row, 1:20)
  expect_equal(few$unlabelled$row, 21:100)
  expect_equal(
    few$unlabelled$frame[c("site", "p")], data[21:100, c("site", "p")], ignore_attr = TRUE
  )
})

test_that("the worth is where the curves meet, and never lies beyond the rows", {
  set.seed(4)
  all <- c(20, 50, 100, 400)
  noise <- function(sizes) matrix(rnorm(40 * length(sizes), sd = 0.02), 40)
  # The arm with them is as good as four times the labels.
  losses <- function(arm, sizes) {
    noise(sizes) - rep(log(sizes * if (arm == "with") 4 else 1) / 10, each = 40)
  }
  interval <- function(values) {
    c(gain = 0, lower = -2, upper = 2) * sd(values) / sqrt(40) + mean(values)
  }
  worth <- worth_table(losses, all, c(20, 400), list(NA, NA), interval)
  expect_equal(worth$estimate, c(80, NA), tolerance = 0.15)
  expect_true(worth$lower[1] < worth$estimate[1] && worth$estimate[1] < worth$upper[1])
  expect_match(worth_verdict(worth, NULL, 400), "With 20 labels, .* about [0-9]+ labels \\[")
  expect_match(worth_verdict(worth[2, ], NULL, 400), "more than 400 labels")
})

test_that("a real teacher is worth labels, and noise is not", {
  skip_on_cran()
  set.seed(5)
  data <- taught(500)
  curve <- function(data, ...) {
    lvq_learning_curve(
      y ~ . | p, data, sizes = 30, splits = splits_kfold(5, 2), method = "soft", ...
    )
  }
  found <- curve(data)
  expect_equal(found$curve$arm, c("with", "without", "self-taught"))
  expect_equal(found$worth$outcome, "gain")
  expect_gt(found$worth$lower, 40)
  expect_equal(found$differences$gain, found$curve$estimate[2:3] - found$curve$estimate[1])
  expect_true(all(found$differences$lower > 0))
  expect_output(print(found), "over without +over self-taught")
  expect_equal(max(found$further$labels), 400)
  data$p <- rnorm(500)
  expect_match(curve(data)$verdict, "cannot tell")
  expect_false(curve(data, transfer = "distil")$worth$outcome == "gain")
})

test_that("a size that one training set just misses is lowered to it", {
  folds <- 1 + (seq_len(150) %% 15 >= 7)
  curve <- suppressWarnings(
    lvq_learning_curve(Species ~ ., iris, sizes = c(12, 80), splits = folds, method = "gmlvq")
  )
  expect_equal(curve$curve$labels, c(12, 70))
})
