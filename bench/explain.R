# The time that explanations take.

tasks <- list(
  pima = with_y(package_data("PimaIndiansDiabetes", "mlbench"), "diabetes"),
  credit = with_y(package_data("credit_data", "modeldata"), "Status"),
  glass = with_y(package_data("Glass", "mlbench"), "Type")
)
methods <- c(gmlvq = "gmlvq", soft = "soft", auto = "auto")

show_table("Contributions of soft on 20,000 rows, in probabilities", sapply(tasks, function(data) {
  fit <- lvq(y ~ ., data, method = "soft")
  rows <- data[sample(nrow(data), 20000, replace = TRUE), ]
  times <- side_by_side(lapply(c("prob", "contributions"), function(type) {
    function() predict(fit, rows, type)
  }))
  times[[2]] / times[[1]]
}), 2)

show_table("Counterfactuals of 20 rows", t(sapply(tasks, function(data) {
  rows <- data[sample(nrow(data), 20), ]
  fits <- lapply(methods, function(method) lvq(y ~ ., data, method = method))
  times <- side_by_side(lapply(fits, function(fit) function() counterfactuals(fit, rows)), 3)
  found <- vapply(fits, function(fit) mean(stats::complete.cases(counterfactuals(fit, rows))), 1)
  c(seconds = times[1], ratio = times[-1] / times[[1]], found = found)
})), 2)

show_table("Seconds for importance at rank 2, on 1,000 rows", t(sapply(c(20, 50), function(few) {
  times <- side_by_side(runs = 3, lapply(c(few = few, many = 10 * few), function(columns) {
    data <- with(simulated(1000, columns, classes = 2), data.frame(x, y))
    function() lvq_importance(y ~ ., data, rank = 2, method = "gmlvq")
  }))
  c(columns = few, times, growth = times[[2]] / times[[1]])
})), 2)
