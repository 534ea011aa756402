# Distillation: a teacher that sees both sides gives each row its classes' probabilities, and the
# model learns those. It also labels the rows that have privileged values and no response.

#' @param encoded Encoded data.
#' @param ordinal A flag.
#' @return `NULL` if the privileged columns cannot teach. Otherwise a list with the encoded data
#'   `taught`, whose labelled rows come first; the teacher's `probabilities` for its `rows` among
#'   them; and its `evidence`, as in `fit_ridges()`.
#' @noRd
distillation <- function(encoded, ordinal) {
  labelled <- quietly(teaching_rows(encoded))
  if (is.null(labelled)) {
    return(NULL)
  }
  taught <- with_unlabelled(encoded)
  rows <- c(labelled, length(encoded$y) + seq_along(encoded$unlabelled$row))
  sides <- lapply(taught[c("x", "privileged_x")], teacher_side, rows, taught$weights[rows])
  known <- data_rows(encoded, labelled)
  fitted <- teacher_rows(known$y, sum(vapply(sides, n_columns, 1L)))
  known <- data_rows(known, fitted)
  features_of <- kernel_features(sides, fitted)
  target <- target_matrix(known$y)
  scores <- if (ordinal) target %*% seq_len(ncol(target)) else target[, colSums(target) > 0]
  features <- features_of(fitted)
  ridges <- fit_ridges(features, scores, known$weights)
  # In parts, so that the features of all the rows never exist at once.
  parts <- split(seq_along(rows), (seq_along(rows) - 1L) %/% 10000L)
  predicted <- do.call(rbind, lapply(parts, function(at) predict_ridges(ridges, features_of(at))))
  left_out <- left_out_predictions(ridges, features, scores, known$weights, known$groups)
  predicted[fitted, ] <- left_out
  list(
    taught = taught, rows = rows, evidence = ridges$evidence,
    probabilities = calibration(left_out, target, known$weights, ordinal)(predicted)
  )
}

# Some rows of one side, robustly scaled and filled.
teacher_side <- function(x, rows, weights) learn_scaling(table_rows(x, rows), weights, "robust")$x

# The teacher has few parameters for each column, and so needs only so many rows, of every class.
teacher_rows <- function(y, columns) {
  by_class <- order(as.integer(y), method = "radix")
  sort(by_class[spread_over(length(y), if (columns > spectrum_rows) spectrum_rows else 4000)])
}

# A function from rows to the features of the three kernels. The Gaussian one is exact at its
# landmarks, and so for as many labelled rows.
kernel_features <- function(sides, fitted) {
  rows_of <- function(side, rows) table_rows(sides[[side]], rows)
  landmarks <- fitted[spread_over(length(fitted), 160)]
  points <- t(core_matrix(rows_of(2, landmarks)))
  model <- new_model(points, seq_along(landmarks), "euclidean", list(matrix(1, 1, nrow(points))))
  similarities <- function(rows) {
    exp(core_distances(model, rows_of(2, rows), 1L) / (-2 * nrow(points)))
  }
  axes <- leading_eigen(similarities(landmarks))
  kept <- axes$values > 1e-6 * axes$values[1]
  whitening <- scale_columns(axes$vectors[, kept, drop = FALSE], 1 / sqrt(axes$values[kept]))
  function(rows) {
    gaussian <- core_project(as_table(similarities(rows)), whitening)
    list(core_matrix(rows_of(1, rows)), core_matrix(rows_of(2, rows)), gaussian)
  }
}

#' From the teacher's scores to probabilities, by a softmax or a cumulative logit with one slope
#' @param scores A numeric matrix of left-out predictions: of the rank, or of each class with rows.
#' @param target A numeric matrix of the classes' shares.
#' @param weights A numeric vector.
#' @param ordinal A flag.
#' @return A function of such scores.
#' @noRd
calibration <- function(scores, target, weights, ordinal) {
  seen <- which(colSums(target) > 0)
  # Half a row in all, so that separable classes give a finite slope.
  smoothing <- 0.5 / (sum(weights) + 1)
  shares <- (1 - smoothing) * target[, seen] + smoothing / length(seen)
  goal <- if (ordinal) cumulative(shares)[, -length(seen), drop = FALSE] else shares
  centre <- mean(scores)
  inputs <- function(s) if (ordinal) matrix(centre - s, nrow(s), ncol(goal)) else s
  chances <- function(parameters, inputs) {
    logits <- parameters[1] * inputs + rep(parameters[-1], each = nrow(inputs))
    odds <- if (!ordinal) exp(logits + row_minima(-logits))
    if (ordinal) stats::plogis(logits) else odds / rowSums(odds)
  }
  own <- inputs(scores)
  loss <- function(parameters) {
    p <- chances(parameters, own)
    -sum(weights * (goal * log(p + 1e-300) + ordinal * (1 - goal) * log(1 - p + 1e-300)))
  }
  gradient <- function(parameters) {
    errors <- weights * (chances(parameters, own) - goal)
    c(sum(errors * own), colSums(errors))
  }
  # Without a signal, a left-out prediction leans away from its row's class. A negative slope would
  # turn that into the label.
  first <- c(1, numeric(ncol(goal)))
  lower <- c(0, rep(-Inf, ncol(goal)))
  best <- stats::optim(first, loss, gradient, method = "L-BFGS-B", lower = lower)$par
  function(scores) {
    p <- chances(best, inputs(scores))
    if (ordinal) p <- pmax(cbind(p, 1) - cbind(0, p), 0)
    `[<-`(matrix(0, nrow(p), ncol(target)), , seen, p)
  }
}

# The encoded data that the student learns from. A labelled row keeps part of its own label.
distilled_data <- function(distilled, transfer) {
  taught <- distilled$taught
  taught$memo <- NULL
  labels <- target_matrix(taught$y)
  rows <- distilled$rows
  share <- ifelse(is.na(taught$y[rows]), 1, transfer$weight)
  labels[is.na(labels)] <- 0
  labels[rows, ] <- (1 - share) * labels[rows, ] + share * distilled$probabilities
  # A margin rule pays for every class that has a share of a row.
  labels[labels < 0.01 / ncol(labels)] <- 0
  taught$y <- soft_factor(t(labels / rowSums(labels)), levels(taught$y), is.ordered(taught$y))
  taught
}
