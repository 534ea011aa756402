# Timing, tables and data that the parts share.

#' The least time of one call, in seconds: on a shared machine, noise only adds
#' @param code An expression.
#' @param runs A number: how many timings.
#' @param calls A number: calls in each, for code too quick to time alone.
seconds <- function(code, runs = 5, calls = 1) {
  code <- substitute(code)
  frame <- parent.frame()
  min(vapply(seq_len(runs), function(run) {
    invisible(gc())
    began <- Sys.time()
    for (call in seq_len(calls)) suppressMessages(eval(code, frame))
    as.double(Sys.time() - began, units = "secs") / calls
  }, 1))
}

show_table <- function(title, table, digits = 3) {
  cat("\n", title, "\n", sep = "")
  print(table, digits = digits)
}

package_data <- function(name, package) {
  as.data.frame(get(utils::data(list = name, package = package, envir = environment())))
}

# The data with the response renamed `y`, on the rows without gaps.
with_y <- function(data, response) {
  names(data)[names(data) == response] <- "y"
  stats::na.omit(data)
}

# Gaussian classes that overlap, so that no fit ends early for being perfect.
simulated <- function(rows, columns, classes = 10) {
  y <- gl(classes, 1, rows)
  x <- matrix(stats::rnorm(rows * columns), rows)
  centres <- matrix(stats::rnorm(classes * columns, sd = 2 / sqrt(columns)), classes)
  for (j in seq_len(columns)) x[, j] <- x[, j] + centres[y, j]
  list(x = x, y = y)
}

#' The mean of some scores over random splits
#' @param data A data frame.
#' @param score A function of the training and the test rows that returns a numeric vector.
#' @param train A number: the rows to train on.
#' @param splits A number.
over_splits <- function(data, score, train = 0.7 * nrow(data), splits = 10) {
  rowMeans(rbind(sapply(seq_len(splits), function(i) {
    set.seed(i)
    rows <- sample(nrow(data), train)
    suppressMessages(score(data[rows, ], data[-rows, ]))
  })))
}

signal_tasks <- function() {
  tasks <- list(
    glass = with_y(package_data("Glass", "mlbench"), "Type"),
    ionosphere = with_y(package_data("Ionosphere", "mlbench")[-(1:2)], "Class"),
    pima = with_y(package_data("PimaIndiansDiabetes", "mlbench"), "diabetes"),
    sonar = with_y(package_data("Sonar", "mlbench"), "Class"),
    vehicle = with_y(package_data("Vehicle", "mlbench"), "Class"),
    vowel = with_y(package_data("Vowel", "mlbench")[-1], "Class")
  )
  # Its vowels differ only by case, as in "hid" and "hId", which lvq would warn of.
  levels(tasks$vowel$y) <- seq_len(nlevels(tasks$vowel$y))
  tasks
}

in_bins <- function(data, response, bins) {
  data <- with_y(data, response)
  data$y <- ordered(ceiling(bins * rank(data$y, ties.method = "min") / nrow(data)))
  data
}
