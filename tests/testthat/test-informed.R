# Privileged values at prediction, against simulations whose truth is known.

tested <- y ~ a + b + site | assay + scan

loss_of <- function(fit, data, ...) {
  -mean(log(predict(fit, data, "prob", ...)[cbind(seq_len(nrow(data)), data$y)]))
}

without <- function(data, ...) replace(data, c(...), NA)

test_that("a row gains from all or some of its values, and one with none is predicted as ever", {
  set.seed(1)
  for (method in c("auto", "gmlvq", "soft", "lvq1")) {
    for (cuts in list(0, c(-1, 1))) {
      fit <- lvq(tested, with_tests(600, cuts), method = method)
      new <- with_tests(2000, cuts)
      losses <- c(
        loss_of(fit, new), loss_of(fit, without(new, "assay"), privileged = TRUE),
        loss_of(fit, new[names(new) != "scan"], privileged = TRUE),
        loss_of(fit, new, privileged = TRUE)
      )
      expect_true(all(diff(losses) < 0), label = paste(method, toString(round(losses, 3))))
      none <- without(new, "assay", "scan")
      for (type in c("prob", "class")) {
        expect_identical(predict(fit, none, type, privileged = TRUE), predict(fit, none, type))
        expect_identical(predict(fit, new, type), predict(fit, none, type))
      }
    }
  }
})

test_that("a test of noise does no harm, and has no value", {
  set.seed(2)
  new <- with_tests(3000)
  for (rows in c(80, 300, 1000)) {
    fit <- lvq(y ~ a + site | coin, with_tests(rows))
    expect_lt(suppressMessages(loss_of(fit, new, privileged = TRUE)) - loss_of(fit, new), 0.005)
    value <- mean(predict(fit, new, "test_value"))
    if (rows < 100) expect_equal(value, NA_real_) else expect_lt(value, 0.005)
  }
})

test_that("untested rows help the tested ones, and what they taught is not counted twice", {
  set.seed(3)
  rows <- function(count) {
    data <- data.frame(named_matrix(count, 20))
    data$test <- rowSums(data) / 3 + rnorm(count)
    cbind(data, y = factor(data$test + rlogis(count) > 0))
  }
  data <- rows(3000)
  data$test[-(1:200)] <- NA
  new <- rows(4000)
  fit <- lvq(y ~ . | test, data)
  best <- -mean(plogis(new$test * ifelse(new$y == "TRUE", 1, -1), log.p = TRUE))
  expect_lt(loss_of(fit, new, privileged = TRUE), best + 0.3 * (loss_of(fit, new) - best))
})

test_that("a case-cohort sample gives the risks of a population in which all are tested", {
  set.seed(4)
  data <- with_tests(8000, 3.5)
  is_chosen <- data$y == 1 | runif(8000) < ifelse(data$a > 0, 0.25, 0.08)
  data[!is_chosen, c("assay", "scan", "coin")] <- NA
  new <- with_tests(5000, 3.5)
  truth <- plogis(new$score - 4.75)
  risk <- predict(lvq(tested, data), new, "prob", privileged = TRUE)[, 2]
  expect_equal(mean(risk), mean(truth), tolerance = 0.15)
  expect_lt(mean(abs(risk - truth)), 0.025)
  # Nor does a coin give the class away beside a column that every row has.
  both <- lvq(y ~ a + site | b + coin, data)
  expect_lt(suppressMessages(loss_of(both, new, privileged = TRUE)) - loss_of(both, new), 0.005)
  gain <- lvq_gain(tested, data, splits = 3, measure = "log_loss")$ceiling[["gain"]]
  possible <- loss_of(lvq(y ~ a + site, data), new) + mean(log(abs((new$y == 0) - truth)))
  expect_equal(gain, possible, tolerance = 0.25)
})

test_that("a teacher of a case-cohort sample labels other rows at the population's risk", {
  set.seed(5)
  data <- with_tests(4000, 3)
  data$assay[data$y == 0 & runif(4000) > 0.1] <- NA
  others <- transform(with_tests(4000, 3), y = factor(NA, 0:1))
  fit <- lvq(y ~ a + site | assay, rbind(data, others), transfer = "distil")
  expect_equal(mean(predict(fit, others, "prob")[, 2]), mean(data$y == 1), tolerance = 0.15)
})

test_that("a test's mean value is what new rows gain, in log loss and under costs", {
  set.seed(6)
  fit <- lvq(tested, with_tests(3000))
  new <- with_tests(20000)
  ordinary <- new[c("a", "b", "site")]
  gain <- loss_of(fit, new) - loss_of(fit, new, privileged = TRUE)
  expect_equal(mean(predict(fit, ordinary, "test_value")), gain, tolerance = 0.12)
  costs <- rbind(c(0, 1), c(4, 0))
  rule <- lvq_decision(lvq_evaluate(fit, new[1:200, ]), costs = costs)
  cost <- function(...) costs[cbind(new$y, predict(fit, new, decision = rule, ...))]
  saved <- cost() - cost(privileged = TRUE)
  value <- predict(fit, ordinary, "test_value", decision = rule)
  high <- value > median(value)
  expect_equal(tapply(value, high, mean), tapply(saved, high, mean), tolerance = 0.25)
  expect_refusal(predict(fit, new, "test_value", decision = "nearest"), "`decision`")
})

test_that("a test is worth nothing under a rule that calls no row positive", {
  set.seed(6)
  data <- with_tests(600)
  fit <- lvq(tested, data)
  data$y[which.max(predict(fit, data, "prob")[, 2])] <- levels(data$y)[1]
  rule <- lvq_decision(lvq_evaluate(fit, data), specificity = 1)
  expect_equal(rule$achieved[["sensitivity"]], 0)
  expect_gt(mean(predict(fit, data, "test_value")), 0)
  expect_equal(unname(predict(fit, data, "test_value", decision = rule)), rep(0, 600))
})

