# Distillation: a teacher that sees both sides gives each row its classes' probabilities, and the
# model learns those. It also labels the rows that have privileged values and no response.

#' @rdname transfer_auto
#' @export
transfer_distil <- function(weight = 0.5) new_transfer("distil", weight = weight)

#' @param encoded Encoded data.
#' @param ordinal A flag.
#' @return `NULL` if the privileged columns cannot teach. Otherwise the teacher: a list with its
#'   `evidence`, as in `fit_ridges()`, and all that `teacher_probabilities()` needs. The rows that
#'   it `fitted`, by their numbers, have the scores that it would give had they been `left_out`.
#' @noRd
distillation <- function(encoded, ordinal) {
  labelled <- quietly(usable_privileged_rows(encoded))
  if (is.null(labelled)) {
    return(NULL)
  }
  all <- with_unlabelled(encoded)
  all <- data_rows(all, observed_rows(all$privileged_x))
  columns <- compact_columns(all)
  all$x <- table_columns(all$x, columns)
  scaled <- lapply(all[c("x", "privileged_x")], function(x) {
    learn_scaling(list(x = x, weights = all$weights), "robust")
  })
  known <- data_rows(encoded, labelled)
  sample <- teacher_sample(known, n_columns(scaled[[1]]$data$x) + n_columns(scaled[[2]]$data$x))
  fitted <- sample$rows
  known <- replace(data_rows(known, fitted), "weights", list(sample$weights))
  sides <- lapply(scaled, function(side) table_rows(side$data$x, fitted))
  kernel <- gaussian_kernel(sides[[2]])
  target <- target_matrix(known$y)
  scores <- if (ordinal) target %*% seq_len(ncol(target)) else target[, colSums(target) > 0]
  features <- kernel_features(sides, kernel)
  ridges <- fit_ridges(features, scores, known$weights)
  left_out <- left_out_predictions(ridges, features, scores, known$weights, known$groups)
  ridges$mixtures <- lapply(ridges$mixtures, `[`, c("kernels", "posterior", "coefficients"))
  list(
    evidence = ridges$evidence, scalers = lapply(scaled, `[[`, "scaler"), kernel = kernel,
    columns = columns, ridges = ridges, fitted = known$row, left_out = left_out,
    calibrated = calibration(left_out, target, known$weights, ordinal),
    testing = testing_model(encoded, labelled)
  )
}

# For encoded rows that have privileged values.
teacher_probabilities <- function(teacher, encoded) {
  chances <- testing_chances(teacher$testing, encoded$x)
  encoded$x <- table_columns(encoded$x, teacher$columns)
  batches <- split(seq_along(encoded$row), (seq_along(encoded$row) - 1L) %/% limits$labelling_rows)
  scores <- do.call(rbind, lapply(batches, function(at) {
    sides <- Map(standardise, data_rows(encoded, at)[c("x", "privileged_x")], teacher$scalers)
    predict_ridges(teacher$ridges, kernel_features(sides, teacher$kernel))
  }))
  at <- match(encoded$row, teacher$fitted)
  scores[!is.na(at), ] <- teacher$left_out[at[!is.na(at)], ]
  probabilities <- teacher$calibrated(scores)
  # Those are right for rows that were chosen for a test as its own were. Without a response, a row
  # cannot have been chosen by its class.
  others <- if (!is.null(teacher$testing)) which(is.na(encoded$y))
  if (length(others)) probabilities[others, ] <- proportions(probabilities / chances, 1)[others, ]
  probabilities
}

# A sample in which each class has its share.
teacher_sample <- function(known, columns) {
  by_class <- order(as.integer(known$y), method = "radix")
  most <- if (columns > limits$spectrum_size) limits$spectrum_size else limits$teacher_rows
  sample <- weighted_sample(known$weights[by_class], most)
  rows <- by_class[sample$rows]
  list(rows = sort(rows), weights = sample$weights[order(rows)])
}

# A Gaussian kernel as features. It is exact at its landmarks, and so for as many labelled rows.
gaussian_kernel <- function(x) {
  landmarks <- table_rows(x, spread_over(n_rows(x), limits$teacher_landmarks))
  model <- euclidean_model(t(core_matrix(landmarks)))
  axes <- leading_eigen(similarities(landmarks, model))
  kept <- axes$values > 1e-6 * axes$values[1]
  whitening <- scale_columns(axes$vectors[, kept, drop = FALSE], 1 / sqrt(axes$values[kept]))
  list(model = model, whitening = whitening)
}

similarities <- function(x, model) exp(core_distances(model, x, 1L) / (-2 * n_columns(x)))

# The features of the three kernels, from both sides' standardised tables.
kernel_features <- function(sides, kernel) {
  gaussian <- core_project(as_table(similarities(sides[[2]], kernel$model)), kernel$whitening)
  list(core_matrix(sides[[1]]), core_matrix(sides[[2]]), gaussian)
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
    if (ordinal) stats::plogis(logits) else softmax(logits)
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

# What the student learns from. A labelled row keeps 1 - `weight` of its own label.
distilled_data <- function(data, teacher, weight) {
  labels <- target_matrix(data$y)
  labels[is.na(labels)] <- 0
  rows <- observed_rows(data$privileged_x)
  if (length(rows)) {
    share <- ifelse(is.na(data$y[rows]), 1, weight)
    probabilities <- teacher_probabilities(teacher, data_rows(data, rows))
    labels[rows, ] <- (1 - share) * labels[rows, ] + share * probabilities
  }
  # A margin rule pays for every class that has a share of a row.
  labels[labels < 0.01 / ncol(labels)] <- 0
  data$y <- soft_factor(t(labels / rowSums(labels)), levels(data$y), is.ordered(data$y))
  data
}

# The student has training data of its own.
distil_lesson <- function(transfer, teachers, spec) {
  all <- transform_rows(teachers$encoded, with_unlabelled)
  relabelled <- transform_rows(all, distilled_data, teachers$distillation, transfer$weight)
  new_lesson(prepare_training(relabelled, spec), record = list(
    use = "targets", weight = transfer$weight,
    unlabelled = reduce_rows(all, count_unlabelled, label = "Counting")
  ))
}

count_unlabelled <- function(encoded) sum(is.na(encoded$y))

register_transfer(
  "distil", transfer_distil, list(weight = check_fraction),
  obstacle = function(transfer, spec) {
    if (!takes_soft_targets(spec)) {
      paste0("it needs a cost function, and \"", spec$method, "\" has none")
    }
  },
  teacher = "distillation", lesson = distil_lesson, unlabelled = TRUE,
  # A fit does not keep its teacher, which must give its targets again.
  resume = function(record) if (record$use == "targets") transfer_distil(record$weight)
)
