quiet_auto <- function(...) suppressMessages(suppressWarnings(lvq(...)))

log_loss_on <- function(fit, data) {
  -mean(log(predict(fit, data, "prob")[cbind(seq_len(nrow(data)), as.integer(data$y))]))
}

test_that("it takes the simplest form that the rows call for, and keeps what it is given", {
  set.seed(1)
  expect_true(is_additive(lvq(y ~ ., blobs(300, gap = 1))$model))
  data <- xor_blobs(600)
  fit <- lvq(y ~ ., data[1:300, ])
  expect_equal(nrow(prototypes(fit)), 2)
  expect_lt(error_rate(fit, data[301:600, ]), 0.02)
  additive <- lvq(y ~ ., data[1:300, ], interactions = FALSE)
  odds <- qlogis(predict(additive, expand.grid(x1 = c(-1, 1), x2 = c(-1, 1)), "prob")[, 2])
  expect_equal(sum(odds * c(1, -1, -1, 1)), 0)
  signs <- matrix(sample(c(-1, 1), 2400, TRUE), 600)
  parity <- data.frame(
    signs + rnorm(2400, sd = 0.1), y = signs[, 1] * signs[, 2] > 0 & signs[, 3] * signs[, 4] > 0
  )
  expect_lt(error_rate(lvq(y ~ ., parity[1:400, ]), parity[401:600, ]), 0.02)
  held <- lvq(y ~ ., data, prototypes = 2, control = list(nu = 3))
  expect_equal(list(held$model$class, held$model$nu), list(c(1L, 1L, 2L, 2L), 3))
  expect_equal(nrow(lvq(y ~ ., blobs(), rank = 1)$model$omega[[1]]), 1)
  expect_equal(lvq(y ~ ., blobs(), band = 1)$model$form, "band")
  expect_equal(relevances(lvq(y ~ ., blobs(), exclude = c(1, 0, 0)))[["x1"]], 0)
  expect_true(is_additive(lvq(y ~ ., blobs(), penalty = 2, interactions = FALSE)$model))
  expect_refusal(lvq(y ~ ., data, interactions = FALSE, prototypes = 2), "one prototype")
  expect_refusal(gmlvq(y ~ ., data, interactions = FALSE), "`method = \"auto\"`")
})

test_that("a prototype is the true mean of its subgroup, which has rows of its own", {
  set.seed(2)
  data <- transform(xor_blobs(400), skewed = replace(exp(2 * rnorm(400)), 1:40, NA))
  weights <- runif(400, 1, 3)
  for (own in list(list(), list(prototypes = 8), list(prototypes = 3, penalty = 4))) {
    fit <- do.call(quiet_auto, c(list(y ~ ., data, weights = weights), own))
    distances <- distances_of(fit, data)
    distances[outer(data$y, prototypes(fit)$.class, `!=`)] <- Inf
    member <- max.col(-distances, "first")
    expect_gte(min(tabulate(member, ncol(distances))), 5)
    means <- sapply(data[-3], function(x) {
      sapply(
        split(seq_along(x), member), function(at) weighted.mean(x[at], weights[at], na.rm = TRUE)
      )
    })
    expect_equal(coef(fit), means, ignore_attr = TRUE)
  }
})

test_that("a prototype that another could replace is dropped", {
  set.seed(13)
  data <- xor_blobs(200)
  setup <- read_setup(raw_for(y ~ ., data), with_method(method = "rslvq", prototypes = 2))
  learnt <- learn(new_teachers(setup$encoded, setup$spec), setup$spec, no_transfer())
  doubled <- replace(learnt, "model", list(some_prototypes(learnt$model, c(1, 1, 2:4, 4))))
  doubled$model$prototypes[1, c(2, 6)] <- doubled$model$prototypes[1, c(2, 6)] + 0.01
  doubled$resume <- NULL
  kept <- pruned(doubled, setup$encoded, asked = FALSE)$model
  expect_equal(kept$prototypes, learnt$model$prototypes, tolerance = 0.02)
  expect_equal(kept$offsets, learnt$model$offsets + log(c(2, 1, 1, 2)), tolerance = 0.02)
})

