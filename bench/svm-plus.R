# SVM+ (Vapnik and Vashist, 2009) as a comparator on two-class tasks.

# With labels y of -1 and 1, kernels K on the ordinary and K* on the privileged columns, and
# delta = alpha + beta - cost, the dual is
#   minimise  (alpha y)' K (alpha y) / 2 + delta' K* delta / (2 gamma) - sum(alpha)
#   such that sum(alpha y) = 0, sum(delta) = 0, alpha >= 0 and beta >= 0.
# The multiplier of the first constraint is the intercept. `hidden = NULL` gives the plain SVM.
svm_plus <- function(x, y, hidden, kernel, cost, gamma) {
  n <- length(y)
  own <- kernel(x, x) * tcrossprod(y)
  solve_dual <- function(quadratic, ...) {
    # The solver needs a positive definite matrix.
    quadprog::solve.QP(quadratic + diag(1e-6 * mean(diag(own)), nrow(quadratic)), ...)
  }
  dual <- if (is.null(hidden)) {
    solve_dual(own, rep(1, n), cbind(y, diag(n), -diag(n)), rep(c(0, -cost), c(n + 1, n)), meq = 1)
  } else {
    zero <- matrix(0, n, n)
    solve_dual(
      rbind(cbind(own, zero), cbind(zero, kernel(hidden, hidden) / gamma)), rep(1:0, each = n),
      cbind(c(y, numeric(n)), rep(0:1, each = n), rbind(diag(n), zero), rbind(diag(n), diag(n))),
      rep(c(0, -cost), c(n + 2, n)),
      meq = 2
    )
  }
  weights <- dual$solution[seq_len(n)] * y
  # The solver reports the multiplier without its sign.
  margins <- drop(kernel(x, x) %*% weights)
  hinge <- function(b) sum(dual$solution[seq_len(n)] * abs(y * (margins + b) - 1))
  intercepts <- c(-1, 1) * dual$Lagrangian[1]
  intercept <- intercepts[which.min(vapply(intercepts, hinge, 1))]
  function(new) ifelse(kernel(new, x) %*% weights + intercept > 0, 1, -1)
}

kernels <- list(
  linear = function(a, b) tcrossprod(a, b) / ncol(a),
  gaussian = function(a, b) {
    exp((2 * tcrossprod(a, b) - outer(rowSums(a^2), rowSums(b^2), "+")) / (2 * ncol(a)))
  }
)

# A learner is a grid of twelve settings, and a function from a setting and rows to a predictor.
svm_learner <- function(privileged) {
  grid <- list(cost = 10^seq(-1, 2, 0.6))
  if (privileged) grid <- list(cost = c(0.3, 3, 30), gamma = c(1, 100))
  grid <- expand.grid(c(list(kernel = names(kernels)), grid))
  list(grid = grid, fit = function(setting, x, y, hidden) {
    svm_plus(x, y, if (privileged) hidden, kernels[[setting$kernel]], setting$cost, setting$gamma)
  })
}

lvq_learner <- function(privileged) {
  grid <- if (privileged) {
    list(penalty = c(5, 20), transfer = c("fusion", "itml", "regression"))
  } else {
    list(penalty = 2^(1:6), transfer = "none")
  }
  grid <- expand.grid(c(list(prototypes = 1:2), grid), stringsAsFactors = FALSE)
  list(grid = grid, fit = function(setting, x, y, hidden) {
    fit <- do.call(lvq, c(list(x, y, privileged = hidden), setting))
    function(new) as.numeric(as.character(predict(fit, new)))
  })
}

learners <- list(
  lvq = lvq_learner(FALSE), lvq_privileged = lvq_learner(TRUE),
  svm = svm_learner(FALSE), svm_plus = svm_learner(TRUE)
)

# Every learner is tuned on the same five folds.
tuned_error <- function(learner, train, test, folds) {
  fit_to <- function(i, rows) {
    learner$fit(
      learner$grid[i, ], train$x[rows, ], train$y[rows], train$hidden[rows, , drop = FALSE]
    )
  }
  errors <- vapply(seq_len(nrow(learner$grid)), function(i) {
    missed <- function(k) sum(fit_to(i, folds != k)(train$x[folds == k, ]) != train$y[folds == k])
    sum(vapply(1:5, missed, 1))
  }, 1)
  mean(fit_to(which.min(errors), TRUE)(test$x) != test$y)
}

scores <- function(train, test) {
  train$x <- scale(train$x)
  train$hidden <- scale(train$hidden)
  test$x <- scale(test$x, attr(train$x, "scaled:center"), attr(train$x, "scaled:scale"))
  vapply(learners, tuned_error, 1, train, test, sample(rep_len(1:5, nrow(train))))
}

two_class <- function(x, hidden, positive) {
  data <- data.frame(y = ifelse(positive, 1, -1))
  data$x <- as.matrix(x)
  data$hidden <- as.matrix(hidden)
  data[stats::complete.cases(data), ]
}

# The privileged column is the score whose sign, with noise, is the label.
scored <- function(rows) {
  x <- matrix(stats::rnorm(rows * 30), rows)
  score <- drop(x %*% stats::rnorm(30)) / sqrt(30)
  two_class(x, score, score + stats::rnorm(rows, sd = 0.3) > 0)
}

pbc <- survival::pbc
pima <- rbind(MASS::Pima.tr, MASS::Pima.te)
meats <- package_data("meats", "modeldata")
sonar <- package_data("Sonar", "mlbench")
tasks <- list(
  simulated = scored(2000),
  pbc = two_class(
    pbc[c("age", "ascites", "hepato", "spiders", "edema")],
    log(pbc[c("bili", "albumin", "copper")]), pbc$stage == 4
  ),
  pima = two_class(
    pima[c("npreg", "bp", "skin", "bmi", "age")], pima[c("glu", "ped")], pima$type == "Yes"
  ),
  meats = two_class(meats[seq(1, 100, 5)], meats[c("water", "protein")], meats$fat > 20),
  sonar = two_class(sonar[seq(1, 59, 2)], sonar[seq(2, 60, 2)], sonar$Class == "M")
)
show_table(
  "Test error with 80 training rows", round(t(sapply(tasks, over_splits, scores, train = 80)), 3)
)

sizes <- c(`100` = 100, `300` = 300, `1000` = 1000)
show_table("Seconds for one fit, by rows", sapply(sizes, function(rows) {
  data <- scored(rows)
  c(
    regression = seconds(lvq(data$x, data$y, privileged = data$hidden, transfer = "regression"), 3),
    auto = seconds(lvq(data$x, data$y, privileged = data$hidden), 1),
    svm_plus = seconds(svm_plus(data$x, data$y, data$hidden, kernels$linear, 3, 1), 1)
  )
}))
