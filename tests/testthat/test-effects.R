logistic_rows <- function(rows, cuts = 0) {
  data <- data.frame(
    named_matrix(rows, 2), site = gl(3, 1, rows, c("a", "b", "c")), old = runif(rows) < 0.2
  )
  score <- data$x1 + 0.8 * (data$site == "c") - data$old + rlogis(rows)
  cbind(data, y = factor(findInterval(score, cuts), ordered = length(cuts) > 1))
}

# The mean change in some predictions, one row a contrast, in the order x1, x2, site and old.
averaged_changes <- function(predicted, data) {
  at <- function(name, value) colMeans(predicted(replace(data, name, list(value))))
  ends <- function(name) unname(quantile(data[[name]], c(0.25, 0.75), type = 2))
  change <- function(name, values) at(name, values[2]) - at(name, values[1])
  unname(rbind(
    change("x1", ends("x1")), change("x2", ends("x2")), change("site", c("a", "b")),
    change("site", c("a", "c")), change("old", c(FALSE, TRUE))
  ))
}

in_order <- function(result, column, classes) {
  effects <- result$effects[result$effects$class %in% classes, ]
  effects <- effects[order(match(effects$term, c("x1", "x2", "site", "old"))), ]
  matrix(effects[[column]], ncol = length(classes), byrow = TRUE)
}

test_that("effects agree with glm() in estimate and error, beside the model's own", {
  set.seed(1)
  data <- logistic_rows(1500)
  found <- lvq_effects(y ~ ., data, method = "auto")
  own <- averaged_changes(function(rows) predict(found$model, rows, "prob"), data)
  found$effects$in_model <- found$in_model
  expect_equal(in_order(found, "in_model", 0:1), own)
  spline <- function(x) {
    knots <- quantile(x, c(0.05, 0.35, 0.65, 0.95))
    function(x) splines::ns(x, knots = knots[2:3], Boundary.knots = knots[c(1, 4)])
  }
  one <- spline(data$x1)
  two <- spline(data$x2)
  peer <- glm(y ~ cbind(one(x1), two(x2)) + site + old, binomial, data)
  changes <- function(beta) {
    peer$coefficients <- beta
    averaged_changes(function(rows) cbind(predict(peer, rows, "response")), data)[, 1]
  }
  expect_lt(max(abs(in_order(found, "estimate", 1) - changes(coef(peer)))), 0.005)
  slopes <- sapply(1:10, function(j) changes(coef(peer) + 1e-6 * (1:10 == j)) - changes(coef(peer)))
  errors <- sqrt(rowSums(slopes %*% vcov(peer) * slopes)) / 1e-6
  widths <- in_order(found, "upper", 1) - in_order(found, "lower", 1)
  expect_equal(c(widths), 3.92 * errors, tolerance = 0.05)
  expect_output(print(found), "x1\\s+going\\s+from.*raises")
  expect_setequal(found$effects$contrast[found$effects$term == "site"], c("a to b", "a to c"))
})

test_that("ordered classes have the effects on each level or a higher one, as polr() does", {
  skip_if_not_installed("MASS")
  set.seed(2)
  data <- logistic_rows(1000, c(-1, 0.5, 2))
  found <- lvq_effects(y ~ ., data, method = "auto")
  peer <- MASS::polr(y ~ ., data)
  expected <- averaged_changes(function(rows) {
    predict(peer, transform(rows, site = factor(site, c("a", "b", "c"))), "probs")
  }, data)
  higher <- expected %*% outer(1:4, 2:4, `>=`)
  cuts <- paste(1:3, "or higher")
  expect_lt(max(abs(in_order(found, "estimate", cuts) - higher)), 0.07)
  expect_true(
    all(in_order(found, "lower", cuts) < higher & higher < in_order(found, "upper", cuts))
  )
  one_cut <- gmlvq_effects(y ~ x1, data[1:200, ], positive = "2 or higher")
  expect_output(print(one_cut), "`y` = \"2 or higher\"")
  expect_refusal(gmlvq_effects(y ~ x1, data, positive = "0 or higher"), "positive", "3 or higher")
})

