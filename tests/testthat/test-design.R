set.seed(1)
data <- blobs(90, 3, gap = 3)
data$x3 <- round(3 * data$x3)
clean <- gmlvq(y ~ ., data)

expect_clean <- function(changed) expect_same_fit(gmlvq(y ~ ., changed), changed, clean, data)

test_that("containers do not change the fit", {
  x <- as.matrix(data[1:3])
  expect_same_fit(gmlvq(unname(x), data$y), unname(x), clean, data)
  expect_same_fit(gmlvq(unname(x), data$y), x, clean, data)
  expect_clean(as.list(data))
  skip_if_not_installed("tibble")
  expect_clean(tibble::as_tibble(data))
  skip_if_not_installed("Matrix")
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  expect_same_fit(gmlvq(sparse, data$y), sparse, clean, data)
  skip_if_not_installed("data.table")
  expect_clean(data.table::as.data.table(data))
})

test_that("number-like columns count as their numbers", {
  expect_clean(transform(data, x3 = as.integer(x3)))
  expect_clean(transform(data, x3 = as.Date("2020-01-01") + x3))
  expect_clean(transform(data, x3 = as.POSIXct("2020-01-01", "UTC") + 3600 * x3))
  expect_clean(transform(data, x3 = I(x3), x2 = scale(x2)))
  flags <- transform(data, x3 = x3 > 0)
  expect_same_fit(gmlvq(y ~ ., flags), flags, gmlvq(y ~ ., transform(flags, x3 = x3 + 0)), flags)
  days <- transform(data, x3 = as.difftime(x3, units = "days"))
  hours <- transform(data, x3 = as.difftime(24 * x3, units = "hours"))
  expect_same_fit(gmlvq(y ~ ., days), hours, clean, data)
})

test_that("64-bit integers are read as numbers", {
  skip_if_not_installed("bit64")
  expect_equal(plain_values(bit64::as.integer64(c(5, -2, 2^32, NA))), c(5, -2, 2^32, NA))
})

test_that("labelled columns count as their codes, and declared missing values as missing", {
  skip_if_not_installed("haven")
  changed <- data
  changed$x3 <- haven::labelled(data$x3, c(none = 0))
  changed$y <- haven::labelled(as.integer(data$y), c(low = 1L))
  suppressMessages(expect_clean(changed))
  changed$x3 <- haven::labelled_spss(replace(data$x3, 1, 99), na_values = 99)
  expect_same_fit(clean, changed, clean, transform(data, x3 = replace(x3, 1, NA)))
})

test_that("units, origin and the order of columns do not matter", {
  for (size in c(1e-9, 1e9, 1e-200, 1e200)) expect_clean(transform(data, x1 = size * x1))
  expect_clean(transform(data, x1 = x1 + 1e9))
  expect_clean(data[c(3, 4, 1, 2)])
  reordered <- gmlvq(y ~ ., data[c(3, 4, 1, 2)], rank = 2, prototypes = 2)
  expect_same_fit(reordered, data, gmlvq(y ~ ., data, rank = 2, prototypes = 2), data)
})

test_that("a response of any coding gives the same model", {
  two <- droplevels(data[data$y != "c3", ])
  second <- two$y == "c2"
  codings <- list(
    as.character(two$y), second, second + 0, second + 1L, 2 * second - 1, 1e5 * second
  )
  for (y in codings) {
    fit <- gmlvq(two[1:3], y)
    expect_same_fit(fit, two, gmlvq(y ~ ., two), two)
    expect_equal(
      levels(predict(fit, two)), format(sort(unique(y)), scientific = FALSE, trim = TRUE)
    )
  }
})

test_that("categories match by label, whatever the type, order, contrasts or locale", {
  data$site <- rep_len(c("b", "B2", "a", "c"), 90)
  data$grade <- ordered(rep_len(1:3, 90), 1:3, c("low", "mid", "high"))
  fit <- gmlvq(y ~ ., data)
  by_hand <- cbind(
    data[1:3], outer(data$site, c("B2", "a", "b", "c"), "=="), as.integer(data$grade)
  )
  expect_same_fit(fit, data, gmlvq(by_hand, data$y), by_hand)
  expected <- predict(fit, data, "prob")
  withr::local_options(contrasts = c("contr.sum", "contr.helmert"))
  withr::local_collate("C")
  changed <- transform(
    data, site = factor(site, c("c", "b", "a", "B2", "unused")), grade = as.character(grade)
  )
  expect_identical(predict(fit, changed, "prob"), expected)
  expect_identical(predict(fit, data[5, ], "prob"), expected[5, , drop = FALSE])
  expect_refusal(predict(fit, transform(data, site = "z")), "`site`", "\"z\"")
  expect_refusal(predict(fit, transform(data, site = 1)), "`site`", "categories")
  expect_refusal(predict(fit, transform(data, x1 = as.character(x1))), "`x1`", "numbers")
  expect_refusal(predict(fit, transform(data, x1 = Sys.Date())), "`x1`", "dates")
})

test_that("a declared level without training rows gets a warning", {
  data$site <- factor(rep_len(c("a", "b"), 90), c("a", "b", "c"))
  expect_warning(
    predict(gmlvq(y ~ ., data), transform(data, site = "c")), "`site`.*no training rows"
  )
})

