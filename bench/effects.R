# How often the 95% intervals of lvq_effects() hold the true effects, on simulated tables.

# x1 and x2 count, and `idle` does not, though it goes with x1. The truth is a cumulative logit.
effect_designs <- list(
  plain = list(rows = 400, slope = 1, cuts = 0, noise = 0, groups = 0),
  shrunk = list(rows = 150, slope = 0.7, cuts = 0.8, noise = 6, groups = 0),
  ordinal = list(rows = 400, slope = 1, cuts = c(-1, 0.3, 1.5), noise = 0, groups = 0),
  grouped = list(rows = 400, slope = 1, cuts = 0, noise = 0, groups = 80),
  large = list(rows = 1500, slope = 1, cuts = 1.5, noise = 0, groups = 0)
)

effect_rows <- function(design, rows = design$rows) {
  x1 <- rnorm(rows)
  data <- data.frame(
    x1, x2 = rnorm(rows), idle = 0.6 * x1 + 0.8 * rnorm(rows),
    sick = factor(runif(rows) < 0.25, c(FALSE, TRUE), c("no", "yes"))
  )
  for (j in seq_len(design$noise)) data[[paste0("noise", j)]] <- rnorm(rows)
  data
}

# For each cut, the probability of lying above it.
true_chances <- function(data, design) {
  score <- design$slope * (data$x1 + 0.3 * data$x2 + 0.8 * (data$sick == "yes"))
  plogis(outer(score, design$cuts, `-`))
}

# In a grouped design, a group is one case measured again and again.
effect_table <- function(design) {
  data <- effect_rows(design, if (design$groups) design$groups else design$rows)
  data$y <- ordered(rowSums(runif(nrow(data)) < true_chances(data, design)))
  if (length(design$cuts) == 1) data$y <- factor(data$y, ordered = FALSE)
  data$id <- seq_len(nrow(data))
  data <- data[rep_len(data$id, design$rows), ]
  if (design$groups) data$x2 <- data$x2 + rnorm(nrow(data), sd = 0.01)
  data
}

# One row a term, and one column a cut.
true_effects <- function(data, design, population) {
  ends <- lapply(data[c("x1", "x2", "idle")], quantile, c(0.25, 0.75), type = 2)
  ends$sick <- c("no", "yes")
  do.call(rbind, Map(function(name, values) {
    at <- function(value) colMeans(true_chances(replace(population, name, value), design))
    at(values[2]) - at(values[1])
  }, names(ends), ends))
}

effect_hits <- function(design, population) {
  data <- effect_table(design)
  found <- suppressWarnings(
    lvq_effects(y ~ . - id, data, groups = if (design$groups) data$id, method = "gmlvq")
  )
  truth <- true_effects(data, design, population)
  effects <- found$effects[found$effects$class %in% found$shown, ]
  own <- split(effects, effects$term)[rownames(truth)]
  c(
    mapply(function(e, true) mean(e$lower <= true & true <= e$upper), own, asplit(truth, 1)),
    width = mean(own$x1$upper - own$x1$lower)
  )
}

# Every method gets the same intervals.
coverage <- function(design, tables = 100) {
  population <- effect_rows(design, 20000)
  # A table with few cases of `sick` gives that term no interval.
  rowMeans(replicate(tables, effect_hits(design, population)), na.rm = TRUE)
}

show_table(
  "Coverage of the 95% intervals, and the width of x1's", t(sapply(effect_designs, coverage)), 2
)
