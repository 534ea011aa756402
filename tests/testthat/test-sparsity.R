with_factors <- function(rows) {
  data <- blobs(rows, 8, 2, gap = 2)
  data$site <- factor(sample(5, rows, TRUE))
  data$ward <- factor(ifelse(runif(rows) < 0.6, as.integer(data$y), sample(4, rows, TRUE)))
  data
}

test_that("training ends where the group lasso's optimality conditions hold", {
  set.seed(1)
  data <- with_factors(200)
  tight <- list(tolerance = 1e-12, epochs = 3000)
  run <- run_for(data, method = "mrslvq", sparsity = 16, control = tight)
  found <- with(run$training, core_train(run$inner, x, labels, weights, run$options, NULL))
  omega <- found$omega[[1]]
  # The gradient of all but the sparsity, by differences of a cost in plain R.
  smooth <- function(values) {
    model <- replace(run$inner, c("prototypes", "omega"), list(found$prototypes, list(omega)))
    model$omega[[1]][] <- values
    d <- reference_distances(model, core_matrix(run$training$x))
    sum(d[cbind(1:200, data$y)] + log(rowSums(exp(-d)))) +
      run$options$penalties$metric * sum((values - run$inner$omega[[1]])^2)
  }
  gradient <- matrix(finite_difference(smooth, as.vector(omega)), nrow(omega))
  groups <- c(1:8, rep(9, 5), rep(10, 4))
  norms <- function(matrix) sqrt(rowsum(colSums(matrix^2), groups)[, 1])
  prices <- 16 * sqrt(tabulate(groups) * 199 / 200)
  zero <- norms(omega) == 0
  expect_true(zero[9] && !any(zero[c(1, 10)]) && sum(zero) > 4)
  expect_true(all(norms(gradient)[zero] <= prices[zero]))
  balance <- gradient + scale_columns(omega, ifelse(zero, 0, prices / norms(omega))[groups])
  expect_lt(max(norms(balance)[!zero]), 0.01)
})

test_that("each kind of metric drops whole terms, which new data may then lack", {
  set.seed(2)
  data <- with_factors(300)
  data$x2[1:20] <- NA
  cases <- list(
    list(method = "soft", sparsity = 15), list(method = "lsoft", sparsity = 15),
    list(sparsity = 30), list(method = "grlvq", sparsity = 20),
    list(method = "lgmlvq", sparsity = 30), list(rank = 2, sparsity = 20)
  )
  for (case in cases) {
    fit <- do.call(gmlvq, c(list(y ~ . + log(abs(x8)), data), case))
    found <- colMeans(rbind(relevances(fit, by = "term")))
    expect_identical(found[["site"]], 0, label = deparse1(case))
    expect_equal(sum(found), 1)
    used <- all.vars(reformulate(names(found)[found > 0]))
    expect_identical(predict(fit, data[used], "prob"), predict(fit, data, "prob"))
    expect_false(is.na(predict(fit, replace(data[1, ], used, NA))))
    expect_equal(fit$training$error, error_rate(fit, data))
    expect_output(print(fit), paste(sum(found > 0), "of\\s+11\\s+terms"))
    expect_refusal(predict(fit, data[setdiff(used, "x1")]), "`x1`")
  }
})

test_that("a model that can use no column gives the classes' shares, and says so", {
  expect_warning(fit <- lvq(Species ~ ., iris[1:125, ], method = "soft", sparsity = 1e4), "no col")
  expect_equal(unname(relevances(fit)), numeric(4))
  expect_equal(as.vector(predict(fit, iris[1, ], "prob")), c(0.4, 0.4, 0.2), tolerance = 0.01)
  expect_output(print(summary(fit)), "Nothing")
  expect_refusal(plot(fit), "no column")
})

test_that("sparsity and curves are refused where they cannot be honoured", {
  fit <- function(...) gmlvq(Species ~ ., iris, ...)
  expect_refusal(fit(method = "glvq", sparsity = 1), "`sparsity`")
  expect_refusal(fit(band = 1, sparsity = 1), "`sparsity`")
  expect_refusal(fit(sparsity = 1, control = list(solver = "adam")), "`sparsity`")
  expect_refusal(fit(method = "mlvq", curves = TRUE), "`curves`")
  expect_refusal(fit(curves = TRUE, exclude = c(1, 0, 0, 0)), "`exclude`")
  expect_refusal(fit(sparsity = -1), "`sparsity`")
  expect_identical(coef(fit(sparsity = 0, curves = FALSE, flag_missing = FALSE)), coef(fit()))
})

test_that("a long first step does not end in a model without columns", {
  set.seed(1)
  y <- gl(7, 25)
  x <- matrix(rnorm(7 * 150, sd = 2), 7)[y, ] + named_matrix(175, 150)
  for (sparsity in c(15, 20, 45)) {
    expect_no_warning(fit <- lvq(x, y, method = "soft", sparsity = sparsity))
    expect_lt(fit$training$error, 0.1)
  }
})

test_that("a model without columns says so, also from inside a study", {
  set.seed(2)
  data <- blobs(90, gap = 0)
  for (study in c(lvq, lvq_resample, lvq_importance)) {
    expect_warning(study(y ~ ., data, method = "soft", sparsity = 500), "no column")
  }
  said <- capture_warnings(lvq_select(y ~ ., data, method = "soft", sparsity = 500))
  expect_match(said, "5 of 5 splits", all = FALSE)
})
