local_no_informed()

expect_streams <- function(formula, data, ..., chunks = in_chunks(data), tolerance = 1e-4) {
  fit_to <- function(source) withr::with_seed(1, suppressMessages(gmlvq(formula, source, ...)))
  streamed <- fit_to(chunks)
  whole <- fit_to(data)
  label <- deparse1(sys.call())
  for (type in c("distance", "prob")) {
    expect_equal(
      predict(streamed, data, type), predict(whole, data, type), tolerance = tolerance,
      label = label
    )
  }
  expect_equal(streamed$training, whole$training, tolerance = tolerance, label = label)
  expect_equal(streamed$privileged, whole$privileged, tolerance = tolerance, label = label)
}

test_that("a table that is its own sample streams to the fit in memory, by every method", {
  set.seed(1)
  formula <- y ~ x1 + x2 + x3 + site
  short <- list(epochs = 15)
  for (ordered in c(FALSE, TRUE)) {
    data <- survey(ordered = ordered)
    expect_streams(formula, data)
    for (method in c(
      "glvq", "grlvq", "lgrlvq", "lgmlvq", "soft", "lsoft", "rslvq", "mrslvq", "lmrslvq"
    )) {
      expect_streams(formula, data, method = method, control = short)
    }
  }
})

test_that("the settings of such a fit stream", {
  set.seed(2)
  data <- survey()
  data$x1[data$y == "c2"][1:30] <- NA
  formula <- y ~ x1 + log(x2) + poly(p, 2) + x3:site + factor(w %% 2)
  streams <- function(...) expect_streams(formula, data, ..., control = list(epochs = 15))
  streams(prototypes = 2, rank = 2)
  streams(weights = w, class_weights = "balanced")
  streams(subset = p > 1, na.action = na.omit, scale = "common")
  streams(scale = "robust", curves = TRUE, flag_missing = TRUE)
  streams(sparsity = 0.5)
  streams(band = 1)
  streams(start = gmlvq(formula, data[c(TRUE, FALSE), ], control = list(epochs = 2)))
  expect_streams(y ~ x1 + x3, data, control = list(solver = "waypoint", epochs = 15))
  expect_streams(y ~ ., data, weights = w / 100, control = list(weights = "counts"))
})

test_that("its privileged columns stream, and so do its rows without a response", {
  set.seed(3)
  data <- taught(300, 6)
  data$p[1:20] <- NA
  for (transfer in c("fusion", "itml", "regression", "distil", "auto")) {
    expect_streams(y ~ . | p, data, transfer = transfer)
  }
  data$y[-(1:100)] <- NA
  expect_streams(y ~ . | p, data, transfer = "distil", tolerance = 1e-3)
})

# What the sample decides is ruled out here: several prototypes, robust scaling, curves, the link.
expect_exact <- function(formula, data, ...) {
  short <- list(epochs = 10)
  fit_to <- function(source) suppressMessages(gmlvq(formula, source, ..., control = short))
  streamed <- fit_to(in_chunks(data))
  whole <- fit_to(data)
  label <- deparse1(sys.call())
  expect_equal(
    distances_of(streamed, data), distances_of(whole, data), tolerance = 1e-6, label = label
  )
  exact <- setdiff(names(whole$training), c("profile", "effects", "subgroups", "predictions"))
  expect_equal(
    streamed$training$subgroups[c("rows", "weight")], whole$training$subgroups[c("rows", "weight")]
  )
  expect_equal(streamed$training[exact], whole$training[exact], tolerance = 1e-6, label = label)
  # A profile comes from the sample, so this shows that the sample was not the table.
  if (is.null(streamed$call$start)) {
    expect_false(identical(streamed$training$profile, whole$training$profile), label = label)
  }
}

