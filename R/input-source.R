#' A table that comes in chunks
#'
#' Describes a table that is too large for memory, by a function that reads one chunk of it. [lvq()]
#' takes the result as `data`, and [predict.lvq()] and [lvq_evaluate()] take it as `newdata`. They
#' take an Arrow dataset and a lazy dbplyr table in the same way.
#'
#' @param read A function of a chunk's number that returns it, as a data frame or a matrix. Under a
#'   `cluster` it runs on the workers, with copies of the objects that it uses, so it must open any
#'   connection itself.
#' @param n A whole number: how many chunks there are.
#'
#' @section What is exact:
#' Each chunk is read once. The levels, the scaling's means and deviations, imputation, the flags,
#' the principal axes, the class means and every step of training come from all the rows, whatever
#' their order. So a fit by `"gmlvq"` is the one that memory would give, to the solver's tolerance.
#' Beyond 500 columns imputation is learnt from the sample, and so are the axes unless the metric
#' has full rank and the rows outnumber the columns.
#'
#' The rest comes from a weighted sample of up to about 20,000 rows, with 100 or more of each class:
#' starts of several prototypes a class, robust scaling's quantiles, the curves' knots, the
#' constants of terms such as `poly()`, the calibration of probabilities, the ranges of
#' [counterfactuals()], the teachers and the choice of a transfer. So `"soft"` may find another
#' model than in memory, as it would from another start. A smaller table is its own sample.
#'
#' Sums over chunks are rounded differently from sums in memory. Where the cost has many local
#' minima that are about equally good, as with local metrics of rank 1, that can lead the search to
#' another one. So can a change in the last digit of the data.
#'
#' @section What cannot be done in chunks:
#' Each of these gives an error:
#' * the online and Adam solvers, and so the methods and ordinal rules that need them;
#' * `x` and `y` in place of a formula, or privileged columns as a table of their own;
#' * `weights` or `subset` that are not computed from the columns;
#' * a term that depends on other rows, such as `x - mean(x)`, if a trial on a few rows shows that;
#' * resampling, tuning and the other functions that hold rows out. Run them on a sample.
#'
#' @section Memory and disk:
#' Each process needs a few times the size of one chunk. It keeps chunks in memory up to half of
#' `getOption("lvq.memory_limit")`, and the rest in [tempdir()]: about 16 bytes for each value that
#' the model uses. The files are removed when the call ends, however it ends. Predictions are
#' returned in memory.
#'
#' Local Parquet files are read a few row groups at a time. Elsewhere Arrow reads ahead, and may
#' hold one whole CSV file, or the whole result of a query or a remote dataset. Some database
#' drivers, DuckDB's among them, hold a whole result too. So write such a table out as Parquet, or
#' split a huge CSV file, as `arrow::write_dataset(max_rows_per_file = )` does, and filter with
#' `subset`. A column without a name, such as the row names that [write.csv()] writes, is left out.
#' The text `NA` in a CSV file is a missing value, as it is for [read.csv()].
#'
#' @section The order of predictions:
#' [predict()] gives them in the order of the source's rows, which is that of `arrange()` if you
#' used it. Any other database query or Arrow join may return its rows in another order each time.
#' Use [augment()][augment.lvq] there: it returns every column of the source beside the predictions,
#' so `select()` a key and the predictors first.
#'
#' @section Workers:
#' With `lvq_control(cluster = )`, the chunks are dealt to the workers, which need lvq and keep
#' their own. They read the chunks of `lvq_chunks()` and of local Parquet files themselves. Any
#' other source is read by this process, which sends each chunk once. After that only parameters and
#' sums travel. The result is the same to the bit with any number of workers, or none. After an
#' interrupt or a lost worker, make a new cluster.
#'
#' @return A list of class `lvq_chunks`.
#' @seealso `vignette("large-tables")`
#' @examples
#' chunks <- lvq_chunks(function(i) iris[(i - 1) * 50 + 1:50, ], 3)
#' fit <- lvq(Species ~ ., chunks, method = "gmlvq")
#' all.equal(prototypes(fit), prototypes(lvq(Species ~ ., iris, method = "gmlvq")))
#' table(predict(fit, chunks))
#' @export
lvq_chunks <- function(read, n) {
  if (!is.function(read)) refuse_argument("read", "a function of a chunk's number", read)
  structure(list(read = read, n = check_count(n, "n")), class = "lvq_chunks")
}

#' @export
print.lvq_chunks <- function(x, ...) {
  cat("A table in ", counted(x$n, "chunk"), "\n", sep = "")
  invisible(x)
}

#' @param data An object for which `is_source()` holds.
#' @param choose A function from the names of all the columns to those that are needed.
#' @param remote A flag: will other processes read the chunks?
#' @return A list with the `count` of the chunks, or `NA`; a function `chunk()` of each number in
#'   turn, which returns `NULL` after the last; if they are known, the `names` of all the columns
#'   and the `columns` that were chosen; and perhaps `close()`.
#' @noRd
open_source <- function(data, choose, remote = FALSE) {
  if (inherits(data, "lvq_chunks")) {
    read <- if (remote) lean_closure(data$read) else data$read
    return(listed_chunks(lapply(seq_len(data$n), function(i) new_chunk(read, list(i)))))
  }
  lazy <- inherits(data, "tbl_lazy")
  # write.csv() puts the row names in a column without a name.
  names <- setdiff(if (lazy) colnames(data) else names(data), "")
  if (!lazy) check_csv_header(data, names)
  columns <- choose(names)
  open <- if (lazy) open_query else open_arrow
  c(list(names = names, columns = columns), open(data, columns))
}

open_query <- function(table, columns) {
  query <- dbplyr::sql_render(table)
  con <- dbplyr::remote_con(table)
  # Only an outer query can drop columns without changing the rows, as under DISTINCT. But it need
  # not keep their order.
  if (!grepl("ORDER\\s+BY", query, ignore.case = TRUE)) {
    wanted <- toString(DBI::dbQuoteIdentifier(con, columns))
    query <- paste0("SELECT ", wanted, " FROM (", query, ") lvq_rows")
  }
  result <- in_chunk(chunk_label(1), DBI::dbSendQuery(con, query))
  fetch <- function() if (!DBI::dbHasCompleted(result)) DBI::dbFetch(result, chunk_rows(columns))
  fetched_chunks(fetch, function() DBI::dbClearResult(result))
}

# A list of `use(rows)` for each chunk of a source, read by this process. A remark is passed on only
# from the first chunk that has one of its kind, since the others would repeat it.
map_chunks <- function(data, choose, use, label) {
  source <- open_source(data, choose)
  if (!is.null(source$close)) on.exit(source$close())
  report <- progress_reporter(label, source$count) %||% identity
  results <- first <- list()
  once <- function(condition) {
    kind <- class(condition)[1]
    first[[kind]] <<- first[[kind]] %||% number
    if (first[[kind]] == number && inherits(condition, "warning")) {
      condition$message <- paste0(name, ": ", condition$message, " Later chunks are not reported.")
      warning(condition)
    }
    if (first[[kind]] < number || inherits(condition, "warning")) rlang::cnd_muffle(condition)
  }
  number <- 1
  while (!is.null(chunk <- source$chunk(number))) {
    name <- chunk_label(number, chunk$file)
    results[number] <- list(withCallingHandlers(
      in_chunk(name, use(read_chunk(chunk))), lvq_warning = once, lvq_message = once
    ))
    report(number)
    number <- number + 1
  }
  if (length(results)) {
    return(results)
  }
  list(use(new_frame(rlang::rep_named(source$columns, list(logical())), 0)))
}
