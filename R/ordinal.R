#' Settings of the ordinal rules that work on sets of prototypes
#'
#' Classes within `tolerance` ranks of a row's own count as right, and the others as wrong. The
#' nearest prototype of each right class is attracted, and the nearer half of the wrong prototypes
#' is repelled, each with a weight that depends on its rank. `ordinal_pairs()` pairs the two sets
#' off (OGMLVQ; Fouad and Tino, 2012). `ordinal_sums()` compares their sums (Tang and Tino, 2017).
#' Both train online.
#'
#' The Hebbian methods (`"lvq1"`, `"rlvq"`, `"mlvq"`) use the same sets for an ordered response,
#' without pairing them (OMLVQ), and take their settings from `ordinal_pairs()`.
#'
#' The default ordinal rule, `"thresholds"`, has no settings, and is usually faster and more
#' accurate. `vignette("methods")` defines them all.
#'
#' @param tolerance A whole number. By default 0 for up to five classes, and 1 for more.
#' @param widths Three positive numbers: the Gaussian widths of the weights, over rank for the
#'   right prototypes, over rank for the wrong ones, and over distance for the wrong ones.
#' @return A list of class `lvq_ordinal`, for the `ordinal` argument of [lvq()].
#' @examples
#' cars <- transform(mtcars, cyl = ordered(cyl))
#' lvq(cyl ~ mpg + hp + wt, cars, ordinal = ordinal_pairs(tolerance = 0))
#' lvq(cyl ~ mpg + hp + wt, cars, ordinal = ordinal_sums(widths = c(1, 3, 3)))
#' @export
ordinal_pairs <- function(tolerance = NULL, widths = c(1, 5, 3)) {
  new_ordinal("pairs", tolerance, widths)
}

#' @rdname ordinal_pairs
#' @export
ordinal_sums <- function(tolerance = NULL, widths = c(1, 5, 3)) {
  new_ordinal("sums", tolerance, widths)
}

new_ordinal <- function(name, tolerance = NULL, widths = c(1, 5, 3)) {
  rule <- list(
    name = name,
    tolerance = optional(check_count, tolerance, "tolerance", least = 0),
    widths = check_positive(widths, "widths", count = 3, finite = FALSE)
  )
  class(rule) <- "lvq_ordinal"
  rule
}

#' Choose the rule
#' @param ordinal The argument of `lvq()`.
#' @param task A task.
#' @param hebbian A flag: is the method Hebbian?
#' @return A list with the rule's `name`, `tolerance` and `widths`, and whether it is `ordinal`.
#' @noRd
choose_rule <- function(ordinal, task, hebbian) {
  if (isFALSE(ordinal) || (is.null(ordinal) && !is.ordered(task$y))) {
    name <- if (hebbian) "hebbian" else "margin"
    return(list(name = name, ordinal = FALSE, tolerance = 0L, widths = c(1, 1, 1)))
  }
  rule <- read_ordinal(ordinal %||% TRUE, hebbian)
  if (!is.ordered(task$y) && !task$numbered) {
    abort(
      "argument", "`ordinal` needs ordered classes, but ", ticked(task$response), " has no ",
      "order. Give it one with `ordered(x, levels = )`."
    )
  }
  rule$tolerance <- rank_tolerance(rule$tolerance, task$y)
  c(unclass(rule), ordinal = TRUE)
}

read_ordinal <- function(ordinal, hebbian) {
  settings <- inherits(ordinal, "lvq_ordinal")
  if (!settings && !isTRUE(ordinal)) {
    check_choice(ordinal, "ordinal", c("thresholds", "pairs", "sums"))
  }
  rule <- if (settings) ordinal else new_ordinal(if (isTRUE(ordinal)) "thresholds" else ordinal)
  if (!hebbian) {
    return(rule)
  }
  if (is.character(ordinal) || rule$name == "sums") {
    abort(
      "argument", "`ordinal = \"", rule$name, "\"` is a rule of the margin methods. A Hebbian ",
      "method has its own: use `ordinal = TRUE`, or `ordinal_pairs()` to set it."
    )
  }
  replace(rule, "name", "ordinal_hebbian")
}

rank_tolerance <- function(tolerance, y) {
  seen <- observed_classes(y)
  if (!is.null(tolerance) && length(seen) > 1 && tolerance >= diff(range(seen))) {
    abort(
      "argument", "`tolerance = ", tolerance, "` leaves no class wrong. It must be below ",
      diff(range(seen)), "."
    )
  }
  tolerance %||% as.integer(length(seen) > 5)
}