test_that("every method learns from the rows beyond the sample, sorted by class", {
  local_small_sample()
  set.seed(11)
  formula <- y ~ x1 + x2 + x3 + site
  for (ordered in c(FALSE, TRUE)) {
    data <- survey(ordered = ordered)
    for (method in c("gmlvq", "glvq", "grlvq", "lgrlvq", "lgmlvq", "rslvq", "mrslvq", "lmrslvq")) {
      expect_exact(formula, data, method = method)
    }
    for (method in c("soft", "lsoft")) {
      expect_exact(formula, data, method = method, prototypes = 1, scale = TRUE, curves = FALSE)
    }
  }
})

test_that("weights, flags, screening and a continued fit come from the rows beyond the sample", {
  local_small_sample()
  set.seed(12)
  data <- survey()
  data$x1[data$y == "c2"][1:12] <- NA
  formula <- y ~ x1 + log(x2) + x3:site + factor(w %% 2)
  expect_exact(formula, data, rank = 2, flag_missing = TRUE)
  expect_exact(formula, data, weights = w, class_weights = "balanced")
  expect_exact(formula, data, subset = p > 1, na.action = na.omit, scale = "common")
  expect_exact(formula, data, sparsity = 0.5)
  expect_exact(formula, data, start = gmlvq(formula, data[c(TRUE, FALSE), ], band = 1))
  wide <- data.frame(blobs(400, 120, gap = 1), constant = 0.1)
  expect_exact(y ~ ., wide, method = "soft", prototypes = 1, scale = TRUE, curves = FALSE)
})

test_that("a teacher of the sample labels every row, and its metric reaches them all", {
  local_small_sample()
  set.seed(13)
  data <- withheld(3000, 40, 10)
  data[2001:2010, 1:10] <- NA
  fit_to <- function(source, ...) gmlvq(y ~ . | p, source, ...)
  streamed <- fit_to(in_chunks(data), transfer = "distil")
  expect_equal(c(streamed$resume$weight, streamed$privileged$unlabelled), c(2990, 2950))
  broken <- replace(data, "p", list(replace(data$p, 2998, Inf)))
  expect_warning(fit_to(in_chunks(broken), transfer = "distil"), "Chunk 4: .* do not teach")
  wild <- replace(data, "x2", list(replace(data$x2, 2999, -99999)))
  expect_warning(fit_to(in_chunks(wild), transfer = "distil"), "-99999")
  expect_same_fit(streamed, data, fit_to(data, transfer = "distil"), data, tolerance = 0.05)
  labelled <- taught(3000, 10)
  mapped <- fit_to(in_chunks(labelled), method = "glvq", transfer = "regression")
  expect_equal(mapped$training$error, error_rate(mapped, labelled))
  cost <- function(d) mean(plogis(10 * (d[, 1] - d[, 2]) / rowSums(d) * c(1, -1)[labelled$y]))
  last <- fit_to(in_chunks(labelled), method = "glvq", transfer = "regression", penalty = 0)
  expect_equal(min(last$history), cost(distances_of(last, labelled)))
})

test_that("a chunk is encoded at most twice, whatever has to be learnt from it", {
  local_small_sample()
  set.seed(14)
  data <- survey()
  evaluations <- new.env(parent = emptyenv())
  counting <- function(x) {
    if (length(x) == 80) evaluations$count <- evaluations$count + 1
    x
  }
  for (method in c("gmlvq", "soft")) {
    evaluations$count <- 0
    lvq(y ~ counting(x1) + x3 | p, in_chunks(data, 5), method = method, transfer = "distil")
    # One more is the search for levels, when the chunk is read.
    expect_equal(evaluations$count / 5, 1 + if (method == "soft") 2 else 1)
  }
})

test_that("a table beyond the sample gives the same model, with a rare class and level", {
  set.seed(4)
  data <- survey(44000)
  data <- data[seq_len(33000 + 30), ]
  data$site[20001] <- "once"
  fit_to <- function(source) gmlvq(y ~ x1 + x2 + x3 + site, source, control = list(epochs = 20))
  streamed <- fit_to(in_chunks(data, 7))
  whole <- fit_to(data)
  expect_same_fit(streamed, data, whole, data)
  expect_equal(streamed$training$counts, c(11000, 11000, 11000, 30))
  expect_equal(
    colMeans(predict(streamed, data, "prob")), c(proportions(table(data$y))), tolerance = 0.03
  )
})

