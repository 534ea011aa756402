# What the `start` argument means for the spec: prototypes to begin with, or a fit to continue.

# The user's prototypes, as a table `x` in the original units and their rising `class`.
read_points <- function(start, design, y) {
  class <- start_classes(start, y)
  # A table from prototypes() has the encoded columns, which need no more encoding.
  names <- make.unique(c(".class", design$columns))[-1]
  if (is.data.frame(start) && all(names %in% names(start))) {
    design <- list(variables = names, needs = names, columns = names, unnamed = FALSE)
  }
  list(x = table_rows(read_newdata(start, design), order(class)), class = sort(class))
}

# A fit to continue from lends the arguments that are not given, and fixes those that shape it.
continued_arguments <- function(arguments, fit) {
  given <- Filter(Negate(is.null), arguments)
  lent <- replace(fit$spec$arguments, "method", fit$spec$method)
  shape <- utils::modifyList(list(
    scale = scale_of(fit$spec), curves = !is.null(fit$model$curves) || has_shapes(fit$model),
    flag_missing = wants_flags(lent) || has_shapes(fit$model)
  ), lent)
  if (has_counts(fit, given$prototypes)) given$prototypes <- NULL
  shaping <- c(
    "method", "prototypes", "rank", "band", "scale", "curves", "flag_missing", "monotone"
  )
  for (name in intersect(shaping, names(given))) {
    if (!isTRUE(all.equal(given[[name]], shape[[name]]))) refuse_change(name)
  }
  changed <- if (has_shapes(fit$model)) linear_settings(given[names(given) != "transfer"])
  if (isFALSE(given$interactions) && !is_additive(fit$model)) changed <- "interactions"
  if (length(changed)) refuse_change(changed[1])
  given$control <- continued_control(given$control, fit$spec)
  c(given, lent[setdiff(names(lent), names(given))])
}

has_counts <- function(fit, prototypes) {
  counts <- table(fit$response$levels[fit$model$class])
  is.numeric(prototypes) && isTRUE(all(prototypes == c(counts)[names(prototypes) %||% TRUE]))
}

refuse_change <- function(name) {
  abort("argument", ticked(name), " cannot change when a fit is continued from `start`.")
}

# A new control changes only what it names, and the settings that belong to what it replaces.
continued_control <- function(control, before) {
  lent <- unclass(before$control)
  if (is_on(lent$neural_gas)) lent$neural_gas <- min(lent$neural_gas, last_gas_range)
  if (is.null(control)) {
    return(lent)
  }
  given <- Filter(Negate(is.null), unclass(read_control(control)))
  if ((given$local %||% before$local) != before$local) refuse_change("local")
  if (isTRUE(given$diagonal %||% lent$diagonal) != isTRUE(lent$diagonal)) refuse_change("diagonal")
  dropped <- c(
    "epochs", names(given), if (identical(given$activation, "identity")) "slope",
    if ((given$solver %||% before$solver) != before$solver) {
      c("learn_rate", "batch_size", "tolerance")
    }
  )
  c(given, lent[setdiff(names(lent), dropped)])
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

# Puts the response in the levels of the fit that is continued.
continued_data <- function(raw, fit) {
  now <- term_keys(raw$ordinary$terms)
  before <- term_keys(fit$design$terms)
  differing <- gsub("\r", ":", c(setdiff(now, before), setdiff(before, now)))
  if (length(differing)) {
    abort(
      "argument", "`start` was fitted on other predictors. These differ: ", ticked(differing), "."
    )
  }
  levels <- fit$response$levels
  seen <- levels(raw$y)[observed_classes(raw$y)]
  new <- !seen %in% levels[fit$model$class]
  if (any(new)) {
    abort("argument", "`start` has no prototype for the class ", quoted(seen[new]), ".")
  }
  transform_rows(raw, with_classes, levels, fit$response$ordered)
}

with_classes <- function(raw, ...) replace(raw, "y", list(on_classes(raw$y, ...)))
