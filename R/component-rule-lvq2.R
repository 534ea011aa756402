#' Kohonen's rules, as the package class has them
#'
#' `lvq(method = )` takes `"olvq1"`, `"lvq2"` and `"lvq3"`. From the same prototypes and order of
#' rows, they take the same steps as the functions of those names in the package class.
#'
#' `vignette("methods")` has their equations.
#'
#' | In class | Here | Default |
#' |---|---|---|
#' | `codebk` | `start` | k-means centres |
#' | `size` | `prototypes`, for each class | at least as many in all as `class::lvqinit()` takes |
#' | `niter` | `lvq_control(epochs = )`: passes over all the rows | 10 |
#' | `alpha` | `lvq_control(learn_rate = )` | 0.3 for `"olvq1"`, otherwise 0.03 |
#' | `win` | `lvq_control(window = )`, from 0 to 1 | 0.3 |
#' | `epsilon` | `lvq_control(epsilon = )`, from 0 to 1 | 0.1 |
#'
#' Unlike class, [lvq()] standardises the columns unless `scale = FALSE`, and returns the epoch with
#' the lowest training error. These rules have no ordinal form, so they ignore a response's order.
#'
#' @examples
#' coarse <- lvq(Species ~ ., iris, method = "olvq1")
#' lvq(Species ~ ., iris, method = "lvq3", start = prototypes(coarse), control = list(window = 0.2))
#' @name kohonen
NULL

# class::lvqinit()'s number in all, shared by the classes' sizes, with a few rows for each.
codebook_sizes <- function(totals, columns, ordinal) {
  classes <- sum(totals > 0)
  size <- max(0.4 * classes * (classes - 1 + columns / 2), 3 * classes)
  shares <- ceiling(size * totals / sum(totals))
  pmax(1, pmin(shares, floor(totals / 2), limits$prototypes %/% classes))
}

register_rule(
  "lvq2", "Kohonen's LVQ2.1", "none", function(context, setting) list(window = setting("window")),
  defaults = list(epochs = 10L, rates = c(0.03, 0), window = 0.3),
  controls = list(window = check_fraction)
)

register_method("lvq2", "euclidean", "lvq2", prototypes = codebook_sizes)
