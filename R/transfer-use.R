# How a transferred metric enters the model.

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

#' Train with a transfer, or without if there is no teacher
#' @inheritParams train_model
#' @inheritParams transferred_omega
#' @noRd
train_with <- function(training, spec, transfer, teacher) {
  if (is.null(teacher)) {
    return(train_model(training, spec))
  }
  use <- if (transfer$name == "none") "none" else transfer$use %||% transfer_uses(spec)[1]
  if (use == "extended" && (is_local(spec) || goes_on_learning(spec))) use <- "start"
  omega <- transferred_omega(transfer, teacher)
  trained <- switch(use,
    none = if (is_global_matrix(spec)) teacher$plain else train_model(training, spec),
    basis = train_in_basis(training, spec, omega),
    train_model(training, spec, taught_start(training$start, omega, use, teacher, spec))
  )
  replace(trained, c("training", "privileged"), list(training, list(use = use)))
}

taught_start <- function(start, omega, use, teacher, spec) {
  if (spec$rule$learns_size) omega <- omega * sqrt(sum(teacher$omega^2))
  if (spec$metric$diagonal) omega <- rbind(sqrt(colSums(omega^2)))
  replace(start, c("omega", "frozen"), list(list(omega), use == "extended"))
}

# Trains on the rows' coordinates under a metric, and folds the map back into the model.
train_in_basis <- function(training, spec, omega) {
  map <- principal_map(omega)
  lengths <- colSums(map^2)
  map <- map[, lengths > 1e-10 * lengths[1], drop = FALSE]
  axes <- training$spectrum
  map <- map / sqrt(sum(axes$values * crossprod(axes$vectors, map)^2) / ncol(map))
  start <- training$start
  images <- new_start(crossprod(map, start$prototypes), start$class)
  mapped <- mapped_training(training, map)
  fold_back(train_model(mapped, spec, images), map, start$prototypes, images$prototypes, spec)
}

# All local metrics are divided by one number, since a number each would change the winners.
fold_back <- function(trained, map, start, images, spec) {
  model <- trained$model
  omega <- lapply(model$omega, function(o) tcrossprod(metric_of(model)$dense(o), map))
  trace <- if (spec$rule$learns_size) 1 else mean(vapply(omega, function(o) sum(o^2), 1))
  trained$model[c("prototypes", "form", "omega")] <- list(
    start + map %*% ((model$prototypes - images) / colSums(map^2)), "matrix",
    lapply(omega, `/`, sqrt(trace))
  )
  # The penalty was measured in the basis, which is gone: a continued fit is held near this one.
  variance <- trained$resume$gaussian_variance
  trained$resume[c("anchor", "gaussian_variance", "shape")] <- list(
    anchor_at(trained$model), optional(`/`, variance, trace), NULL
  )
  trained
}
