# A map that mixes only neighbouring columns. Its parameters have one row for each diagonal.

band_height <- function(spec, span) 2 * (spec$band %||% 0) + 1

# The Euclidean metric, at trace 1.
band_start <- function(training, spec, axes) {
  omega <- matrix(0, band_height(spec), n_columns(training$x))
  omega[(nrow(omega) + 1) / 2, ] <- 1 / sqrt(ncol(omega))
  omega
}

dense_band <- function(omega) {
  size <- ncol(omega)
  check_memory(3 * size^2, "A full matrix over these columns", "Use `relevances()`")
  at <- cbind(as.vector(row(omega) + col(omega)) - (nrow(omega) + 1) / 2, as.vector(col(omega)))
  inside <- at[, 1] >= 1 & at[, 1] <= size
  `[<-`(matrix(0, size, size), at[inside, , drop = FALSE], omega[inside])
}

diagonal_parts <- function(omega) list(weights = omega[1, ]^2)

register_metric(
  "band", function(spec, model) paste0("band-limited (half-width ", spec$band, ")"), "band",
  band_start, band_height, function(height) height %% 2 == 1, dense_band, uses = NULL
)
