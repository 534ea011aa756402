local_no_informed()

random_case <- function(rows = c(6, 17, 40, 230)) {
  pick <- function(values) values[[sample(length(values), 1)]]
  columns <- pick(c(1:9, 33))
  data <- blobs(
    pick(rows), columns, pick(2:5), gap = runif(1, 0, 3),
    ordered = pick(c(TRUE, FALSE))
  )
  if (pick(c(TRUE, FALSE))) data[1, columns] <- NA
  if (pick(c(TRUE, FALSE))) data$site <- rep_len(c("a", "a", "b"), nrow(data))
  method <- pick(names(components$method))
  kind <- components$method[[method]]
  options <- list(
    method = method, prototypes = pick(1:3), scale = pick(list(TRUE, "robust", "common", FALSE)),
    flag_missing = pick(c(TRUE, FALSE))
  )
  if (kind$metric == "matrix") {
    options <- c(
      options, pick(list(list(), list(rank = pick(1:columns)), list(band = pick(1:columns) - 1)))
    )
  }
  has_cost <- kind$rule %in% c("margin", "likelihood")
  others <- if (!kind$sizes_itself) c("online", "adam", "waypoint")
  solver <- if (has_cost) pick(c("lbfgs", "lbfgs", others))
  if (identical(solver, "lbfgs") && kind$metric != "euclidean") {
    options$curves <- pick(c(TRUE, FALSE))
    if (is.null(options$band)) options$sparsity <- pick(c(0, 0.5, 5))
  }
  options$control <- list(solver = solver, epochs = 8)
  if (is.null(options$band) && pick(c(TRUE, FALSE, FALSE))) {
    options$privileged <- named_matrix(nrow(data), 2) + as.integer(data$y)
    options$transfer <- pick(c("fusion", "itml", "regression", if (!is.null(solver)) "distil"))
  }
  list(data = data, options = options)
}

fit_case <- function(case, data = case$data) {
  # Some random tables have no signal, and their models warn that they use no column.
  fit <- function() suppressMessages(do.call(gmlvq, c(list(y ~ ., data), case$options)))
  withr::with_seed(1, suppressWarnings(fit(), classes = "lvq_warning_sparsity"))
}

test_that("random models are finite, normalised and repeatable", {
  skip_on_cran()
  set.seed(1)
  for (i in 1:80) {
    case <- random_case()
    fit <- fit_case(case)
    prob <- predict(fit, case$data, "prob")
    margin <- predict(fit, case$data, "margin")
    known <- !is.na(margin)
    label <- paste("case", i)
    # The mean of very few rows is withheld.
    points <- if (case$options$method == "auto") fit$model$prototypes else coef(fit)
    expect_true(all(is.finite(c(points, fit$history, prob[known, ]))), label = label)
    expect_true(all(prob[known, ] >= 0, margin[known] >= 0, margin[known] <= 1), label = label)
    expect_equal(rowSums(prob[known, ]), rep(1, sum(known)), label = label)
    if (fit$model$form != "euclidean" && !rule_of(fit)$learns_size) {
      expect_equal(sum(unlist(fit$model$omega)^2), length(fit$model$omega), label = label)
    }
    expect_identical(fit_case(case)$model, fit$model)
  }
})

test_that("random models have the same bits on two threads", {
  skip_on_cran()
  set.seed(3)
  for (i in 1:20) {
    # A pass is shared out only from 16 blocks of 224 rows.
    case <- random_case(rows = c(3400, 7300))
    case$options$control$epochs <- 3
    shared <- withr::with_options(list(lvq.threads = 2), fit_case(case))
    expect_identical(shared$model, fit_case(case)$model, label = paste("case", i))
  }
})

test_that("random standardised models ignore units and the names of classes", {
  set.seed(2)
  for (i in 1:30) {
    case <- random_case()
    case$options$scale <- TRUE
    changed <- transform(case$data, x1 = 1024 * x1)
    levels(changed$y) <- rev(letters[seq_len(nlevels(changed$y))])
    expect_same_fit(fit_case(case, changed), changed, fit_case(case), case$data)
  }
})
