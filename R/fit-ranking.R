# The one ranking of the predictors, which every print and plot follows: their shares of the effect.

ranking_name <- "share of the effect on the decisions"

# For each column, the name under which it is ranked. That is its term's, which joins the levels of
# a factor, the pieces of a spline and a flag. The columns of a matrix stand alone.
ranked_names <- function(design) {
  labels <- term_labels(design)
  widths <- tabulate(design$term[measured_columns(design)], length(labels))
  is_basis <- labels %in% names(design$calls) & widths <= limits$basis_columns
  alone <- widths > 1 & !has_factor(design) & !is_basis
  ifelse(alone[design$term], design$columns, labels[design$term])
}

# The shares under those names, the largest first.
ranked_effects <- function(fit) {
  sums <- rowsum(fit$training$effects, ranked_names(fit$design), reorder = FALSE)
  stats::setNames(sums[, 1], rownames(sums))[order(-sums)]
}

# The columns that the model uses, by the rank of their name and then by their own share.
ranked_columns <- function(fit, most = Inf) {
  active <- fit$scaler$active
  ranks <- match(ranked_names(fit$design), names(ranked_effects(fit)))
  utils::head(active[order(ranks[active], -fit$training$effects[active])], most)
}

ranking_note <- function(shown, all, noun = "column") {
  if (shown < all) {
    paste0("The ", shown, " of ", counted(all, noun), " with the largest ", ranking_name, ".")
  }
}

# The variables that describe the leading terms, in the order of those.
leading_inputs <- function(fit, most) {
  columns <- ranked_columns(fit)
  columns <- utils::head(columns[!duplicated(fit$design$term[columns])], most)
  described_by(fit$design, columns)
}
