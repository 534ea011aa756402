# The chunks of an Arrow dataset. Arrow's scanner reads ahead without limit, so it is given one file
# at a time, and Parquet files do without it.

open_arrow <- function(data, columns) {
  source <- arrow_chunks(data, columns)
  if (!reads_csv(data)) {
    return(source)
  }
  replace(source, "chunk", list(function(i) {
    chunk <- source$chunk(i)
    if (!is.null(chunk)) new_chunk(without_na_text, list(read_chunk(chunk)), chunk$file)
  }))
}

reads_csv <- function(data) {
  if (inherits(data, "arrow_dplyr_query")) {
    return(reads_csv(data$.data))
  }
  inherits(data, "FileSystemDataset") && data$format$type == "csv"
}

# R writes a missing value as NA, which Arrow takes for one only in a column of numbers.
without_na_text <- function(rows) {
  frame_with(rows, lapply(Filter(is.character, rows), function(x) replace(x, x %in% "NA", NA)))
}

arrow_chunks <- function(data, columns) {
  if (!inherits(data, "FileSystemDataset") || data$filesystem$type_name != "local") {
    return(scanned_chunks(list(NULL), function(file) batch_reader(data, columns), columns))
  }
  schemas <- lapply(data$files, function(file) {
    in_chunk(file_label(file), arrow::open_dataset(file, format = data$format)$schema)
  })
  own <- stored_columns(schemas, data$files, columns)
  folder_values <- folder_columns(data, setdiff(columns, own))
  # A nested column would shift the places by which Parquet's others are read.
  nested <- function(schema) vapply(schema$fields, function(field) field$type$num_fields > 0, TRUE)
  direct <- data$format$type == "parquet" && !any(unlist(lapply(schemas, nested))) &&
    all(vapply(unique(lapply(schemas, r_types, own)), identical, TRUE, r_types(data$schema, own)))
  if (direct) {
    chunks <- lapply(data$files, function(file) parquet_chunks(file, own, folder_values(file)))
    return(listed_chunks(unlist(chunks, recursive = FALSE)))
  }
  open <- function(file) {
    batch_reader(arrow::open_dataset(file, data$schema, format = data$format), own)
  }
  scanned_chunks(data$files, open, columns, folder_values)
}

# Only the scanner casts a file's columns to the types that the dataset declares. Numbers need none.
r_types <- function(schema, columns) {
  types <- vapply(columns, function(name) schema[[name]]$type$ToString(), "")
  sub("^(u?int[0-9]+|float|double)$", "number", types)
}

csv_advice <- paste(
  "If its fields have another separator, give that as `delim` to `arrow::open_delim_dataset()`,",
  "with `convert_options = arrow::csv_convert_options(decimal_point = \",\")` for a decimal comma.",
  "If it has a title above its header, give `skip`."
)

# Arrow reads a header with another separator as one long name.
check_csv_header <- function(data, names) {
  if (reads_csv(data) && length(names) == 1 && grepl("[;\t|,]", names)) {
    abort("column", "The file has one column, called ", quoted(names), ". ", csv_advice)
  }
}

file_label <- function(file) paste("The file", quoted(file))

# Those that the files hold. Arrow would give missing values for one that some lack.
stored_columns <- function(schemas, files, columns) {
  own <- intersect(columns, unlist(lapply(schemas, names)))
  for (i in seq_along(files)) {
    lacking <- setdiff(own, names(schemas[[i]]))
    if (length(lacking)) abort("part", file_label(files[i]), " lacks ", ticked(lacking), ".")
  }
  own
}

# A function from a file to a list of the values that the names of its folders give to `columns`.
folder_columns <- function(data, columns) {
  if (!length(columns)) {
    return(function(file) list())
  }
  # Under the whole schema, the scan would parse every column.
  data <- data$clone()$WithSchema(data$schema[columns])
  keys <- dplyr::mutate(data, .file = !!call("add_filename")) # known only in a query
  keys <- dplyr::collect(dplyr::distinct(keys))
  function(file) lapply(keys[columns], `[`, match(file, keys$.file))
}

with_constants <- function(table, values) {
  rows <- as.data.frame(table)
  frame_with(rows, lapply(values, rep, nrow(rows)))
}

# A scanner keeps the rows' order, which a query's plan does not. But it cannot sort or join, and a
# query forgets its order if it loses the columns that it is sorted by.
batch_reader <- function(data, columns) {
  if (is_sorted(data)) data <- dplyr::compute(dplyr::ungroup(data))
  scanned <- if (inherits(data, "arrow_dplyr_query")) data$.data else data
  if (inherits(scanned, c("Dataset", "ArrowTabular"))) {
    return(arrow::Scanner$create(data, columns, use_threads = FALSE)$ToRecordBatchReader())
  }
  arrow::as_record_batch_reader(dplyr::select(data, dplyr::all_of(columns)))
}

is_sorted <- function(data) {
  inherits(data, "arrow_dplyr_query") && (length(data$arrange_vars) > 0 || is_sorted(data$.data))
}

# `open` gives a reader of each of the `files` in turn.
scanned_chunks <- function(files, open, columns, folder_values = function(file) list()) {
  at <- 1
  reader <- NULL
  close <- function() {
    if (!is.null(reader)) reader$Close()
    reader <<- NULL
  }
  fetch <- function() {
    while (at <= length(files)) {
      reader <<- reader %||% open(files[[at]])
      table <- joined_batches(reader, chunk_rows(columns))
      if (!is.null(table)) {
        return(with_constants(table, folder_values(files[[at]])))
      }
      close()
      at <<- at + 1
    }
  }
  fetched_chunks(fetch, close, function() files[[at]])
}

# Arrow's batches of a CSV file are small, and each chunk has a cost of its own in every pass.
joined_batches <- function(reader, enough) {
  batches <- list()
  while (sum(vapply(batches, nrow, 1)) < enough && !is.null(batch <- reader$read_next_batch())) {
    batches <- c(batches, batch)
  }
  if (length(batches)) do.call(arrow::Table$create, batches)
}

# Runs of a file's row groups, which a worker can read by itself.
parquet_chunks <- function(file, columns, constants) {
  size <- with_parquet(file, function(reader) c(reader$num_rows, reader$num_row_groups))
  groups <- seq_len(size[2]) - 1L
  runs <- split(groups, groups %/% max(1, chunk_rows(columns) %/% (size[1] / size[2])))
  chunk <- function(some) new_chunk(read_parquet_chunk, list(file, some, columns, constants), file)
  unname(lapply(runs, chunk))
}

with_parquet <- function(file, use) {
  handle <- arrow::ReadableFile$create(file)
  on.exit(handle$close())
  use(arrow::ParquetFileReader$create(handle))
}

read_parquet_chunk <- function(file, groups, columns, constants) {
  with_parquet(file, function(reader) {
    places <- match(columns, names(reader$GetSchema())) - 1L
    with_constants(reader$ReadRowGroups(groups, places), constants)
  })
}
