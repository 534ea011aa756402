# The models among which a method that sizes itself chooses.

sizes_itself <- function(arguments) read_method(arguments$method)$sizes_itself

# The facts about a table that its candidates follow.
table_facts <- function(raw, design) {
  list(
    rows = total_rows(raw), weight = total_weight(raw), columns = length(measured_columns(design)),
    variables = variable_count(factor_terms(design)),
    totals = stats::setNames(class_totals(raw$y, raw$weights), levels(raw$y))
  )
}

# Shapes overfit a table with more variables than rows. It gets a linear metric, which is diagonal
# if the columns are many.
with_first_metric <- function(arguments, facts) {
  if (!sizes_itself(arguments)) {
    return(arguments)
  }
  has_room <- facts$variables <= min(max(100, facts$weight), limits$shape_variables)
  if ((has_room || length(arguments$monotone)) && !length(linear_settings(arguments))) {
    return(arguments)
  }
  needs_matrix <- any(
    lengths(arguments[c("band", "exclude")]) > 0, is_on(as.list(arguments$control)$log_det),
    transfer_of(as_transfer(arguments$transfer %||% "auto"))$needs_matrix
  )
  is_many <- facts$columns > limits$first_matrix_columns && !needs_matrix
  under_arguments(list(control = list(diagonal = is_many)), arguments)
}

# Some settings, as far as the user's arguments leave them open.
under_arguments <- function(own, arguments) {
  given <- function(settings) Filter(Negate(is.null), settings)
  overlaid <- function(own, settings) replace(own, names(given(settings)), given(settings))
  if (isFALSE(arguments$interactions)) {
    own$prototypes <- 1
    own$control <- c(list(nu = Inf), own$control["diagonal" == names(own$control)])
  }
  arguments$control <- overlaid(as.list(own$control), unclass(read_control(arguments$control)))
  if (!is.null(arguments$start)) own$prototypes <- NULL
  given(overlaid(own, arguments))
}

#' The candidates for a table, the simplest first
#' @param arguments A named list of model arguments, which every candidate keeps.
#' @param facts A list from `table_facts()`.
#' @param spectrum `NULL`, or the eigenvalues of the correlations of the table's numbers.
#' @return A list of `new_candidate()`s.
#' @noRd
model_candidates <- function(arguments, facts, spectrum) {
  all <- if (length(arguments$monotone)) {
    shape_candidates(Inf)
  } else {
    free_candidates(with_first_metric(arguments, facts)$control$diagonal, facts, spectrum)
  }
  all <- lapply(all, function(one) {
    # Curves need rows to learn from, and would take most of the time.
    if (one$form != "shapes" && facts$columns > 2 * facts$weight) one$arguments$curves <- FALSE
    replace(one, "arguments", list(under_arguments(one$arguments, arguments)))
  })
  all[!duplicated(lapply(all, `[[`, "arguments"))]
}

# `is_diagonal` is NULL where the table can have shapes.
free_candidates <- function(is_diagonal, facts, spectrum) {
  has_shapes <- is.null(is_diagonal)
  linear <- if (isFALSE(is_diagonal)) "matrix" else "diagonal"
  # A prototype should have ten rows of its own.
  each <- pmax(pmin(facts$totals %/% 10, 6, 256 %/% sum(facts$totals > 0)), 1)
  is_many <- facts$variables > max(100, facts$weight / 10)
  is_collinear <- any(is.null(spectrum), is_many, mean(spectrum[spectrum > 1e-9] < 0.003) >= 0.2)
  is_affordable <- facts$rows * min(facts$rows, facts$columns)^2 <= limits$matrix_work
  loose <- list(penalty = 2, sparsity = signif(usual_sparsity(facts$weight, facts$columns) / 8, 2))
  # In its principal axes, a plain matrix finds the small differences between like columns.
  plain <- list(curves = FALSE, penalty = 0.01, sparsity = 0, scale = TRUE)
  others <- list(
    if (!has_shapes) new_candidate(linear, 0),
    if (!has_shapes || is_many) new_candidate(linear, 0.02, local = "class", settings = loose),
    if (isTRUE(is_collinear) && is_affordable) new_candidate("plain", 0.02, settings = plain),
    if (has_shapes) new_candidate("shapes", 0.014, each, 8, "class", needs = 0.1),
    if (isFALSE(is_diagonal)) new_candidate(linear, 0.03, each, local = "class", needs = 0)
  )
  c(if (has_shapes) shape_candidates(), Filter(length, others))
}

# The additive form and the interacting one, whose tails have `nu` degrees of freedom.
shape_candidates <- function(nu = 8) {
  list(new_candidate("shapes", 0, nu = Inf), new_candidate("shapes", 0.004, 1, nu, "class"))
}

#' @param form A string: its metric in a word.
#' @param price A number: the share of the loss that it must gain over the simplest.
#' @param prototypes,nu,local,settings Its model arguments, the last as a named list.
#' @param needs `NULL`, or a number: it is tried only if another candidate has gained that share.
#' @noRd
new_candidate <- function(form, price, prototypes = 1, nu = 4, local = NULL, settings = NULL,
                          needs = NULL) {
  control <- list(nu = nu, local = local, diagonal = if (form != "shapes") form == "diagonal")
  arguments <- c(list(prototypes = prototypes, control = Filter(length, control)), settings)
  list(form = form, price = price, needs = needs, arguments = arguments)
}
