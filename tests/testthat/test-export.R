skip_if_not_installed("jsonlite")

expect_scored <- function(fit, data, ...) {
  model <- jsonlite::read_json(lvq_export(fit, withr::local_tempfile(), ...))
  found <- lapply(split(data, seq_len(nrow(data))), schema_prediction, model)
  expect_predictions(
    unname(sapply(found, `[[`, "class")), t(sapply(found, `[[`, "prob")), fit, data, ...
  )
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
  expect_scored(gmlvq(y ~ day + wait, data), data[1:9, ])
})

test_that("what cannot be exported is refused by name", {
  skip_if_not_installed("DBI")
  set.seed(4)
  data <- transform(hostile(), day = as.Date("2020-01-01") + k)
  path <- withr::local_tempfile()
  expect_refusal(lvq_export(gmlvq(y ~ poly(x1, 2), data), path), "poly(x1, 2)")
  expect_refusal(lvq_export(gmlvq(y ~ cut(x1, c(-9, 4, 19)), data), path), "cut(")
  expect_refusal(lvq_export(gmlvq(y ~ x1 + I(site == "x;y"), data), path), "`site`")
  log <- function(x) x
  expect_refusal(lvq_export(gmlvq(y ~ log(x1), data), path), "`log`")
  expect_false(file.exists(path))
  fit <- gmlvq(y ~ x1 + day, data)
  rule <- lvq_decision(gmlvq_resample(y ~ x1, data), coverage = 0.9)
  expect_refusal(lvq_export(fit, path, decision = rule), "lvq_decision")
  expect_refusal(lvq_export(fit, file.path(path, "a")), "folder")
  timed <- gmlvq(y ~ wait, transform(data, wait = as.difftime(x1, units = "hours")))
  expect_refusal(suppressMessages(lvq_sql(timed, DBI::ANSI())), "`wait`")
  wide <- gmlvq(named_matrix(20, 400), gl(2, 10), rank = 1)
  expect_refusal(suppressMessages(lvq_sql(wide, DBI::ANSI())), "too large")
})

test_that("MariaDB is refused, and a database that is not tested gets a note", {
  skip_if_not_installed("DBI")
  fit <- gmlvq(Species ~ ., iris)
  expect_message(lvq_sql(fit, DBI::ANSI()), "untested")
  maria <- structure(list(), class = c("MariaDBConnection", "DBIConnection"))
  expect_refusal(lvq_sql(fit, maria), "MariaDB")
})
