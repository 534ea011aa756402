# Missing values: where they are, and how they are imputed.

# Rows without one observed value.
blank_rows <- function(x, columns = seq_len(n_columns(x))) {
  if (!x$has_missing) {
    return(integer())
  }
  which(core_missing_by_row(table_columns(x, columns)) == length(columns))
}

observed_rows <- function(x) which(!replace(logical(n_rows(x)), blank_rows(x), TRUE))

# A low-rank covariance, LL' + noise I, under which a missing value gets its conditional mean.
imputation_model <- function(spectrum, rows) {
  columns <- nrow(spectrum$vectors)
  kept <- seq_len(min(limits$imputation_rank, columns - 1, rows - 1, length(spectrum$values)))
  total <- spectrum$total
  noise <- max(0, total - sum(spectrum$values[kept])) / (columns - length(kept)) +
    1e-6 * total / columns
  lengths <- sqrt(pmax(spectrum$values[kept] - noise, 0))
  list(loadings = scale_columns(spectrum$vectors[, kept, drop = FALSE], lengths), noise = noise)
}

# The same for some standardised data. Sparse columns take no part, and have loadings of zero.
learn_imputation <- function(data) {
  dense <- which(!are_in_cells(data$x))
  model <- list(loadings = matrix(0, 0, 0), noise = 1)
  if (length(dense)) {
    own <- transform_table(data, table_columns, dense)
    spectrum <- learn_moments(own, FALSE, "leading", limits$imputation_rank)$spectrum
    model <- imputation_model(spectrum, total_weight(data))
  }
  loadings <- matrix(0, n_columns(data$x), ncol(model$loadings))
  loadings[dense, ] <- model$loadings
  list(loadings = loadings, noise = model$noise)
}

# `model` may be NULL, or have no components. A missing value then gets the mean.
impute <- function(x, model) {
  loadings <- if (length(model$loadings)) model$loadings else matrix(0, n_columns(x), 1)
  with_dense_values(x, function(dense, at) {
    core_impute(dense, loadings[at, , drop = FALSE], model$noise %||% 1)
  })
}