test_that("counts are cases, a group is one unit, and a dropped term keeps its doubt", {
  set.seed(3)
  data <- cbind(logistic_rows(120), id = 1:120)
  copies <- data[rep(1:120, 4), ]
  formula <- y ~ x1 + x2 + old
  width <- function(result) mean(result$effects$upper - result$effects$lower)
  once <- lvq_effects(formula, data, method = "soft", sparsity = 12)
  idle <- once$effects[once$effects$term == "x2", ]
  expect_equal(once$in_model[once$effects$term == "x2"], c(0, 0))
  expect_true(all(idle$upper - idle$lower > 0.1))
  counted <- lvq_effects(formula, data, weights = rep(4, 120), method = "soft", control = as_counts)
  expect_lt(width(counted), 0.75 * width(once))
  expect_gt(width(lvq_effects(formula, copies, groups = id, method = "soft")), 1.3 * width(counted))
})

test_that("awkward predictors get contrasts that the model can answer", {
  set.seed(4)
  data <- transform(
    blobs(120, 1, classes = 2, gap = 2), k = rep(c(2, 5, 9), 40), debt = c(numeric(100), 1:20),
    day = as.Date("2020-01-01") + 1:120, same = 1
  )
  found <- gmlvq_effects(y ~ exp(x1 / 9) + factor(k) + debt + day + same, data, positive = "c1")
  contrasts <- lapply(split(found$effects$contrast, found$effects$term), unique)
  expect_equal(contrasts[c("k", "debt")], list(k = c("2 to 5", "2 to 9"), debt = "0 to 10.5"))
  expect_equal(contrasts$day, "2020-01-31 to 2020-03-31")
  expect_null(contrasts$same)
  expect_equal(as.character(unique(ggplot2::autoplot(found)$data$class)), "c1")
  expect_refusal(gmlvq_effects(y ~ x1, data, groups = same), "one of the `groups`")
  expect_refusal(gmlvq_effects(y ~ cbind(x1, k), data, start = found$model), "`start`")
})

test_that("unordered classes have the effects of multinom(), which sum to 0", {
  skip_if_not_installed("nnet")
  set.seed(6)
  data <- logistic_rows(300)
  data$y <- factor(max.col(cbind(0, data$x1, data$x2 - data$old) - log(rexp(900))))
  found <- lvq_effects(y ~ ., data)
  peer <- nnet::multinom(y ~ ., data, trace = FALSE)
  expected <- averaged_changes(function(rows) {
    predict(peer, transform(rows, site = factor(site, c("a", "b", "c"))), "probs")
  }, data)
  expect_lt(max(abs(in_order(found, "estimate", 1:3) - expected)), 0.03)
  expect_equal(rowSums(in_order(found, "estimate", 1:3)), numeric(5))
})

test_that("Firth's regression adds half a case to each cell of a saturated table", {
  counts <- rbind(c(12, 0, 3), c(5, 7, 9))
  cells <- expand.grid(level = 1:2, class = 1:3)[c(counts) > 0, ]
  x <- cbind(1, cells$level - 1)
  rows <- list(weights = counts[counts > 0], counted = TRUE)
  model <- firth_logistic(x, diag(3)[cells$class, ], rows)
  expect_equal(model$prob[1:2, ], proportions(counts + 0.5, 1), tolerance = 0.02)
})

test_that("steps and an interaction that splines would miss are found", {
  set.seed(7)
  data <- data.frame(a = runif(6000), b = rnorm(6000))
  data$c <- data$b + rnorm(6000, sd = 0.7)
  chance <- function(rows) plogis(-1 + 2.5 * (rows$a > 0.7) + rows$b * rows$c)
  data$y <- runif(6000) < chance(data)
  found <- subset(tidy(lvq_effects(y ~ ., data)), class == "TRUE")
  truth <- vapply(found$term, function(name) {
    at <- function(value) mean(chance(replace(data, name, value)))
    diff(vapply(quantile(data[[name]], c(0.25, 0.75), names = FALSE), at, 1))
  }, 1)
  expect_lt(max(abs(found$estimate - truth)), 0.05)
})