test_that("parts may be empty, have their own levels, or have no value in a column", {
  set.seed(5)
  data <- transform(survey(), site = factor(site))[c("y", "x1", "x3", "site")]
  data$x3[1:100] <- NA
  chunks <- lvq_chunks(function(i) {
    chunk <- droplevels(data[(seq_len(400) - 1) %/% 100 == c(0, 9, 1, 2, 3)[i], ])
    if (i == 1) transform(chunk, x3 = NA) else chunk[4:1]
  }, 5)
  expect_streams(y ~ ., data, chunks = chunks)
})

test_that("each part is read once, and files give the bits of memory and are removed", {
  set.seed(6)
  data <- survey(4000)
  reads <- integer()
  files <- NULL
  chunks <- lvq_chunks(function(i) {
    reads <<- c(reads, i)
    files <<- spilled_files()
    if (i == failing) signal() else data[i + 8 * 0:499, ]
  }, 8)
  failing <- 0
  roomy <- gmlvq(y ~ ., chunks)
  expect_equal(reads, 1:8)
  expect_length(files, 0)
  withr::local_options(lvq.memory_limit = 5e5)
  expect_identical(fitted_fields(gmlvq(y ~ ., chunks)), fitted_fields(roomy))
  expect_gt(length(files), 0)
  expect_length(spilled_files(), 0)
  failing <- 8
  signal <- function() stop("no such plate")
  expect_refusal(gmlvq(y ~ ., chunks), "Chunk 8", "no such plate")
  expect_length(spilled_files(), 0)
  signal <- function() signalCondition(structure(list(), class = c("interrupt", "condition")))
  expect_equal(tryCatch(gmlvq(y ~ ., chunks), interrupt = function(condition) "stopped"), "stopped")
  expect_length(spilled_files(), 0)
})

test_that("a full disk and a lost file name the part", {
  skip_on_cran()
  skip_if_not(file.exists("/dev/full"))
  set.seed(7)
  data <- survey(4000)
  withr::local_options(lvq.memory_limit = 5e5)
  meddling <- function(act) {
    lvq_chunks(function(i) {
      if (i == 8) act(spilled_files()[1])
      data[i + 8 * 0:499, ]
    }, 8)
  }
  for (name in c("rows8", "blocks8")) {
    fill <- function(file) file.symlink("/dev/full", file.path(dirname(file), name))
    expect_refusal(gmlvq(y ~ ., meddling(fill)), "Chunk 8", "disk may be full")
  }
  expect_refusal(gmlvq(y ~ ., meddling(unlink)), "Chunk ", "file is gone")
  expect_length(spilled_files(), 0)
})

test_that("a part that differs is named, with the cause", {
  odd <- function(change, formula = Species ~ ., data = iris) {
    gmlvq(formula, lvq_chunks(function(i) if (i == 3) change(data) else data, 3))
  }
  expect_refusal(odd(function(chunk) chunk[-1]), "Chunk 3", "Sepal.Length")
  expect_refusal(odd(function(chunk) chunk[-1], Species ~ Sepal.Length), "Chunk 3", "Sepal.Length")
  expect_refusal(odd(function(chunk) cbind(chunk, extra = 1)), "Chunk 3", "extra")
  expect_refusal(odd(function(chunk) replace(chunk, 2, "wide")), "Chunk 3", "Sepal.Width")
  expect_refusal(odd(function(chunk) NULL), "Chunk 3", "not a table")
  ranked <- transform(iris, Species = ordered(Species))
  reverse <- function(chunk) transform(chunk, Species = ordered(Species, rev(levels(Species))))
  expect_refusal(odd(reverse, data = ranked), "Chunk 3", "order is unknown")
})

