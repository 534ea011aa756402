# How often lvq_importance() finds planted terms, and claims any term under shuffled labels.

# Two of the columns tell the class. All share a common part, at this correlation.
planted <- function(rows, columns, correlation = 0) {
  x <- sqrt(1 - correlation) * matrix(stats::rnorm(rows * columns), rows) +
    sqrt(correlation) * stats::rnorm(rows)
  lot <- factor(sample(10, rows, TRUE))
  data.frame(x, lot, y = factor(1.5 * (x[, 1] - x[, 2]) + stats::rlogis(rows) > 0))
}

# Each patient has one class, three columns that are their own, and three that vary by visit.
visits <- function(patients, each) {
  id <- rep(seq_len(patients), each = each)
  own <- matrix(stats::rnorm(patients * 3), patients)[id, ]
  data.frame(own, visit = own + stats::rnorm(length(own)), id, y = factor(id %% 2))
}

alzheimer <- with_y(package_data("ad_data", "modeldata"), "Class")
pima <- with_y(package_data("PimaIndiansDiabetes", "mlbench"), "diabetes")[1:300, ]
ranks <- in_bins(datasets::quakes[1:200, ], "mag", 4)
nulls <- list(
  independent = function() planted(200, 10), correlated = function() planted(200, 10, 0.8),
  small = function() planted(60, 5), pima = function() pima, ordinal = function() ranks,
  alzheimer = function() alzheimer, patients = function() visits(30, 5)
)

discoveries <- function(data, method) {
  found <- suppressWarnings(lvq_importance(
    y ~ ., data[names(data) != "id"], groups = data[["id"]], method = method
  ))$importance
  found$term[found$p_value < 0.05]
}

# The patients' classes are noise as they are.
shuffled <- function(data) if (is.null(data[["id"]])) transform(data, y = sample(y)) else data

methods <- c("gmlvq", "soft")
show_table("Tables with a discovery under shuffled labels", sapply(methods, function(method) {
  mapply(function(draw, tables) {
    mean(replicate(tables, length(discoveries(shuffled(draw()), method)) > 0))
  }, nulls, c(100, 100, 100, 100, 100, 20, 100))
}))
show_table("Two planted terms and nine idle ones, in 300 rows", sapply(methods, function(method) {
  rowMeans(replicate(50, {
    found <- discoveries(planted(300, 10), method)
    c(`share found` = mean(c("X1", "X2") %in% found), `any idle` = !all(found %in% c("X1", "X2")))
  }))
}))
