#' Summarise an LVQ model
#'
#' @param object A fit from [lvq()].
#' @param ... Must be empty.
#' @return A list of class `summary.lvq`, with
#'   * `subgroups`: the result of [subgroups()], which the print shows. It is `NULL` for a fit saved
#'     before version 0.3.0.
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
#'     [auto].
#' @examples
#' summary(lvq(Species ~ ., iris, prototypes = 2))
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
      effects = ranked_effects(fit)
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
