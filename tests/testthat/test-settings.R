methods <- c("gmlvq", "lgmlvq", "grlvq", "lgrlvq", "glvq", "mlvq", "rlvq", "lvq1")

# The reason why a combination is refused, or NULL.
obstacle_to <- function(method, ordinal, solver) {
  hebbian <- method %in% c("mlvq", "rlvq", "lvq1")
  if (hebbian && is.character(ordinal)) {
    c("`ordinal", "margin methods")
  } else if (solver != "online" && (hebbian || is.character(ordinal))) {
    c("`solver`", "trains online")
  }
}

test_that("every method, rule and solver either learns or is refused with the reason", {
  set.seed(1)
  cases <- expand.grid(
    method = methods, rule = 1:4, solver = c("lbfgs", "online", "adam", "waypoint"),
    stringsAsFactors = FALSE
  )
  for (case in split(cases, seq_len(nrow(cases)))) {
    ordinal <- list(FALSE, TRUE, "pairs", "sums")[[case$rule]]
    # The ordinal Hebbian rule repels a middle class from several sides, and does not settle on it.
    classes <- if (components$method[[case$method]]$rule == "hebbian" && isTRUE(ordinal)) 2 else 4
    data <- blobs(120, 3, classes, gap = 16, ordered = TRUE)
    # Each prototype starts nearer to the next class than to its own, so it must train to pass.
    start <- data.frame(.class = levels(data$y), x1 = 16 * seq_len(classes) + 9, x2 = 0, x3 = 0)
    attempt <- function() {
      lvq(
        y ~ ., data,
        method = case$method, ordinal = ordinal, start = start, scale = "common",
        control = list(solver = case$solver)
      )
    }
    obstacle <- obstacle_to(case$method, ordinal, case$solver)
    if (is.null(obstacle)) {
      expect_lt(error_rate(attempt(), data), 0.06, label = toString(case))
    } else {
      expect_refusal(attempt(), obstacle)
    }
  }
})

test_that("every form of the metric learns under every rule and solver", {
  set.seed(2)
  data <- blobs(120, 4, gap = 6, ordered = TRUE)
  forms <- list(list(rank = 1), list(band = 1), list(exclude = c(0, 1, 0, 0)))
  ways <- list(
    list(), list(ordinal = FALSE), list(ordinal = "pairs"), list(method = "mlvq"),
    list(method = "lgmlvq"), list(control = list(solver = "adam", kernel = TRUE)),
    list(control = list(solver = "waypoint")),
    list(method = "lgmlvq", control = list(solver = "online"))
  )
  for (form in forms) {
    for (way in ways) {
      fit <- suppressMessages(do.call(gmlvq, c(list(y ~ ., data), form, way)))
      expect_lt(error_rate(fit, data), 0.06, label = deparse1(c(form, way)))
    }
  }
})

test_that("a setting that the model cannot honour is refused by name", {
  forbidden <- list(
    rank = list(method = "glvq", rank = 2),
    rank = list(rank = 2, band = 1),
    band = list(method = "grlvq", band = 1),
    exclude = list(method = "grlvq", exclude = c(1, 0, 0, 0)),
    penalty = list(method = "lvq1", penalty = 1),
    activation = list(method = "mlvq", control = list(activation = "swish")),
    kernel = list(method = "rlvq", control = list(kernel = TRUE)),
    slope = list(control = list(activation = "identity", slope = 2)),
    neural_gas = list(method = "lvq1", control = list(neural_gas = TRUE)),
    local = list(control = list(local = "class")),
    log_det = list(method = "grlvq", control = list(log_det = 0.1)),
    log_det = list(control = list(log_det = 0.1, solver = "online")),
    batch_size = list(control = list(batch_size = 10)),
    learn_rate = list(control = list(learn_rate = 0.1)),
    learn_rate = list(method = "lvq1", control = list(learn_rate = c(metric = 0.1)))
  )
  for (i in seq_along(forbidden)) {
    expect_refusal(
      do.call(gmlvq, c(list(Species ~ ., iris), forbidden[[i]])), ticked(names(forbidden)[i])
    )
  }
})

