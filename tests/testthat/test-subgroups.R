clinic <- function(rows = 240) {
  data <- blobs(rows, 2, classes = 2, gap = 2)
  data$x2[sample(rows, 30)] <- NA
  transform(
    data,
    ward = factor(
      ifelse(runif(rows) < 0.3 * as.integer(data$y), "east", sample(c("a", "b"), rows, TRUE))
    ),
    town = sample(c("Ayr", "Ely", NA), rows, TRUE, 3:1), grade = ordered(rbinom(rows, 2, 0.3)),
    seen = as.Date("2020-01-01") + sample(900, rows), smokes = runif(rows) < 0.2,
    visits = rpois(rows, 3), stay = as.difftime(rexp(rows), units = "hours")
  )
}

commonest <- function(values) values[match(names(which.max(table(values))), values)]

test_that("a subgroup is the rows of its class that are nearest, in their own types", {
  set.seed(1)
  data <- clinic()
  fit <- gmlvq(y ~ . - visits + log1p(visits), data, prototypes = 2)
  distances <- predict(fit, data, "distance")
  distances[outer(data$y, prototypes(fit)$.class, `!=`)] <- Inf
  members <- split(data, max.col(-distances))
  found <- subgroups(fit)
  expect_equal(found$.rows, unname(sapply(members, nrow)))
  expect_equal(found$.class, prototypes(fit)$.class)
  for (name in setdiff(names(data), "y")) {
    is_number <- name %in% c("x1", "x2", "seen", "visits", "stay")
    typical <- if (is_number) function(values) median(values, na.rm = TRUE) else commonest
    expected <- do.call(c, unname(lapply(members, function(rows) typical(rows[[name]]))))
    expect_equal(found[[name]], expected, label = name)
  }
  long <- tidy(found)
  x2 <- long[long$variable == "x2", ]
  all <- unname(c(members, list(data)))
  expect_equal(x2$missing, sapply(all, function(rows) mean(is.na(rows$x2))))
  x1 <- long[long$variable == "x1", ]
  expect_equal(
    x1$upper, sapply(all, function(rows) quantile(rows$x1, 0.75, names = FALSE, type = 2))
  )
  expect_equal(
    long$mean[long$level %in% "east"], sapply(all, function(rows) mean(rows$ward == "east"))
  )
  expect_equal(subgroups(fit, data[240:1, ]), found)
})

test_that("weights count as repeated rows, and rows without a response as none", {
  set.seed(3)
  data <- clinic(60)
  counts <- sample(3, 60, TRUE)
  weighted <- subgroups(gmlvq(y ~ ., data, weights = counts))
  expect_equal(weighted[-2], subgroups(gmlvq(y ~ ., data[rep(1:60, counts), ]))[-2])
  expect_output(print(weighted), "by weight")
  expect_equal(sum(subgroups(gmlvq(y ~ . | p, withheld(), transfer = "distil"))$.rows), 40)
})

test_that("the print says what sets a subgroup apart, fits a console, and is silent on noise", {
  set.seed(4)
  data <- clinic(600)
  printed <- capture.output(print(summary(gmlvq(y ~ ., data))))
  expect_lte(max(nchar(printed)), 80)
  expect_match(grep("^c2:", printed, value = TRUE), "300 rows \\(50%\\). Higher x1")
  noise <- capture.output(print(subgroups(gmlvq(y ~ ., transform(data, y = sample(y))))))
  expect_length(grep("Nothing sets it", noise), 2)
  wide <- capture.output(print(subgroups(gmlvq(named_matrix(90, 500), gl(30, 3), rank = 2))))
  expect_lte(max(nchar(wide)), 80)
  expect_lt(length(wide), 70)
})

test_that("the print gives means where the medians hide a shift in the tail", {
  set.seed(5)
  even <- seq(0, 1, length.out = 200)
  with_tail <- function(shift) ifelse(even > 0.7, 10.5, even + shift)
  printed <- function(second) {
    data <- data.frame(y = gl(2, 200), dose = c(even, second))
    grep("^2:", capture.output(print(subgroups(gmlvq(y ~ dose, data)))), value = TRUE)
  }
  sentence <- function(average, second, name = "") {
    figures <- signif(c(average(second), average(c(even, second))), 3)
    paste0("Higher dose (", name, figures[1], ", all rows ", figures[2], ")")
  }
  # The medians are 6% of the interquartile range apart, and then 30%.
  expect_match(printed(with_tail(0.06)), sentence(mean, with_tail(0.06), "mean "), fixed = TRUE)
  expect_match(printed(with_tail(0.3)), sentence(median, with_tail(0.3)), fixed = TRUE)
})

test_that("the picture has each subgroup's median and prototype, in the data's units", {
  fit <- gmlvq(Species ~ ., iris)
  drawn <- ggplot2::autoplot(fit, "prototypes")$data
  own <- drawn[drawn$panel == "Petal.Width", ]
  expect_equal(own$value, as.vector(tapply(iris$Petal.Width, iris$Species, median)))
  expect_equal(own$point, prototypes(fit)$Petal.Width)
})

test_that("matrices, earlier fits and edits all give a right answer or a clear error", {
  set.seed(5)
  data <- data.frame(y = gl(2, 20), spectrum = I(named_matrix(40, 3) + rep(1:2, each = 20)))
  found <- subgroups(gmlvq(y ~ spectrum, data))
  expect_equal(found$spectrum[2, ], apply(data$spectrum[21:40, ], 2, median))
  expect_output(print(found), "spectrumx")
  old <- readRDS(test_path("fixtures", "format-1.rds"))[[1]]$fit
  expect_refusal(subgroups(old), "`data`")
  expect_refusal(subgroups(old, iris[1:4]), "Species")
  expect_equal(subgroups(old, iris)$.rows, c(50, 50, 50))
  withr::local_pdf(NULL)
  expect_silent(plot(old, "prototypes", iris))
  expect_identical(class(found[1, ]), "data.frame")
  found$.rows <- 0
  expect_refusal(tidy(found), "edited")
})
