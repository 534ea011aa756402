# The steps that all transfers share: a model of each side before, and the use of the new metric
# after. A teacher holds what a transfer reads, in the coordinates of the training axes:
#   z        the ordinary rows           omega    the ordinary model's map
#   rows     which have privileged data  t        their coordinates under the privileged model,
#                                                 scaled to the same mean distance as under omega

# The global matrix model that stands in for the method while the metric is learnt.
matrix_twin <- function(settings) {
  if (settings$form != "matrix") settings$control["learn_rate"] <- list(NULL)
  replace(settings, c("form", "local"), list("matrix", "none"))
}

is_own_twin <- function(settings) settings$form == "matrix" && settings$local == "none"

#' @param problem A list from `new_problem()`.
#' @param sample A list from `prepare_sample()`.
#' @param settings A list from `model_settings()`.
#' @return A teacher, or `NULL` with a warning if the privileged columns cannot teach.
#' @noRd
learn_teacher <- function(problem, sample, settings) {
  rows <- teaching_rows(problem)
  if (is.null(rows)) {
    return(NULL)
  }
  hidden <- problem_rows(problem, rows)
  hidden$x <- hidden$privileged
  twin <- matrix_twin(settings)
  hidden_settings <- replace(twin, c("scale", "exclude", "start"), list(TRUE, NULL, NULL))
  hidden_sample <- prepare_sample(hidden, hidden_settings)
  hidden_model <- train_model(hidden_sample, hidden_settings)$model
  plain <- train_model(sample, twin)
  axes <- training_axes(sample)
  teacher <- list(
    plain = plain, hidden = list(model = hidden_model, scaler = hidden_sample$scaler),
    axes = axes, z = core_project(sample$x, axes$vectors),
    omega = plain$model$omega[[1]] %*% axes$vectors, rows = rows,
    weights = sample$case_weights, y = sample$y, ordinal = settings$rule$ordinal
  )
  teacher$t <- matched_scale(core_project(hidden_sample$x, t(hidden_model$omega[[1]])), teacher)
  teacher
}

# The rows that have privileged values, or NULL with a warning if they cannot teach.
teaching_rows <- function(problem) {
  rows <- filled_rows(problem$privileged)
  hidden <- problem_rows(problem, rows)
  obstacle <- if (length(rows) < 6) {
    paste("too few rows have them, only", length(rows))
  } else if (length(observed_classes(hidden$y)) < 2) {
    "only one class has them"
  } else if (!any(core_summary(hidden$privileged, hidden$weights)$deviation > 0)) {
    "they are constant"
  }
  if (is.null(obstacle)) {
    return(rows)
  }
  warn("privileged", "The model is fitted without the privileged columns: ", obstacle, ".")
  NULL
}

centred <- function(rows, weights) {
  means <- drop(crossprod(weights, rows)) / sum(weights)
  core_matrix(rescale_table(as_table(rows), means, rep(1, ncol(rows))))
}

# The ordinary rows that have privileged data, centred, and their weights.
taught_rows <- function(teacher) {
  weights <- teacher$weights[teacher$rows]
  z <- if (length(weights) < nrow(teacher$z)) teacher$z[teacher$rows, , drop = FALSE] else teacher$z
  list(z = centred(z, weights), weights = weights)
}

mapped <- function(rows, omega) core_project(as_table(rows), t(omega))

matched_scale <- function(coordinates, teacher) {
  taught <- taught_rows(teacher)
  coordinates <- centred(coordinates, taught$weights)
  moment <- function(rows) core_second_moment(as_table(rows), taught$weights)
  ordinary <- sum(moment(taught$z) * crossprod(teacher$omega))
  coordinates * sqrt(ordinary / max(sum(diag(moment(coordinates))), 1e-300))
}

