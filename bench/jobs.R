# What users wait for, in forests: ranger with its defaults on one thread, on the same rows.

in_forests <- function(data, ..., runs = 3) {
  x <- filled(data, data)
  forest <- function() ranger::ranger(x = x, y = data$y, num.threads = 1, verbose = FALSE)
  works <- lapply(list(...), function(work) function() suppressWarnings(work(y ~ ., data)))
  times <- side_by_side(c(forest = forest, works), runs)
  c(`forest, s` = times[[1]], times[-1] / times[[1]])
}

gmlvq <- function(...) lvq(..., method = "gmlvq")
some_rows <- function(data, most = 1500) data[sample(nrow(data), min(nrow(data), most)), ]

mixed <- list(
  attrition = table_of("attrition", "modeldata", "Attrition"),
  biopsy = table_of("biopsy", "MASS", "class", "ID"),
  churn = table_of("mlc_churn", "modeldata", "churn"),
  credit = table_of("credit_data", "modeldata", "Status"),
  pima = table_of("PimaIndiansDiabetes2", "mlbench", "diabetes"),
  stackoverflow = table_of("stackoverflow", "modeldata", "Remote"),
  telecom = table_of("wa_churn", "modeldata", "churn")
)
ratios <- t(sapply(lapply(mixed, some_rows), in_forests, auto = lvq, gmlvq = gmlvq))
show_table("Mixed tables", rbind(ratios, `geometric mean` = exp(colMeans(log(ratios)))), 2)

wide <- list(
  `alzheimer, 333 x 130` = table_of("ad_data", "modeldata", "Class"),
  `simulated, 310 x 262` = with(simulated(310, 262, classes = 6), data.frame(x, y))
)
show_table("Wide tables", t(sapply(wide, in_forests, auto = lvq, gmlvq = gmlvq)), 2)

with_levels <- function(levels) {
  lot <- factor(sample(levels, 2000, TRUE))
  x <- matrix(stats::rnorm(4000), 2000)
  data.frame(x, lot, y = factor(x[, 1] + stats::rnorm(levels)[lot] + stats::rlogis(2000) > 0))
}
show_table(
  "Two numbers and a factor of 600 levels", in_forests(with_levels(600), auto = lvq, gmlvq = gmlvq),
  2
)

pbc <- transform(survival::pbc, stage = ordered(stage))
staging <- stage ~ age + ascites + hepato + spiders + edema | log(bili) + albumin + copper
show_table("Seconds on pbc", side_by_side(runs = 9, list(
  `no bar` = function() lvq(stage ~ age + ascites + hepato + spiders + edema, pbc),
  bar = function() lvq(staging, pbc)
)), 2)

growth <- function(small, large) {
  times <- side_by_side(list(small = small, large = large), runs = 1)
  c(times, growth = times[[2]] / times[[1]])
}
frame <- function(rows, classes = 3) with(simulated(rows, 10, classes), data.frame(x, y))
calls <- list(
  resample = lvq_resample, tune = lvq_tune, importance = lvq_importance,
  gain = function(...) lvq_gain(..., privileged = c("X9", "X10"))
)
large <- frame(10000)
show_table("Seconds on 1,000 and 10,000 rows", t(sapply(calls, function(call) {
  growth(function() call(y ~ ., large[1:1000, ]), function() call(y ~ ., large))
})), 2)

sizes <- c(`500` = 500, `1000` = 1000)
show_table("Seconds for as many rows as columns, by `rank`", t(sapply(sizes, function(size) {
  data <- simulated(size, size, classes = 3)
  side_by_side(runs = 1, list(
    auto = function() lvq(data$x, data$y),
    full = function() lvq(data$x, data$y, method = "gmlvq"),
    `rank 10` = function() lvq(data$x, data$y, rank = 10, method = "gmlvq")
  ))
})), 2)
