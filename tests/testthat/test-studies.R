local_no_informed()

studies <- list(
  resample = function(...) gmlvq_resample(...), importance = function(...) gmlvq_importance(...),
  select = function(...) gmlvq_select(..., sizes = c(1, 4)),
  gain = function(...) gmlvq_gain(..., transfer = "regression"),
  tune = function(...) lvq_tune(..., grid = list(penalty = c(3, 300)))
)

brier <- function(truth, predicted, prob) mean((prob[, 2] - (as.integer(truth) == 2))^2)

test_that("`groups` means in every study what it means in its splits", {
  skip_on_cran()
  set.seed(1)
  data <- cbind(taught(90, 4), id = rep(1:15, 6))
  for (study in studies) {
    run <- function(...) withr::with_seed(2, tidy(study(y ~ . | p, data, ...)))
    grouped <- run(groups = id, splits = 3)
    expect_identical(grouped, run(splits = splits_kfold(3, groups = id)))
    expect_false(identical(grouped, run(groups = seq_along(id), splits = 3)))
    expect_warning(run(groups = id, splits = rep(1:2, each = 45)), "both training and test")
  }
  expect_identical(
    summary(gmlvq(y ~ . | p, data, groups = id))$transfers,
    summary(gmlvq(y ~ . | p, data, transfer = transfer_auto(groups = id)))$transfers
  )
})

test_that("a function as `measure` gives in every study what the same named measure does", {
  skip_on_cran()
  set.seed(3)
  data <- taught(120, 4)
  for (name in setdiff(names(studies), "resample")) {
    run <- function(measure) {
      set.seed(4)
      table <- tidy(studies[[name]](y ~ . | p, data, measure = measure, splits = 3))
      # The named measure has its interval on the log scale, so only the widths are alike.
      if (name != "tune") table$upper <- table$upper - table$lower
      table$lower <- NULL
      Filter(is.numeric, table)
    }
    expect_equal(run(brier), run("brier"), tolerance = 0.05, label = name)
  }
  a <- gmlvq_resample(y ~ x1 + x2, data, measure = brier, splits = rep(1:3, 40))
  expect_equal(a$by_split[, "loss"], a$by_split[, "brier"])
  expect_equal(diff(confint(a)["loss", ]), diff(confint(a)["brier", ]), tolerance = 0.02)
  b <- gmlvq_resample(y ~ x3, data, splits = rep(1:3, 40))
  found <- tidy(lvq_compare(a, b, measure = brier))
  row <- function(name) unlist(found[found$measure == name, -1])
  expect_equal(row("loss"), row("brier"))
  expect_false("loss" %in% tidy(lvq_compare(a, a))$measure)
})

test_that("the jackknife of a measure that is no mean gives DeLong's influences", {
  set.seed(5)
  held <- gmlvq_resample(y ~ x1 + x2, taught(900, 4), splits = 2)$predictions
  area <- function(truth, predicted, prob) {
    cases <- as.integer(truth) == 2
    (mean(rank(prob[, 2])[cases]) - (sum(cases) + 1) / 2) / sum(!cases)
  }
  rows <- scored_rows(held, loss = area)
  error <- function(name) standard_error(statistic_of(name, rows)$influence, rows)
  expect_equal(error("loss") / error("auc"), 1, tolerance = 0.03)
})

test_that("`tune` is searched inside the splits of every study", {
  skip_on_cran()
  set.seed(6)
  data <- transform(xor_blobs(160), x3 = rnorm(160), x4 = rnorm(160), p = rnorm(160))
  tune <- list(grid = list(prototypes = 1:2), splits = 2)
  run <- function(name, ...) studies[[name]](y ~ . | p, data, splits = 2, ...)
  accuracies <- list(
    resample = function(result) glance(result)$accuracy,
    importance = function(result) result$estimate,
    select = function(result) max(result$performance$estimate),
    gain = function(result) result$estimates[["without"]]
  )
  for (name in names(accuracies)) {
    expect_gt(accuracies[[name]](run(name, measure = "accuracy", tune = tune)), 0.9, label = name)
    expect_lt(accuracies[[name]](run(name, measure = "accuracy")), 0.8, label = name)
  }
  panel <- gmlvq_select(y ~ . - p, data, sizes = 2, splits = 2, tune = tune)
  expect_equal(nrow(prototypes(panel)), 4)
  expect_equal(prototypes(update(panel$fit)), prototypes(panel))
  expect_refusal(
    gmlvq_gain(y ~ . | p, data, tune = list(grid = list(transfer = c("none", "itml")))), "`grid`"
  )
})

test_that("a measure must be a mean, is called by its names, and claims no certainty", {
  set.seed(8)
  data <- blobs(40, classes = 2, gap = 20)
  total <- function(truth, predicted, prob) sum(truth != predicted)
  expect_refusal(gmlvq_importance(y ~ ., data, measure = total), "not a total")
  expect_refusal(gmlvq_resample(y ~ ., data, measure = total), "not a total")
  errors <- function(prob, predicted, truth) mean(truth != predicted)
  held <- gmlvq_resample(y ~ ., data, measure = errors)
  expect_equal(unname(confint(held, "loss")[1, ]), c(NA_real_, NA_real_))
  differences <- lvq_compare(held, held, measure = errors)$differences
  expect_identical(differences$lower[differences$measure == "loss"], NA_real_)
  expect_refusal(lvq_compare(held, held, measure = total), "not a total")
})

test_that("splits in time order say so when they cut groups", {
  set.seed(9)
  data <- cbind(blobs(), id = 1:9)
  expect_warning(
    gmlvq_resample(y ~ ., data, groups = id, splits = splits_rolling(2)), "rows of one group"
  )
})
