# Files as people save them, read with read.csv() and nothing more.

table <- iris[c(1:20, 51:70, 101:120), c(5, 1:4)]
clean <- gmlvq(Species ~ ., table)
lines <- utils::capture.output(utils::write.csv(table, row.names = FALSE, quote = FALSE))

fit_file <- function(lines, prefix = raw()) {
  path <- withr::local_tempfile()
  writeBin(c(prefix, charToRaw(paste0(lines, "\n", collapse = ""))), path)
  gmlvq(Species ~ ., utils::read.csv(path))
}

test_that("semicolons and tabs are pointed out", {
  expect_refusal(fit_file(gsub(",", ";", lines)), "semicolons")
  expect_refusal(fit_file(gsub(",", "\t", lines)), "tabs")
  # With decimal commas, read.csv() itself gives up unless one column has them.
  rows <- paste0(
    1:60, ";", table$Species, ";", sub(".", ",", format(table$Petal.Length), fixed = TRUE)
  )
  expect_refusal(fit_file(c("id;Species;length", rows)), "read.csv2")
})

test_that("a title row is pointed out", {
  expect_refusal(fit_file(c("Iris measurements,,,,", lines)), "title row", "`skip`")
})

test_that("empty rows are left out", {
  expect_identical(coef(fit_file(c(lines[1:9], "", lines[-(1:9)], ""))), coef(clean))
  expect_warning(fit <- fit_file(c(lines, ",,,,", ",,,,")), "61, 62")
  expect_identical(coef(fit), coef(clean))
})

test_that("stray spaces give the clean model, or a warning about the labels", {
  expect_identical(coef(fit_file(gsub(",", ", ", lines))), coef(clean))
  padded <- replace(lines, 2:3, sub(",", " ,", lines[2:3]))
  expect_warning(fit_file(padded), "\"setosa \"")
})

test_that("a row of totals, or a misspelt label, is pointed out", {
  expect_warning(
    expect_message(fit_file(c(lines, "Total,350,180,225,72")), "\"Total\" in one row"),
    "`Sepal.Length` has 350"
  )
  expect_message(fit_file(replace(lines, 2, sub(",", ".,", lines[2]))), "\"setosa.\" in one row")
})

test_that("a byte-order mark gives the clean model, or is pointed out", {
  result <- tryCatch(
    coef(fit_file(lines, as.raw(c(0xef, 0xbb, 0xbf)))), lvq_error = conditionMessage
  )
  expect_true(identical(result, coef(clean)) || grepl("byte-order mark", result[1]))
  marked <- stats::setNames(table, c("X.U.FEFF.Species", names(table)[-1]))
  expect_refusal(gmlvq(Species ~ ., marked), "byte-order mark")
})

test_that("Latin-1 labels are pointed out", {
  skip_if_not(l10n_info()[["UTF-8"]])
  broken <- replace(as.character(table$Species), 1:20, rawToChar(as.raw(c(0x73, 0xe9, 0x74))))
  expect_refusal(gmlvq(table[-1], broken), "encoding", "latin1")
  Encoding(broken) <- "latin1"
  expect_identical(unname(coef(gmlvq(table[-1], broken))), unname(coef(clean)))
})
