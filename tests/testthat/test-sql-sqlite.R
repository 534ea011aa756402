skip_if_not_installed("RSQLite")
con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
RSQLite::initExtension(con)
test_database("SQLite", con)
