rule_settings <- function(name, classes, widths = c(1, 5, 3), ...) {
  utils::modifyList(list(
    name = name, classes = classes, activation = "identity", slope = 1, negligible = 0,
    tolerance = 0L, right_width = widths[1], wrong_width = widths[2], distance_width = widths[3]
  ), list(...))
}

apply_rule <- function(d, ranks, rank, settings) {
  lapply(core_rule(rbind(d), ranks, as.integer(rank) - 1L, settings), as.vector)
}

# Random layouts with absent classes, and every other one with tied distances.
expect_rule <- function(name, reference, ...) {
  cases <- lapply(1:60, function(i) {
    ranks <- sort(c(sample(7, 2), sample(7, sample(0:6, 1), replace = TRUE)))
    d <- if (i %% 2) runif(length(ranks), 0.1, 3) else as.double(sample(3, length(ranks), TRUE))
    list(d = d, ranks = ranks, rank = ranks[sample(length(ranks), 1)])
  })
  expect_equal(
    lapply(cases, function(case) {
      apply_rule(case$d, case$ranks, case$rank, rule_settings(name, 7, ...))
    }),
    lapply(cases, function(case) reference(case$d, case$ranks, case$rank)),
    tolerance = 1e-6
  )
}

test_that("the margin and threshold rules follow their equations under each activation", {
  set.seed(1)
  for (activation in c("identity", "logistic", "softplus", "swish")) {
    phi <- reference_phi(activation, 4)
    expect_rule(
      "margin", function(...) reference_margin(..., phi), activation = activation, slope = 4
    )
    expect_rule(
      "thresholds", function(...) reference_thresholds(..., phi), activation = activation, slope = 4
    )
  }
})

test_that("neural gas and the kernel follow their equations", {
  set.seed(2)
  expect_rule(
    "gas", function(...) reference_gas(..., identity, 1.5), gas_range = 1.5, last_gas_range = 0.05
  )
  through_kernel <- function(d, ranks, rank) {
    inner <- reference_margin(2 - 2 * exp(-d / 1.4), ranks, rank, identity)
    list(cost = inner$cost, pulls = inner$pulls * exp(-d / 1.4) / 0.7)
  }
  expect_rule("margin", through_kernel, gaussian_variance = 0.7)
})

test_that("the set rules and the Hebbian rules follow their equations", {
  set.seed(3)
  expect_rule("hebbian", reference_hebbian)
  for (tolerance in 0:2) {
    widths <- runif(3, 1, 4)
    references <- list(
      pairs = function(...) reference_pairs(..., identity, tolerance, widths),
      sums = function(...) reference_pairs(..., identity, tolerance, widths, summed = TRUE),
      ordinal_hebbian = function(...) reference_ordinal_hebbian(..., tolerance, widths)
    )
    for (name in names(references)) {
      expect_rule(name, references[[name]], tolerance = tolerance, widths = widths)
    }
  }
})

test_that("a case worked by hand gives the expected pair", {
  # The wrong distances are 3 and 5, so only class 2 is within their median of 4.
  found <- apply_rule(c(1, 3, 5), 1:3, 1, rule_settings("pairs", 3))
  b <- 3 * exp(-3 / (2 * 9 * 4))
  expect_equal(found$cost, (1 - b) / (1 + b))
  expect_equal(found$pulls, c(2 * b, -2 * b / 3, 0) / (1 + b)^2)
})

test_that("a row without a wrong prototype is skipped", {
  for (name in c("pairs", "sums", "ordinal_hebbian")) {
    found <- apply_rule(c(2, 1, 3), 1:3, 2, rule_settings(name, 3, tolerance = 1L))
    expect_equal(found, list(cost = 0, pulls = c(0, 0, 0)))
  }
})

test_that("a row on top of both prototypes has no pull", {
  for (name in c("margin", "thresholds", "pairs", "sums")) {
    expect_equal(
      apply_rule(c(0, 0), 1:2, 1, rule_settings(name, 2)), list(cost = 0, pulls = c(0, 0))
    )
  }
})

test_that("the violated cuts number the rank error", {
  set.seed(4)
  ranks <- c(1L, 1L, 2L, 4L, 5L, 5L)
  d <- matrix(runif(600), 100)
  truth <- sample(ranks, 100, replace = TRUE)
  step <- rule_settings("thresholds", 5, activation = "logistic", slope = 1e9)
  expect_equal(core_rule(d, ranks, truth - 1L, step)$cost, abs(ranks[max.col(-d, "first")] - truth))
})

test_that("thresholds is the margin rule for two classes, and sums is pairs at tolerance 0", {
  set.seed(5)
  d <- matrix(runif(200), 50)
  labels <- rep(0:1, 25)
  outcome <- function(name, ranks) core_rule(d, ranks, labels, rule_settings(name, max(ranks)))
  expect_equal(outcome("thresholds", c(1, 1, 2, 2)), outcome("margin", c(1, 1, 2, 2)))
  expect_equal(outcome("sums", 1:4), outcome("pairs", 1:4))
})
