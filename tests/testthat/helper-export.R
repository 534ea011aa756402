hostile <- function(rows = 120) {
  data <- blobs(rows, gap = 2)
  levels(data$y) <- c("it's; DROP TABLE t", "\"b\" --", "gr\u00f6\u00dfe")
  data$`a"b; c'` <- exp(data$x1 / 3)
  data$site <- sample(c("O'Neil", "x;y", "\\z"), rows, TRUE)
  data$size <- ordered(sample(c("s", "m", "l"), rows, TRUE), c("s", "m", "l"))
  data$k <- sample(c(2L, 5L, 100000L), rows, TRUE)
  data$far <- 1e9 + data$x1 + rnorm(rows)
  data$z1 <- data$x1 + rnorm(rows) > 4
  data$rank <- ordered(data$y, c(levels(data$y)[1], "unseen", levels(data$y)[-1]))
  data
}

exported_fits <- function(data) {
  fit <- function(formula, ...) suppressMessages(gmlvq(formula, data, ...))
  plain <- y ~ . - rank
  ranked <- rank ~ . - y
  list(
    fit(plain), fit(ranked, prototypes = 2), fit(plain, method = "soft"), fit(plain, rank = 1),
    fit(ranked, method = "lsoft"), fit(plain, method = "lgmlvq"), fit(ranked, method = "lgrlvq"),
    fit(plain, method = "rslvq", scale = FALSE), fit(plain, band = 1), fit(plain, method = "olvq1"),
    fit(ranked, curves = TRUE, scale = "robust", flag_missing = TRUE),
    fit(ranked, method = "auto", prototypes = 2, penalty = 4, control = list(nu = 4)),
    fit(plain, method = "auto", class_weights = setNames(c(1, 9, 1), levels(data$y))),
    fit(ranked, method = "auto", prototypes = 2, control = list(local = "class")),
    fit(y ~ site * x1 + factor(k):site + log(k) + far, method = "auto", interactions = FALSE),
    fit(plain, method = "auto", control = list(diagonal = TRUE)),
    fit(ranked, method = "soft", class_weights = setNames(c(9, 1, 3), levels(data$y))),
    fit(plain, rank = 2, control = list(diagonal = TRUE)),
    fit(ranked, method = "lsoft", sparsity = 0.5, control = list(diagonal = TRUE)),
    fit(y ~ x1 + x2 | x3, method = "grlvq", transfer = "regression"),
    fit(y ~ log(`a"b; c'`, 2) + site * x1 + factor(k):size + I(-x2^2 / 3) + scale(x3) + I(x3 >= 0)),
    fit(y ~ sqrt(abs(x1)) + log1p(exp(x2)) + factor(z1) + I(k / 2 != 1) + log10(k), method = "glvq")
  )
}

expect_predictions <- function(class, prob, fit, data, ...) {
  expect_identical(class, as.character(predict(fit, data, ...)))
  errors <- abs(prob - predict(fit, data, "prob", privileged = isTRUE(list(...)$privileged)))
  expect_lt(max(errors[complete.cases(data), ], 0), 1e-10)
  # With indicators, filling a gap solves a system whose condition number is about 1e7.
  expect_lt(max(errors), 1e-8)
}
