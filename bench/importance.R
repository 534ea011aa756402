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

methods <- c("auto", "gmlvq")
show_table("Tables with a discovery under shuffled labels", sapply(methods, function(method) {
  mapply(function(draw, tables) {
    mean(replicate(tables, length(discoveries(shuffled(draw()), method)) > 0))
  }, nulls, c(40, 40, 40, 40, 40, 5, 40))
}))
# The weaker term's Wald z is about 5. The tenth column is idle, and so are the others unless `many`
# of them count too.
found_in <- function(method, correlation, many) {
  data <- planted(800, 10, correlation)
  score <- data$X1 + 0.4 * data$X2 + many * rowSums(data[3:9]) * 0.5
  data$y <- factor(score / sqrt(1 - correlation) + stats::rlogis(800) > 0)
  z <- stats::coef(summary(suppressWarnings(stats::glm(y ~ ., stats::binomial, data))))["X2", 3]
  found <- discoveries(data, method)
  c(
    `found, at z of 5 or more` = if (z >= 5) "X2" %in% found else NA,
    `any idle` = !all(found %in% paste0("X", seq_len(if (many) 9 else 2)))
  )
}
designs <- data.frame(
  correlation = c(0, 0.8, 0), many = c(FALSE, FALSE, TRUE),
  row.names = c("independent", "correlated", "most count")
)
for (method in methods) {
  shares <- t(mapply(function(correlation, many) {
    rowMeans(replicate(40, found_in(method, correlation, many)), na.rm = TRUE)
  }, designs$correlation, designs$many))
  show_table(paste("Planted and idle terms:", method), `rownames<-`(shares, rownames(designs)))
}
