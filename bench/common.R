# Timing, tables and data that the parts share.

#' The median time of one call, in seconds
#' @param code An expression.
#' @param runs A number: how many timings.
#' @param calls A number: calls in each, for code too quick to time alone.
seconds <- function(code, runs = 5, calls = 1) {
  code <- substitute(code)
  frame <- parent.frame()
  stats::median(vapply(seq_len(runs), function(run) {
    invisible(gc())
    began <- Sys.time()
    for (call in seq_len(calls)) suppressMessages(eval(code, frame))
    as.double(Sys.time() - began, units = "secs") / calls
  }, 1))
}

#' The median seconds of several pieces of work, timed in turn so that a slow spell falls on all
#' @param works A named list of functions.
#' @inheritParams seconds
side_by_side <- function(works, runs = 5) {
  times <- replicate(runs, vapply(works, function(work) seconds(work(), runs = 1), 1))
  apply(rbind(times), 1, stats::median)
}

#' The seconds of one cost and gradient: the difference between 21 of them and one, over 20
#' @param formula,data,...,method As in `lvq()`.
pass_seconds <- function(formula, data, ..., method = "gmlvq") {
  internal <- asNamespace("lvq")
  raw <- internal$read_raw_data(internal$new_inputs(formula, data))
  setup <- internal$read_setup(raw, list(..., method = method))
  ready <- internal$prepare_training(setup$encoded, setup$spec)
  run <- internal$core_problem(ready, setup$spec)
  start <- numeric(length(unlist(run$inner[c("prototypes", "omega")])))
  given <- list(run$inner, ready$x, ready$labels, ready$weights, run$options, start)
  passes <- function(times) function() do.call(internal$core_objective, c(given, times))
  unname(diff(side_by_side(list(passes(1), passes(21)))) / 20)
}

# A field of this process's status on Linux, such as its peak memory "VmHWM".
megabytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("[^0-9]", "", line)) / 1024
}

show_table <- function(title, table, digits = 3) {
  cat("\n", title, "\n", sep = "")
  print(table, digits = digits)
}

package_data <- function(name, package) {
  as.data.frame(get(utils::data(list = name, package = package, envir = environment())))
}

# The data with the response renamed `y`, on the complete rows.
with_y <- function(data, response) {
  names(data)[names(data) == response] <- "y"
  stats::na.omit(data)
}

# Unlike with_y(), it keeps the rows that have missing predictors.
with_response <- function(data, response, without = NULL) {
  y <- data[[response]]
  data <- cbind(data[setdiff(names(data), c(response, without))], y = as.factor(y))
  droplevels(data[!is.na(y), ])
}

table_of <- function(name, package, ...) with_response(package_data(name, package), ...)

# The peers get a missing value as the training median, or as a level.
filled <- function(data, train) {
  data[] <- Map(function(values, known) {
    if (is.factor(values)) {
      return(addNA(values))
    }
    replace(values, is.na(values), stats::median(known, na.rm = TRUE))
  }, data, train)
  data[names(data) != "y"]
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
