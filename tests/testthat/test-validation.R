# Studies of a fit, measures by subgroup, splits in time, and the curves that a journal asks for.

patients <- function(rows = 400) {
  data <- data.frame(
    a = rnorm(rows), b = rnorm(rows), sex = sample(c("f", "m"), rows, TRUE), w = runif(rows, 1, 3),
    id = rep_len(1:100, rows)
  )
  data$y <- factor(runif(rows) < plogis(1.5 * data$a), labels = c("no", "yes"))
  ranks <- findInterval(data$a + rlogis(rows), c(-1, 1))
  data$grade <- ordered(ranks, 0:2, c("none", "mild", "bad"))
  data
}

test_that("every study of a fit is the study of its call", {
  set.seed(1)
  data <- patients(150)[c("a", "b", "w", "id", "y")]
  size <- 2
  fit <- lvq(y ~ . | b, data, weights = w, groups = id, method = "gmlvq", prototypes = size)
  # Neither a changed variable nor a new column may slip in.
  size <- 1
  later <- cbind(data, leak = data$y)
  studies <- list(
    lvq_resample = list(splits = 2), lvq_importance = list(splits = 2), lvq_gain = list(splits = 2),
    lvq_select = list(splits = 2), lvq_learning_curve = list(splits = 2, sizes = 40),
    lvq_effects = list(), lvq_tune = list(splits = 2, grid = list(penalty = c(1, 9)))
  )
  call <- alist(y ~ a | b, data, weights = w, groups = id, method = "gmlvq", prototypes = 2)
  for (name in names(studies)) {
    run <- function(first) withr::with_seed(2, tidy(do.call(name, c(first, studies[[name]]))))
    expect_equal(run(alist(fit, later)), run(call), label = name)
  }
})

test_that("the default fit is searched again, a tuning tuned again, and the rest is refused", {
  set.seed(2)
  data <- patients(200)
  folds <- rep_len(1:2, 200)
  held <- function(...) lvq_resample(..., splits = folds)$predictions
  fit <- lvq(y ~ a + b, data, subset = a > -1, control = lvq_control(epochs = 50))
  expect_equal(
    held(fit, data), held(y ~ a + b, data, subset = a > -1, control = lvq_control(epochs = 50))
  )
  expect_equal(held(fit, data, subset = NULL, control = NULL), held(y ~ a + b, data))
  x <- as.matrix(data[1:2])
  expect_equal(held(lvq(x, data$y), data = x, y = data$y), held(x, data$y))
  tuned <- lvq_tune(y ~ a + b, data, method = "gmlvq", grid = list(prototypes = 1:2), splits = 2)
  expect_named(lvq_resample(tuned, data, splits = 2)$tuning, c("split", "prototypes"))
  expect_refusal(lvq_resample(fit), "`data`")
  expect_refusal(lvq_resample(lvq(x, data$y), x), "data = x, y = y")
  expect_refusal(lvq_resample(gmlvq_select(y ~ a + b, data, splits = 2), data), "selection")
})

test_that("`by` gives the measures of each group's rows", {
  set.seed(3)
  data <- patients()
  new <- transform(patients(), sex = replace(sex, 1:30, NA))
  fit <- lvq(y ~ a + b, data)
  found <- lvq_evaluate(fit, new, by = sex)
  expect_equal(levels(found$by$by), c("f", "m", "(missing)"))
  expect_equal(
    subset(found$by, by == "m", -(1:2)), tidy(lvq_evaluate(fit, subset(new, sex == "m"))),
    ignore_attr = TRUE
  )
  expect_equal(lvq_evaluate(fit, in_chunks(new), by = sex)$by, found$by)
  expect_output(print(found), "\\(missing\\) +30")
  expect_equal(subset(tidy(found), by == "(all)")$estimate, found$measures$estimate)
  held <- lvq_resample(fit, data, by = sex, subset = b > -1)
  right <- with(held$predictions, tapply(truth == predicted, data$sex[row], mean))
  expect_equal(subset(held$by, measure == "accuracy")$estimate, c(right), ignore_attr = TRUE)
  expect_setequal(ggplot2::autoplot(held, "by")$data$estimate %in% held$by$estimate, TRUE)
  expect_refusal(lvq_evaluate(fit, new, by = a), "`by`", "cut()")
  expect_refusal(plot(lvq_evaluate(fit, new), "by"), "`type`")
})

