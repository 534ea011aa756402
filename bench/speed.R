# Whole calls against R's own, and the core against the processor.

internal <- asNamespace("lvq")
letter <- with_y(package_data("LetterRecognition", "mlbench"), "lettr")
satellite <- with_y(package_data("Satellite", "mlbench"), "classes")

fit_times <- function(data, rows) {
  train <- data[seq_len(rows), ]
  test <- data[-seq_len(rows), ]
  t(sapply(c("gmlvq", "lgmlvq"), function(method) {
    times <- sapply(internal$core_kernel_names(), function(path) {
      before <- internal$core_use_kernels(path)
      on.exit(internal$core_use_kernels(before))
      seconds(lvq(y ~ ., train, method = method))
    })
    c(times, error = mean(predict(lvq(y ~ ., train, method = method), test) != test$y))
  }))
}
show_table("Seconds for a fit on letter, by kernel path", fit_times(letter, 16000))
show_table("Seconds for a fit on satellite, by kernel path", fit_times(satellite, 4435))

x <- scale(letter[-1])
train <- 1:16000
ours <- function(epochs = 10) {
  lvq(x[train, ], letter$y[train], method = "lvq1", prototypes = 5, control = list(epochs = epochs))
}
book <- class::lvqinit(x[train, ], letter$y[train], size = 130, prior = rep(1 / 26, 26))
theirs <- function(epochs = 10) {
  class::lvq1(x[train, ], letter$y[train], book, niter = epochs * 16000)
}
fit <- ours()
trained <- theirs()
million <- x[sample(20000, 1e6, replace = TRUE), ]
small <- lvq(x[train, ], letter$y[train], method = "gmlvq")
means <- list(x = coef(small), cl = prototypes(small)$.class)
iris_fit <- lvq(Species ~ ., iris, method = "gmlvq")
iris_lm <- stats::lm(Sepal.Length ~ ., iris)
flower <- iris[1, ]
times <- rbind(
  `lvq1, 130 prototypes, 10 epochs (class::lvq1)` = c(seconds(ours()), seconds(theirs())),
  `lvq1, 130 prototypes, 100 epochs (class::lvq1)` = c(seconds(ours(100)), seconds(theirs(100))),
  `predict 1e6 rows, lvq1, 130 prototypes (class::lvqtest)` =
    c(seconds(predict(fit, million)), seconds(class::lvqtest(trained, million))),
  `predict 1e6 rows, gmlvq, 26 prototypes (class::lvqtest)` =
    c(seconds(predict(small, million)), seconds(class::lvqtest(means, million))),
  `fit iris (lm)` = c(
    seconds(lvq(Species ~ ., iris, method = "gmlvq"), calls = 200),
    seconds(stats::lm(Sepal.Length ~ ., iris), calls = 200)
  ),
  `predict one row (predict.lm)` = c(
    seconds(predict(iris_fit, flower), calls = 500),
    seconds(predict(iris_lm, flower), calls = 500)
  )
)
show_table(
  "Seconds against R's own",
  data.frame(lvq = times[, 1], peer = times[, 2], speed_up = times[, 2] / times[, 1])
)
show_table("Test error of lvq1", c(
  lvq = mean(predict(fit, x[-train, ]) != letter$y[-train]),
  class = mean(class::lvqtest(trained, x[-train, ]) != letter$y[-train])
))

large <- with(simulated(1e5, 64), data.frame(x, y))
# Only the work that is needed counts: two triangles, the distances and the pulls.
flops <- 1e5 * (2 * 64 * 65 + 4 * 10 * 64)
peak <- new.env()
Rcpp::sourceCpp("bench/peak.cpp", env = peak)
show_table("A pass on 100,000 x 64", t(sapply(internal$core_kernel_names(), function(path) {
  before <- internal$core_use_kernels(path)
  on.exit(internal$core_use_kernels(before))
  pass <- c(
    margin = pass_seconds(y ~ ., large), likelihood = pass_seconds(y ~ ., large, method = "mrslvq")
  )
  best <- stats::median(replicate(5, peak$peak_flops(path)))
  c(ms = 1000 * pass, peak = best / 1e9, share = flops / pass / best)
})))

by_threads <- function(rows, columns, classes, ...) {
  data <- simulated(rows, columns, classes)
  fits <- list()
  times <- side_by_side(runs = 3, lapply(c(one = 1, two = 2), function(threads) {
    function() fits[[threads]] <<- lvq(data$x, data$y, ..., control = list(threads = threads))$model
  }))
  c(times, speed_up = times[[1]] / times[[2]], identical = identical(fits[[1]], fits[[2]]))
}
show_table("Seconds by threads", rbind(
  `gmlvq, 200,000 x 64, 30 prototypes` = by_threads(2e5, 64, 10, method = "gmlvq", prototypes = 3),
  `auto, 1,000 x 20` = by_threads(1e3, 20, 5, method = "auto"),
  `auto, 20,000 x 20` = by_threads(2e4, 20, 5, method = "auto"),
  `auto, 200,000 x 30` = by_threads(2e5, 30, 5, method = "auto")
))
