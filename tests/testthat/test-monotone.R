# `monotone` is a guarantee, so it is tested on rows far from the training ones, and on tables whose
# truth goes the other way in places.

wavy <- function(rows, levels = c("no", "yes")) {
  data <- data.frame(
    a = rnorm(rows), b = rexp(rows), c = rnorm(rows), d = rnorm(rows), flag = runif(rows) < 0.3,
    grade = ordered(sample(4, rows, TRUE)), site = sample(c("u", "v"), rows, TRUE)
  )
  score <- sin(3 * data$a) + data$a + data$a * data$c - data$b + 2 * data$c * data$d +
    (data$grade == 2) - data$flag + rlogis(rows)
  data$y <- cut(
    score, quantile(score, 0:length(levels) / length(levels)) + c(-1, 0 * seq_along(levels)), levels
  )
  data$a[sample(rows, rows / 10)] <- NA
  data
}

signs <- c(a = 1, b = -1, grade = 1, flag = 1)

expect_monotone <- function(fit, rows) {
  rows[c("c", "d")] <- 3 * rows[c("c", "d")]
  values <- list(
    a = seq(-9, 9, 0.2), b = seq(-2, 20, 0.25), grade = ordered(1:4), flag = c(FALSE, TRUE)
  )
  for (name in names(signs)) {
    grid <- rows[rep(seq_len(nrow(rows)), each = length(values[[name]])), ]
    grid[[name]] <- rep(values[[name]], nrow(rows))
    prob <- suppressWarnings(predict(fit, grid, "prob"))
    parts <- predict(fit, grid, "contributions", axis = colnames(prob)[1:2])[, name]
    higher <- prob %*% lower.tri(diag(ncol(prob)))
    steps <- diff(matrix(c(higher, parts), length(values[[name]])))
    expect_gte(min(signs[[name]] * steps), -1e-10)
  }
}

test_that("no row's risk or contribution goes against the asked direction", {
  set.seed(1)
  two <- wavy(600)
  three <- transform(wavy(600, c("low", "mid", "high")), y = as.ordered(y))
  for (data in list(two, transform(two, y = relevel(y, "yes")), three)) {
    fit <- lvq(y ~ ., data, monotone = signs)
    expect_monotone(fit, data[1:15, ])
    additive <- lvq(y ~ ., data, monotone = signs, interactions = FALSE)
    expect_monotone(additive, data[1:5, ])
    expect_monotone(lvq(y ~ ., transform(data, a = -a, b = -b), start = additive), data[1:5, ])
  }
  expect_output(print(fit), "only\\s+falls\\s+with\\s+b")
})

test_that("it learns what the constraint allows, and the others still interact", {
  set.seed(2)
  data <- wavy(1500)
  test <- wavy(2000)
  loss <- function(...) {
    prob <- predict(lvq(y ~ ., data, ...), test, "prob")
    -mean(log(prob[cbind(seq_len(2000), test$y)]))
  }
  bound <- loss(monotone = c(b = -1))
  expect_lt(bound, loss() + 0.02)
  expect_lt(bound, loss(interactions = FALSE) - 0.05)
  expect_lt(bound, loss(monotone = c(b = 1)) - 0.02)
})

test_that("counterfactuals, studies and privileged columns keep it", {
  skip_on_cran()
  set.seed(3)
  data <- wavy(300)
  fit <- lvq(y ~ . | d, data, monotone = signs)
  expect_monotone(fit, data[1:10, ])
  changes <- tidy(counterfactuals(fit, data[1:12, ], "yes", fixed = c("c", "site")))
  moved <- changes[changes$column %in% c("a", "b"), ]
  expect_equal(sign(moved$size), unname(signs[moved$column]))
  selection <- lvq_select(y ~ ., data, monotone = signs, sizes = 2, splits = 2)
  expect_s3_class(update(selection$fit), "lvq")
  expect_monotone(lvq_tune(y ~ ., data, monotone = signs, splits = 2), data[1:3, ])
})

test_that("what could break the guarantee is refused", {
  set.seed(4)
  data <- wavy(100)
  expect_refusal(lvq(y ~ ., data, monotone = c(a = 2)), "`monotone`", "1 or -1")
  expect_refusal(lvq(y ~ ., data, monotone = c(grad = 1)), "`grad`", "Did you mean `grade`")
  expect_refusal(lvq(y ~ ., data, monotone = c(site = 1)), "`site` is not a number")
  expect_refusal(lvq(y ~ b + I(b^2), data, monotone = c(b = 1)), "another term")
  expect_refusal(lvq(y ~ b * c, data, monotone = c(b = 1)), "another term")
  expect_refusal(lvq(Species ~ ., iris, monotone = c(Petal.Width = 1)), "ordered")
  expect_refusal(gmlvq(y ~ ., data, monotone = c(a = 1)), "auto")
  expect_refusal(lvq(y ~ ., data, monotone = c(a = 1), rank = 2), "linear")
  expect_refusal(lvq(y ~ ., data, monotone = c(a = 1), start = lvq(y ~ ., data)), "cannot change")
})
