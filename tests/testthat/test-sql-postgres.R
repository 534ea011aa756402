# tools/with-postgres.sh starts a server, and gives the folder of its socket.
socket <- Sys.getenv("LVQ_TEST_POSTGRES")
skip_if(!nzchar(socket), "no PostgreSQL server was started")
con <- withr::local_db_connection(
  DBI::dbConnect(RPostgreSQL::PostgreSQL(), host = socket, user = "lvq", dbname = "postgres")
)
DBI::dbExecute(con, "SET client_min_messages = warning")
test_database("PostgreSQL", con)