test_that("rolling splits follow a time column, and keep equal times together", {
  set.seed(4)
  data <- patients(200)[c("a", "y")]
  data$day <- as.Date("2020-01-01") + 7 * sample(25, 200, TRUE)
  found <- gmlvq_resample(y ~ ., data, splits = splits_rolling(3, gap = 1, window = 8, time = day))
  expect_equal(found$relevances$column, "a")
  days <- sort(unique(data$day))
  for (split in found$splits) {
    first <- match(min(data$day[split$test]), days)
    expect_setequal(split$train, which(data$day %in% days[first - 2:9]))
    expect_setequal(split$test, which(data$day %in% data$day[split$test]))
  }
  expect_refusal(gmlvq_resample(y ~ a, data, splits = splits_rolling(time = format(day))), "`time`")
})

test_that("the calibration curve follows the true risk, and a resampled slope has no interval", {
  set.seed(5)
  fit <- lvq(y ~ a, patients(2000))
  new <- patients(4000)
  risk <- predict(fit, new, "prob")[, "yes"]
  new$y[] <- ifelse(runif(4000) < risk^2, "yes", "no")
  found <- lvq_evaluate(fit, new)
  curve <- calibration_curve(outcome_contrasts(found, NULL, "")[[1]])
  expect_lt(max(abs(curve$y - curve$x^2)), 0.05)
  expect_true(all(curve$lower < curve$y & curve$y < curve$upper & curve$upper - curve$lower < 0.15))
  expect_false(anyNA(confint(found, "calibration_slope")))
  expect_true(all(is.na(confint(gmlvq_resample(y ~ a, new), "calibration_slope"))))
})

test_that("ordered classes are judged at their cuts, and a comparison draws both models", {
  set.seed(6)
  data <- patients()
  folds <- rep_len(1:2, 400)
  held <- lvq_resample(grade ~ a, data, splits = folds)
  for (type in c("roc", "calibration", "decision")) {
    panels <- levels(ggplot2::autoplot(held, type)$data$panel)
    expect_equal(panels, c("mild or higher", "bad or higher"))
  }
  rows <- held$predictions
  risk <- 1 - rows$prob[, "none"]
  wins <- outer(risk[rows$truth != "none"], risk[rows$truth == "none"], `-`)
  expect_equal(
    mean(confint(held, "auc", positive = "mild or higher")), mean((sign(wins) + 1) / 2)
  )
  at_cut <- lvq_resample(grade ~ a, data, splits = folds, positive = "mild or higher")
  expect_equal(at_cut$positive, c("mild", "bad"))
  expect_output(print(at_cut), "mild or higher")
  both <- lvq_compare(held, lvq_resample(grade ~ b, data, splits = folds))
  lines <- ggplot2::autoplot(both, "roc", positive = "bad or higher")$data
  alone <- ggplot2::autoplot(held, "roc", positive = "bad or higher")$data
  expect_equal(lines[lines$model == "a", c("x", "y")], alone[c("x", "y")])
  for (type in c("calibration", "decision")) {
    expect_setequal(ggplot2::autoplot(both, type)$data$model, c("a", "b"))
  }
})

test_that("importance finds a term that shows only beside another, under any seed", {
  set.seed(7)
  data <- data.frame(noise = rnorm(600), signal = rnorm(600), idle = rnorm(600))
  data$y <- data$signal + rlogis(600) > 0
  data$signal <- data$signal + data$noise
  found <- lvq_importance(y ~ ., data)
  expect_setequal(clear_terms(found), c("signal", "noise"))
  expect_identical(withr::with_seed(8, lvq_importance(y ~ ., data)), found)
})

test_that("the report knits, and names stay text in it", {
  skip_on_cran()
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available())
  set.seed(8)
  data <- stats::setNames(patients(200)[c("a", "sex", "y")], c("<i>a</i>", "`r 6 * 7` sex", "y"))
  levels(data$y) <- c("*no*", "```<script>yes</script>")
  path <- file.path(withr::local_tempdir(), "report.Rmd")
  rmarkdown::draft(path, "model-report", "lvq", edit = FALSE)
  params <- list(fit = lvq(y ~ ., data), data = data, by = names(data)[2])
  page <- readLines(rmarkdown::render(path, params = params, quiet = TRUE, envir = new.env()))
  has <- function(text) any(grepl(text, page, fixed = TRUE))
  expect_true(all(vapply(c("&lt;i&gt;a", "*no*", "&lt;script&gt;yes", "By subgroup"), has, TRUE)))
  expect_false(any(vapply(c("<i>a", "<em>no", "<script>yes", "42 sex"), has, TRUE)))
})
