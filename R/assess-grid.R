# The candidates of a search. Each is a named list of model arguments.

tuning_candidates <- function(raw, arguments, grid) {
  design <- quietly(ordinary_design(raw))
  describe <- function(candidate) hinted_spec(c(candidate, arguments), raw, design)
  usual <- usual_sparsity(sum(raw$weights), length(design$columns))
  if (is.null(grid)) {
    return(default_candidates(raw, arguments, design, describe, usual))
  }
  candidates <- grid_candidates(grid)
  twice <- intersect(names(grid), names(arguments))
  if (length(twice)) abort("argument", ticked(twice), " is both in `grid` and an argument.")
  candidates[simplest_first(lapply(candidates, describe), usual)]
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

# Fewer metrics, then fewer prototypes, then a smaller metric, then more shrinkage. `usual` stands
# in for a default sparsity.
simplest_first <- function(specs, usual) {
  traits <- vapply(specs, function(spec) {
    c(
      match(spec$local, c("none", "class", "prototype")), sum(spec$prototypes),
      spec$metric$learnt * spec$metric$height(spec, Inf), spec$curves,
      -(spec$sparsity %||% (spec$sparse * usual)),
      -(spec$penalty %||% default_of("penalty", list(spec = spec)))
    )
  }, numeric(6))
  do.call(order, asplit(traits, 1))
}

# `sparsity` is a multiple of the usual one for the table.
default_grid <- function(one_method) {
  block <- function(method, prototypes = NA, penalty = NA, sparsity = NA, rank = NA) {
    data.frame(method, crossed(list(prototypes = prototypes, penalty = penalty)), sparsity, rank)
  }
  rbind(
    block("soft", 1), block("soft", sparsity = c(1.6, NA, 0.5)),
    block("soft", penalty = 1, sparsity = 0.1), block("lsoft"), block("lmrslvq", 1),
    # Almost without a penalty, it finds a signal in the small difference between like columns.
    block("mrslvq", 1, 0.01),
    if (one_method) block("soft", 3),
    block("grlvq", 1), block("gmlvq", 1, c(30, 3)), block("gmlvq", 1, 30, rank = 2),
    block("gmlvq", c(4, 16), 10), block("lgmlvq", 1, c(30, 3)), block("lgmlvq", c(3, 8), 10)
  )
}

# The same for a wide model, whose cost follows its prototypes.
wide_grid <- function() {
  block <- function(method, prototypes, penalty) {
    data.frame(method, crossed(list(prototypes = prototypes, penalty = penalty)), sparsity = NA)
  }
  rbind(
    block("soft", c(1, NA), c(32, 8)), block("lsoft", 1, c(32, 8, 2)), block("lsoft", NA, 8),
    block("gmlvq", 1, c(100, 20, 3)), block("lgmlvq", 1, c(30, 3))
  )
}

# A given method takes the rows of its own rule, or else of the margin rule. What the given
# arguments rule out is left out.
default_candidates <- function(raw, arguments, design, describe, usual) {
  if (identical(arguments$method, "auto")) {
    return(structure(list(list()), default = 1))
  }
  spec <- describe(list())
  columns <- length(design$columns)
  grid <- if (spec$metric$wide) wide_grid() else default_grid(!is.null(arguments$method))
  if (!is.null(arguments$method)) {
    rules <- vapply(components$method[grid$method], `[[`, "", "rule")
    grid <- grid[rules == intersect(c(method_of(spec)$rule, "margin"), rules)[1], ]
    grid$method <- spec$method
  }
  if (!spec$metric$wide) grid <- grid[is_affordable(grid, raw$y, columns), ]
  grid$sparsity <- signif(grid$sparsity * usual, 2)
  unhonoured <- c(
    rank = !spec$metric$full, penalty = spec$rule$cost == "none",
    sparsity = !is.null(arguments$method) && !spec$sparse
  )
  fixed <- c(names(arguments), names(which(unhonoured)), if (!is.null(spec$points)) "prototypes")
  grid <- unique(grid[setdiff(names(grid), fixed)])
  candidates <- if (length(grid)) grid_candidates(grid) else list(list())
  specs <- lapply(candidates, function(one) tryCatch(describe(one), lvq_error = function(e) NULL))
  usable <- lengths(specs) > 0
  with_default_fit(candidates[usable], specs[usable], spec, arguments, usual)
}

# The fit that lvq() would give always races. Its place is the attribute "default".
with_default_fit <- function(candidates, specs, spec, arguments, usual) {
  searched <- c("method", "prototypes", "penalty", "sparsity", "rank")
  is_default <- vapply(specs, function(own) identical(own[searched], spec[searched]), TRUE)
  if (!any(is_default)) {
    candidates <- c(candidates, list(if (is.null(arguments$method)) spec["method"] else list()))
    specs <- c(specs, list(spec))
    is_default <- c(is_default, TRUE)
  }
  order <- simplest_first(specs, usual)
  # A model that has tuned itself gives way only to one that is clearly better.
  if (sizes_itself(arguments)) order <- union(which(is_default), order)
  structure(candidates[order], default = match(TRUE, is_default[order]))
}

# A prototype should have a few rows of its own, and local metrics should not take minutes.
is_affordable <- function(grid, y, columns) {
  counts <- tabulate(y)[observed_classes(y)]
  size <- min(columns, length(y))
  each <- ifelse(is.na(grid$prototypes), 1, grid$prototypes)
  local <- vapply(components$method[grid$method], is_local, TRUE)
  work <- each * length(counts) * size * (size * (length(y) + 400) + as.double(size) * columns / 20)
  supported <- each <= max(1, mean(counts, na.rm = TRUE) / 5)
  supported & (is.na(grid$rank) | grid$rank < columns) & (!local | work <= limits$local_search_work)
}

candidate_table <- function(candidates) {
  names <- unique(unlist(lapply(candidates, names)))
  cell <- function(value) {
    if (is.atomic(value) && length(value) == 1) value else setting_label(value)
  }
  columns <- lapply(names, function(name) {
    unlist(lapply(unname(candidates), function(one) cell(one[[name]] %||% NA)))
  })
  new_frame(stats::setNames(columns, names), length(candidates))
}

# Each row of a `candidate_table()` in words.
candidate_labels <- function(table) {
  labels <- vapply(seq_len(nrow(table)), function(i) {
    setting_label(Filter(Negate(is.na), lapply(table, `[[`, i)))
  }, "")
  replace(sub("^method ", "", labels), !nzchar(labels), "the defaults")
}

setting_label <- function(value) {
  values <- unlist(Filter(is.atomic, as.list(unclass(value))))
  paste(names(values), values, collapse = ", ")
}
