# Tables in chunks.

in_chunks <- function(data, count = 4) {
  chunk <- sort(rep_len(seq_len(count), nrow(data)))
  lvq_chunks(function(i) data[chunk == i, , drop = FALSE], count)
}

# Sorted by class, so that the last class, and the level "late", first appear in the last chunk.
survey <- function(rows = 400, ordered = FALSE) {
  data <- blobs(rows, 3, classes = 4, gap = 1.5, ordered = ordered)
  data <- data[order(data$y), ]
  data$x2 <- 1e6 + 30 * exp(data$x2)
  data$x3[sample(rows, rows / 10)] <- NA
  data$site <- replace(sample(c("north", "south"), rows, TRUE), rows - 0:9, "late")
  data$p <- as.integer(data$y) + rnorm(rows, sd = 0.5)
  data$w <- sample(0:3, rows, TRUE)
  `rownames<-`(data, NULL)
}

fitted_fields <- function(fit) unclass(fit)[c("scaler", "model", "link", "history", "training")]

local_cluster <- function(size, frame = parent.frame()) {
  skip_on_cran()
  skip_unless_installed()
  cluster <- parallel::makeCluster(size)
  withr::defer(lapply(cluster, function(node) close(node$con)), frame)
  parallel::clusterCall(cluster, eval, call(".libPaths", .libPaths()))
  cluster
}

spilled_files <- function(folder = tempdir()) {
  list.files(folder, "^(rows|blocks)[0-9]+$", recursive = TRUE, full.names = TRUE)
}

# Makes a stream's sample a small share of a small table.
local_small_sample <- function(..., frame = parent.frame()) {
  small <- list(sample_rows = 60, least_chunk_rows = 60, sample_class_rows = 15, teacher_rows = 100)
  local_limits(utils::modifyList(small, list(...)), frame)
}

# `table` is iris with the row numbers as `id`, in a database or in Arrow.
expect_query_order <- function(table) {
  fit <- gmlvq(Species ~ ., iris)
  expected <- predict(fit, iris, "prob")
  id <- quote(id)
  queries <- list(
    dplyr::arrange(table, !!quote(desc(id))),
    dplyr::arrange(dplyr::mutate(table, age = -!!id), !!quote(age)),
    dplyr::filter(dplyr::arrange(table, -!!id), !!id > 0),
    dplyr::mutate(dplyr::arrange(table, -!!id), extra = 1),
    utils::head(dplyr::arrange(table, -!!id), 150)
  )
  for (query in queries) expect_equal(predict(fit, query, "prob"), expected[150:1, ])
  joined <- augment(fit, dplyr::left_join(table, dplyr::select(table, "id"), by = "id"))
  expect_equal(joined$.pred_virginica, expected[joined$id, "virginica"])
  expect_setequal(joined$id, 1:150)
  empty <- dplyr::filter(table, !!id < 0)
  for (type in c("class", "prob")) {
    expect_equal(predict(fit, empty, type), predict(fit, iris[0, ], type))
  }
  expect_equal(dim(augment(fit, empty)), c(0, 11))
  expect_refusal(gmlvq(Species ~ ., empty), "No row")
  expect_refusal(lvq_evaluate(fit, empty), "No row")
}
