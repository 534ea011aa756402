register_solver(
  "waypoint", "Waypoints", c("log_det", "learn_rate", "curves", "diagonal"),
  list(epochs = 300L, tolerance = batch_tolerance, penalty = batch_penalty, rates = c(0.3, 0.1))
)