test_that("names and labels stay plain text", {
  odd <- c(
    "5a-THF (ug/24h)", "class", "weights", "gr\u00f6\u00dfe", "{x}", "`a`", "%s", "stop('x')"
  )
  labels <- c("{stop()}", "100 %s", "tr\u00e8s `bon`")
  table <- stats::setNames(as.data.frame(named_matrix(90, length(odd))), odd)
  table$y <- labels[data$y]
  fit <- gmlvq(y ~ ., table)
  expect_named(relevances(fit), odd)
  expect_named(prototypes(fit), c(".class", odd))
  expect_setequal(colnames(predict(fit, table, "prob")), labels)
  expect_output(print(summary(fit)), "{stop()}", fixed = TRUE)
  expect_equal(
    gmlvq(y ~ ., table, privileged = odd[5:8], transfer = "fusion")$privileged$terms, odd[5:8]
  )
  for (name in odd[5:8]) expect_refusal(predict(fit, table[names(table) != name]), name)
})

test_that("constant, empty and duplicated columns do no harm", {
  padded <- cbind(
    data, constant = 0.3, nearly = c(0.3, 0.1 + 0.2), empty = NA, blank = "", one = "a"
  )
  fit <- gmlvq(y ~ ., padded)
  expect_same_fit(fit, padded, clean, data)
  expect_equal(unname(relevances(fit)[4:8]), numeric(5))
  expect_equal(prototypes(fit)$constant, rep(0.3, 3))
  expect_true(all(is.na(prototypes(fit)$empty)))
  expect_true(all(is.na(predict(fit, transform(padded[1:9, ], x1 = NA, x2 = NA, x3 = NA)))))
  twice <- relevances(gmlvq(y ~ ., cbind(data, copy = data$x1)))
  expect_equal(twice[["copy"]], twice[["x1"]])
  expect_refusal(gmlvq(y ~ constant, padded), "constant")
})

test_that("a gap is filled with its conditional mean", {
  fit <- gmlvq(Species ~ ., iris)
  covariance <- tcrossprod(fit$scaler$gaps$loadings) + fit$scaler$gaps$noise * diag(4)
  expect_equal(covariance, unname(cor(iris[1:4])) * 149 / 150, tolerance = 1e-5)
  z <- scale(iris[1:4])[70, ]
  z[2:3] <- covariance[2:3, c(1, 4)] %*% solve(covariance[c(1, 4), c(1, 4)], z[c(1, 4)])
  filled <- z * apply(iris[1:4], 2, sd) + colMeans(iris[1:4])
  expect_same_fit(fit, replace(filled, 2:3, NA), fit, filled, tolerance = 1e-10)
})

test_that("a new column that is all NA counts as missing, whatever its type", {
  data <- data[1:40, ]
  expected <- predict(clean, transform(data, x2 = NA_real_), "prob")
  for (blank in list(NA, NA_character_, factor(NA), as.Date(NA), "")) {
    expect_identical(predict(clean, transform(data, x2 = blank), "prob"), expected)
  }
})

test_that("one missing channel in each spectrum changes nearly no class", {
  skip_if_not_installed("modeldata")
  set.seed(2)
  spectra <- as.matrix(modeldata::meats[1:100])
  fit <- gmlvq(spectra, modeldata::meats$fat > 20)
  holed <- replace(spectra, cbind(1:215, sample(100, 215, replace = TRUE)), NA)
  expect_gt(mean(predict(fit, holed) == predict(fit, spectra)), 0.97)
})

test_that("columns that cannot be used are refused by name", {
  expect_refusal(gmlvq(y ~ ., transform(data, x2 = replace(x2, 4, Inf))), "`x2`", "Inf")
  expect_refusal(predict(clean, transform(data, x2 = -Inf)), "`x2`", "Inf")
  expect_refusal(gmlvq(y ~ ., cbind(data, z = I(as.list(1:90)))), "`z`", "list")
  expect_refusal(gmlvq(y ~ ., cbind(data, z = 1i)), "`z`", "complex")
  expect_refusal(gmlvq(y ~ ., cbind(data, x1 = 1)), "`x1`", "more than one")
  expect_refusal(predict(clean, cbind(data, x1 = 1)), "`x1`", "more than one")
  expect_refusal(gmlvq(x1 ~ x2, data), "`x1`", "`cut()`")
  expect_refusal(gmlvq(y ~ ., data[data$y == "c1", ]), "one class")
  expect_refusal(gmlvq(y ~ ., "file.csv"), "`data`")
})

test_that("a bare vector, a text matrix and broken-down times give their plain form's fit", {
  clean <- unname(coef(gmlvq(Species ~ Petal.Width, iris)))
  expect_equal(unname(coef(gmlvq(iris$Petal.Width, iris$Species))), clean)
  text <- cbind(size = ifelse(iris$Petal.Width > 1, "wide", "narrow"))
  expect_equal(coef(gmlvq(text, iris$Species)), coef(gmlvq(as.data.frame(text), iris$Species)))
  times <- data.frame(when = .POSIXct(1e4 * iris$Petal.Width, "UTC"), y = iris$Species)
  fit <- gmlvq(y ~ when, times)
  broken_down <- times
  broken_down$when <- as.POSIXlt(times$when)
  expect_identical(predict(fit, broken_down, "distance"), predict(fit, times, "distance"))
})

test_that("a matrix column of another width, and values too large to square, are refused", {
  data <- data.frame(y = iris$Species, m = I(unname(as.matrix(iris[1:4]))))
  fit <- gmlvq(y ~ m, data)
  data$m <- data$m[, 1:3]
  expect_refusal(predict(fit, data), "`m`", "4 columns")
  expect_refusal(gmlvq(1e200 * iris[1:4], iris$Species, scale = FALSE), "`scale = TRUE`")
})
