# Time against rows, for the methods, and for GMLVQ with each rule, solver and transfer.

methods <- c("auto", "gmlvq", "lgmlvq", "grlvq", "lgrlvq", "glvq", "mlvq", "rlvq", "lvq1", "soft")
rules <- c("thresholds", "pairs", "sums")
solvers <- c("online", "adam", "waypoint")
transfers <- c(fusion = "fusion", itml = "itml", regression = "regression", distil = "distil")
extra <- paste0("V", 17:20)
cases <- c(
  sapply(methods, function(method) list(method = method), simplify = FALSE),
  sapply(rules, function(rule) list(ordinal = rule), simplify = FALSE),
  sapply(solvers, function(solver) list(control = list(solver = solver)), simplify = FALSE),
  lapply(transfers, function(name) list(privileged = extra, transfer = name))
)

data <- simulated(1e5, 20, classes = 5)
# A case's sizes are timed side by side, and the short ones five calls at a time, so that a slow
# spell of the machine falls on all of them.
time_case <- function(case, rows) {
  x <- data$x[seq_len(rows), ]
  y <- factor(data$y[seq_len(rows)], ordered = !is.null(case$ordinal))
  case <- utils::modifyList(list(method = "gmlvq"), case)
  seconds(do.call(lvq, c(list(x, y), case)), runs = 1, calls = if (rows < 1e4) 5 else 1)
}
times <- t(sapply(cases, function(case) {
  runs <- replicate(3, sapply(c(`1e3` = 1e3, `1e4` = 1e4, `1e5` = 1e5), time_case, case = case))
  apply(runs, 1, stats::median)
}))
growth <- times[, -1] / times[, -3]
colnames(growth) <- paste("growth to", colnames(growth))
show_table("Seconds by rows, with 20 columns and 5 classes", cbind(times, growth), digits = 2)