test_that("the verdict takes the first candidate that the best does not clearly beat", {
  comparison <- list(losses = c(1, 0.99, 0.9), error = function(a, b) 0.05 * (a != b))
  verdict <- function(...) close_to_best(comparison, ...)[1]
  expect_equal(c(verdict(1), verdict(1.9), verdict(2.1)), 3:1)
  expect_equal(verdict(0, prices = c(0, 0.004, 0.2)), 2)
  expect_equal(verdict(0, prices = c(0, 0.02, 0.2)), 1)
})

test_that("prototypes lie within their class in every column, also with missing values", {
  set.seed(3)
  data <- transform(mixed_rows(300, 4, 2), twin = x1 + rnorm(300, sd = 0.1), x2 = exp(3 * x2))
  for (name in c("x1", "x2", "g")) data[[name]][sample(300, 60)] <- NA
  found <- prototypes(quiet_auto(y ~ ., data, prototypes = 4, sparsity = 15))
  for (name in c("x1", "x2", "twin", "w1")) {
    end <- function(side) c(tapply(data[[name]], data$y, side, na.rm = TRUE))[found$.class]
    expect_true(all(found[[name]] >= end(min) - 1e-9 & found[[name]] <= end(max) + 1e-9))
  }
  shares <- as.matrix(found[startsWith(names(found), "g=")])
  expect_true(all(shares >= 0))
  expect_equal(unname(rowSums(shares)), rep(1, nrow(shares)))
})