test_that("a test that tells only about some rows is valued for those", {
  set.seed(7)
  data <- with_tests(3000)
  data$y <- factor(3 * data$coin * (data$site == "v") + rlogis(3000) > 0)
  value <- tapply(predict(lvq(y ~ a + site | coin, data), data, "test_value"), data$site, mean)
  expect_gt(value[["v"]], 5 * value[["u"]])
})

test_that("contributions, evaluation and JSON follow the informed prediction", {
  skip_if_not_installed("jsonlite")
  set.seed(8)
  for (method in c("auto", "gmlvq")) {
    data <- with_tests(500, c(-1, 1))
    data$scan[1:50] <- NA
    fit <- lvq(tested, data, method = method)
    new <- with_tests(30, c(-1, 1))
    new$assay[1:10] <- NA
    new$scan[6:15] <- NA
    prob <- predict(fit, new, "prob", privileged = TRUE)
    class <- predict(fit, new, privileged = TRUE)
    parts <- predict(fit, new, "contributions", axis = c("0", "2"), privileged = TRUE)
    expect_equal(colnames(parts), c("a", "b", "site", "assay", "scan"))
    expect_equal(attr(parts, "lead"), log(prob[, 3] / prob[, 1]))
    expect_equal(unname(parts[6:10, 4:5]), matrix(0, 5, 2))
    expect_gt(cor(parts[16:30, "assay"], new$assay[16:30]), 0.95)
    # The baseline is what is left, so it is constant only if the terms add up.
    if (method == "auto") expect_lt(sd(attr(parts, "baseline")[16:30]), 1e-8)
    reasons <- tidy(predict(fit, new, "contributions", privileged = TRUE))
    expect_equal(reasons$class[reasons$rank == 1], as.character(class))
    held <- lvq_evaluate(fit, new, privileged = TRUE)$predictions
    expect_equal(held[c("predicted", "prob")], list(class, prob), ignore_attr = TRUE)
    expect_equal(predict(fit, in_chunks(new), "prob", privileged = TRUE), prob)
    path <- lvq_export(fit, withr::local_tempfile(), privileged = TRUE)
    scored <- lapply(split(new, 1:30), schema_prediction, jsonlite::read_json(path))
    expect_equal(t(sapply(scored, `[[`, "prob")), prob, tolerance = 1e-9, ignore_attr = TRUE)
    expect_equal(unname(sapply(scored, `[[`, "class")), as.character(class))
  }
})

test_that("a monotone risk stays so for tested rows", {
  set.seed(9)
  data <- with_tests(800)
  for (formula in c(y ~ a | assay, y ~ a + site | assay)) {
    fit <- lvq(formula, data, monotone = c(a = -1))
    rows <- data.frame(a = seq(-4, 4, 0.1), site = "u", assay = 1)
    expect_true(all(diff(predict(fit, rows, "prob", privileged = TRUE)[, 2]) < 1e-12))
    expect_lt(loss_of(fit, data, privileged = TRUE), loss_of(fit, data) - 0.05)
  }
})

test_that("a gain says whom to test, and no study sees the values unasked", {
  set.seed(10)
  data <- with_tests(1000)
  data$y <- factor(4 * data$a + 2 * data$coin + rlogis(1000) > 0)
  found <- lvq_gain(y ~ a | coin, data, splits = 4, measure = "log_loss")
  testing <- found$testing
  expect_equal(testing$random, seq(testing$chosen[1], testing$chosen[11], length.out = 11))
  expect_equal(testing$chosen[c(1, 11)], c(found$estimates[[1]], found$ceiling[[1]]))
  expect_lt(testing$chosen[4], testing$random[4] - 0.02)
  expect_output(print(found), "Testing\\s+the\\s+30%")
  expect_equal(nrow(ggplot2::autoplot(found, "testing")$data), 22)
  held <- lvq_resample(y ~ a | coin, data, splits = 4)$measures
  expect_equal(held$estimate[held$measure == "log_loss"], found$estimates[[1]], tolerance = 0.05)
})

test_that("what cannot use privileged values says why, and few labels are called few", {
  set.seed(11)
  data <- with_tests(300)
  fit <- lvq(tested, data)
  expect_message(found <- predict(fit, data[1:3], privileged = TRUE), "none of the privileged")
  expect_identical(found, predict(fit, data))
  expect_warning(predict(fit, transform(data, assay = 500), privileged = TRUE), "`assay` is 500")
  for (flag in c(FALSE, TRUE)) {
    expect_output(print(predict(fit, data[0, ], "contributions", privileged = flag)), "site")
  }
  expect_refusal(predict(fit, data, "distance", privileged = TRUE), "classes, probabilities")
  expect_refusal(predict(lvq(y ~ a, data), data, "test_value"), "no privileged columns")
  saved <- readRDS(test_path("fixtures", "format-3.rds"))$auto
  expect_refusal(predict(saved$fit, flowers, privileged = TRUE), "earlier version")
  apart <- lvq(cbind(data$a), data$y, privileged = cbind(data$assay))
  expect_refusal(predict(apart, cbind(data$a), privileged = TRUE), "distinct names")
  data$y[-(1:60)] <- NA
  printed <- paste(capture.output(print(lvq(y ~ a | coin, data))), collapse = " ")
  expect_match(gsub(" +", " ", printed), "240 rows left out for having no response.*too few labels")
})
