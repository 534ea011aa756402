# The prototypes that a user gives to begin with.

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
