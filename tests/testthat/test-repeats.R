units_in <- function(formula, data, ...) {
  read_raw_data(new_inputs(formula, data, ...))$groups
}

test_that("copies of a row are one unit, however they came about", {
  set.seed(1)
  data <- transform(blobs(80), g = sample(letters[1:3], 80, TRUE), x2 = replace(x2, 1:9, NA))
  upsampled <- c(1:80, sample(which(data$y == "c1")[1:4], 100, TRUE))
  for (rows in list(rep(1:80, 2), sample(80, replace = TRUE), upsampled)) {
    copied <- cbind(data[rows, ], id = seq_along(rows), draw = runif(length(rows)))
    expect_equal(units_in(y ~ x1 + x2 + g, copied), match(rows, unique(rows)))
  }
  answers <- data.frame(matrix(sample(5, 2400, TRUE), 300), y = gl(2, 150))
  expect_equal(max(units_in(y ~ ., answers[rep(1:300, 2), ])), nrow(unique(answers[1:8])))
  expect_equal(units_in(y ~ ., rbind(data, data), groups = 1:160), 1:160)
  skip_if_not_installed("Matrix")
  counts <- as_sparse(matrix(rpois(2000, 0.5), 40))
  expect_equal(units_in(counts[rep(1:40, 6), ], rep(gl(2, 20), 6)), rep(1:40, 6))
})

test_that("ties that chance explains are left apart", {
  set.seed(2)
  counts <- as.data.frame(Titanic)
  expect_null(units_in(Survived ~ ., counts[rep(1:32, counts$Freq), 1:4]))
  expect_null(units_in(Species ~ Petal.Length, iris[-143, ]))
  # Redundant columns tie far more often than independent ones would, but their classes differ.
  kinds <- data.frame(matrix(sample(9, 3000, TRUE), 300))[sample(300, 900, TRUE), ]
  expect_null(units_in(y ~ ., cbind(kinds, y = runif(900) < kinds$X1 / 10)))
  # And a class that follows from few columns is no sign of copying.
  expect_null(units_in(y ~ ., data.frame(a = gl(6, 50), b = gl(2, 1, 300), y = gl(2, 150))))
})

test_that("repeated rows flatter neither the default fit nor a study", {
  set.seed(3)
  data <- blobs(2100, 6, classes = 2, gap = 1.5)
  train <- data[1:100, ]
  loss <- function(rows) glance(lvq_evaluate(lvq(y ~ ., rows), data[-(1:100), ]))$log_loss
  expect_lt(loss(train[rep(1:100, 3), ]), loss(train) + 0.05)
  noise <- data.frame(named_matrix(60, 40), y = gl(2, 30))[rep(1:60, 3), ]
  held <- gmlvq_resample(y ~ ., noise)
  expect_lt(confint(held, "auc")[1], 0.55)
  expect_output(print(held), "60 distinct rows")
  expect_gt(glance(gmlvq_resample(y ~ ., noise, groups = 1:180))$auc, 0.8)
  expect_warning(gmlvq_resample(y ~ ., noise, splits = gl(3, 60)), "copies of one row")
  width <- function(rows) diff(c(confint(lvq_evaluate(gmlvq(y ~ ., train), rows), "accuracy")))
  expect_equal(width(data[rep(201:300, 5), ]), width(data[201:300, ]), tolerance = 0.05)
})
