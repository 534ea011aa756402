# How often the 95% intervals of lvq_effects() hold the true effects, on simulated tables.

# `x1`, `x2` and `sick` count. `idle` does not, though it goes with `x1`, and nor do the first three
# of the four grades, or being `rare`. The truth is a cumulative logit, or else multinomial.
new_design <- function(rows = 400, cuts = 0, noise = 0, correlation = 0.6, slope = 1,
                       more = function(data) 0, terms = NULL, visits = 1, copies = FALSE,
                       survey = FALSE, nominal = FALSE, skewed = FALSE) {
  as.list(environment())
}

effect_designs <- list(
  plain = new_design(),
  `few rows` = new_design(150, 0.8, noise = 6, slope = 0.7),
  large = new_design(1500, 1.5),
  `ordered classes` = new_design(cuts = c(-1, 0.3, 1.5)),
  `unordered classes` = new_design(600, nominal = TRUE),
  `ordered factor` = new_design(600, 1, more = function(d) 2 * (d$grade == 4), terms = "grade"),
  `rare level and outcome` = new_design(600, 3.5, terms = "rare"),
  `correlation of 0.99` = new_design(correlation = 0.99),
  steps = new_design(1000, more = function(d) 1.5 * (d$x2 > 0.2) - (d$x1 > -0.3)),
  interaction = new_design(1000, more = function(d) d$x1 * d$x2 + d$x1 * (d$sick == "yes")),
  skewed = new_design(200, 1.4, noise = 2, skewed = TRUE),
  `survey weights` = new_design(800, survey = TRUE),
  `groups of copies` = new_design(visits = 5, copies = TRUE),
  `groups of visits` = new_design(600, visits = 6)
)

effect_rows <- function(design, rows) {
  x1 <- rnorm(rows)
  data <- data.frame(
    x1, x2 = rnorm(rows),
    idle = design$correlation * x1 + sqrt(1 - design$correlation^2) * rnorm(rows),
    sick = factor(runif(rows) < 0.25, c(FALSE, TRUE), c("no", "yes")),
    grade = ordered(sample(4, rows, TRUE)), rare = seq_len(rows) %% 40 == 0
  )
  if (design$skewed) data$x1 <- exp(x1)
  for (j in seq_len(design$noise)) data[[paste0("noise", j)]] <- rnorm(rows)
  data[!names(data) %in% setdiff(c("grade", "rare"), design$terms)]
}

# For each cut, the probability of lying above it; or that of each unordered class.
true_chances <- function(data, design) {
  if (design$skewed) data$x1 <- log(data$x1)
  score <- design$slope * (data$x1 + 0.3 * data$x2 + 0.8 * (data$sick == "yes")) + design$more(data)
  if (design$nominal) {
    proportions(exp(cbind(0, score, 2 * data$x1 - data$x2 - 1)), 1)
  } else {
    plogis(outer(score, design$cuts, `-`))
  }
}

# A patient's visits have one `sick` and one chance, and differ in their numbers unless they are
# copies. A survey takes more of the rows with an event, and weighs them down.
effect_table <- function(design) {
  id <- rep(seq_len(design$rows * (1 + 2 * design$survey) / design$visits), each = design$visits)
  data <- effect_rows(design, length(id))
  shared <- if (design$copies) names(data) else "sick"
  data[shared] <- data[match(id, id), shared]
  chances <- true_chances(data, design)
  if (design$nominal) chances <- cbind(1 - chances[, 1], chances[, 3])
  data$y <- factor(rowSums(runif(max(id))[id] < chances), ordered = length(design$cuts) > 1)
  taken <- if (design$survey) 0.1 + 0.3 * (data$y == 1) + 0.2 * (data$x1 > 0) else 1
  cbind(data, id, weight = 1 / taken)[runif(length(id)) < taken, ]
}

# The truth for each line of a table of effects.
true_effects <- function(effects, design, population) {
  mapply(function(term, contrast, class) {
    at <- function(value) {
      if (!is.factor(population[[term]])) value <- type.convert(value, as.is = TRUE)
      population[[term]][] <- value
      mean(true_chances(population, design)[, class])
    }
    diff(vapply(strsplit(contrast, " to ")[[1]], at, 1))
  }, effects$term, effects$contrast, match(effects$class, unique(effects$class)))
}

effect_hits <- function(design, population) {
  data <- effect_table(design)
  found <- suppressMessages(suppressWarnings(lvq_effects(
    y ~ . - id - weight, data, groups = if (design$visits > 1) data$id, weights = data$weight
  )))
  effects <- found$effects[found$effects$class %in% found$shown, ]
  truth <- true_effects(effects, design, population)
  cbind(effects, null = abs(truth) < 1e-9, holds = effects$lower <= truth & truth <= effects$upper)
}

coverage <- function(design, tables = 200) {
  population <- effect_rows(design, 10000)
  all <- do.call(rbind, replicate(tables, effect_hits(design, population), simplify = FALSE))
  given <- all[!is.na(all$holds), ]
  kinds <- paste(given$term, ifelse(given$term == "grade", given$contrast, ""))
  held <- function(lines) tapply(given$holds[lines], kinds[lines], mean)
  c(
    covers = mean(given$holds[!given$null]), `at least` = min(held(!given$null)),
    `nulls starred` = mean(!given$holds[given$null]), `at most` = 1 - min(held(given$null)),
    `no estimate` = mean(is.na(all$holds)),
    width = mean((given$upper - given$lower)[given$term == "x1"])
  )
}

show_table(
  "95% intervals, over all terms and for the worst, and the width of x1's",
  t(sapply(effect_designs, coverage)), 3
)
