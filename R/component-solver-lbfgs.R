register_solver(
  "lbfgs", "L-BFGS", c("log_det", "metric_pace", "curves", "sparsity", "diagonal"),
  list(epochs = 100L, tolerance = batch_tolerance, penalty = batch_penalty, rates = c(0, 0)),
  advice = "Raise `penalty`, or use the logistic `activation`."
)
