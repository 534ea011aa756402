skip_if_not_installed("haven")

# The same table with declared missing codes, and with NA in their place.
polled <- function() {
  set.seed(1)
  clean <- cbind(blobs(120, gap = 2), site = rep_len(c(1, 2, 2, 1), 120))
  clean$y <- as.double(clean$y)
  clean[cbind(1:12, rep(c(1, 4, 5), 4))] <- NA
  coded <- replace(clean, is.na(clean), 99)
  coded$x1 <- haven::labelled_spss(coded$x1, na_range = c(90, Inf))
  coded$y <- haven::labelled_spss(coded$y, c(low = 1, mid = 2, top = 3, Refused = 99), 99)
  coded$site <- haven::labelled_spss(coded$site, c(North = 1, South = 2, Unknown = 99), 99)
  list(clean = clean, coded = coded)
}

test_that("a declared missing code is missing, bare or inside a call", {
  tables <- polled()
  for (formula in c(ordered(y) ~ ., factor(y) ~ I(x1^2) + factor(site), I(y > 1) ~ x1:x2)) {
    predictions <- lapply(tables, function(data) {
      predict(gmlvq(formula, data, subset = x1 > 1, na.action = na.omit), data, "prob")
    })
    expect_equal(predictions$coded, predictions$clean)
  }
  beside <- function(data) with(data, prototypes(gmlvq(ordered(y) ~ x1 + x2)))
  expect_equal(beside(tables$coded), beside(tables$clean))
  judged <- function(data) {
    suppressMessages(lvq_evaluate(gmlvq(ordered(y) ~ ., data[1:60, ]), data)$measures)
  }
  expect_equal(judged(tables$coded), judged(tables$clean))
})

test_that("a weight, group or fold that is declared missing is refused", {
  coded <- polled()$coded
  expect_refusal(gmlvq(y ~ x2, coded, weights = site), "`weights`", "row 3")
  expect_refusal(gmlvq(y ~ x2, coded, weights = coded$site), "`weights`", "row 3")
  expect_refusal(gmlvq_resample(y ~ x2, coded, splits = splits_loo(coded$site)), "`groups`")
  expect_refusal(gmlvq_resample(y ~ x2, coded, splits = coded$site), "`splits`")
})

test_that("as_factor() in a formula keeps the labels, in folds and for plain new codes", {
  tables <- polled()
  formula <- haven::as_factor(y) ~ x1 + haven::as_factor(site)
  fit <- gmlvq(formula, tables$coded)
  expect_equal(levels(predict(fit, tables$coded)), c("low", "mid", "top"))
  expect_equal(sub(".*=", "", names(relevances(fit))), c("x1", "North", "South"))
  expect_equal(predict(fit, tables$clean, "prob"), predict(fit, tables$coded, "prob"))
  expect_equal(gmlvq_resample(formula, tables$coded)$relevances$column, names(relevances(fit)))
})
