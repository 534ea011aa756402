awkward_survey <- function() {
  data <- survey(3000)
  data$y <- as.character(data$y)
  stats::setNames(data, replace(names(data), 1, "x 1; \"a\""))
}

# Over many epochs, a difference in rounding grows to the solver's tolerance.
brief <- function(...) gmlvq(..., control = list(epochs = 10))

expect_source <- function(source, data) {
  whole <- brief(y ~ . - p, data, weights = !!quote(w))
  expect_same_fit(brief(y ~ . - p, source, weights = !!quote(w)), data, whole, data)
  expect_equal(predict(whole, source, "prob"), predict(whole, data, "prob"))
  other <- gmlvq(y ~ x2 + p, data[c(TRUE, FALSE), ])
  expect_equal(glance(lvq_evaluate(other, source)), glance(lvq_evaluate(other, data)))
}

parquet_folder <- function(data, frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  chunks <- in_chunks(data, 3)
  for (i in 1:3) {
    arrow::write_parquet(chunks$read(i), file.path(folder, paste0(i, ".parquet")), chunk_size = 400)
  }
  folder
}

test_that("a database streams, and gives only the formula's columns", {
  for (name in c("RSQLite", "dbplyr")) skip_if_not_installed(name)
  set.seed(1)
  data <- awkward_survey()
  connection <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  DBI::dbWriteTable(connection, "survey", data)
  expect_no_warning(expect_source(dplyr::tbl(connection, "survey"), data))
  # SQLite fails if it has to compute this column.
  DBI::dbExecute(
    connection, "CREATE VIEW trap AS SELECT *, abs(-9223372036854775808 + 0 * w) AS bad FROM survey"
  )
  trap <- dplyr::tbl(connection, "trap")
  expect_s3_class(gmlvq(y ~ x2 + x3, trap), "lvq")
  expect_refusal(gmlvq(y ~ x2 + bad, trap), "Chunk 1", "overflow")
  expect_refusal(gmlvq(y ~ x2, dplyr::filter(trap, !!quote(w > 9))), "No row")
})

test_that("Parquet and CSV datasets stream, and so does a query on them", {
  for (name in c("arrow", "dplyr")) skip_if_not_installed(name)
  set.seed(2)
  data <- awkward_survey()
  dataset <- arrow::open_dataset(parquet_folder(data))
  expect_source(dataset, data)
  expect_source(arrow::arrow_table(data), data)
  file <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(data, file, row.names = FALSE)
  expect_source(arrow::open_dataset(file, format = "csv"), data)
  kept <- data[data$w > 1, ]
  query <- dplyr::filter(dataset, !!quote(w > 1))
  expect_same_fit(brief(y ~ ., query), data, brief(y ~ ., kept), data)
  fit <- gmlvq(y ~ x2 + p, kept)
  expect_equal(predict(fit, query), predict(fit, kept))
  expect_equal(predict(fit, dplyr::arrange(query, !!quote(p))), predict(fit, kept[order(kept$p), ]))
})

test_that("folders' names are columns, and a file that differs is named", {
  for (name in c("arrow", "dplyr")) skip_if_not_installed(name)
  set.seed(5)
  data <- transform(survey(), y = as.character(y))
  formula <- y ~ x1 + p + site
  for (format in c("parquet", "csv")) {
    folder <- withr::local_tempdir()
    streamed <- function() brief(formula, arrow::open_dataset(folder, format = format))
    arrow::write_dataset(data, folder, format, partitioning = "site")
    expect_same_fit(streamed(), data, brief(formula, data), data)
    spoil <- function(rows) arrow::write_dataset(rows, folder, format, partitioning = "site")
    spoil(transform(data[data$site == "south", ], p = "high"))
    expect_refusal(streamed(), "site=south")
    spoil(data[data$site == "south", names(data) != "p"])
    expect_refusal(streamed(), "site=south", "lacks `p`")
  }
})

test_that("a damaged Parquet file is named", {
  skip_if_not_installed("arrow")
  set.seed(3)
  folder <- parquet_folder(survey())
  dataset <- arrow::open_dataset(folder)
  writeLines("not Parquet", file.path(folder, "2.parquet"))
  expect_refusal(gmlvq(y ~ ., dataset), "2.parquet")
})

