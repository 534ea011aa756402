# Where training starts. A model is a list of
#   prototypes  a matrix on the standardised columns that vary, one prototype a column
#   class       each prototype's level, in rising order
#   form        "matrix", "band", "diagonal" or "euclidean"
#   omega       a list of the metrics' parameters, as the core lays them out
#   metric      each prototype's place in that list

# The prototypes, and their metrics only if they continue from a fit.
starting_model <- function(sample, settings) {
  start <- settings$start
  if (!is.null(start$model)) {
    return(start$model)
  }
  model <- if (is.null(start)) {
    class_centres(sample, settings$prototypes)
  } else {
    list(prototypes = t(core_matrix(standardise(start$x, sample$scaler))), class = start$class)
  }
  model$form <- settings$form
  model$metric <- switch(settings$local,
    none = rep(1L, length(model$class)),
    class = match(model$class, unique(model$class)),
    prototype = seq_along(model$class)
  )
  model
}

class_centres <- function(sample, counts) {
  seen <- observed_classes(sample$y)
  if (all(counts[seen] == 1)) {
    return(list(prototypes = sample$means[, seen, drop = FALSE], class = seen))
  }
  cluster <- function(rows, count) {
    # A start needs no more rows than this.
    rows <- rows[spread_over(length(rows), max(2000, 50 * count))]
    core_kmeans(table_rows(sample$x, rows), sample$case_weights[rows], count)
  }
  centres <- Map(cluster, split(seq_along(sample$y), sample$y)[seen], counts[seen])
  list(prototypes = do.call(cbind, centres), class = rep(seen, vapply(centres, ncol, 1L)))
}

# A metric tied to the columns starts as the Euclidean one.
column_start <- function(settings, columns) {
  half <- settings$band %||% 0
  omega <- matrix(0, 2 * half + 1, columns)
  omega[half + 1, ] <- if (settings$form == "euclidean") 1 else 1 / sqrt(columns)
  omega
}

# A matrix metric in the coordinates of `axes`. At limited rank it takes the leading discriminant
# directions and then principal ones, which no order of the columns changes.
matrix_start <- function(sample, axes, rank) {
  size <- length(axes$values)
  rank <- min(rank, size)
  if (rank == size) {
    return(diag(1 / sqrt(size), size))
  }
  seen <- observed_classes(sample$y)
  whitening <- 1 / sqrt(axes$values + 0.1 * mean(axes$values))
  means <- whitening * crossprod(axes$vectors, sample$means[, seen, drop = FALSE])
  between <- factor_spectrum(
    scale_columns(means, sqrt(class_totals(sample$y, sample$case_weights)[seen]))
  )
  directions <- cbind(whitening * between$vectors, diag(1, size, rank))
  t(qr.Q(qr(directions))[, seq_len(rank), drop = FALSE]) / sqrt(rank)
}

# A fit to continue from lends the arguments that are not given, and fixes those that shape it.
with_start_options <- function(options) {
  start <- options$start
  if (is.null(start)) {
    return(options)
  }
  if (!inherits(start, "lvq")) {
    if (!is.null(options$prototypes)) {
      abort("argument", "`prototypes` cannot be used with `start`, which has its own.")
    }
    return(options)
  }
  before <- validate_fit(start)$settings$options
  shape <- list(method = start$settings$method, prototypes = 1, scale = TRUE)
  shape[names(before)] <- before
  for (name in intersect(c("method", "prototypes", "rank", "band", "scale"), names(options))) {
    if (!isTRUE(all.equal(options[[name]], shape[[name]]))) {
      abort("argument", ticked(name), " cannot change when a fit is continued from `start`.")
    }
  }
  if (!is.null(options$control)) options$control <- continued_control(options$control, start)
  c(options, before[setdiff(names(before), c(names(options), "prototypes"))])
}

# A new control keeps what defined the cost, unless it says otherwise.
continued_control <- function(control, start) {
  control <- read_control(control)
  if (!is.null(control$local) && control$local != start$settings$local) {
    abort("argument", "`local` cannot change when a fit is continued from `start`.")
  }
  for (name in c("local", "activation", "slope", "kernel", "log_det")) {
    control[name] <- list(control[[name]] %||% start$settings$control[[name]])
  }
  control
}

# Puts the response in the levels of the fit that is continued.
continue_task <- function(task, fit) {
  now <- term_keys(task$ordinary$terms)
  before <- term_keys(fit$design$terms)
  differing <- gsub("\r", ":", c(setdiff(now, before), setdiff(before, now)))
  if (length(differing)) {
    abort(
      "argument", "`start` was fitted on other predictors. These differ: ", ticked(differing), "."
    )
  }
  codes <- match_labels(task$y, fit$response$levels)
  new <- !codes %in% fit$model$class
  if (any(new)) {
    abort("argument", "`start` has no prototype for the class ", quoted(unique(task$y[new])), ".")
  }
  task$y <- new_factor(codes, fit$response$levels, fit$response$ordered)
  task
}

#' @param start `NULL`, a fit, or a data frame or matrix of prototypes.
#' @param design A list from `learn_design()`.
#' @param y A factor: the response.
#' @noRd
read_start <- function(start, design, y) {
  if (is.null(start)) {
    return(NULL)
  }
  if (inherits(start, "lvq")) {
    # A basis folded into a diagonal or Euclidean method left a metric that the method cannot train.
    folded <- start$model$form == "matrix" && method_table[[start$settings$method]]$form != "matrix"
    fixed <- folded || identical(start$privileged$use, "extended")
    return(list(model = start$model, scaler = start$scaler, fixed = fixed, link = start$link))
  }
  class <- start_classes(start, y)
  in_columns <- is.data.frame(start) && all(design$columns %in% names(start))
  if (in_columns) {
    design <- list(
      variables = design$columns, needs = design$columns, columns = design$columns, unnamed = FALSE
    )
  }
  list(x = table_rows(read_newdata(start, design), order(class)), class = sort(class))
}

start_classes <- function(start, y) {
  labels <- if (is.data.frame(start)) start[[".class"]] else if (is.matrix(start)) rownames(start)
  if (is.null(labels)) {
    wanted <- "a fit, a data frame with a `.class` column, or a matrix with classes as row names"
    refuse_argument("start", wanted, start)
  }
  class <- match(as.character(labels), levels(y))
  seen <- observed_classes(y)
  if (!setequal(class, seen)) {
    abort(
      "argument", "`start` must have prototypes for exactly the classes that have rows: ",
      quoted(levels(y)[seen]), "."
    )
  }
  class
}
