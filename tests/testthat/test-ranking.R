# The contributions of a likelihood model, by the midpoint rule on its log odds' finite differences.
integrated_gradients <- function(fit, row, centre, axis, steps = 400) {
  lead <- function(x) drop(log(predict(fit, x, "prob")[, axis]) %*% c(-1, 1))
  path <- t(centre + outer(row - centre, (seq_len(steps) - 0.5) / steps))
  vapply(seq_along(row), function(j) {
    nudge <- 1e-5 * (col(path) == j)
    mean(lead(path + nudge) - lead(path - nudge)) / 2e-5 * (row[[j]] - centre[[j]])
  }, 1)
}

test_that("a likelihood's contributions are its integrated gradients", {
  set.seed(1)
  data <- blobs(150, gap = 1)
  x <- as.matrix(data[1:3])
  plain <- list(scale = TRUE, curves = FALSE, sparsity = 0, prototypes = 2)
  cases <- list(
    list(method = "soft"), list(method = "lsoft", control = list(nu = 3)), list(method = "auto"),
    list(method = "mrslvq"), list(method = "soft", control = list(diagonal = TRUE))
  )
  for (case in cases) {
    fit <- do.call(gmlvq, c(list(x, data$y), plain, case))
    axis <- c("c1", "c3")
    # The default method moves each part's mean into the baseline, which a difference cancels.
    found <- predict(fit, rbind(x[7, ], colMeans(x)), "contributions", axis = axis)
    expect_equal(
      unname(found[1, ] - found[2, ]), integrated_gradients(fit, x[7, ], colMeans(x), axis),
      tolerance = 0.01
    )
  }
})

test_that("every method's shares are its mean absolute contributions", {
  set.seed(2)
  data <- mixed_rows(120)
  data$x2[1:9] <- NA
  counts <- sample(3, 120, TRUE)
  for (method in names(components$method)) {
    fit <- suppressMessages(lvq(y ~ ., data, weights = counts, method = method))
    sizes <- colSums(counts * abs(predict(fit, data, "contributions")))
    expect_equal(relevances(fit, by = "term"), proportions(sizes), label = method)
    expect_named(relevances(fit), colnames(coef(fit)))
    expect_equal(tidy(fit)$effect, rep(unname(relevances(fit)), nrow(coef(fit))))
  }
})

test_that("planted markers lead a wide table in every print and plot", {
  set.seed(3)
  y <- gl(2, 40)
  x <- named_matrix(80, 400, "gene") + 3 * outer(y == 2, 1:400 <= 40)
  fit <- gmlvq(x, y)
  ranked <- names(sort(relevances(fit), TRUE))
  expect_setequal(ranked[1:40], colnames(x)[1:40])
  expect_output(print(fit), paste0("Relevant: +", ranked[1], " [0-9]+%, ", ranked[2]))
  expect_named(summary(fit)$effects, ranked)
  drawn <- function(type, name) levels(ggplot2::autoplot(fit, type, n = 3)$data[[name]])
  expect_equal(drawn("relevances", "column"), ranked[3:1])
  expect_equal(drawn("effects", "input"), ranked[1:3])
  expect_equal(drawn("prototypes", "panel"), ranked[1:3])
  expect_equal(drawn("matrix", "column"), ranked[1:3])
})

test_that("a rare flag and an idle factor of many levels do not lead", {
  set.seed(4)
  data <- cbind(blobs(1500, classes = 2, gap = 1), lot = factor(sample(25, 1500, TRUE)))
  data$x2[which(data$y == "c2")[1:15]] <- NA
  flagged <- relevances(lvq(y ~ ., data, method = "soft"))
  expect_lt(flagged[["is.na(x2)"]], flagged[["x1"]] / 5)
  fit <- gmlvq(y ~ ., data)
  shares <- relevances(fit, by = "term")
  expect_lt(shares[["lot"]], min(shares[["x1"]], relevances(fit, "term", type = "metric")[["lot"]]))
  shuffled <- gmlvq(y ~ ., transform(data, y = sample(y))[1:150, ])
  expect_output(print(shuffled), "by\\s+chance")
})

test_that("the models of a transfer have shares, and earlier fits take their class means'", {
  set.seed(5)
  data <- taught(200)
  fit <- gmlvq(y ~ . | p + x12, data, transfer = "regression")
  expect_equal(relevances(fit, of = "before"), relevances(gmlvq(y ~ . - p - x12, data)))
  expect_gt(relevances(fit, of = "privileged")[["p"]], 0.8)
  old <- readRDS(test_path("fixtures", "format-2.rds"))[[1]]$fit
  expect_equal(sum(relevances(old)), 1)
  expect_refusal(relevances(fit, type = "best"), "`type`")
})

test_that("one row's contributions print as its story, until they are changed", {
  fit <- gmlvq(Species ~ ., iris, prototypes = 2)
  parts <- predict(fit, iris[71, ], "contributions")
  expect_equal(parts[, ], predict(fit, iris, "contributions")[71, ])
  story <- paste(capture.output(print(parts)), collapse = " ")
  expect_match(story, names(which.min(predict(fit, iris[71, ], "distance")[1, ])), fixed = TRUE)
  expect_match(story, sprintf("%.3f", max(predict(fit, iris[71, ], "prob"))), fixed = TRUE)
  top <- colnames(parts)[which.max(parts)]
  expect_match(story, paste0("For ", attr(parts, "winner"), ": +", top, " = ", iris[71, top]))
  expect_false(any(grepl("Most like", capture.output(print(-parts)))))
  expect_s3_class(as.data.frame(parts), "data.frame")
})

test_that("a story names the values that computed terms read", {
  fit <- gmlvq(am ~ log(wt) + poly(hp, 2) + factor(cyl):qsec, mtcars)
  expect_output(print(predict(fit, mtcars[1, ], "contributions")), "log\\(wt\\) at wt = 2.62")
})
