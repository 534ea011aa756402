set.seed(1)
data <- blobs(60, 2)
numbers <- as.character(round(runif(60, 1, 9), 2))

test_that("numbers read as text are refused with a sample value", {
  texts <- list(
    "," = sub(".", ",", numbers, fixed = TRUE), " 200" = paste(1:60, "200"),
    "%" = paste0(1:60, "%"),
    "n/a" = replace(numbers, 40, "n/a"), "<0.1" = replace(numbers, 40, "<0.1"),
    " kg" = paste(rep(1:12, 5), "kg"), "$" = paste0("$", rep(1:12, 5))
  )
  for (sample in names(texts)) {
    expect_refusal(
      gmlvq(y ~ ., cbind(data, dose = texts[[sample]])), "`dose`", "numbers read as text", sample
    )
  }
  expect_refusal(gmlvq(y ~ . | dose, cbind(data, dose = texts[["%"]])), "`dose`")
  # The row of units has no response, and so is gone before the column is read.
  with_units <- rbind(NA, cbind(data, dose = numbers))
  with_units$dose[1] <- "mg"
  expect_refusal(gmlvq(y ~ ., with_units), "`dose`", "row of units")
})

test_that("a factor, or text with few values, is taken as categories", {
  expect_length(relevances(gmlvq(y ~ ., cbind(data, code = factor(rep(1:12, 5))))), 14)
  expect_length(relevances(gmlvq(y ~ ., cbind(data, code = as.character(rep(1:10, 6))))), 12)
  expect_length(relevances(gmlvq(y ~ ., cbind(data, site = paste("site", rep(1:12, 5))))), 14)
})

test_that("identifiers and dates as text are refused with the way out", {
  expect_refusal(gmlvq(y ~ ., cbind(data, id = paste0("patient", 1:60))), "`id`", "- id")
  dates <- format(as.Date("2020-01-01") + rep(1:15, 4))
  expect_refusal(gmlvq(y ~ ., cbind(data, seen = dates)), "`seen`", "as.Date")
})

test_that("labels that differ by case or spaces get a warning", {
  labels <- rep(c("yes", "Yes", "yes ", "no"), 15)
  expect_warning(gmlvq(data[1:2], labels), "\"Yes\", \"yes\", \"yes \"", class = "lvq_warning")
  expect_warning(gmlvq(y ~ ., cbind(data, smokes = labels)), "`smokes`", class = "lvq_warning")
})

test_that("an empty response is missing, with a warning that names the rows", {
  y <- replace(as.character(data$y), c(3, 17), "")
  for (response in list(y, factor(y))) {
    expect_warning(fit <- gmlvq(data[1:2], response), "3, 17", class = "lvq_warning")
    expect_identical(coef(fit), coef(gmlvq(y ~ ., data[-c(3, 17), ])))
  }
})

test_that("an order that looks alphabetical gets a warning only if the labels contradict it", {
  fit <- function(...) gmlvq(data[1:2], ordered(c(...)[data$y]))
  expect_warning(fit("1", "2", "10"), "alphabetical", class = "lvq_warning")
  expect_warning(fit("Low", "Medium", "High"), "alphabetical")
  expect_warning(fit("0-4", "5-9", "10-14"), "alphabetical")
  expect_silent(fit("A", "B", "C"))
  expect_silent(fit("mild", "moderate", "severe"))
  expect_silent(fit(1, 2, 10))
  expect_silent(fit(-10, -2, 1))
  expect_silent(gmlvq(data[1:2], cut(data$x1, 3, ordered_result = TRUE)))
})

test_that("labels that look alike are named, in training and at prediction", {
  pairs <- list(
    c("caf\u00e9", "cafe\u0301"), c("AB", "\uff21\uff22"), c("a b", "a\u00a0b"), c("x", "x\u200b")
  )
  for (pair in pairs) {
    data <- transform(iris, site = rep_len(c(pair, "north"), 150))
    expect_warning(gmlvq(Species ~ ., data), "`site`", class = "lvq_warning_labels")
    expect_refusal(predict(gmlvq(Species ~ ., data[data$site != pair[2], ]), data), "encoding")
  }
  expect_silent(gmlvq(Species ~ ., transform(iris, site = c("caf\u00e9", "cafe"))))
})

test_that("the advice to leave a column out can be typed as it stands", {
  ids <- paste0(rep(letters, 6), rep(LETTERS[1:6], each = 26))[1:150]
  days <- format(as.Date("2020-01-01") + 1:150)
  for (values in list(ids, as.list(ids), paste0(1:150, "%"), days)) {
    data <- iris
    data$`patient id` <- values
    expect_refusal(gmlvq(Species ~ ., data), "- `patient id`")
  }
  expect_refusal(gmlvq(Species ~ ., cbind(iris, id = ids)), "`- id`")
})

test_that("predictors may have the names of the package's own columns", {
  data <- setNames(iris, c(".class", ".margin", ".pred_class", ".row", "Species"))
  fit <- gmlvq(Species ~ ., data)
  again <- gmlvq(Species ~ ., data, start = prototypes(fit), control = list(epochs = 0))
  expect_equal(prototypes(again), prototypes(fit))
  augmented <- augment(fit, data)
  expect_equal(augmented[1:5], data)
  expect_equal(augmented$.pred_class.1, predict(fit, data))
  expect_named(gmlvq_resample(Species ~ ., data)$prototypes$mean, names(prototypes(fit)))
})

test_that("a sparse matrix that is too large for the model is refused before it is made dense", {
  skip_if_not_installed("Matrix")
  x <- Matrix::sparseMatrix(1:20000, 1:20000, x = 1, dims = c(20000, 30000))
  before <- gc(reset = TRUE)[2, "max used"]
  expect_refusal(gmlvq(x, gl(2, 10000)), "This model", "`rank`")
  expect_refusal(lvq_resample(x, gl(2, 10000), method = "soft"), "This model")
  expect_lt(gc()[2, "max used"] - before, 1e8)
})
