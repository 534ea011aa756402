skip_on_cran()
skip_if_not_installed("duckdb")
con <- withr::local_db_connection(DBI::dbConnect(duckdb::duckdb()))
test_database("DuckDB", con)

test_that("a query is predicted in its order, and an empty one gives no predictions", {
  skip_if_not_installed("dbplyr")
  DBI::dbWriteTable(con, "flowers", cbind(iris, id = 1:150))
  expect_query_order(dplyr::tbl(con, "flowers"))
})
