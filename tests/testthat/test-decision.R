test_that("a threshold is the best one that reaches its target", {
  set.seed(1)
  data <- blobs(150, classes = 2, gap = 1.5)
  result <- gmlvq_resample(y ~ ., data, positive = "c1")
  risk <- result$predictions$prob[, "c1"]
  case <- result$predictions$truth == "c1"
  rates <- sapply(risk, function(at) c(mean(risk[case] >= at), mean(risk[!case] < at)))
  rule <- lvq_decision(result, sensitivity = 0.9)
  expect_gte(rule$achieved[["sensitivity"]], 0.9)
  expect_equal(rule$achieved[["specificity"]], max(rates[2, rates[1, ] >= 0.9]))
  expect_equal(mean(risk[!case] < rule$threshold), rule$achieved[["specificity"]])
  expect_equal(
    lvq_decision(result, specificity = 0.8)$achieved[[1]], max(rates[1, rates[2, ] >= 0.8])
  )
  expect_equal(lvq_decision(result, sensitivity = 1)$achieved[[1]], 1)
  # The levels' order plays no part, and the rule brings its positive class along.
  fit <- gmlvq(y ~ ., transform(data, y = factor(y, c("c2", "c1"))))
  expect_equal(
    predict(fit, data, decision = rule) == "c1",
    predict(fit, data, "prob")[, "c1"] >= rule$threshold
  )
  expect_equal(lvq_evaluate(gmlvq(y ~ ., data), data[-1, ], decision = rule)$positive, "c1")
})

test_that("a rule that can call no row positive says so", {
  data <- data.frame(x = 1:40, y = 1:40 %in% 21:39)
  fit <- lvq(y ~ x, data, monotone = c(x = 1))
  rule <- lvq_decision(lvq_evaluate(fit, data[11:40, ]), specificity = 1)
  expect_equal(rule$achieved, c(sensitivity = 0, specificity = 1))
  expect_output(print(rule), "never \"TRUE\"")
})

test_that("costs give the class of least expected cost, matched by name", {
  set.seed(2)
  data <- blobs(150, gap = 1)
  result <- gmlvq_resample(y ~ ., data)
  fit <- gmlvq(y ~ ., data)
  costs <- rbind(c1 = c(c1 = 0, c2 = 1, c3 = 2), c2 = c(1, 0, 1), c3 = c(9, 4, 0))
  expected <- apply(predict(fit, data, "prob"), 1, function(p) which.min(colSums(p * costs)))
  for (given in list(costs, unname(costs), costs[3:1, c(2, 1, 3)])) {
    rule <- lvq_decision(result, costs = given)
    expect_equal(as.integer(predict(fit, data, decision = rule)), expected)
  }
  expect_refusal(lvq_decision(result, costs = diag(2)), "`costs`")
  expect_refusal(lvq_decision(result, costs = `rownames<-`(costs, 1:3)), "named")
})

test_that("sets cover as promised, are never empty, and have no holes", {
  set.seed(3)
  for (ordered in c(FALSE, TRUE)) {
    draw <- function(rows) blobs(rows, classes = 5, gap = 1, ordered = ordered)
    fit <- lvq(y ~ ., draw(200), method = "soft")
    rule <- lvq_decision(lvq_evaluate(fit, draw(2000)), coverage = 0.9)
    test <- draw(4000)
    sets <- predict(fit, test, decision = rule)
    expect_equal(colnames(sets), levels(test$y))
    coverage <- mean(sets[cbind(1:4000, test$y)])
    expect_lt(abs(coverage - 0.9), 0.03)
    expect_equal(glance(lvq_evaluate(fit, test, decision = rule))$coverage, coverage)
    expect_true(all(rowSums(sets) > 0))
  }
  expect_true(all(is.na(predict(fit, test[NA_integer_, ], decision = rule))))
  expect_equal(dim(predict(fit, test[0, ], decision = rule)), c(0, 5))
  two_peaks <- rbind(c(0.05, 0.5, 0, 0.4, 0.05), c(0.3, 0.2, 0.2, 0.2, 0.1))
  expect_equal(
    decided_sets(list(ordered = TRUE, threshold = 0.35), two_peaks), rbind(1:5 %in% 2:4, 1:5 == 1)
  )
})

test_that("a rule that cannot be made or used is refused", {
  set.seed(4)
  result <- gmlvq_resample(Species ~ ., iris)
  expect_refusal(lvq_decision(result), "one of")
  expect_refusal(lvq_decision(result, coverage = 0.9, specificity = 0.9), "one of")
  expect_refusal(lvq_decision(result, sensitivity = 0.9), "`positive`")
  expect_refusal(lvq_decision(result, sensitivity = 90), "at most 1")
  expect_refusal(lvq_decision(result, coverage = 0.999), "999", "149")
  expect_refusal(lvq_decision(result, coverage = 0.9, positive = "setosa"), "`positive`")
  expect_refusal(lvq_decision(gmlvq(Species ~ ., iris), coverage = 0.9), "`result`")
  rule <- lvq_decision(result, coverage = 0.9)
  expect_refusal(predict(gmlvq(y ~ ., blobs()), blobs(), decision = rule), "setosa", "c1")
  expect_refusal(lvq_tune(Species ~ ., iris, decision = rule), "sets")
})