test_that("no seed, and no order of rows, columns or levels, changes the fit", {
  set.seed(4)
  data <- mixed_rows(150, 4, 2)
  data$x1[1:9] <- NA
  shuffled <- data[sample(150), sample(ncol(data))]
  for (name in c("y", "g")) {
    shuffled[[name]] <- factor(shuffled[[name]], rev(sort(unique(data[[name]]))))
  }
  before <- .Random.seed
  fit <- lvq(y ~ ., data)
  lvq(y ~ ., data, rank = 1)
  expect_identical(.Random.seed, before)
  set.seed(5)
  again <- lvq(y ~ ., shuffled)
  expect_equal(again$size, fit$size, tolerance = 1e-10)
  expect_equal(
    predict(again, data, "prob")[, levels(data$y)], predict(fit, data, "prob"), tolerance = 1e-10
  )
  rm(".Random.seed", envir = globalenv())
  lvq(y ~ ., data)
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("shuffled labels give about the class shares, and a patient does not predict itself", {
  set.seed(6)
  apart <- replicate(6, {
    data <- data.frame(named_matrix(150, 8), y = sample(gl(3, 1, 6)[c(1, 1:3, 1, 2)], 150, TRUE))
    chances <- predict(lvq(y ~ ., data), named_matrix(100, 8), "prob")
    mean(abs(t(chances) - c(proportions(table(data$y)))))
  })
  expect_lt(mean(apart), 0.04)
  expect_gt(min(apart), 0)
  id <- rep(1:20, 6)
  cohorts <- replicate(6, simplify = FALSE, {
    data.frame(named_matrix(20, 12)[id, ] + named_matrix(120, 12) / 9, y = factor(id %% 2))
  })
  held_loss <- function(visits, ...) with(quiet_auto(y ~ ., visits, ...)$size$table, loss[chosen])
  expect_lt(held_loss(cohorts[[1]]), 0.1)
  expect_gt(mean(vapply(cohorts, held_loss, 1, groups = id)), 0.6)
})

test_that("probabilities are the tempered mixture, and neither timid nor bold", {
  set.seed(7)
  for (gap in c(0.7, 5)) {
    data <- blobs(2400, 10, 2, gap)
    fit <- lvq(y ~ ., data[1:400, ])
    truth <- plogis(gap * (data$x1 - 1.5 * gap) * ifelse(data$y == "c2", 1, -1))
    expect_lt(log_loss_on(fit, data[-(1:400), ]), -mean(log(truth[-(1:400)])) + 0.025)
  }
  data <- blobs(120, gap = 1)[-seq(1, 90, 3), ]
  fit <- quiet_auto(y ~ ., data, prototypes = 2)
  model <- fit$model
  distances <- distances_of(fit, data[5, ])
  mixture <- reference_probabilities(distances, model$class, model$offsets, model$nu)
  expected <- mixture^model$temperature * c(proportions(table(data$y)))^(1 - model$temperature)
  expect_equal(predict(fit, data[5, ], "prob")[1, ], proportions(expected))
  parts <- predict(fit, data, "contributions")
  ranked <- apply(predict(fit, data, "prob"), 1, sort, decreasing = TRUE)
  expect_equal(unname(rowSums(parts) + attr(parts, "baseline")), log(ranked[1, ] / ranked[2, ]))
})

test_that("a table too small to hold rows out gets the smallest model, and says so", {
  set.seed(8)
  data <- blobs(9)
  expect_message(fit <- lvq(y ~ ., data), "too few to hold some out")
  expect_output(print(summary(fit)), "too few")
  expect_lt(error_rate(fit, data), 0.2)
  expect_refusal(plot(fit, "size"), "held-out")
  expect_refusal(lvq(y ~ ., data, control = list(solver = "adam")), "`solver`")
})

test_that("the choice is shown, and a continued fit keeps it", {
  set.seed(9)
  data <- blobs(90, gap = 1.5, ordered = TRUE)
  fit <- lvq(y ~ ., data)
  expect_output(print(summary(fit)), "Chosen from .* per\\s+cut.*each\\s+kind.*additive")
  expect_equal(sum(summary(fit)$sizes$chosen), 1)
  expect_silent(ggplot2::ggplot_build(ggplot2::autoplot(fit, "size")))
  again <- lvq(y ~ ., data[1:40, ], start = fit)
  expect_equal(prototypes(again), prototypes(fit))
  same <- lvq(y ~ ., data, start = fit, control = list(epochs = 0))
  expect_equal(predict(same, data, "prob"), predict(fit, data, "prob"), tolerance = 1e-5)
  expect_refusal(lvq(y ~ ., data, start = fit, penalty = 1), "`penalty` cannot change")
  changed <- counterfactuals(fit, data[1, ])
  expect_false(predict(fit, changed)[1] == predict(fit, data[1, ]))
})

test_that("a continued fit learns from new rows, and keeps what they do not contradict", {
  set.seed(14)
  data <- blobs(3000, 6, gap = 1)
  test <- data[2001:3000, ]
  for (control in list(list(), list(local = "class"))) {
    first <- lvq(y ~ ., data[1:30, ], control = control)
    grown <- lvq(y ~ ., data[31:1900, ], start = first)
    expect_lt(log_loss_on(grown, test), log_loss_on(first, test) - 0.01)
    later <- lvq(y ~ ., data[1901:1930, ], start = grown)
    expect_lt(log_loss_on(later, test), log_loss_on(grown, test) + 0.03)
  }
})

test_that("soft targets teach it their probabilities", {
  set.seed(15)
  x <- named_matrix(300, 2)
  chances <- proportions(exp(cbind(a = 0, b = x[, 1]^2 - 1, c = x[, 2])), 1)
  expect_lt(mean(abs(predict(lvq(x, chances), x, "prob") - chances)), 0.02)
})

test_that("unlabelled rows teach it, and in chunks it averages over all the rows", {
  set.seed(10)
  data <- taught(1400)
  few <- transform(data[1:500, ], y = replace(y, 31:500, NA))
  fits <- lapply(c("none", "auto"), function(transfer) lvq(y ~ . | p, few, transfer = transfer))
  expect_equal(fits[[2]]$privileged$unlabelled, 470)
  expect_lt(error_rate(fits[[2]], data[-(1:500), ]), error_rate(fits[[1]], data[-(1:500), ]))
  local_small_sample()
  streamed <- lvq(y ~ x1 + x2, in_chunks(data), prototypes = 1)
  expect_lt(streamed$size$held, 100)
  expect_equal(coef(streamed), as.matrix(rowsum(data[1:2], data$y) / c(table(data$y))))
})

test_that("it takes a sparse matrix as it is, and races in a tuning", {
  skip_if_not_installed("Matrix")
  set.seed(11)
  data <- mixed_rows(150, words = 40)
  fit <- lvq(as_sparse(data[-(3:4)]), data$y, prototypes = 1)
  expect_same_fit(fit, data, lvq(data[-(3:4)], data$y, prototypes = 1), data)
  wide <- mixed_rows(60, words = 200)
  expect_equal(lvq(as_sparse(wide[-(3:4)]), wide$y)$size$table$form[2], "diagonal")
  tuned <- lvq_tune(y ~ ., blobs(300), splits = 2)
  expect_equal(sum(tuned$results$method == "auto"), 1)
})

test_that("it takes an empty class and a table of counts, and says what it could not do", {
  expect_equal(nrow(prototypes(lvq(Species ~ ., iris[51:150, ], prototypes = 1))), 2)
  counts <- as.data.frame(Titanic)
  cases <- counts[rep(1:32, counts$Freq), 1:4]
  fits <- list(lvq(Survived ~ ., counts, weights = Freq), lvq(Survived ~ ., cases))
  expect_lt(mean(abs(predict(fits[[1]], cases, "prob") - predict(fits[[2]], cases, "prob"))), 0.02)
  expect_message(lvq(Species ~ ., iris, groups = as.integer(iris$Species)), "too few to hold")
  expect_message(fit <- lvq(Species ~ ., iris, prototypes = 8), "fewer prototypes")
  expect_output(print(fit), "fewer than asked")
})

test_that("a setting that only other methods take names one of them", {
  settings <- list(
    gmlvq = list(control = list(slope = 4)), gmlvq = list(control = list(solver = "online")),
    gmlvq = list(ordinal = "pairs"), lvq2 = list(control = list(window = 0.2))
  )
  data <- blobs(ordered = TRUE)
  for (i in seq_along(settings)) {
    hint <- paste0("`method = \"", names(settings)[i], "\"`")
    expect_refusal(do.call(lvq, c(list(y ~ ., data), settings[[i]])), hint)
  }
  expect_refusal(lvq_resample(y ~ ., data, ordinal = "pairs"), "gmlvq")
})

test_that("every method makes the same remarks about the same input", {
  set.seed(12)
  data <- transform(blobs(60), y = as.character(y), g = rep_len(c("u", "U", "v"), 60), p = x1^2)
  inputs <- list(
    list(y ~ x1, transform(data, y = replace(y, 1:6 * 3, "C3"))),
    list(y ~ x1, transform(data, y = replace(y, 1:5, ""))),
    list(y ~ x1, transform(data, y = ordered(rep(c("low", "medium", "high"), 20)))),
    list(y ~ x1, transform(data, y = rep(1:3, 20))), list(y ~ x1 + g, data),
    list(y ~ x1 + p | p, data), list(y ~ x1 | p, transform(data, p = replace(p, 4:60, NA)))
  )
  remarks <- function(method, input, fit = lvq) {
    said <- character()
    note <- function(condition) {
      said <<- c(said, conditionMessage(condition))
      rlang::cnd_muffle(condition)
    }
    withCallingHandlers(do.call(fit, c(input, method = method)), warning = note, message = note)
    said
  }
  for (input in inputs) {
    expected <- remarks("gmlvq", input)
    expect_length(expected, 1)
    for (method in c("auto", "soft", "grlvq")) expect_equal(remarks(method, input), expected)
    expect_equal(remarks("auto", c(input, splits = 2), lvq_resample), expected)
  }
})
