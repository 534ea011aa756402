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
  peer <- glm(y ~ ., binomial, data)
  changes <- function(beta) {
    peer$coefficients <- beta
    averaged_changes(function(rows) cbind(predict(peer, rows, "response")), data)[, 1]
  }
  expect_lt(max(abs(in_order(found, "estimate", 1) - changes(coef(peer)))), 0.04)
  slopes <- sapply(
    1:6, function(j) changes(coef(peer) + 1e-6 * (1:6 == j)) - changes(coef(peer))
  ) / 1e-6
  errors <- sqrt(rowSums(slopes %*% vcov(peer) * slopes))
  widths <- in_order(found, "upper", 1) - in_order(found, "lower", 1)
  expect_true(all(widths > 0.8 * 3.92 * errors & widths < 2 * 3.92 * errors))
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

test_that("a rare level gets no interval, and telling missing values get a note", {
  set.seed(5)
  data <- transform(blobs(120, 2, classes = 2, gap = 1), g = c("rare", rep_len(c("a", "b"), 119)))
  data$x2[data$y == "c2" & runif(120) < 0.6] <- NA
  found <- gmlvq_effects(y ~ ., data)
  expect_equal(unique(found$effects$contrast[is.na(found$effects$lower)]), "a to rare")
  expect_output(print(found), "no\\s+interval.*x2\\s+is\\s+missing")
})
