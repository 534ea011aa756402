# The explanations of a default fit, against Shapley values and against tables whose truth is known.

known_parts <- function(data) {
  cbind(
    u = 1.2 * (data$u^2 - 1), step = 2 * (data$step > 0.5) - 1,
    gap = ifelse(is.na(data$gap), 1.6, -0.4), idle = 0
  )
}

known_truth <- function(rows) {
  data <- data.frame(
    u = runif(rows, -1.73, 1.73), step = runif(rows), gap = rnorm(rows), idle = rnorm(rows)
  )
  data$gap[runif(rows) < 0.2] <- NA
  data$y <- factor(rowSums(known_parts(data)) + rlogis(rows) > 0, labels = c("no", "yes"))
  data
}

crossing <- function(rows) {
  data <- data.frame(a = rnorm(rows), b = rnorm(rows), c = rnorm(rows))
  data$c <- data$c + 0.5 * data$a
  data$y <- factor(2 * data$a * data$b + data$c + rlogis(rows) > 0, labels = c("no", "yes"))
  data
}

log_odds <- function(fit, rows) qlogis(predict(fit, rows, "prob")[, 2])

set.seed(1)
known <- known_truth(4000)
known_fit <- lvq(y ~ ., known)
crossed_rows <- crossing(500)
crossed_fit <- lvq(y ~ ., crossed_rows)

test_that("contributions recover a U, a step and informative missing values", {
  parts <- predict(known_fit, known, "contributions", axis = c("no", "yes"))
  expect_lt(max(colMeans(abs(unclass(parts) - known_parts(known)))), 0.2)
  expect_equal(rowSums(parts) + attr(parts, "baseline"), log_odds(known_fit, known))
})

shapley_values <- function(fit, row, background) {
  worth <- function(names) mean(log_odds(fit, replace(background, names, row[names])))
  vapply(c("a", "b", "c"), function(own) {
    others <- setdiff(c("a", "b", "c"), own)
    gain <- function(before) worth(c(before, own)) - worth(before)
    sum(c(2, 1, 1, 2) / 6 * vapply(list(character(), others[1], others[2], others), gain, 1))
  }, 1)
}

test_that("they are the Shapley values against the training rows", {
  quadratic <- lvq(y ~ ., crossed_rows, control = list(nu = Inf, local = "class"))
  for (case in list(list(quadratic, 1e-8), list(crossed_fit, 0.15))) {
    fit <- case[[1]]
    parts <- predict(fit, crossed_rows[1:20, ], "contributions", axis = c("no", "yes"))
    exact <- t(sapply(1:20, function(i) shapley_values(fit, crossed_rows[i, ], crossed_rows)))
    expect_lt(mean(abs(unclass(parts) - exact)) / mean(abs(exact)), case[[2]])
    expect_equal(attr(parts, "baseline")[1], mean(log_odds(fit, crossed_rows)))
  }
})

test_that("they explain the class that was chosen, and never against itself", {
  rows <- known[1:200, ]
  rule <- lvq_decision(lvq_evaluate(known_fit, known_truth(500)), sensitivity = 0.98)
  parts <- predict(known_fit, rows, "contributions", decision = rule)
  expect_equal(attr(parts, "winner"), as.character(predict(known_fit, rows, decision = rule)))
  expect_lt(min(attr(parts, "lead")), 0)
  weighted <- lvq(y ~ ., rows, class_weights = c(no = 1, yes = 9))
  parts <- predict(weighted, rows, "contributions")
  expect_equal(attr(parts, "winner"), as.character(predict(weighted, rows)))
  expect_setequal(attr(predict(known_fit, rows, "contributions", axis = "no"), "winner"), "yes")
  expect_refusal(predict(known_fit, rows, "contributions", decision = rule, axis = "no"), "`axis`")
})

test_that("tidy() gives reason codes, also of a table in chunks", {
  rows <- data.frame(u = c(1.7, 0), step = c(0.9, 0.1), gap = c(NA, 0), idle = 1)
  reasons <- tidy(predict(known_fit, rows, "contributions"))
  expect_equal(reasons$term[reasons$row == 1], c("u", "gap", "step", "idle"))
  expect_equal(reasons$value[1:3], c("1.7", "missing", "0.9"))
  expect_equal(reasons$class, rep(c("yes", "no"), each = 4))
  expect_equal(reasons$rank, rep(1:4, 2))
  expect_equal(
    tidy(predict(known_fit, in_chunks(rows, 2), "contributions")), reasons
  )
})

