#' Rules for ordered classes
#'
#' An ordered response selects an ordinal rule by itself, so you need this page only for the rules
#' of the literature. For the margin methods, the `ordinal` argument of [lvq()] may be
#' `"thresholds"`, `"pairs"`, `"sums"`, or the result of one of these functions.
#'
#' Under pairs and sums, classes within `tolerance` ranks of a row's own count as right.
#' `ordinal_pairs()` is OGMLVQ (Fouad and Tino, 2012), and `ordinal_sums()` is the rule of Tang and
#' Tino (2017). Both train online. The Hebbian methods (`"lvq1"`, `"rlvq"`, `"mlvq"`) become OMLVQ
#' for an ordered response, and take their settings from `ordinal_pairs()`.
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
#' lvq(cyl ~ mpg + hp + wt, cars, method = "gmlvq", ordinal = ordinal_pairs(tolerance = 0))
#' lvq(cyl ~ mpg + hp + wt, cars, method = "gmlvq", ordinal = ordinal_sums(widths = c(1, 3, 3)))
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
  sets <- list(
    name = check_choice(name, "ordinal", c("pairs", "sums")),
    tolerance = optional(check_count, tolerance, "tolerance", least = 0),
    widths = check_positive(widths, "widths", count = 3, finite = FALSE)
  )
  structure(sets, class = "lvq_ordinal")
}

# The method's own rule, or its ordinal form. `ordinal` is the argument of lvq().
choose_rule <- function(ordinal, raw, method) {
  nominal <- components$rule[[method$rule]]
  if (isFALSE(ordinal) || (is.null(ordinal) && !is.ordered(raw$y))) {
    return(nominal)
  }
  if (is.null(ordinal)) {
    return(components$rule[[nominal$ordinal_form(TRUE) %||% nominal$name]])
  }
  name <- nominal$ordinal_form(read_ordinal(ordinal)) %||% abort(
    "argument", "This `ordinal` is for the margin methods. \"", method$name, "\" has ",
    if (is.null(nominal$ordinal_form(TRUE))) "no ordinal form." else "its own: use `TRUE`."
  )
  if (!is.ordered(raw$y) && !raw$numbered) {
    abort(
      "argument", "`ordinal` needs ordered classes, but ", ticked(raw$response), " has no ",
      "order. Give it one with `ordered(x, levels = )`."
    )
  }
  components$rule[[name]]
}

read_ordinal <- function(ordinal) {
  if (inherits(ordinal, "lvq_ordinal")) {
    return(new_ordinal(ordinal$name, ordinal$tolerance, ordinal$widths))
  }
  if (isTRUE(ordinal)) TRUE else check_choice(ordinal, "ordinal", c("thresholds", "pairs", "sums"))
}

# What src/lvq/rules/ordinal_sets.h reads.
set_options <- function(ordinal, y) {
  sets <- if (is.list(ordinal)) read_ordinal(ordinal) else ordinal_pairs()
  seen <- observed_classes(y)
  if (length(seen) > 1 && isTRUE(sets$tolerance >= diff(range(seen)))) {
    abort(
      "argument", "`tolerance = ", sets$tolerance, "` leaves no class wrong. It must be below ",
      diff(range(seen)), "."
    )
  }
  list(
    tolerance = sets$tolerance %||% as.integer(length(seen) > 5), right_width = sets$widths[1],
    wrong_width = sets$widths[2], distance_width = sets$widths[3]
  )
}
