# The parts of an Arrow dataset. Workers can read those of plain Parquet files themselves.

open_arrow <- function(data, columns) {
  files <- inherits(data, "FileSystemDataset") && data$filesystem$type_name == "local"
  if (files && data$format$type == "parquet") {
    parts <- lapply(data$files, parquet_parts, columns)
    if (all(lengths(parts) > 0)) {
      return(listed_parts(unlist(parts, recursive = FALSE)))
    }
  }
  reader <- if (is_plain_scan(data)) {
    arrow::Scanner$create(data, columns, use_threads = FALSE)$ToRecordBatchReader()
  } else {
    arrow::as_record_batch_reader(dplyr::select(data, dplyr::all_of(columns)))
  }
  fetched_parts(function() joined_batches(reader, part_rows(columns)), function() reader$Close())
}

# A scanner keeps the rows' order, which a query's plan does not. But it cannot sort or join.
is_plain_scan <- function(data) {
  query <- inherits(data, "arrow_dplyr_query")
  tables <- c("Dataset", "ArrowTabular")
  if (query) inherits(data$.data, tables) && !length(data$arrange_vars) else inherits(data, tables)
}

# Arrow's batches of a CSV file are small, and each part has a cost of its own in every pass.
joined_batches <- function(reader, enough) {
  batches <- list()
  while (sum(vapply(batches, nrow, 1)) < enough && !is.null(batch <- reader$read_next_batch())) {
    batches <- c(batches, batch)
  }
  if (length(batches)) as.data.frame(do.call(arrow::Table$create, batches))
}

# Runs of a file's row groups; NULL if the dataset adds a column to the file.
parquet_parts <- function(file, columns) {
  label <- paste("The file", quoted(file))
  layout <- in_part(label, with_parquet(file, function(reader) {
    list(rows = reader$num_rows, groups = reader$num_row_groups, schema = reader$GetSchema())
  }))
  # A nested column would shift the places by which the others are read.
  nested <- vapply(layout$schema$fields, function(field) field$type$num_fields > 0, TRUE)
  if (!all(columns %in% names(layout$schema)) || any(nested)) {
    return(NULL)
  }
  groups <- seq_len(layout$groups) - 1L
  runs <- split(groups, groups %/% max(1, part_rows(columns) %/% (layout$rows / layout$groups)))
  unname(lapply(runs, function(run) new_part(read_parquet_part, list(file, run, columns), file)))
}

with_parquet <- function(file, use) {
  handle <- arrow::ReadableFile$create(file)
  on.exit(handle$close())
  use(arrow::ParquetFileReader$create(handle))
}

read_parquet_part <- function(file, groups, columns) {
  with_parquet(file, function(reader) {
    places <- match(columns, names(reader$GetSchema())) - 1L
    as.data.frame(reader$ReadRowGroups(groups, places))
  })
}
