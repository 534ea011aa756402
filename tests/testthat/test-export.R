skip_if_not_installed("jsonlite")

hostile <- function(rows = 120) {
  data <- blobs(rows, gap = 2)
  levels(data$y) <- c("it's; DROP TABLE t", "\"b\" --", "größe")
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
  fit <- function(formula, ...) suppressMessages(lvq(formula, data, ...))
  plain <- y ~ . - rank
  ranked <- rank ~ . - y
  list(
    fit(plain), fit(ranked, prototypes = 2), fit(plain, method = "soft"), fit(plain, rank = 1),
    fit(ranked, method = "lsoft"), fit(plain, method = "lgmlvq"), fit(ranked, method = "lgrlvq"),
    fit(plain, method = "rslvq", scale = FALSE), fit(plain, band = 1), fit(plain, method = "olvq1"),
    fit(ranked, curves = TRUE, scale = "robust", flag_missing = TRUE),
    fit(y ~ x1 + x2 | x3, method = "grlvq", transfer = "regression"),
    fit(y ~ log(`a"b; c'`, 2) + site * x1 + factor(k):size + I(-x2^2 / 3) + scale(x3) + I(x3 >= 0)),
    fit(y ~ sqrt(abs(x1)) + log1p(exp(x2)) + factor(z1) + I(k / 2 != 1) + log10(k), method = "glvq")
  )
}

expect_predictions <- function(class, prob, fit, data, ...) {
  expect_identical(class, as.character(predict(fit, data, ...)))
  errors <- abs(prob - predict(fit, data, "prob"))
  expect_lt(max(errors[complete.cases(data), ], 0), 1e-10)
  # With indicators, filling a gap solves a system whose condition number is about 1e7.
  expect_lt(max(errors), 1e-8)
}

expect_scored <- function(fit, data, ...) {
  model <- jsonlite::read_json(lvq_export(fit, withr::local_tempfile(), ...))
  found <- lapply(split(data, seq_len(nrow(data))), schema_prediction, model)
  expect_predictions(
    unname(sapply(found, `[[`, "class")), t(sapply(found, `[[`, "prob")), fit, data, ...
  )
}

sql_predictions <- function(fit, data, ...) {
  con <- DBI::dbConnect(RSQLite::SQLite())
  on.exit(DBI::dbDisconnect(con))
  RSQLite::initExtension(con)
  DBI::dbWriteTable(con, "t", data)
  sql <- lvq_sql(fit, con, ...)
  columns <- paste(sql, "AS", DBI::dbQuoteIdentifier(con, names(sql)), collapse = ", ")
  DBI::dbGetQuery(con, paste("SELECT", columns, "FROM t"))
}

test_that("a scorer written from the schema reproduces every kind of fit, with gaps", {
  set.seed(1)
  data <- hostile()
  data$x2[as.integer(data$y) == 1 & runif(120) < 0.7] <- NA
  data$site[1:9] <- NA
  fits <- exported_fits(data)
  for (fit in fits) expect_scored(fit, data[1:25, ])
  expect_true("is.na(x2)" %in% names(relevances(fits[[11]])))
  expect_scored(fits[[2]], data[1:25, ], decision = "median")
  data$day <- as.Date("2020-01-01") + round(9 * data$x1)
  data$wait <- as.difftime(data$x3, units = "hours")
  expect_scored(lvq(y ~ day + wait, data), data[1:9, ])
})

test_that("the SQL reproduces every kind of fit in SQLite, and text stays text", {
  skip_if_not_installed("RSQLite")
  set.seed(2)
  data <- hostile()
  fits <- exported_fits(data)
  for (fit in fits) {
    found <- sql_predictions(fit, data)
    expect_named(found, paste0(".pred_", c("class", levels(predict(fit, data)))))
    expect_predictions(found[[1]], as.matrix(found[-1]), fit, data)
  }
  for (decision in c("median", "mode")) {
    found <- sql_predictions(fits[[2]], data, decision = decision)
    expect_predictions(found[[1]], as.matrix(found[-1]), fits[[2]], data, decision = decision)
  }
})

test_that("SQL gives NULL for what it cannot answer, and no error far from the data", {
  skip_if_not_installed("RSQLite")
  set.seed(3)
  data <- hostile()
  rows <- data[1:6, c("x1", "x2", "site", "k")]
  rows$x1 <- c(NA, "n/a", 1, 1, 1, "1000000")
  rows$site[3] <- "new"
  rows$k[4:5] <- c(0, -1)
  for (response in c("y", "rank")) {
    for (method in c("gmlvq", "mrslvq")) {
      fit <- lvq(reformulate(c("x1", "site", "log(k)"), response), data, method = method)
      expect_equal(rowMeans(is.na(sql_predictions(fit, rows))), c(1, 1, 1, 1, 1, 0))
    }
  }
})

test_that("what cannot be exported is refused by name", {
  skip_if_not_installed("RSQLite")
  set.seed(4)
  data <- transform(hostile(), day = as.Date("2020-01-01") + k)
  path <- withr::local_tempfile()
  expect_refusal(lvq_export(lvq(y ~ poly(x1, 2), data), path), "poly(x1, 2)")
  expect_refusal(lvq_export(lvq(y ~ cut(x1, c(-9, 4, 19)), data), path), "cut(")
  expect_refusal(lvq_export(lvq(y ~ x1 + I(site == "x;y"), data), path), "`site`")
  log <- function(x) x
  expect_refusal(lvq_export(lvq(y ~ log(x1), data), path), "`log`")
  expect_false(file.exists(path))
  fit <- lvq(y ~ x1 + day, data)
  rule <- lvq_decision(lvq_resample(y ~ x1, data), coverage = 0.9)
  expect_refusal(lvq_export(fit, path, decision = rule), "lvq_decision")
  expect_refusal(lvq_export(fit, file.path(path, "a")), "folder")
  expect_refusal(lvq_sql(fit, DBI::ANSI()), "`day`")
  expect_refusal(lvq_sql(lvq(named_matrix(20, 400), gl(2, 10), rank = 1), DBI::ANSI()), "too large")
})