test_that("a term that depends on the other rows of its part is refused", {
  chunks <- in_chunks(iris)
  expect_refusal(gmlvq(Species ~ I(Petal.Width - mean(Petal.Width)), chunks), "mean(Petal.Width)")
  expect_refusal(gmlvq(Sepal.Width > median(Sepal.Width) ~ Petal.Width, chunks), "median(")
  expect_refusal(gmlvq(Species ~ ., chunks, weights = Sepal.Width / max(Sepal.Width)), "max(")
  expect_refusal(gmlvq(Species ~ ., chunks, subset = Sepal.Width > mean(Sepal.Width)), "mean(")
  expect_refusal(gmlvq(Species ~ ., chunks, subset = Sepal.Width < 99 * sd(Sepal.Width)), "sd(")
  gappy <- transform(iris, x = replace(Sepal.Width, 140, NA))
  filled <- Species ~ ifelse(is.na(x), mean(x, na.rm = TRUE), x)
  expect_refusal(gmlvq(filled, in_chunks(gappy)), "depends on the other rows")
  fit <- gmlvq(Species ~ ., iris[c(TRUE, FALSE), ])
  expect_refusal(lvq_evaluate(fit, chunks, weights = Petal.Width / sum(Petal.Width)), "sum(")
  expect_refusal(lvq_evaluate(fit, chunks, groups = as.integer(factor(Petal.Width))), "factor(")
})

test_that("the sample stands for the table, whatever the weights and the privileged rows", {
  set.seed(9)
  data <- transform(blobs(1e5, 1, classes = 2, gap = 1.5), w = 1, p = NA)
  data$w[c(6, 10006, 20006, 30006)] <- 5e4
  risks <- function(...) predict(gmlvq(..., data = in_chunks(data)), data, "prob")[, 2]
  heavy <- risks(y ~ x1, weights = w, control = as_counts)
  expect_equal(
    weighted.mean(heavy, data$w), weighted.mean(data$y == "c2", data$w), tolerance = 0.01
  )
  hard <- sample(which((data$x1 > 2.25) != (data$y == "c2")), 4000)
  data$p[hard] <- rnorm(4000)
  found <- risks(y ~ x1 | p, transfer = "none")
  expect_lt(mean(abs(found - plogis(1.5 * (data$x1 - 2.25)))), 0.03)
})

test_that("warnings about the data hold for all the parts, and only when they are true", {
  set.seed(10)
  data <- blobs(40000, 2)
  data$x2[2] <- -99999
  expect_warning(gmlvq(y ~ ., in_chunks(data)), "`x2` has -99999")
  blank <- transform(iris, Species = replace(as.character(Species), 140, ""))
  expect_warning(gmlvq(Species ~ ., in_chunks(blank)), "Chunk 4 .* empty")
  odd <- iris[c(TRUE, FALSE), ]
  expect_warning(lvq_evaluate(gmlvq(Species ~ ., odd), in_chunks(odd)), "training rows")
  expect_no_warning(lvq_evaluate(gmlvq(Species ~ ., odd), in_chunks(iris[c(FALSE, TRUE), ])))
})

test_that("what cannot stream is refused by name, before any part is read", {
  chunks <- lvq_chunks(function(i) stop("was read"), 2)
  expect_refusal(lvq(y ~ ., chunks, method = "lvq1"), "lvq1", "cannot stream")
  expect_refusal(gmlvq(y ~ ., chunks, ordinal = "pairs"), "pairs", "cannot stream")
  expect_refusal(gmlvq(y ~ ., chunks, control = list(solver = "adam")), "adam", "cannot stream")
  expect_refusal(gmlvq(y ~ ., chunks, privileged = iris), "`privileged`", "cannot stream")
  expect_refusal(gmlvq(chunks, iris$Species), "formula")
  expect_refusal(gmlvq_resample(y ~ ., chunks), "comes in chunks")
  expect_refusal(lvq_tune(y ~ ., chunks), "comes in chunks")
  expect_refusal(gmlvq(Species ~ ., in_chunks(iris), subset = 1:10), "`subset`")
  expect_refusal(gmlvq(Species ~ ., in_chunks(iris, 3), weights = 1:50), "weights, `1:50`")
  expect_refusal(lvq_chunks(iris, 2), "`read`")
  expect_refusal(lvq_control(cluster = 2), "`cluster`")
})

