# What privileged columns are worth: the labels with which the model without them does as well.

#' @param losses A function of an arm and some sizes: a matrix with one row a split and one column a
#'   size.
#' @param all,sizes Integer vectors: the sizes of the arm without, and of the others.
#' @param reasons A list with, for each of `sizes`, each split's `reason_for_none()`.
#' @param interval A function of one value a split: its mean and limits.
#' @noRd
worth_table <- function(losses, all, sizes, reasons, interval) {
  grid <- unique(sort(c(all, round(exp(seq(log(all[1]), log(max(all)), length.out = 200))))))
  without <- losses("without", all)
  if (length(all) > 1) {
    joined <- vapply(seq_along(all), function(j) {
      stats::approx(log(all), seq_along(all) == j, log(grid))$y
    }, as.double(grid))
    without <- tcrossprod(without, joined)
  }
  do.call(rbind, Map(function(size, reason) {
    with <- losses("with", size)[, 1]
    leads <- apply(without - with, 2, interval)
    own <- leads[, grid == size]
    outcome <- if (!anyNA(reason)) {
      "no transfer"
    } else if (own[["lower"]] > 0) {
      if (interval(losses("self-taught", size)[, 1] - with)[["lower"]] > 0) {
        "gain"
      } else {
        "not credited"
      }
    } else {
      if (own[["upper"]] < 0) "harm" else "unclear"
    }
    labels <- if (anyNA(reason)) apply(leads, 1, crossing, grid, size) else c(size, NA, NA)
    data.frame(
      labels = size, estimate = labels[1], lower = labels[2], upper = labels[3], outcome,
      row.names = NULL
    )
  }, sizes, reasons))
}

# Where a lead runs out, on the way from `size` along the `grid`; NA if it never does.
crossing <- function(leads, grid, size) {
  if (leads[grid == size] > 0) {
    grid[grid > size & leads <= 0][1]
  } else {
    rev(grid[grid <= size & leads >= 0])[1]
  }
}

# It speaks of the fewest labels at which there is something to say.
worth_verdict <- function(worth, reasons, most) {
  at <- which.min(match(worth$outcome, c("gain", "not credited", "harm", "unclear", "no transfer")))
  own <- worth[at, ]
  lead <- paste0("With ", counted(own$labels, "label"), ", the privileged columns ")
  switch(own$outcome,
    gain = paste0(
      lead, "are worth ", worth_phrase(own, most), ". That is how many the model without them ",
      "needs to do as well."
    ),
    `not credited` = paste0(
      "With ", counted(own$labels, "label"), ", the model with the privileged columns beat the ",
      "one without, but it did not clearly beat the self-taught control. So the data cannot tell ",
      "whether the gain comes from those columns, or only from the further rows."
    ),
    harm = paste0(lead, "did harm: the model without them was clearly better."),
    unclear = paste(
      "The data cannot tell what the privileged columns are worth: at no size did the model with",
      "them clearly beat the one without."
    ),
    paste0(
      "The data cannot tell that the privileged columns are worth anything. No transfer was ",
      "applied in any split, because ", commonest_reason(unlist(reasons)), "."
    )
  )
}

worth_phrase <- function(worth, most) {
  # Two digits are all that the curve can give, and rounding must not pass its end.
  text <- function(labels) format(min(signif(labels, 2), most), big.mark = ",", scientific = FALSE)
  beyond <- paste("more than", format(most, big.mark = ","))
  if (is.na(worth$estimate)) {
    least <- if (!is.na(worth$lower)) paste0(" (at least ", text(worth$lower), ")")
    return(paste0(beyond, " labels", least, ", which is as far as these rows go"))
  }
  upper <- if (is.na(worth$upper)) beyond else text(worth$upper)
  paste0("about ", text(worth$estimate), " labels [", text(worth$lower), ", ", upper, "]")
}
