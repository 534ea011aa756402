register_solver(
  "online", "Online descent", "learn_rate", batch = FALSE, random = TRUE,
  defaults = list(
    epochs = 30L, tolerance = 1e-3, penalty = 0,
    rates = function(context) {
      c(0.03 * context$unit, if (context$spec$metric$diagonal) 1e-4 else 1e-3)
    }
  )
)