test_that("workers read Parquet files themselves", {
  skip_if_not_installed("arrow")
  set.seed(4)
  dataset <- arrow::open_dataset(parquet_folder(survey()))
  shared <- gmlvq(y ~ ., dataset, control = list(cluster = local_cluster(2)))
  expect_identical(fitted_fields(shared), fitted_fields(gmlvq(y ~ ., dataset)))
})

test_that("SQLite's and Arrow's queries are predicted in their order, or with a key", {
  for (name in c("RSQLite", "dbplyr")) skip_if_not_installed(name)
  rows <- cbind(iris, id = 1:150)
  connection <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  DBI::dbWriteTable(connection, "flowers", rows)
  expect_query_order(dplyr::tbl(connection, "flowers"))
  skip_if_not_installed("arrow")
  expect_query_order(arrow::open_dataset(parquet_folder(rows)))
  expect_query_order(arrow::arrow_table(rows))
})

test_that("a dataset's schema counts", {
  for (name in c("arrow", "dplyr")) skip_if_not_installed(name)
  rows <- transform(iris[4:5], Species = as.character(Species), site = rep(1:3, 50))
  text <- arrow::utf8()
  schema <- arrow::schema(Petal.Width = arrow::float64(), Species = text, site = text)
  dataset <- arrow::open_dataset(parquet_folder(rows), schema = schema)
  rows$site <- as.character(rows$site)
  expect_same_fit(brief(Species ~ ., dataset), rows, brief(Species ~ ., rows), rows)
})

test_that("a CSV file as R or a spreadsheet writes it fits, or is refused with the cause", {
  skip_if_not_installed("arrow")
  path <- withr::local_tempfile(fileext = ".csv")
  fit_file <- function(...) brief(Species ~ ., arrow::open_delim_dataset(path, ...))
  expect_fits <- function(...) expect_same_fit(fit_file(...), iris, brief(Species ~ ., iris), iris)
  utils::write.csv(iris, path)
  expect_fits()
  lines <- readLines(path)
  writeLines(c(paste0("\ufeff", lines[1]), lines[-1], ",,,,,"), path, sep = "\r\n", useBytes = TRUE)
  expect_fits()
  writeLines(c("Iris measurements,,,,,", lines), path)
  # Recent versions of Arrow refuse its blank names before we see them.
  expect_error(fit_file(), "title.*`skip`|multiple columns named")
  expect_fits(skip = 1)
  utils::write.table(iris, path, sep = ";", row.names = FALSE)
  expect_refusal(brief(Species ~ ., arrow::open_csv_dataset(path)), "separator")
  utils::write.csv2(iris, path, row.names = FALSE)
  expect_refusal(fit_file(delim = ";"), "numbers read as text")
  expect_fits(delim = ";", convert_options = arrow::csv_convert_options(decimal_point = ","))
})

test_that("a query keeps all its rows when only some of its columns are read", {
  for (name in c("RSQLite", "dbplyr", "dplyr")) skip_if_not_installed(name)
  set.seed(12)
  data <- transform(blobs(), x1 = round(x1))
  con <- DBI::dbConnect(RSQLite::SQLite())
  withr::defer(DBI::dbDisconnect(con))
  query <- dplyr::distinct(dplyr::copy_to(con, data))
  fit <- gmlvq(y ~ x1, query)
  expect_equal(nobs(fit), nrow(data))
  expect_length(predict(fit, query), nrow(data))
})

test_that("the text NA in a CSV file is missing, in the response and in a predictor", {
  skip_if_not_installed("arrow")
  set.seed(20)
  data <- transform(blobs(90), site = rep_len(c("u", NA, "v", "w"), 90), y = replace(y, 1:9, NA))
  file <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(data, file, row.names = FALSE)
  rows <- arrow::open_dataset(file, format = "csv")
  expected <- gmlvq(y ~ ., utils::read.csv(file))
  for (source in list(rows, dplyr::filter(rows, !!quote(x1 < 99)))) {
    expect_equal(predict(gmlvq(y ~ ., source), rows, "prob"), predict(expected, data, "prob"))
  }
})
