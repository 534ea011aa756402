planted <- function(rows = 240) {
  data <- data.frame(named_matrix(rows, 6), lot = factor(sample(10, rows, TRUE)))
  data$y <- factor(2 * data$x1 - 2 * data$x2 + rlogis(rows) > 0)
  data
}

test_that("importance finds the planted terms, and none under shuffled labels", {
  set.seed(1)
  data <- planted(400)
  for (method in c("gmlvq", "soft")) {
    found <- tidy(lvq_importance(y ~ ., data, method = method))
    expect_setequal(found$term[found$p_value < 0.05], c("x1", "x2"))
    expect_setequal(found$term[found$lower > 0.02], c("x1", "x2"))
  }
  expect_output(print(gmlvq_importance(y ~ ., transform(data, y = sample(y)))), "none is clearly")
})

test_that("an interval is as wide as the loss varies between test sets, times the root of two", {
  set.seed(5)
  train <- planted(100)
  found <- replicate(60, {
    result <- gmlvq_importance(y ~ x1 + x2, rbind(train, planted(300)), splits = list(1:100))
    unlist(result$importance[result$importance$term == "x1", c("loss", "lower", "upper")])
  })
  errors <- (found["upper", ] - found["lower", ]) / (2 * qt(0.975, 299))
  ratio <- mean(errors) / sqrt(2) / sd(found["loss", ])
  expect_gt(ratio, 0.9)
  expect_lt(ratio, 1.35)
})

test_that("the loss is that of giving each test row another's value", {
  set.seed(2)
  data <- planted(80)
  split <- list(train = 1:78, test = 79:80)
  fit <- gmlvq(y ~ x1 + x2, data[1:78, ])
  loss <- function(rows) -mean(log(predict(fit, rows, "prob")[cbind(1:2, rows$y)]))
  test <- data[79:80, ]
  found <- tidy(gmlvq_importance(y ~ x1 + x2, data, splits = split))
  expect_equal(found$loss[found$term == "x1"], loss(transform(test, x1 = rev(x1))) - loss(test))
  expect_refusal(gmlvq_importance(y ~ ., data, splits = list(1:79)), "two or more")
})

test_that("values move between folds, and those of a group move together", {
  set.seed(6)
  id <- rep(1:30, each = 4)
  marker <- rnorm(30) + 4 * (1:30 %% 2)
  data <- data.frame(y = factor(id %% 2), marker = marker[id], x = rnorm(120))
  for (measure in c("log_loss", "auc")) {
    found <- tidy(gmlvq_importance(y ~ ., data, splits = splits_loo(id), measure = measure))
    expect_equal(found$term[found$p_value < 0.05], "marker")
  }
  one_a_fold <- tidy(gmlvq_importance(y ~ ., data[!duplicated(id), ], splits = splits_loo()))
  expect_equal(one_a_fold$term[one_a_fold$lower > 0], "marker")
  study <- read_study(new_inputs(y ~ ., data, groups = id), list(), 5, FALSE, NULL, NULL, NULL)
  lenders <- lapply(draw_donors(study)$of_term, function(donors) id[donors[, 1]])
  expect_true(all(lenders[[1]] != id, lengths(tapply(lenders[[1]], id, unique)) == 1))
  expect_setequal(lenders[[1]], id)
  expect_gt(mean(lengths(tapply(lenders[[2]], id, unique))), 3)
})

test_that("a selection keeps the planted terms, and its fit needs no others", {
  set.seed(3)
  data <- planted()
  panel <- gmlvq_select(y ~ ., data, sizes = c(1, 2, 4, 7))
  expect_equal(panel$terms, c("x1", "x2"))
  expect_equal(unname(colSums(panel$frequency)), c(1, 2, 4, 7))
  expect_equal(predict(panel, data[1:2], "prob"), predict(gmlvq(y ~ x1 + x2, data), data, "prob"))
  expect_equal(prototypes(update(panel$fit)), prototypes(panel))
  x <- unname(as.matrix(data[6:1]))
  unnamed <- gmlvq_select(x, data$y, sizes = 2)
  for (rows in list(x, x[, 5:6])) {
    expect_equal(predict(unnamed, rows, "prob"), predict(panel, data, "prob"), tolerance = 1e-4)
  }
  expect_output(print(panel), "x1 (100%)", fixed = TRUE)
  expect_refusal(gmlvq_select(y ~ ., data, sizes = 8), "`sizes`")
})

test_that("a selection never sees its test rows", {
  set.seed(4)
  data <- planted(200)
  split <- list(train = 1:100, test = 101:200)
  leaky <- data
  leaky$x6[101:200] <- 10 * as.integer(leaky$y[101:200])
  select <- function(data) gmlvq_select(y ~ ., data, sizes = 1:3, splits = split)$frequency
  expect_identical(select(leaky), select(data))
  noise <- data.frame(named_matrix(60, 300), y = gl(2, 30))
  found <- lvq_select(y ~ ., noise, sizes = 5, measure = "accuracy", method = "grlvq")
  expect_lt(found$performance$lower, 0.5)
})

test_that("a selection has every measure of its size, and the error that chose it", {
  folds <- rep_len(1:5, 150)
  panel <- gmlvq_select(Species ~ ., iris, splits = folds)
  expect_equal(panel$size, with(panel$choice, min(size[behind <= se])))
  expect_output(print(panel), "paired.*balanced_accuracy")
  whole <- gmlvq_select(Species ~ ., iris, sizes = 4, splits = folds)
  resampled <- gmlvq_resample(Species ~ ., iris, splits = folds)
  expect_equal(confint(whole, level = 0.9), confint(resampled, level = 0.9))
})
