# What the transfers share that give the model a metric, and how that metric enters the model.

#' @inheritParams register_transfer
#' @param omega A function of a `metric_teacher()` and the transfer: the map of the new metric, in
#'   the teacher's axes.
#' @noRd
register_metric_transfer <- function(name, make, omega, checks, obstacle = function(...) NULL) {
  register_transfer(
    name, make, c(checks, use = function(...) check_choice(..., c("extended", "basis"))),
    obstacle = function(...) metric_obstacle(...) %||% obstacle(...), teacher = "metric",
    needs_matrix = TRUE,
    lesson = function(transfer, teachers, spec) {
      metric_lesson(omega(teachers$metric, transfer), transfer$use, teachers, spec)
    }
  )
}

metric_obstacle <- function(transfer, spec) {
  uses <- transfer_uses(spec)
  if (!length(uses)) {
    paste0(
      "the \"", spec$metric$name,
      "\" metric of this model cannot take a full one. That is so with ",
      "a `band`, with `diagonal = TRUE`, and for some with `curves`. Use ",
      "`transfer = \"distil\"` or `\"none\"`"
    )
  } else if (!is.null(transfer$use) && !transfer$use %in% uses) {
    paste0("\"", spec$method, "\" needs `use = \"", uses, "\"`")
  }
}

metric_lesson <- function(omega, use, teachers, spec) {
  teacher <- teachers$metric
  # Privileged rows that are all alike on the ordinary side leave nothing to transfer.
  if (!isTRUE(sum(omega^2) > 0)) omega <- teacher$omega
  omega <- unit_trace(on_columns(omega, teacher$axes$vectors))
  if ((use %||% transfer_uses(spec)[1]) == "basis") {
    return(basis_lesson(omega, teachers$training, spec))
  }
  # Any other model could not keep the metric fixed, and starts from it.
  frozen <- is_global_matrix(spec) && !spec$sparse && !spec$rule$learns_size
  if (spec$rule$learns_size) omega <- omega * sqrt(sum(teacher$omega^2))
  if (spec$metric$diagonal) omega <- rbind(sqrt(colSums(omega^2)))
  start <- replace(teachers$training$start, c("omega", "frozen"), list(list(omega), frozen))
  new_lesson(teachers$training, start, record = list(use = if (frozen) "extended" else "start"))
}

# Trains on the rows' coordinates under a metric, and folds the map back into the model.
basis_lesson <- function(omega, training, spec) {
  map <- principal_map(omega)
  lengths <- colSums(map^2)
  map <- map[, lengths > 1e-10 * lengths[1], drop = FALSE]
  axes <- training$spectrum
  map <- map / sqrt(sum(axes$values * crossprod(axes$vectors, map)^2) / ncol(map))
  start <- training$start
  images <- new_start(crossprod(map, start$prototypes), start$class)
  finish <- function(learnt) {
    learnt$training <- training
    fold_back(learnt, map, start$prototypes, images$prototypes, spec)
  }
  new_lesson(mapped_training(training, map), images, finish, list(use = "basis"))
}

# All local metrics are divided by one number, since a number each would change the winners.
fold_back <- function(learnt, map, start, images, spec) {
  model <- learnt$model
  omega <- lapply(model$omega, function(o) tcrossprod(metric_of(model)$dense(o), map))
  trace <- if (spec$rule$learns_size) 1 else mean(vapply(omega, function(o) sum(o^2), 1))
  learnt$model[c("prototypes", "form", "omega")] <- list(
    start + map %*% ((model$prototypes - images) / colSums(map^2)), "matrix",
    lapply(omega, `/`, sqrt(trace))
  )
  # The penalty was measured in the basis, which is gone: a continued fit is held near this one.
  variance <- learnt$resume$gaussian_variance
  learnt$resume[c("anchor", "gaussian_variance", "shape")] <- list(
    anchor_at(learnt$model), optional(`/`, variance, trace), NULL
  )
  learnt
}
