skip_on_cran()
skip_if_not_installed("mlr3", "1.0.0")

test_that("the learner passes mlr3's own checks", {
  skip_unless_installed()
  # mlr3's helpers expect these packages to be attached.
  result <- callr::r(function() {
    for (package in c("testthat", "checkmate", "mlr3", "lvq")) {
      library(package, character.only = TRUE)
    }
    helpers <- list.files(
      system.file("testthat", package = "mlr3"), "^helper.*[rR]$", full.names = TRUE
    )
    for (helper in helpers) source(helper)
    learner <- mlr3::lrn("classif.lvq")
    get("expect_learner")(learner)
    outcome <- get("run_autotest")(learner)
    if (isTRUE(outcome)) TRUE else c(outcome$task$id, outcome$error)
  })
  expect_identical(result, TRUE)
})

test_that("the learner takes order, weights and privileged columns", {
  set.seed(1)
  data <- cbind(taught(90, 4, ordered = TRUE), count = rep(1:3, 30))
  task <- mlr3::as_task_classif(data, target = "y")
  task$set_col_roles("count", roles = "weights_learner")
  learner <- mlr3::lrn("classif.lvq", privileged = "p", transfer = "fusion", predict_type = "prob")
  learner$train(task)
  direct <- lvq(y ~ . | p, data, weights = count, transfer = "fusion")
  expect_equal(
    learner$predict_newdata(data[1:4])$prob, predict(direct, data, "prob"), ignore_attr = TRUE
  )
  expect_equal(learner$importance(), sort(relevances(direct), decreasing = TRUE))
})

test_that("the learner can be resampled over a grid of settings", {
  set.seed(2)
  task <- mlr3::as_task_classif(xor_blobs(), target = "y")
  learners <- lapply(1:2, function(count) {
    mlr3::lrn("classif.lvq", id = paste(count), method = "gmlvq", prototypes = count)
  })
  design <- mlr3::benchmark_grid(task, learners, mlr3::rsmp("cv", folds = 3))
  utils::capture.output(errors <- mlr3::benchmark(design)$aggregate()$classif.ce)
  expect_true(errors[1] > 0.2 && errors[2] < 0.03)
})

test_that("the learner registers whichever package loads first", {
  skip_unless_installed()
  for (order in list(c("lvq", "mlr3"), c("mlr3", "lvq"))) {
    id <- callr::r(function(order) {
      lapply(order, loadNamespace)
      mlr3::lrn("classif.lvq")$id
    }, list(order))
    expect_equal(id, "classif.lvq")
  }
})

test_that("the learner takes soft and its settings", {
  set.seed(3)
  data <- blobs(90, 5, gap = 1)
  learner <- mlr3::lrn("classif.lvq", method = "soft", sparsity = 8, curves = FALSE)
  learner$train(mlr3::as_task_classif(data, target = "y"))
  direct <- lvq(y ~ ., data, method = "soft", sparsity = 8, curves = FALSE)
  expect_equal(learner$predict_newdata(data)$response, predict(direct, data))
})

test_that("band and exclude follow the order of the data, and not of the names", {
  set.seed(4)
  data <- blobs(120, 12)
  task <- mlr3::as_task_classif(data, target = "y")
  for (setting in list(list(band = 1), list(exclude = c(0, 1, numeric(10))))) {
    learner <- do.call(mlr3::lrn, c("classif.lvq", setting))$train(task)
    expect_equal(relevances(learner$model), relevances(do.call(lvq, c(list(y ~ ., data), setting))))
  }
})

test_that("the learner takes a factor's order, dates, rare text and threads", {
  set.seed(5)
  data <- transform(blobs(gap = 2), day = as.Date("2020-01-01") + 1:90)
  data$site <- c("rare", rep_len(c("u", "v"), 89))
  task <- mlr3::as_task_classif(data, target = "y")
  learner <- mlr3::lrn("classif.lvq", method = "gmlvq", ordinal = TRUE)
  learner <- mlr3::set_threads(learner, 2)$train(task, 2:90)
  direct <- gmlvq(ordered(y) ~ ., data[-1, ])
  expect_equal(unname(learner$predict(task, 2:90)$score()), mean(
    predict(direct, data[-1, ]) != as.character(data$y[-1])
  ))
  expect_equal(learner$model$history, direct$history)
  expect_equal(learner$model$spec$control$threads, 2)
  expect_warning(learner$predict(task, 1), "rare")
  expect_equal(names(mlr3::lrn("classif.lvq", method = "glvq")$train(task)$importance())[1], "x1")
})

test_that("a pipeline predicts without privileged columns that are no features", {
  skip_if_not_installed("mlr3pipelines")
  set.seed(6)
  data <- taught(90, 4)
  task <- mlr3::as_task_classif(data, target = "y")$select(paste0("x", 1:4))
  learner <- mlr3::lrn("classif.lvq", privileged = "p", transfer = "fusion", predict_type = "prob")
  graph <- mlr3::as_learner(mlr3pipelines::`%>>%`(mlr3pipelines::po("scale"), learner))
  expect_equal(
    graph$train(task)$predict_newdata(data[1:4])$prob,
    predict(lvq(y ~ . | p, data, transfer = "fusion"), data, "prob"),
    ignore_attr = TRUE, tolerance = 1e-5
  )
})

test_that("the learner is the plain call, with the task's groups and the one ranking", {
  set.seed(7)
  data <- blobs(40, 4, classes = 2, gap = 3)[rep(1:40, each = 3), ]
  data[1:4] <- data[1:4] + named_matrix(120, 4) / 20
  data$id <- rep(1:40, each = 3)
  task <- mlr3::as_task_classif(data, target = "y")$set_col_roles("id", roles = "group")
  learner <- mlr3::lrn("classif.lvq", predict_type = "prob")$train(task, 31:120)
  direct <- lvq(y ~ ., data[31:120, ], groups = id)
  expect_equal(learner$predict(task)$prob, predict(direct, data, "prob"))
  expect_equal(learner$importance(), sort(relevances(direct), TRUE))
})