test_that("a bad value is refused by the name of its argument", {
  bad <- list(
    prototypes = 2.5, prototypes = 0, prototypes = NA, prototypes = c(setosa = 1), prototypes = 1:3,
    prototypes = 1e6, rank = 0, rank = 5, band = -1, band = 4, penalty = -1, penalty = Inf,
    method = "svm", scale = "yes", ordinal = "sum", transfer = "magic", class_weights = c(rose = 1),
    class_weights = "even", exclude = 1:3, exclude = diag(4), control = 3, start = 1,
    weights = 1:3, weights = c(-1, rep(1, 149)), weights = c(NA, rep(1, 149)), subset = 151,
    na.action = 1, privileged = 1
  )
  for (i in seq_along(bad)) {
    expect_refusal(do.call(gmlvq, c(list(Species ~ ., iris), bad[i])), ticked(names(bad)[i]))
  }
  expect_refusal(gmlvq(Species ~ ., iris, transfer = "itml"), "`transfer", "no privileged columns")
  expect_refusal(gmlvq(Species ~ ., iris, protoypes = 2), "`protoypes`", "`prototypes`")
  expect_refusal(gmlvq(Species ~ ., iris, wieghts = Sepal.Length), "`weights`")
  expect_refusal(gmlvq(Species ~ ., iris, "glvq"), "no name")
  expect_refusal(gmlvq(iris), "`formula`")
  expect_refusal(lvq_control(epoch = 3), "`epochs`")
  expect_refusal(lvq_control(learn_rate = c(1, 2)), "`learn_rate`")
  expect_refusal(lvq_control(threads = 0), "`threads`")
})

test_that("counts of prototypes may be double, integer or a table, and match by name", {
  fit <- function(prototypes) gmlvq(Species ~ ., iris, prototypes = prototypes)
  expect_identical(coef(fit(2L)), coef(fit(2)))
  expect_identical(coef(fit(table(iris$Species) / 25)), coef(fit(2)))
  named <- prototypes(fit(c(virginica = 3, setosa = 1, versicolor = 2)))
  expect_equal(as.vector(table(named$.class)), 1:3)
})

test_that("a model over the memory limit is refused with the estimate", {
  withr::local_options(lvq.memory_limit = 1e6)
  set.seed(3)
  expect_refusal(gmlvq(y ~ ., blobs(300, 100)), "MiB", "`rank`", "lvq.memory_limit")
  expect_s3_class(gmlvq(y ~ ., blobs(300, 20), rank = 2), "lvq")
  crowded <- data.frame(id = factor(1:2000), y = gl(2, 1000))
  expect_refusal(gmlvq(y ~ ., crowded), "`id`")
  expect_refusal(gmlvq(cbind(1:2000), 1:2000), "2000 classes")
})

test_that("a size past 2^31 cells is estimated without overflow", {
  skip_if_not_installed("Matrix")
  huge <- Matrix::sparseMatrix(1, 1, x = 1, dims = c(70000, 70000))
  expect_refusal(gmlvq(huge, gl(2, 35000)), "2.5 TiB")
  colnames(huge) <- c(names(iris)[1:4], 5:70000)
  expect_length(predict(gmlvq(Species ~ ., iris), huge), 70000)
  expect_refusal(suppressWarnings(augment(gmlvq(Species ~ ., iris), huge)), "36.5 GiB")
})

test_that("settings that were edited after they were made are checked again", {
  edit <- function(object, name, value) `[[<-`(object, name, value)
  fit <- function(...) gmlvq(y ~ . | p, withr::with_seed(1, taught(ordered = TRUE)), ...)
  expect_refusal(fit(control = edit(lvq_control(), "slope", -10)), "`slope`")
  expect_refusal(fit(control = edit(lvq_control(), "epoch", 3)), "`epochs`")
  expect_refusal(fit(transfer = edit(transfer_fusion(), "weight", 7)), "`weight`")
  expect_refusal(fit(ordinal = edit(ordinal_pairs(), "widths", 1)), "`widths`")
  splits <- edit(splits_kfold(), "folds", 0)
  expect_refusal(gmlvq_resample(Species ~ ., iris, splits = splits), "`folds`")
})

test_that("the memory estimate counts the workspace of a large batch", {
  withr::local_options(lvq.memory_limit = 3e6)
  set.seed(4)
  adam <- function(size) list(solver = "adam", batch_size = size, epochs = 1)
  data <- blobs(5000, 4)
  expect_s3_class(gmlvq(y ~ ., data, prototypes = 20, control = adam(1)), "lvq")
  expect_refusal(gmlvq(y ~ ., data, prototypes = 20, control = adam(5000)), "`batch_size`")
})
