# The ladder of a method that sizes itself. A rung is a few settings, and a move leads from one rung
# to another.

#' @param prototypes A whole number, for each class.
#' @param local,diagonal Flags: has each class a metric? Is that a diagonal plus directions?
#' @param nu A number: the tails.
#' @param shrinkage A whole number: steps up or down from the usual penalty and sparsity.
#' @param plain A flag: is it without curves and sparsity, and nearly without a penalty? It then
#'   trains in the principal axes, where it finds the small differences between like columns.
#' @noRd
new_rung <- function(prototypes = 1, local = FALSE, diagonal = FALSE, nu = 4, shrinkage = 0,
                     plain = FALSE) {
  list(
    prototypes = prototypes, local = local, diagonal = diagonal, nu = nu, shrinkage = shrinkage,
    plain = plain
  )
}

# A fit that is continued keeps its size.
sizes_itself <- function(arguments) {
  read_method(arguments$method)$sizes_itself && !inherits(arguments$start, "lvq")
}

# The facts about a table that its ladder follows.
ladder_size <- function(raw, design) {
  list(
    rows = total_rows(raw), weight = total_weight(raw), classes = length(observed_classes(raw$y)),
    columns = length(measured_columns(design))
  )
}

first_rung <- function(arguments, table) {
  needs_matrix <- any(
    lengths(arguments[c("band", "exclude")]) > 0, is_on(as.list(arguments$control)$log_det),
    transfer_of(as_transfer(arguments$transfer %||% "auto"))$needs_matrix
  )
  new_rung(diagonal = table$columns > limits$first_matrix_columns && !needs_matrix)
}

#' The model arguments of a rung. Those that the user gave are held.
#' @param rung A list from `new_rung()`.
#' @param arguments A named list.
#' @param table A list from `ladder_size()`.
#' @param tolerance `NULL`, or a number: the fall in cost at which training stops.
#' @noRd
rung_arguments <- function(rung, arguments, table, tolerance = NULL) {
  own <- list(
    prototypes = if (is.null(arguments$start)) rung$prototypes,
    # Curves need rows to learn from, and would take most of the time.
    curves = if (rung$plain || table$columns > 2 * table$weight) FALSE
  )
  if (rung$plain) {
    own <- c(own, penalty = 0.1 * 8^rung$shrinkage, sparsity = 0, scale = TRUE)
  } else if (rung$shrinkage != 0) {
    factor <- (if (rung$shrinkage < 0) 8 else 2)^rung$shrinkage
    own$penalty <- (if (rung$diagonal) 8 else 4) * 4^rung$shrinkage
    own$sparsity <- signif(usual_sparsity(table$weight, table$columns) * factor, 2)
  }
  given <- function(settings) Filter(Negate(is.null), settings)
  held <- function(own, settings) given(replace(own, names(given(settings)), given(settings)))
  control <- list(
    nu = rung$nu, diagonal = rung$diagonal, local = if (rung$local) "class", tolerance = tolerance
  )
  arguments$control <- held(control, unclass(read_control(arguments$control)))
  held(own, arguments)
}

# The first rung in the other forms of metric that the table can afford. A full matrix with curves
# also needs many rows to beat the diagonal form.
other_forms <- function(first, table) {
  forms <- list(list(plain = TRUE, diagonal = FALSE), list(diagonal = FALSE))
  is_affordable <- table$rows * min(table$rows, table$columns)^2 <= limits$ladder_matrix_work
  has_rows <- c(TRUE, table$weight >= 20 * table$columns)
  lapply(forms[is_affordable & has_rows], utils::modifyList, x = first)
}

is_open <- function(rung, table) {
  abs(rung$shrinkage) <= 2 && rung$prototypes <= max(1, most_prototypes(rung, table))
}

# For each class. A prototype should have ten rows of its own.
most_prototypes <- function(rung, table) {
  affordable <- if (rung$diagonal) limits$wide_prototype_values / table$columns
  min(32, c(table$rows / 10, 256, affordable) / table$classes)
}
