test_that("held-out predictions are those of models fitted to the training rows alone", {
  data <- iris
  data[c(5, 60, 140), 2] <- NA
  formula <- Species ~ scale(Sepal.Length) + Sepal.Width | Petal.Length
  result <- withr::with_seed(1, gmlvq_resample(formula, data, transfer = "regression", splits = 3))
  fits <- lapply(result$splits, function(split) {
    gmlvq(formula, data[split$train, ], transfer = "regression")
  })
  for (i in 1:3) {
    held <- result$predictions[result$predictions$split == i, ]
    expect_equal(held$row, result$splits[[i]]$test)
    expect_equal(held$prob, predict(fits[[i]], data[held$row, ], "prob"))
  }
  expect_equal(result$relevances$mean, unname(rowMeans(sapply(fits, relevances))))
  expect_equal(result$relevances$sd, unname(apply(sapply(fits, relevances), 1, sd)))
  expect_equal(
    result$prototypes$mean$Sepal.Width, unname(rowMeans(sapply(fits, function(f) coef(f)[, 2])))
  )
  expect_equal(result$measures$estimate[1], sum(diag(result$confusion)) / 150)
  expect_output(print(result), "3 splits, 150 held-out")
})

test_that("several prototypes of a class are matched before they are averaged", {
  set.seed(2)
  result <- gmlvq_resample(y ~ ., xor_blobs(), prototypes = 2)
  expect_gt(min(abs(result$prototypes$mean$x1)), 0.7)
  expect_lt(max(result$prototypes$sd$x1), 0.2)
})

test_that("folds and hold-outs are stratified", {
  set.seed(3)
  raw <- raw_for(Species ~ ., transform(iris, Sepal.Width = 1:150)[-(1:30), ])
  counts <- function(scheme) sapply(make_splits(scheme, raw), function(s) tabulate(raw$y[s$test]))
  expect_true(all(counts(splits_kfold(5, repeats = 2)) == c(4, 10, 10)))
  expect_true(all(counts(splits_holdout(0.3, repeats = 4)) == c(6, 15, 15)))
  expect_false(all(counts(splits_kfold(5, stratify = FALSE)) == c(4, 10, 10)))
  expect_equal(unlist(lapply(make_splits(splits_loo(), raw), `[[`, "test")), 1:120)
})

test_that("groups never straddle a split", {
  set.seed(4)
  data <- cbind(blobs(), patient = sample(letters[1:12], 90, replace = TRUE))
  schemes <- list(
    splits_kfold(4, groups = patient), splits_holdout(groups = patient), splits_loo(data$patient)
  )
  for (scheme in schemes) {
    result <- gmlvq_resample(y ~ x1 + x2, data, splits = scheme, subset = -(1:3))
    shared <- lapply(result$splits, function(s) {
      intersect(data$patient[s$train], data$patient[s$test])
    })
    expect_length(unlist(shared), 0)
  }
})

test_that("rolling splits never see the future, nor do the folds within them", {
  set.seed(5)
  result <- gmlvq_resample(y ~ ., blobs(100), splits = splits_rolling(5, gap = 3, window = 40))
  for (split in result$splits) expect_equal(split$train, min(split$test) - 3 - 40:1)
  expect_equal(result$predictions$row, 51:100)
  raw <- ready_for_splits(raw_for(y ~ ., blobs(100)), list(), splits_rolling(gap = 3))
  inner <- make_splits(inner_splits(raw, 3), raw)
  expect_true(all(vapply(inner, function(s) min(s$test) - max(s$train), 1) == 4))
})

test_that("the user's own splits are followed, and overlapping ones refused", {
  tests <- function(splits) {
    lapply(gmlvq_resample(Species ~ ., iris, splits = splits)$splits, `[[`, "test")
  }
  odd <- seq(1L, 149L, by = 2L)
  expect_equal(tests(rep(c("a", "b"), 75)), list(odd, odd + 1L))
  expect_equal(tests(list(odd, list(train = odd, test = c(2, 4)))), list(odd + 1L, c(2L, 4L)))
  expect_equal(tests(list(train = odd, test = 2)), list(2L))
  expect_refusal(tests(list(list(train = 1:100, test = 100:150))), "100")
  expect_refusal(tests(list(1:151)), "150 rows")
  expect_refusal(tests(151), "`folds`")
})

test_that("a failed split is reported, and the others are kept", {
  splits <- list(seq(1, 149, by = 2), 1:50, seq(2, 150, by = 2))
  expect_warning(result <- gmlvq_resample(Species ~ ., iris, splits = splits), "1 split of 3")
  expect_equal(result$failures$number, 2)
  expect_match(result$failures$message, "one class")
  expect_equal(unique(result$predictions$split), c(1, 3))
  expect_refusal(gmlvq_resample(Species ~ ., iris, splits = splits[2]), "Every split")
  expect_refusal(gmlvq_resample(Species ~ ., iris, rank = 0), "`rank`")
  expect_refusal(gmlvq_resample(Species ~ ., iris, split = 3), "`splits`")
})