test_that("prediction and evaluation go part by part", {
  set.seed(8)
  data <- survey()
  fit <- gmlvq(y ~ x1 + x3 + site, survey())
  chunks <- in_chunks(data, 3)
  for (type in c("class", "prob", "margin", "contributions")) {
    expect_equal(predict(fit, chunks, type), predict(fit, data, type))
  }
  data$y[5] <- NA
  data$id <- rep(1:40, 10)
  judge <- function(rows) suppressMessages(lvq_evaluate(fit, rows, weights = w, groups = id))
  expect_equal(judge(in_chunks(data, 3)), judge(data))
  expect_refusal(predict(fit, in_chunks(data[-1])), "Chunk 1", "x1")
  data$x1[c(1, 400)] <- 1e4
  warnings <- capture_warnings(predict(fit, in_chunks(data), "prob"))
  expect_length(warnings, 1)
  expect_match(warnings, "^Chunk 1: ")
})

test_that("long passes show progress", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE, lvq.progress = TRUE)
  messages <- capture_messages(predict(gmlvq(Species ~ ., in_chunks(iris, 9)), in_chunks(iris)))
  for (label in c("Reading", "Training", "Predicting")) expect_match(messages, label, all = FALSE)
})

test_that("a stream that is too wide is refused before any row is encoded", {
  encoded <- FALSE
  note <- function() encoded <<- TRUE
  suppressMessages(trace("encode", as.call(list(note)), where = lvq, print = FALSE))
  withr::defer(suppressMessages(untrace("encode", where = lvq)))
  local_small_sample()
  withr::local_options(lvq.memory_limit = 2^23)
  set.seed(15)
  codes <- data.frame(a = rnorm(4000), id = factor(rep_len(1:300, 4000)), y = gl(2, 1, 4000))
  expect_refusal(gmlvq(y ~ ., in_chunks(codes, 1), rank = 1), "Merge levels of `id`")
  expect_refusal(gmlvq(y ~ ., in_chunks(blobs(600, 300), 6)), "`rank`")
  expect_false(encoded)
})

test_that("shapes learn from every row of a sorted table in chunks, in memory or in files", {
  set.seed(21)
  data <- data.frame(x = runif(4000, -2, 2), g = sample(c(letters, NA), 4000, TRUE))
  data$y <- factor(runif(4000) < plogis(data$x^2 - 1 + 2 * data$g %in% c("a", "e", "i", "o", NA)))
  test <- data[3001:4000, ]
  data <- data[order(data$y[1:3000], data$x[1:3000]), ]
  loss <- function(fit) -mean(log(predict(fit, test, "prob")[cbind(1:1000, test$y)]))
  whole <- lvq(y ~ ., data)
  expect_equal(lvq(y ~ ., in_chunks(data))$model, whole$model)
  local_small_sample(round_cells = 2000, sample_rows = 300)
  streamed <- lvq(y ~ ., in_chunks(data, 7))
  expect_lt(loss(streamed), loss(whole) + 0.025)
  expect_equal(sum(streamed$model$shapes$weights), 2 * 3000)
  expect_gte(length(streamed$history), 2)
  withr::local_options(lvq.memory_limit = 1e5)
  expect_identical(lvq(y ~ ., in_chunks(data, 7))$model, streamed$model)
  control <- list(cluster = local_cluster(2))
  expect_identical(lvq(y ~ ., in_chunks(data, 7), control = control)$model, streamed$model)
})
