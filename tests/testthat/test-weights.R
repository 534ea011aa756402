sampling <- list(weights = "sampling")

survey_rows <- function(rows = 400) {
  transform(
    blobs(rows, classes = 2, gap = 1.5), w = 36000 * rlnorm(rows), psu = rep_len(1:40, rows)
  )
}

test_that("sampling weights are counts that sum to their effective size, at any scale", {
  set.seed(1)
  data <- survey_rows()
  formula <- y ~ x1 + x2 + x3
  kish <- data$w * sum(data$w) / sum(data$w^2)
  for (method in c("gmlvq", "soft", "auto")) {
    fit <- expect_silent(lvq(formula, data, weights = w, method = method, control = sampling))
    tiny <- lvq(formula, data, weights = w / 1e9, method = method, control = sampling)
    expect_same_fit(fit, data, tiny, data)
    expect_equal(fit$resume$weight, sum(kish))
  }
  expect_output(print(fit), paste("worth", round(sum(kish))))
  expect_same_fit(
    gmlvq(formula, data, weights = rep(500, 400), control = sampling), data, gmlvq(formula, data),
    data
  )
  fit <- gmlvq(formula, data, weights = w, control = sampling)
  expect_same_fit(
    expect_silent(gmlvq(formula, data, weights = w, start = fit)), data, fit, data, 0.01
  )
  chunks <- lvq_chunks(function(i) data[100 * (i - 1) + 1:100, ], 4)
  expect_same_fit(gmlvq(formula, chunks, weights = w, control = sampling), data, fit, data)
})

test_that("weights are sampling weights, unless the rows are a table of counts", {
  set.seed(2)
  data <- survey_rows(100)
  meaning <- function(fit) fit$weighting
  for (weights in list(data$w, round(data$w), rpois(100, 8))) {
    fit <- expect_silent(gmlvq(y ~ x1, data, weights = weights))
    expect_same_fit(fit, data, gmlvq(y ~ x1, data, weights = weights, control = sampling), data)
    expect_output(print(fit), "sampling weights")
  }
  counts <- as.data.frame(Titanic)
  for (formula in c(Survived ~ ., Survived ~ Sex)) {
    expect_output(print(gmlvq(formula, counts, weights = Freq)), "counts\\s+of\\s+2,201\\s+cases")
  }
  expect_equal(meaning(gmlvq(Survived ~ ., counts[counts$Freq > 0, ], weights = Freq)), "counts")
  expect_equal(meaning(gmlvq(Survived ~ ., counts, weights = Freq + 0.5)), "sampling")
  # A survey of the same passengers, whose few columns tie all the time.
  people <- counts[rep(1:32, counts$Freq), 1:4]
  expect_equal(meaning(gmlvq(Survived ~ ., people, weights = sample(900, 2201, TRUE))), "sampling")
  shares <- with(esoph, cbind(case = ncases, control = ncontrols) / (ncases + ncontrols))
  expect_equal(meaning(gmlvq(shares ~ agegp, esoph, weights = ncases + ncontrols)), "counts")
  expect_refusal(lvq_control(weights = "survey"), "`weights`")
})

test_that("a table of counts is judged and described as its cases are", {
  counts <- as.data.frame(Titanic)
  cases <- counts[rep(1:32, counts$Freq), 1:4]
  formula <- Survived ~ Class + Sex + Age
  resampled <- function(...) withr::with_seed(1, gmlvq_resample(formula, ...))
  found <- resampled(counts, weights = Freq)
  expect_equal(tidy(found), tidy(resampled(cases)))
  expect_equal(
    c(table(found$predictions$table_row)), with(counts, Freq[Freq > 0]), ignore_attr = TRUE
  )
  expect_output(print(found), "2,201 cases")
  fit <- gmlvq(formula, counts, weights = Freq)
  plain <- gmlvq(formula, cases)
  adults <- function(data) data[data$Age == "Adult", ]
  expect_equal(tidy(lvq_evaluate(fit, adults(counts))), tidy(lvq_evaluate(fit, adults(cases))))
  printed <- function(...) gsub("\\s+", " ", paste(capture.output(subgroups(...)), collapse = " "))
  expect_equal(printed(fit), gsub("([0-9]) rows", "\\1 cases", printed(plain)))
  expect_equal(printed(fit, counts), printed(fit))
  expect_refusal(gmlvq_resample(formula, counts, weights = Freq, splits = gl(4, 8)), "single cases")
  seen <- function(train, test) {
    cbind(No = rep(sum(train$Freq), nrow(test)), Yes = 2201 - sum(train$Freq)) / 2201
  }
  held <- lvq_resample(formula, counts, weights = Freq, learner = seen)$predictions
  expect_equal(mean(held$prob[, "No"]), 0.8, tolerance = 1e-3)
})