test_that("nothing that knows the test rows gets into a fold", {
  expect_refusal(gmlvq_resample(Species ~ ., iris, start = gmlvq(Species ~ ., iris)), "`start`")
  data <- cbind(iris, id = rep(1:30, each = 5))
  result <- gmlvq_resample(Species ~ ., data, splits = splits_kfold(3, groups = factor(id)))
  expect_equal(result$relevances$column, names(iris)[1:4])
  expect_refusal(gmlvq_resample(Species ~ ., data, splits = splits_loo(data$patient)), "`groups`")
  tuned <- lvq_tune(Species ~ ., data, grid = list(rank = 1:2), splits = splits_kfold(3, 1, id))
  expect_identical(coef(update(tuned$fit)), coef(tuned))
  expect_warning(gmlvq_gain(Species ~ . | I(0 * id), data, splits = 2), "constant")
})

test_that("a rare label or class does not fail its fold", {
  set.seed(6)
  data <- cbind(iris[1:101, ], site = c("rare", rep(c("a", "b"), 50)))
  data$Species <- as.character(data$Species)
  expect_message(result <- gmlvq_resample(Species ~ ., data), "one row only")
  expect_equal(nrow(result$failures), 0)
  expect_equal(nrow(result$predictions), 101)
})

test_that("a shuffled response scores at chance, also when wide and when tuned", {
  set.seed(7)
  accuracy <- function(columns, ...) {
    once <- function(i) {
      gmlvq_resample(named_matrix(50, columns), gl(2, 25), ...)$measures$estimate[1]
    }
    mean(vapply(1:4, once, 1))
  }
  search <- list(grid = list(rank = 1:2, penalty = c(1, 30)), splits = 3)
  expect_lt(abs(accuracy(5) - 0.5), 0.12)
  expect_lt(abs(accuracy(5, tune = search) - 0.5), 0.12)
  skip_on_cran()
  expect_lt(abs(accuracy(2000, splits = 3, tune = search) - 0.5), 0.12)
})

test_that("splits that cannot be made are refused", {
  resample <- function(...) gmlvq_resample(Species ~ ., iris, ...)
  expect_refusal(splits_holdout(test = 1), "`test`")
  expect_refusal(resample(splits = c(NA, rep(1:2, length.out = 149))), "`splits`")
  expect_refusal(resample(splits = list(c(0, 1.5))), "`splits`")
  expect_refusal(resample(splits = list(1:150)), "No split")
  expect_refusal(
    resample(splits = splits_kfold(groups = 1:150), transfer = transfer_auto(groups = 150:1)),
    "twice"
  )
})

test_that("a factor that the formula makes is the column, in every fold", {
  folds <- rep_len(1:4, 32)
  made <- transform(mtcars, carb = factor(carb), gear = ordered(gear))
  expected <- gmlvq_resample(am ~ wt + carb + gear, made, splits = folds)$predictions
  formulas <- c(am ~ wt + factor(carb) + ordered(gear), am ~ wt + paste(carb) + ordered(gear))
  for (formula in formulas) {
    expect_equal(gmlvq_resample(formula, mtcars, splits = folds)$predictions, expected)
  }
})

test_that("splits that mislead are pointed out", {
  set.seed(8)
  folds <- unname(split(sample(150), rep_len(1:5, 150)))
  expect_refusal(gmlvq_resample(Species ~ ., iris, splits = folds), "test rows")
  expect_refusal(gmlvq_resample(Species ~ ., iris, splits = list(1:90, 91:120, 121:150)), "test")
  expect_silent(gmlvq_resample(Species ~ ., iris, splits = lapply(folds, setdiff, x = 1:150)))
  splits <- list(seq(1, 149, by = 2), 1:50, seq(2, 150, by = 2))
  expect_warning(
    lvq_tune(Species ~ ., iris, grid = list(rank = 1:2), splits = splits), "1 split of 3 failed"
  )
})

test_that("rsample's splits are followed, with their groups and their time order", {
  skip_if_not_installed("rsample")
  set.seed(9)
  data <- cbind(blobs(), id = rep(1:30, 3))
  sets <- list(
    rsample::vfold_cv(data, 3), rsample::bootstraps(data, 2), rsample::group_vfold_cv(data, id, 3)
  )
  for (set in sets) {
    result <- gmlvq_resample(y ~ x1 + x2, data, splits = set)
    expect_equal(data[result$splits[[2]]$train, "x1"], rsample::analysis(set$splits[[2]])$x1)
    expect_setequal(data[result$splits[[2]]$test, "x1"], rsample::assessment(set$splits[[2]])$x1)
  }
  expect_length(unique(result$predictions$group), 30)
  expect_equal(
    nrow(gmlvq_resample(y ~ x1, data, splits = rsample::initial_split(data))$by_split), 1
  )
  expect_equal(read_splits(rsample::rolling_origin(data, 60, 10, skip = 9), "splits")$gap, 0)
  expect_refusal(gmlvq_resample(y ~ x1, data[-1, ], splits = sets[[1]]), "89 rows")
  drawn <- data_rows(raw_for(y ~ x1, data), c(1:90, 1:40))
  for (split in make_splits(splits_kfold(), drawn)) {
    expect_length(intersect(drawn$row[split$train], drawn$row[split$test]), 0)
  }
})

test_that("a resampling keeps what each split learnt and chose", {
  set.seed(10)
  result <- gmlvq_resample(
    y ~ ., xor_blobs(), splits = 3, tune = list(grid = list(prototypes = 1:2))
  )
  expect_equal(result$tuning, data.frame(split = 1:3, prototypes = 2L))
  train <- withr::with_seed(10, xor_blobs())[result$splits[[2]]$train, ]
  expect_equal(result$effects_by_split["2", ], relevances(gmlvq(y ~ ., train, prototypes = 2)))
})
