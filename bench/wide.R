# The metric of `diagonal = TRUE`: time and memory against rows, columns and levels. Each fit has a
# process of its own, and 20 epochs. Needs Linux.

wide_fit <- function(rows, columns = 0, cells = 0, levels = 0, epochs = 20L) {
  callr::r(function(rows, columns, cells, levels, epochs) {
    library(lvq)
    source("bench/common.R")
    set.seed(1)
    data <- data.frame(y = gl(2, 1, rows))
    # One value in twenty tells the class.
    draw <- function(count, among, class) {
      telling <- sample(50, count, TRUE) + 50 * (class - 1)
      ifelse(stats::runif(count) < 0.05, telling, sample(among, count, TRUE))
    }
    for (name in if (levels) letters[1:9]) {
      data[[name]] <- factor(draw(rows, levels, as.integer(data$y)))
    }
    if (columns) {
      row <- rep(seq_len(rows), cells)
      column <- draw(length(row), columns, as.integer(data$y)[row])
      data$words <- Matrix::sparseMatrix(row, column, x = 1, dims = c(rows, columns))
      rm(row, column)
    }
    invisible(gc())
    writeLines("5", "/proc/self/clear_refs") # resets the peak
    before <- megabytes("VmRSS")
    control <- lvq_control(diagonal = TRUE, epochs = epochs, tolerance = if (!is.null(epochs)) 0)
    fit <- function() {
      lvq(y ~ ., data, method = "lsoft", prototypes = 1, rank = 4, control = control)
    }
    time <- seconds(fit(), runs = 1)
    c(seconds = time, beyond = megabytes("VmHWM") - before, peak = megabytes("VmHWM"))
  }, list(rows, columns, cells, levels, epochs))
}

show_table("Seconds, and MB beyond the input and in all", rbind(
  `10,000 x 5,000 at 1%` = wide_fit(1e4, 5000, 50),
  `ten times the rows` = wide_fit(1e5, 5000, 50),
  `ten times the columns, at the same density` = wide_fit(1e4, 50000, 500),
  `ten times the columns, with the same cells` = wide_fit(1e4, 50000, 50),
  `50,000 rows of nine factors, 500 levels each` = wide_fit(5e4, levels = 500),
  `ten times the levels` = wide_fit(5e4, levels = 5000),
  `100,000 x 50,000 at 0.1%, the default epochs` = wide_fit(1e5, 50000, 50, epochs = NULL)
))