test_that("a sample of the rows gives each its share of the weight", {
  set.seed(6)
  weights <- replace(rexp(5000), c(17, 3000), c(4000, 1000))
  sample <- weighted_sample(weights, 200)
  expect_lte(length(sample$rows), 200)
  at <- function(end) sum(sample$weights[sample$rows <= end]) / sum(sample$weights)
  ends <- c(16, 17, 2999, 3000, 4000)
  expect_lt(max(abs(sapply(ends, at) - cumsum(proportions(weights))[ends])), 0.01)
  expect_equal(weighted_sample(rep(2, 5000), 200)$rows, spread_over(5000, 200))
  # Two heavy rows, which evenly spaced ones would miss, are most of their class.
  data <- transform(blobs(50000, 1, classes = 2), w = replace(rep(1, 50000), c(3, 8), 1e5))
  data$x1[c(3, 8)] <- c(3.5, 8.5)
  for (rows in list(data, in_chunks(data))) {
    fit <- gmlvq(y ~ x1, rows, weights = w, control = as_counts)
    expect_equal(subgroups(fit)$x1, c(3.5, 8.5))
  }
})

test_that("an evaluation keeps the fit's weights and groups", {
  set.seed(7)
  data <- survey_rows()
  new <- survey_rows()
  expected <- function(fit) tidy(lvq_evaluate(fit, new, weights = w, groups = psu))
  fits <- list(
    gmlvq(y ~ x1, data, weights = w, groups = psu),
    gmlvq(y ~ x1, data, weights = data$w, groups = data[["psu"]]),
    lvq_tune(y ~ x1, data, weights = w, method = "glvq", splits = splits_kfold(2, 1, factor(psu)))
  )
  for (fit in fits) expect_equal(tidy(lvq_evaluate(fit, new)), expected(fit))
  expect_equal(tidy(lvq_evaluate(fit, in_chunks(new))), expected(fit))
  expect_warning(lvq_evaluate(fit, new[c("y", "x1")]), "`groups`")
  alone <- expect_silent(lvq_evaluate(fit, new, weights = NULL, groups = NULL))
  expect_equal(glance(alone)$accuracy, mean(predict(fit, new) == new$y))
})

test_that("class weights move the decision, and leave the probabilities calibrated", {
  set.seed(8)
  data <- data.frame(a = rnorm(3000), b = rnorm(3000))
  data$y <- factor(runif(3000) < plogis(-3 + 1.5 * data$a), labels = c("no", "yes"))
  costs <- c(no = 1, yes = 9)
  for (method in c("auto", "soft", "gmlvq")) {
    fit <- lvq(y ~ ., data, method = method, class_weights = costs)
    risk <- predict(fit, data, "prob")[, "yes"]
    expect_lt(abs(mean(risk) - mean(data$y == "yes")), 0.015)
    expect_gt(mean(predict(fit, data) == "yes"), 0.2)
    expect_equal(predict(fit, data, decision = "mode") == "yes", risk > 0.5)
    if (method != "gmlvq") expect_equal(predict(fit, data) == "yes", risk > 0.1)
    again <- predict(lvq(y ~ ., data, start = fit), data, "prob")[, "yes"]
    expect_lt(mean(abs(again - risk)), 0.01)
    changed <- counterfactuals(fit, data[1:2, ])
    expect_true(all(predict(fit, changed) != predict(fit, data[1:2, ])))
  }
  plain <- predict(lvq(y ~ ., data), data, "prob")
  expect_equal(predict(lvq(y ~ ., data, class_weights = "balanced"), data, "prob"), plain)
})

test_that("measures and their errors are those of the survey package", {
  skip_if_not_installed("survey")
  set.seed(3)
  data <- survey_rows(800)
  fit <- gmlvq(y ~ x1 + x2, survey_rows(), weights = w, control = sampling)
  data$right <- as.double(predict(fit, data) == data$y)
  data$loss <- -log(predict(fit, data, "prob")[cbind(1:800, data$y)])
  for (clustered in c(FALSE, TRUE)) {
    design <- survey::svydesign(if (clustered) ~psu else ~1, weights = ~w, data = data)
    held <- lvq_evaluate(fit, data, weights = w, groups = if (clustered) data$psu)
    loss <- survey::svymean(~loss, design)
    expect_equal(glance(held)$log_loss, unname(coef(loss)))
    reach <- qt(0.975, survey::degf(design)) * survey::SE(loss)[1] / coef(loss)[[1]]
    # Unequal clusters leave Satterthwaite fewer degrees of freedom than survey counts.
    tolerance <- if (clustered) 3e-3 else 2e-4
    expect_equal(
      unname(confint(held, "log_loss")[1, ]), coef(loss) * exp(c(-reach, reach)),
      tolerance = tolerance
    )
    share <- survey::svyciprop(~right, design)
    expect_equal(
      unname(confint(held, "accuracy")[1, ]), unname(confint(share)[1, ]), tolerance = 0.03
    )
  }
})

test_that("under sampling weights, effects have the errors of a survey's regression", {
  skip_if_not_installed("survey")
  set.seed(4)
  data <- data.frame(sick = runif(600) < 0.4, w = 36000 * rlnorm(600, sdlog = 0.7))
  data$y <- as.double(runif(600) < 0.3 + 0.25 * data$sick)
  peer <- survey::svyglm(y ~ sick, survey::svydesign(~1, weights = ~w, data = data))
  found <- gmlvq_effects(y ~ sick, data, weights = w, control = sampling)$effects[2, ]
  expect_equal(found$estimate, coef(peer)[[2]], tolerance = 0.1)
  expect_equal(found$upper - found$lower, diff(confint(peer)[2, ])[[1]], tolerance = 0.25)
})
