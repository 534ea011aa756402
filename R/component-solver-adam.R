# Its batches are runs of rows, so rows that are sorted by class must be mixed first.
register_solver(
  "adam", "Adam", c("log_det", "learn_rate", "batch_size", "curves"),
  random = TRUE, shuffled = TRUE,
  defaults = list(
    epochs = function(context) max(10, ceiling(1500 / ceiling(context$rows / context$batch_size))),
    batch_size = 128L, tolerance = 1e-3, penalty = batch_penalty, rates = c(0.02, 0.002)
  )
)
