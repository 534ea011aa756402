# SVM+ (Vapnik and Vashist, 2009) and the plain SVM, as comparators.

# With labels y of -1 and 1, kernels K on the ordinary and K* on the privileged columns, and
# delta = alpha + beta - cost, the dual is
#   minimise  (alpha y)' K (alpha y) / 2 + delta' K* delta / (2 gamma) - sum(alpha)
#   such that sum(alpha y) = 0, sum(delta) = 0, alpha >= 0 and beta >= 0.
# `privileged_kernel = NULL` gives the plain SVM. The result is a function of new rows' kernel.
svm_plus <- function(kernel, y, privileged_kernel, cost, gamma, ridge = 1e-6) {
  n <- length(y)
  # The solver needs positive definite matrices.
  definite <- function(matrix) matrix + diag(ridge * mean(diag(matrix)), n)
  own <- definite(kernel) * tcrossprod(y)
  solve_dual <- function(...) quadprog::solve.QP(...)$solution
  if (is.null(privileged_kernel)) {
    limits <- rep(c(0, -cost), c(n + 1, n))
    alpha <- solve_dual(own, rep(1, n), cbind(y, diag(n), -diag(n)), limits, meq = 1)
    margins <- drop(own %*% alpha)
    hinge <- function(b) sum(pmax(1 - margins - y * b, 0))
    intercept <- stats::optimize(hinge, c(-1, 1) * (1 + max(abs(margins))), tol = 1e-8)$minimum
  } else {
    zero <- matrix(0, n, n)
    correcting <- definite(privileged_kernel) / gamma
    dual <- solve_dual(
      rbind(cbind(own, zero), cbind(zero, correcting)), rep(1:0, each = n),
      cbind(c(y, numeric(n)), rep(0:1, each = n), rbind(diag(n), zero), rbind(-diag(n), diag(n))),
      rep(c(0, -cost), c(n + 2, n)),
      meq = 2
    )
    alpha <- dual[seq_len(n)]
    intercept <- plus_intercept(own, y, correcting, alpha, dual[-seq_len(n)], cost)
    if (is.na(intercept)) {
      # About one problem in a thousand is too ill-conditioned for the solver.
      stopifnot(ridge < 1e-3)
      return(svm_plus(kernel, y, privileged_kernel, cost, gamma, 10 * ridge))
    }
  }
  function(new_kernel) ifelse(new_kernel %*% (alpha * y) + intercept > 0, 1, -1)
}

# A support vector's margin is 1 less its slack, which gives both intercepts. The gap between the
# primal and the dual objective then checks the whole solution. NA if that fails.
plus_intercept <- function(own, y, correcting, alpha, delta, cost) {
  margins <- drop(own %*% alpha)
  slacks <- drop(correcting %*% delta)
  both <- stats::lm.wfit(cbind(y, 1), 1 - margins - slacks, pmax(alpha, 0))$coefficients
  lifted <- pmax(slacks + both[[2]], 1 - margins - y * both[[1]], 0)
  gap <- sum(alpha * margins) + sum(delta * slacks) + cost * sum(lifted) - sum(alpha)
  if (abs(gap) < 0.01 * sum(alpha) + 1e-3) both[[1]] else NA
}

kernels <- list(
  linear = function(a, b) tcrossprod(a, b) / ncol(a),
  gaussian = function(a, b) {
    exp((2 * tcrossprod(a, b) - outer(rowSums(a^2), rowSums(b^2), "+")) / (2 * ncol(a)))
  }
)

# SVM+ tries all of the SVM's settings, each at three weights of its correcting function. That has
# a Gaussian kernel, so that at a small weight it is the SVM.
svm_grid <- function(privileged) {
  gamma <- if (privileged) c(0.01, 1, 100) else NA
  expand.grid(kernel = names(kernels), cost = 10^seq(-1, 2, 0.6), gamma = gamma)
}

# One machine for each pair of classes, and their vote. The result is as that of svm_plus().
voting_svm <- function(kernel, y, privileged_kernel, ...) {
  machines <- utils::combn(unique(y), 2, simplify = FALSE, function(pair) {
    rows <- y %in% pair
    signs <- ifelse(y[rows] == pair[1], 1, -1)
    machine <- svm_plus(kernel[rows, rows], signs, privileged_kernel[rows, rows], ...)
    function(new_kernel) ifelse(machine(new_kernel[, rows]) > 0, pair[1], pair[2])
  })
  function(new_kernel) {
    votes <- do.call(cbind, lapply(machines, function(machine) machine(new_kernel)))
    apply(votes, 1, function(own) which.max(tabulate(own)))
  }
}

svm_error <- function(privileged, train, test, folds) {
  y <- as.integer(train$y)
  grid <- svm_grid(privileged)
  grams <- lapply(kernels, function(kernel) kernel(train$x, train$x))
  correcting <- if (privileged) kernels$gaussian(train$privileged, train$privileged)
  fit_to <- function(i, rows) {
    gram <- grams[[grid$kernel[i]]][rows, rows]
    voting_svm(gram, y[rows], correcting[rows, rows], grid$cost[i], grid$gamma[i])
  }
  errors <- vapply(seq_len(nrow(grid)), function(i) {
    sum(vapply(1:5, function(k) {
      held <- folds == k
      sum(fit_to(i, !held)(grams[[grid$kernel[i]]][held, !held]) != y[held])
    }, 1))
  }, 1)
  best <- which.min(errors)
  mean(fit_to(best, TRUE)(kernels[[grid$kernel[best]]](test$x, train$x)) != as.integer(test$y))
}

# The test errors of both, tuned on the same five folds. Each table has `y`, `x` and `privileged`.
svm_errors <- function(train, test) {
  train$x <- scale(train$x)
  train$privileged <- scale(train$privileged)
  test$x <- scale(test$x, attr(train$x, "scaled:center"), attr(train$x, "scaled:scale"))
  folds <- sample(rep_len(1:5, nrow(train)))
  vapply(c(svm = FALSE, svm_plus = TRUE), svm_error, 1, train, test, folds)
}
