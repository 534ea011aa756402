quiet_auto <- function(...) suppressMessages(suppressWarnings(lvq(...)))

log_loss_on <- function(fit, data) {
  -mean(log(predict(fit, data, "prob")[cbind(seq_len(nrow(data)), as.integer(data$y))]))
}

test_that("it stays small where that is enough, and grows where held-out rows ask for it", {
  set.seed(1)
  expect_equal(nrow(prototypes(lvq(y ~ ., blobs(150, gap = 2)))), 3)
  # No quadratic boundary separates stripes.
  stripes <- data.frame(x1 = rep(1:6, 100) + rnorm(600, sd = 0.15), y = gl(2, 1, 600))
  grown <- lvq(y ~ ., stripes[1:300, ])
  expect_gt(nrow(prototypes(grown)), 4)
  expect_lt(error_rate(grown, stripes[301:600, ]), 0.03)
  held <- lvq(y ~ ., stripes[1:300, ], prototypes = 1, control = list(nu = 3))
  tried <- summary(held)$sizes[-1, c("prototypes", "nu")]
  expect_equal(lapply(tried, unique), list(prototypes = 2, nu = 3))
})

test_that("every prototype is a weighted average of the rows of its class", {
  set.seed(2)
  data <- transform(mixed_rows(240, 4, 2), x2 = exp(2 * x2))
  weights <- sample(3, 240, TRUE)
  for (diagonal in c(FALSE, TRUE)) {
    fit <- lvq(y ~ ., data, weights = weights, prototypes = 1, control = list(diagonal = diagonal))
    z <- core_matrix(prediction_rows(fit, data)$x)
    means <- rowsum(weights * z, data$y) / c(rowsum(weights, data$y))
    expect_equal(fit$model$prototypes, t(means), ignore_attr = TRUE, tolerance = 1e-10)
  }
  plain <- lvq(y ~ x1 + x2, data, prototypes = 1, scale = TRUE, curves = FALSE, sparsity = 30)
  expect_equal(coef(plain), as.matrix(rowsum(data[1:2], data$y) / 80))
  skip_if_not_installed("quadprog")
  fit <- quiet_auto(y ~ ., data, prototypes = 3, sparsity = 0)
  z <- core_matrix(prediction_rows(fit, data)$x)
  for (k in seq_along(fit$model$class)) {
    # The nearest point of the convex hull of the class's rows.
    own <- z[as.integer(data$y) == fit$model$class[k], ]
    point <- fit$model$prototypes[, k]
    shares <- quadprog::solve.QP(
      tcrossprod(own) + diag(1e-9, 80), own %*% point, cbind(1, diag(80)), c(1, numeric(80)), 1
    )$solution
    expect_lt(max(abs(crossprod(own, shares) - point)), 1e-5)
  }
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

test_that("the choice follows neither the seed nor the order of the rows", {
  set.seed(4)
  data <- mixed_rows(150, 4, 2)
  data$x1[1:9] <- NA
  shuffled <- data[sample(150), ]
  fit <- lvq(y ~ ., data)
  set.seed(5)
  again <- lvq(y ~ ., shuffled)
  expect_equal(again$size, fit$size, tolerance = 1e-10)
  expect_equal(predict(again, data, "prob"), predict(fit, data, "prob"), tolerance = 1e-10)
})

test_that("shuffled labels give the class shares, and a patient does not predict itself", {
  skip_on_cran()
  set.seed(6)
  found <- replicate(5, {
    data <- data.frame(named_matrix(90, 8), y = sample(gl(3, 1, 6)[c(1, 1:3, 1, 2)], 90, TRUE))
    fit <- quiet_auto(y ~ ., data)
    shares <- c(proportions(table(data$y)))
    length(fit$model$class) == 3 && isTRUE(all.equal(predict(fit, data, "prob")[7, ], shares))
  })
  expect_gte(sum(found), 4)
  id <- rep(1:20, 6)
  cohorts <- replicate(10, simplify = FALSE, {
    data.frame(named_matrix(20, 12)[id, ] + named_matrix(120, 12) / 9, y = factor(id %% 2))
  })
  outcome <- function(visits, ...) quiet_auto(y ~ ., visits, ...)$size$outcome
  expect_equal(outcome(cohorts[[1]]), "chosen")
  # About one table of noise in sixteen passes for a signal.
  is_idle <- vapply(cohorts, outcome, "", groups = id) == "no signal"
  expect_gte(sum(is_idle), 8)
  visits <- cohorts[is_idle][[1]]
  expect_warning(grouped <- lvq(y ~ ., visits, groups = id), "no column")
  expect_output(print(grouped), "None of .* clearly beat.*Nothing")
  splits <- splits_kfold(2, 1, id)
  expect_warning(held <- lvq_resample(y ~ ., visits, method = "auto", splits = splits), "no column")
  expect_lt(held$measures$estimate[held$measures$measure == "log_loss"], 0.8)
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
  expect_output(print(summary(fit)), "Chosen from .* per\\s+cut.*at\\s+each\\s+size")
  expect_equal(sum(summary(fit)$sizes$chosen), 1)
  expect_silent(ggplot2::ggplot_build(ggplot2::autoplot(fit, "size")))
  expect_refusal(predict(replace(fit, "size", list(list(outcome = "chosen"))), data), "damaged")
  again <- lvq(y ~ ., data[1:40, ], start = fit)
  expect_equal(prototypes(again), prototypes(fit))
  expect_equal(again$model[c("prototypes", "curves")], fit$model[c("prototypes", "curves")])
  changed <- counterfactuals(fit, data[1, ])
  expect_false(predict(fit, changed)[1] == predict(fit, data[1, ]))
})

test_that("unlabelled rows teach it, and in chunks it averages over all the rows", {
  set.seed(10)
  data <- taught(1400)
  few <- transform(data[1:500, ], y = replace(y, 31:500, NA))
  fits <- lapply(c("none", "auto"), function(transfer) lvq(y ~ . | p, few, transfer = transfer))
  expect_equal(fits[[2]]$privileged$unlabelled, 470)
  expect_lt(error_rate(fits[[2]], data[-(1:500), ]), error_rate(fits[[1]], data[-(1:500), ]))
  local_small_sample()
  streamed <- lvq(y ~ x1 + x2, in_chunks(data), prototypes = 1, scale = TRUE, curves = FALSE)
  expect_lt(streamed$size$held, 100)
  expect_equal(coef(streamed), as.matrix(rowsum(data[1:2], data$y) / c(table(data$y))))
})

test_that("it takes a sparse matrix as it is, and races in a tuning", {
  skip_if_not_installed("Matrix")
  set.seed(11)
  data <- mixed_rows(150, words = 40)
  fit <- lvq(as_sparse(data[-(3:4)]), data$y, prototypes = 1)
  expect_true("diagonal" %in% fit$size$table$form)
  expect_same_fit(fit, data, lvq(data[-(3:4)], data$y, prototypes = 1), data)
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
