#' Summarise an LVQ model
#'
#' @param object A fit from [lvq()].
#' @param ... Must be empty.
#' @return A list of class `summary.lvq`, with
#'   * `subgroups`: the result of [subgroups()], which the print shows.
#'   * `effects`: the predictors' shares of the effect on the decisions, the largest first. See
#'     [relevances()].
#'   * `prototypes` and `class_means`: data frames in the original units.
#'   * `wins`: for each prototype, the training rows that it is nearest to, how many of those
#'     have its class, and its `share` of all the rows. Under a likelihood, every prototype has a
#'     share of each row.
#'   * `never_predicted`: the classes that no training row is assigned to.
#'   * `in_order`: for an ordered response, whether the classes' prototypes lie in their order
#'     along the score axis of [predict.lvq()]; otherwise `NA`.
#'   * `transfers`: under `transfer = "auto"`, each candidate's held-out cost, and its gain over no
#'     transfer with a standard error.
#'   * `sizes`: under `method = "auto"`, the held-out loss of every model that was tried. See
#'     [auto], and `vignette("methods")` for its settings `nu` and `temperature`.
#'   * `interactions`: for a default fit that is not additive, the pairs of its eight leading
#'     predictors. A pair's `size` is the standard deviation of the log odds that the two add
#'     together, and that neither adds alone, over rows in which they vary independently. The
#'     strongest have an `example` in words.
#'   * `points`: for an additive model with shapes, its scorecard. The baseline and a row's `points`
#'     for each `term` sum to the log odds of a `class` against the first. A number's points are
#'     linear between its listed `value`s, and level beyond them. A level or a missing value has a
#'     `label`, and a level that is not listed has 0. `share` is that of the training rows.
#' @examples
#' summary(lvq(Species ~ ., iris, prototypes = 2))
#' summary(lvq(am ~ wt + hp, mtcars, interactions = FALSE))$points
#' @export
summary.lvq <- function(object, ...) {
  check_no_dots(...)
  fit <- as_fit(object)
  seen <- which(fit$training$counts > 0)
  structure(
    list(
      fit = fit,
      prototypes = prototypes(fit),
      class_means = points_frame(fit, fit$training$means[seen, , drop = FALSE], seen),
      wins = data.frame(
        prototype = prototype_names(fit), rows = fit$training$wins, right = fit$training$right_wins,
        share = fit$training$shares
      ),
      never_predicted = fit$response$levels[fit$training$predicted == 0],
      in_order = if (fit$response$ordered) lie_in_order(fit$model) else NA,
      transfers = fit$privileged$choice,
      sizes = fit[["size"]]$table,
      subgroups = if (!is.null(fit$training$subgroups)) subgroups(fit),
      effects = ranked_effects(fit), interactions = interacting_pairs(fit),
      points = if (has_points(fit$model)) points_table(fit)
    ),
    class = "summary.lvq"
  )
}

lie_in_order <- function(model) {
  centres <- rowsum(t(model$prototypes), model$class) / rle(model$class)$lengths
  direction <- metric_times(model, cbind(centres[nrow(centres), ] - centres[1, ]))
  !is.unsorted(centres %*% direction, strictly = TRUE)
}

#' @export
print.summary.lvq <- function(x, ...) {
  print(x$fit)
  if (!is.null(x[["points"]])) print_points(x$points, x$fit$response$levels[x$fit$model$class[1]])
  if (!is.null(x$interactions)) print_pairs(x$interactions)
  cat("\nPrototypes\n")
  print(x$subgroups %||% x$prototypes)
  if (length(x$never_predicted)) cat("\nNever predicted:", quoted(x$never_predicted), "\n")
  if (!is.na(x$in_order)) {
    verb <- if (x$in_order) "lie" else "do not lie"
    say("", paste("From the first class to the last, the prototypes", verb, "in order."))
  }
  if (!is.null(x$transfers)) {
    cat("\nCross-validated cost of each transfer, and its gain over none:\n")
    print(x$transfers, digits = 3, row.names = FALSE)
  }
  if (!is.null(x$sizes)) print_sizes(x)
  invisible(x)
}

print_sizes <- function(summary) {
  say("", paste0(
    "The held-out ", size_measure(summary$fit), " of each kind of model, with the standard error ",
    "of its difference from the chosen one. Prototypes are counted over all the classes, before ",
    "idle ones are dropped:"
  ))
  shown <- best_by_size(summary$sizes)[c("model", "loss", "se", "chosen")]
  shown$chosen <- ifelse(shown$chosen, "<-", "")
  print(shown, digits = 3, row.names = FALSE, right = FALSE)
}

print_pairs <- function(pairs) {
  strong <- pairs[!is.na(pairs$example), ]
  say("", if (nrow(strong)) {
    c(
      "The strongest interactions:",
      paste0(strong$first, " with ", strong$second, ": ", strong$example, ".")
    )
  } else {
    "No pair of the leading predictors interacts much."
  })
}

# A few values of each leading term, with a column of points for each class.
print_points <- function(points, first) {
  classes <- droplevels(points$class)
  slots <- points[classes == classes[1], ]
  terms <- unique(slots$term)
  leading <- utils::head(terms, limits$shown_variables + 1)
  shown <- unlist(lapply(leading, function(term) {
    own <- which(slots$term == term & slots$share > 0)
    knots <- own[!is.na(slots$value[own])]
    others <- setdiff(own, knots)
    if (length(knots) > 6) knots <- knots[round(seq(1, length(knots), length.out = 5))]
    c(knots, sort(utils::head(others[order(-slots$share[others])], 6)))
  }))
  say("", paste0(
    "Points, which add up to the log odds of ", if (nlevels(classes) == 1) quoted(classes[1]),
    if (nlevels(classes) > 1) "each class", " against ", quoted(first), ". A few values of ",
    if (length(terms) > length(leading)) "the leading terms" else "each term",
    " are shown, and summary(fit)$points has all:"
  ), "")
  cells <- matrix(round(points$points, 2), nrow(slots), dimnames = list(NULL, levels(classes)))
  term <- slots$term[shown]
  print(row.names = FALSE, data.frame(
    term = replace(shortened(term), duplicated(term), ""), value = shortened(slots$label[shown]),
    cells[shown, , drop = FALSE], check.names = FALSE
  ))
}