test_that("a contrast follows its term, and missing values have one", {
  set.seed(8)
  data <- data.frame(age = sample(20:90, 900, TRUE), code = sample(12, 900, TRUE), x = runif(900))
  data$x[1:200] <- NA
  data$y <- runif(900) < ifelse(is.na(data$x), 0.7, 0.2)
  contrasts <- function(formula) unique(lvq_effects(formula, data)$effects$contrast)
  expect_equal(contrasts(y ~ I(age >= 70)), "[20, 69] to [70, 90]")
  expect_equal(
    contrasts(y ~ cut(age, c(0, 40, 60, 99))), paste("[20, 40] to", c("[41, 60]", "[61, 90]"))
  )
  expect_equal(contrasts(y ~ factor(code)), paste("1 to", 2:12))
  expect_length(contrasts(y ~ age + I(age >= 70)), 2)
  gap <- subset(tidy(lvq_effects(y ~ x, data)), class == "TRUE" & endsWith(contrast, "missing"))
  expect_true(gap$lower < 0.5 && 0.5 < gap$upper && gap$lower > 0.3)
})

test_that("what the rows cannot tell gets no estimate, and the print says why", {
  set.seed(5)
  data <- transform(logistic_rows(300), g = c("rare", rep_len(c("a", "b"), 299)), young = !old)
  data$dose <- (data$site == "c") * 10 + runif(300)
  reasons <- function(formula, rows = data) {
    found <- lvq_effects(formula, rows)
    expect_equal(is.na(found$effects$estimate), !is.na(found$effects$reason))
    expect_output(print(found), "no\\s+estimate\\s+for")
    expect_no_error(ggplot2::ggplot_build(ggplot2::autoplot(found)))
    with(subset(tidy(found), !is.na(reason)), sort(unique(paste(term, reason))))
  }
  expect_equal(reasons(y ~ x1 + g), "g rare")
  expect_equal(reasons(y ~ x1 + old + young), c("old redundant", "young redundant"))
  expect_equal(reasons(y ~ x1 + site + dose), "site apart")
  expect_equal(reasons(y ~ x2 + pmax(x1, 1.5)), "x1 unchanged")
  expect_equal(reasons(y ~ site * old, subset(data, !(old & site == "b"))), c(
    "old redundant", "site redundant"
  ))
  expect_match(reasons(y ~ ., data.frame(named_matrix(30, 20), y = gl(2, 15))), "wide$")
})

test_that("a fit's own effect is shown where it lies outside the interval, and no seed matters", {
  set.seed(9)
  data <- logistic_rows(1500)
  fit <- lvq(y ~ ., data, monotone = c(x1 = -1))
  found <- lvq_effects(fit, data)
  expect_output(print(found), "own effects differ.*x1: .* 0.00")
  expect_identical(lvq_effects(fit, data)$effects, found$effects)
})

test_that("a long tail does not set the effect between the quartiles, even with few events", {
  data <- data.frame(dose = qlnorm(ppoints(200)))
  risk <- function(dose) plogis(-1.2 + 0.9 * log(dose))
  # The events fall where the running sum of the risks passes a whole number.
  data$y <- diff(c(0, floor(cumsum(risk(data$dose))))) > 0
  set.seed(12)
  data <- cbind(data, named_matrix(200, 5))
  effects <- lvq_effects(y ~ ., data)$effects
  found <- effects$estimate[effects$term == "dose" & effects$class == "TRUE"]
  expect_equal(found, diff(risk(qlnorm(c(0.25, 0.75)))), tolerance = 0.15)
})