#' The map U of a transferred metric, on the standardised columns, at trace 1
#' @param transfer A list of class `lvq_transfer`.
#' @param teacher A list from `learn_teacher()`.
#' @noRd
transferred_omega <- function(transfer, teacher) {
  omega <- switch(transfer$name,
    none = teacher$omega,
    fusion = fusion_omega(teacher, transfer),
    itml = itml_omega(teacher, transfer),
    regression = regression_omega(teacher, transfer)
  )
  # Privileged rows that are all alike on the ordinary side leave nothing to transfer.
  if (!isTRUE(sum(omega^2) > 0)) omega <- teacher$omega
  unit_trace(on_columns(omega, teacher$axes$vectors))
}

# The map of the nearest metric of this rank to a symmetric one.
metric_root <- function(metric, rank) {
  found <- eigen(metric, symmetric = TRUE)
  kept <- seq_len(rank)
  t(found$vectors[, kept, drop = FALSE]) * sqrt(pmax(found$values[kept], 0))
}

#' Train with a transfer, or without if there is no teacher
#' @inheritParams learn_teacher
#' @inheritParams transferred_omega
#' @noRd
train_with <- function(sample, settings, transfer, teacher) {
  if (is.null(teacher)) {
    return(train_model(sample, settings))
  }
  own_twin <- is_own_twin(settings)
  use <- if (transfer$name == "none") "none" else transfer$use %||% transfer_uses(settings)[1]
  if (use == "extended" && !own_twin) use <- "start"
  omega <- transferred_omega(transfer, teacher)
  trained <- switch(use,
    none = if (own_twin) teacher$plain else train_model(sample, settings),
    basis = train_in_basis(sample, settings, omega),
    train_model(sample, settings, omega, fixed = use == "extended")
  )
  trained$privileged <- list(
    transfer = transfer$name, use = use, rows = length(teacher$rows),
    before = teacher$plain$model, hidden = teacher$hidden
  )
  trained
}

# Trains on the rows' coordinates under a metric, and folds the map back into the model.
train_in_basis <- function(sample, settings, omega) {
  map <- principal_map(omega)
  lengths <- colSums(map^2)
  map <- map[, lengths > 1e-10 * lengths[1], drop = FALSE]
  z <- core_project(sample$x, map)
  stretch <- 1 / sqrt(sum(sample$case_weights * z^2) / (sum(sample$case_weights) * ncol(z)))
  map <- stretch * map
  inner <- new_sample(as_table(stretch * z), sample$y, sample$case_weights, settings)
  inner$scaler <- list(
    center = numeric(ncol(z)), scale = rep(1, ncol(z)), active = seq_len(ncol(z))
  )
  start <- starting_model(sample, settings)
  images <- crossprod(map, start$prototypes)
  settings$start <- list(x = c(as_table(t(images)), gaps = FALSE), class = start$class)
  trained <- train_model(inner, settings)
  trained$model <- fold_back(trained$model, map, start$prototypes, images)
  trained
}

# Local metrics share one factor here, since a factor each would change the winners.
fold_back <- function(model, map, start, images) {
  omega <- lapply(model$omega, function(o) tcrossprod(dense_omega(o, model$form), map))
  trace <- mean(vapply(omega, function(o) sum(o^2), 1))
  model$omega <- lapply(omega, `/`, sqrt(trace))
  model$prototypes <- start + map %*% ((model$prototypes - images) / colSums(map^2))
  model$form <- "matrix"
  model
}

# What a fit remembers of its privileged columns.
privileged_record <- function(learnt, choice, job, start) {
  if (inherits(start, "lvq")) {
    return(start$privileged)
  }
  if (is.null(job$hidden_terms)) {
    return(NULL)
  }
  done <- learnt$privileged
  record <- list(
    terms = job$hidden_terms, asked = job$settings$transfer$name,
    transfer = done$transfer %||% "none", use = done$use %||% "none", rows = done$rows %||% 0L,
    choice = choice$table, chosen = choice$label
  )
  if (!is.null(done)) {
    record$relevances <- list(
      before = column_relevances(done$before, learnt$sample$scaler, job$design),
      privileged = column_relevances(done$hidden$model, done$hidden$scaler, job$hidden_design)
    )
  }
  record
}
