# The candidates of a search. Each is a named list of model arguments.

tuning_candidates <- function(raw, arguments, grid) {
  if (is.null(grid)) {
    return(default_candidates(raw, arguments))
  }
  candidates <- grid_candidates(grid)
  twice <- intersect(names(grid), names(arguments))
  if (length(twice)) abort("argument", ticked(twice), " is both in `grid` and an argument.")
  design <- quietly(learn_design(raw$ordinary, raw$frame, raw$env))
  for (candidate in candidates) model_spec(c(candidate, arguments), raw, design)
  candidates
}

# The groups that a search's splits and its grid's transfers name.
search_groups <- function(search) {
  transfers <- if (is.list(search$grid)) search$grid$transfer
  do.call(c, lapply(c(list(search$splits, transfers), transfers), grouping_of))
}

grid_candidates <- function(grid) {
  if (!is.list(grid) || !length(grid) || !all(lengths(grid) > 0)) {
    refuse_argument("grid", "a data frame, or a named list of values", grid)
  }
  check_known(grid, setdiff(model_arguments, "start"))
  grid <- lapply(if (is.data.frame(grid)) grid else crossed(grid), function(values) {
    if (is.factor(values)) as.character(values) else values
  })
  is_default <- function(value) is.null(value) || (is.atomic(value) && all(is.na(value)))
  lapply(seq_along(grid[[1]]), function(i) Filter(Negate(is_default), lapply(grid, `[[`, i)))
}

crossed <- function(grid) {
  grid <- lapply(grid, function(values) {
    if (is.list(values) && is.object(values)) list(values) else values
  })
  Map(`[`, grid, expand.grid(lapply(grid, seq_along)))
}

# Simpler models come first, and so win ties.
default_grid <- function() {
  block <- function(...) expand.grid(..., stringsAsFactors = FALSE)
  rbind(
    block(method = "gmlvq", penalty = c(100, 30, 3), prototypes = 1, rank = NA),
    block(method = "gmlvq", penalty = 30, prototypes = c(1, 3), rank = 2),
    block(method = "gmlvq", penalty = c(100, 10), prototypes = c(2, 4, 8, 16), rank = NA),
    block(method = "lgmlvq", penalty = c(100, 30, 3), prototypes = 1, rank = NA),
    block(method = "lgmlvq", penalty = c(100, 10), prototypes = c(2, 4, 8), rank = NA)
  )
}

default_candidates <- function(raw, arguments) {
  design <- quietly(learn_design(raw$ordinary, raw$frame, raw$env))
  spec <- model_spec(arguments, raw, design)
  columns <- length(design$columns)
  grid <- default_grid()
  grid <- grid[is_affordable(grid, raw$y, columns), ]
  fixed <- c(
    names(arguments), setdiff(c("rank", "penalty"), c(spec$metric$honours, spec$rule$honours)),
    if (!is.null(arguments$start)) "prototypes",
    if (identical(spec$transfer$use, "basis")) "method"
  )
  grid <- unique(grid[setdiff(names(grid), fixed)])
  if (length(grid)) grid_candidates(grid) else list(list())
}

# A prototype should have a few rows of its own, and local metrics should not take minutes.
is_affordable <- function(grid, y, columns) {
  counts <- tabulate(y)[observed_classes(y)]
  size <- min(columns, length(y))
  metrics <- ifelse(grid$method == "lgmlvq", grid$prototypes * length(counts), 1)
  supported <- grid$prototypes <= max(1, mean(counts) / 5)
  work <- metrics * size * (size * (length(y) + 400) + as.double(size) * columns / 20)
  supported & (is.na(grid$rank) | grid$rank < columns) & (metrics == 1 | work <= 1.5e9)
}

candidate_table <- function(candidates) {
  names <- unique(unlist(lapply(candidates, names)))
  cell <- function(value) {
    if (is.atomic(value) && length(value) == 1) value else setting_label(value)
  }
  columns <- lapply(names, function(name) {
    unlist(lapply(candidates, function(one) cell(one[[name]] %||% NA)))
  })
  new_frame(stats::setNames(columns, names), length(candidates))
}

setting_label <- function(value) {
  values <- unlist(Filter(is.atomic, as.list(unclass(value))))
  paste(names(values), values, collapse = ", ")
}