test_that("the default picture has the true curves, a missing point and the rows' distribution", {
  picture <- ggplot2::autoplot(known_fit)
  curves <- split(picture$data, picture$data$input)
  u <- 3.46 * (curves$u$place %% 10) - 1.73
  expect_lt(mean(abs(curves$u$mean - 1.2 * (u^2 - 1))), 0.2)
  expect_equal(curves$gap$mean[curves$gap$steps], 1.6, tolerance = 0.15)
  bars <- picture$layers[[1]]$data
  expect_gt(min(bars$height[bars$input == "step"]), 0.6)
  expect_s3_class(ggplot2::autoplot(known_fit, data = known), "ggplot")
})

test_that("an interaction widens the band, and is named", {
  curves <- ggplot2::autoplot(crossed_fit)$data
  widths <- tapply(curves$upper - curves$lower, curves$input, mean)
  expect_gt(min(widths[c("a", "b")]), 2 * widths[["c"]])
  pairs <- summary(crossed_fit)$interactions
  expect_setequal(unlist(pairs[1, 1:2]), c("a", "b"))
  expect_gt(pairs$size[1], 3 * pairs$size[2])
  expect_output(print(summary(crossed_fit)), "strongest interactions")
  # The truth is 2 * a * b, so either rises where the other is high, and falls where it is low.
  expect_match(pairs$example[1], "from -1.* to 1.* by [3-9].* is 1.*, and by -[3-9].* is -1")
})

test_that("an additive model's points sum to its log odds", {
  formula <- Species ~ Petal.Width + site + size
  fit <- lvq(formula, flowers, interactions = FALSE)
  points <- split(summary(fit)$points, ~class)$virginica
  of <- function(term) points[points$term == term, ]
  rows <- na.omit(flowers[all.vars(formula)])
  total <- of("(baseline)")$points + approx(
    of("Petal.Width")[c("value", "points")], NULL, rows[[2]]
  )$y
  for (term in c("site", "size")) {
    total <- total + of(term)$points[match(rows[[term]], of(term)$label)]
  }
  prob <- predict(fit, rows, "prob")
  expect_equal(total, log(prob[, 3] / prob[, 1]))
  expect_null(summary(crossed_fit)$points)
})

test_that("a subgroup's sentence names a U, and every subgroup and group is counted", {
  expect_output(print(subgroups(known_fit)), "More often u up to -[01].* or above [01]")
  set.seed(2)
  data <- transform(blobs(900), id = 1:300)
  text <- capture.output(print(subgroups(gmlvq(y ~ ., data, prototypes = 6, groups = id))))
  expect_length(grep("rows from [0-9]+ groups \\(", text), 18)
  expect_match(text[1], "900 rows from 300 groups")
  coded <- tidy(subgroups(gmlvq(am ~ factor(cyl) + wt, mtcars)))
  shares <- coded$mean[coded$subgroup == "(all)" & coded$variable == "cyl"]
  expect_equal(shares, c(11, 7, 14) / 32)
})

test_that("print() doubts only what held-out rows doubt, and points out a giveaway", {
  set.seed(3)
  rare <- data.frame(a = rnorm(4000))
  rare$y <- rare$a + rlogis(4000) > 3.8
  cautions <- function(fit) grep("Caution", capture.output(print(fit)), value = TRUE)
  expect_length(cautions(lvq(y ~ ., rare)), 0)
  expect_length(cautions(lvq(Species ~ ., iris)), 0)
  expect_match(cautions(lvq(y ~ ., transform(rare, y = sample(y)))), "not clearly better")
  expect_match(cautions(lvq(Species ~ ., cbind(iris, number = 1:150))), "`number` gives the class")
})

test_that("a framework's fit says how to get the model out", {
  expect_refusal(subgroups(structure(list(), class = "workflow")), "extract_fit_engine")
  expect_refusal(lvq_drift(structure(list(), class = c("_lvq", "model_fit"))), "extract_fit_engine")
})
