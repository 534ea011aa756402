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
    gmlvq(formula, data, weights = rep(500, 400), control = sampling), data, gmlvq(formula, data), data
  )
  fit <- gmlvq(formula, data, weights = w, control = sampling)
  expect_same_fit(
    expect_silent(gmlvq(formula, data, weights = w, start = fit)), data, fit, data, 0.01
  )
  chunks <- lvq_chunks(function(i) data[100 * (i - 1) + 1:100, ], 4)
  expect_same_fit(gmlvq(formula, chunks, weights = w, control = sampling), data, fit, data)
})

test_that("weights that do not look like counts get a warning that names the setting", {
  set.seed(2)
  data <- survey_rows(100)
  fit <- function(weights, ...) gmlvq(y ~ x1, data, weights = weights, ...)
  for (weights in list(data$w, round(data$w), data$w / mean(data$w))) {
    expect_warning(fit(weights), "weights = \"sampling\"", class = "lvq_warning_weights")
    expect_silent(fit(weights, control = list(weights = "counts")))
  }
  expect_silent(fit(rpois(100, 8)))
  expect_silent(fit(rep(0.01, 100)))
  expect_refusal(lvq_control(weights = "survey"), "`weights`")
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
