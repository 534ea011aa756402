#' How many labels are needed, and what privileged columns are worth
#'
#' A *label* is a row whose response is known. In each split, this fits the model to increasing
#' numbers of labels, and measures it on the test rows. The curve shows whether more labels would
#' still help.
#'
#' With privileged columns it draws three curves. `"without"` has only the labelled rows and the
#' ordinary predictors. `"with"` also has the privileged columns, and the rows whose labels were
#' withheld may teach it, as may rows that never had one. `"self-taught"` is the control: the same
#' transfer and rows, with the ordinary predictors in place of the privileged ones.
#'
#' @section What the columns are worth:
#' At each size, their worth is the number of labels with which the model without them does as well.
#' Its curve is joined by straight lines on a log scale, and is followed up to all the training rows
#' whatever `sizes` you give. It is never extended beyond them. The interval holds the numbers of
#' labels at which the two models do not clearly differ on the same splits.
#'
#' A worth is claimed only where the model clearly beats both the one without and the control. It
#' depends on how many unlabelled rows there are, which here is all the other training rows.
#'
#' The labels of a size are a random sample that keeps the classes' shares and any `groups`
#' together, and each sample contains the smaller ones. The intervals are those of [lvq_gain()], so
#' they allow for the choice of the labels as well as of the test rows. Any tuning is done at each
#' size, without the privileged columns.
#'
#' @inheritParams lvq_importance
#' @param splits,tune,positive,decision As in [lvq_resample()].
#' @param measure As in [lvq_importance()].
#' @param sizes `NULL`, or whole numbers: how many labels to learn from. By default five sizes, up
#'   to the rows of the smallest training set.
#' @return A list of class `lvq_learning_curve`, with
#'   * `curve`: a data frame with the number of `labels`, and the `estimate` of the held-out measure
#'     with its `lower` and `upper` limits. With privileged columns it also has the `arm`. `tidy()`
#'     returns this table.
#'   * `worth`: with privileged columns, a data frame with the `estimate`, `lower` and `upper` limit
#'     of their worth at each number of `labels`. A value is `NA` if it lies off the curve: above
#'     all the training rows if the model is ahead, and below the smallest size if it is behind.
#'     Report a worth only where the `outcome` is `"gain"`. It is `"not credited"` if the control
#'     does about as well, and otherwise `"unclear"`, `"harm"` or `"no transfer"`.
#'   * `differences`: with privileged columns, a data frame with the paired `gain` `over` each of
#'     the other two models, and its `lower` and `upper` limits. The outcomes rest on these.
#'   * `verdict`: the result in words, for the fewest labels at which there is something to say.
#'   * `further`: more points of the curve `"without"`, from which the worth is read.
#'   * `measure`, `positive`, `level`, the number of `splits`, and `failures`.
#' @seealso [plot.lvq_learning_curve()], [lvq_gain()]
#' @examples
#' set.seed(1)
#' curve <- lvq_learning_curve(Species ~ ., iris, sizes = c(12, 30, 120), splits = 5)
#' curve
#' plot(curve)
#' @export
lvq_learning_curve <- function(x = NULL, y = NULL, ..., formula = NULL, data = NULL,
                               privileged = NULL, weights = NULL, subset = NULL, groups = NULL,
                               na.action = stats::na.pass, # nolint: object_name_linter.
                               sizes = NULL, splits = splits_kfold(5, repeats = 3), tune = FALSE,
                               measure = NULL, level = 0.95, positive = NULL, decision = NULL) {
  if (is_model(x)) {
    return(eval(call_from_fit(x, match.call(), names(formals())), parent.frame()))
  }
  check_share(level, "level")
  arguments <- given_arguments(..., .others = names(formals()))
  study <- read_study(inputs_in_frame(), arguments, splits, tune, measure, positive, decision)
  check_splits_for_interval(study)
  measure <- study_measure(study)
  training_rows <- lengths(lapply(study$splits, `[[`, "train"))
  sizes <- read_label_counts(sizes, length(observed_classes(study$raw$y)), training_rows)
  is_taught <- !is.null(study$raw$privileged) && !identical(arguments$transfer, "none")
  all <- if (is_taught) with_further_sizes(sizes, min(training_rows)) else sizes
  judge <- curve_judge(study, measure, all, if (is_taught) sizes)
  outcome <- run_study(study, judge, "Learning curve")
  curve_result(outcome, measure, level, all, sizes)
}

read_label_counts <- function(sizes, classes, training_rows) {
  least <- 2 * classes
  most <- min(training_rows)
  if (most < least) {
    abort(
      "data", "A learning curve needs two training rows for each class, and a split has ", most, "."
    )
  }
  if (is.null(sizes)) {
    first <- max(least, min(max(20, 5 * classes, most / 64), most / 4))
    steps <- signif(first * (most / first)^(0:3 / 4), 2)
    return(as.integer(unique(c(pmin(round(steps), most), most))))
  }
  if (!length(sizes) || !is_whole(sizes) || any(sizes < least | sizes > max(training_rows))) {
    wanted <- paste0(
      "whole numbers from ", least, " to ", most, ", the rows of the smallest training set"
    )
    refuse_argument("sizes", wanted, sizes)
  }
  # Groups and copies can leave one training set a few rows short of the others.
  as.integer(sort(unique(pmin(sizes, most))))
}

# So that no step is much more than a doubling, up to all the rows.
with_further_sizes <- function(sizes, most) {
  ends <- unique(c(sizes, most))
  steps <- Map(function(from, to) {
    count <- ceiling(log(to / from, 2.5))
    round(from * (to / from)^(seq_len(count) / count))
  }, ends[-length(ends)], ends[-1])
  as.integer(unique(c(ends[1], unlist(steps))))
}

# A split's value is a list with one element a size: the arms' `values`, and any `reason` for none.
curve_judge <- function(study, measure, sizes, taught) {
  pack_for_workers(study, measure, sizes, taught)
  function(train, test) {
    order <- labelling_order(train)
    # With few labels, a model that uses no column is no surprise.
    quietly(lapply(sizes, function(size) {
      few <- withheld_labels(train, sort(order[seq_len(size)]))
      plain <- replace(study$arguments, "transfer", "none")
      arguments <- c(tuned_arguments(study, few, plain), study$arguments)
      judge <- arm_judge(arguments, measure)
      arms <- list(without = judge(few, test, transfer = "none"))
      if (!size %in% taught) {
        return(list(values = vapply(arms, measure$value, 1)))
      }
      arms$with <- judge(few, test)
      reason <- reason_for_none(arms$with)
      own <- applied_transfer(attr(arms$with, "record"), arguments)
      arms$`self-taught` <- if (is.na(reason)) {
        judge(self_taught(few), test, transfer = own)
      } else {
        arms$without
      }
      list(values = vapply(arms, measure$value, 1), reason = reason)
    }))
  }
}

# The rows in a random order whose every beginning has all classes, in about their shares. The rows
# of a group stay together.
labelling_order <- function(raw) {
  units <- group_numbers(raw$groups %||% raw$row)
  class <- unit_classes(raw$y, units)
  place <- stats::ave(class, class, FUN = function(own) sample.int(length(own)))
  progress <- (place - stats::runif(length(place))) / tabulate(class)[class]
  order(pmin(place, 3)[units], progress[units])
}

# Raw data in which only some rows keep their labels. The others join the unlabelled rows.
withheld_labels <- function(raw, kept) {
  few <- data_rows(raw, kept)
  others <- optional_rows(raw, setdiff(seq_along(raw$y), kept))[unlabelled_fields]
  if (!is.null(raw$privileged) && !is.null(others)) {
    few$unlabelled <- if (is.null(raw$unlabelled)) {
      others
    } else {
      Map(stacked_rows, others, raw$unlabelled[unlabelled_fields])
    }
  }
  few
}

# Two vectors or frames as one. Text has become a factor only in the labelled rows.
stacked_rows <- function(a, b) {
  if (!is.data.frame(a)) {
    return(if (is_matrix_frame(a)) rbind(a, b) else c(a, b))
  }
  is_text <- vapply(a, is.factor, TRUE) & !vapply(b, is.factor, TRUE)
  a[is_text] <- lapply(a[is_text], as.character)
  pool(list(a, b))
}

curve_result <- function(outcome, measure, level, all, sizes) {
  # One row a split, and one column a size.
  values <- function(arm, at) {
    do.call(rbind, lapply(outcome$values, function(split) {
      vapply(split[match(at, all)], function(size) size$values[[arm]], 1)
    }))
  }
  interval <- function(values) corrected_interval(values, outcome$splits, level)
  bounds <- switch(measures[[measure$name]]$scale,
    linear = c(-Inf, Inf), log = c(0, Inf), correlation = c(-1, 1), 0:1
  )
  curve_of <- function(arm, at) {
    found <- pmin(pmax(apply(values(arm, at), 2, interval), bounds[1]), bounds[2])
    data.frame(
      labels = at, estimate = found[1, ], lower = found[2, ], upper = found[3, ], row.names = NULL
    )
  }
  losses <- function(arm, at) measure$sign * values(arm, at)
  result <- if (length(outcome$values[[1]][[1]]$values) == 1) {
    list(
      curve = curve_of("without", sizes),
      verdict = growth_verdict(losses("without", sizes), sizes, interval)
    )
  } else {
    arms <- c("with", "without", "self-taught")
    reasons <- lapply(match(sizes, all), function(at) {
      vapply(outcome$values, function(split) split[[at]]$reason, "")
    })
    worth <- worth_table(losses, all, sizes, reasons, interval)
    list(
      curve = do.call(rbind, lapply(arms, function(arm) cbind(arm, curve_of(arm, sizes)))),
      worth = worth, verdict = worth_verdict(worth, reasons, max(all)),
      differences = paired_gains(losses, sizes, interval),
      further = if (length(all) > length(sizes)) curve_of("without", setdiff(all, sizes))
    )
  }
  new_result(c(result, list(
    measure = measure$name, positive = measure$positive, level = level,
    splits = length(outcome$splits), failures = outcome$failures
  )), "lvq_learning_curve")
}

# The gain of the model with the privileged columns over each of the others, split by split.
paired_gains <- function(losses, sizes, interval) {
  do.call(rbind, lapply(c("without", "self-taught"), function(over) {
    found <- apply(losses(over, sizes) - losses("with", sizes), 2, interval)
    data.frame(
      labels = sizes, over, gain = found[1, ], lower = found[2, ], upper = found[3, ],
      row.names = NULL
    )
  }))
}

# `losses` has one column a size.
growth_verdict <- function(losses, sizes, interval) {
  last <- length(sizes)
  if (last == 1) {
    return("Give two or more `sizes` to see whether more labels help.")
  }
  helps <- interval(losses[, last - 1] - losses[, last])[["lower"]] > 0
  step <- paste("from", sizes[last - 1], "to", counted(sizes[last], "label"))
  if (helps) {
    paste0(
      "Going ", step, " still clearly helped. The curve cannot say how much more labels would."
    )
  } else {
    paste0("Going ", step, " made no clear difference, though a small gain could be hidden.")
  }
}

#' @export
print.lvq_learning_curve <- function(x, ...) {
  say(paste0(
    "Held-out ", measure_label(x), " by the number of labels, with ", percent(x$level),
    " intervals from ", counted(x$splits, "split"), ":"
  ), "")
  print_by_labels(x$curve, x$curve[["arm"]] %||% x$measure)
  gains <- x[["differences"]]
  if (!is.null(gains)) {
    say("", "The gain of the model with the privileged columns, on the same splits:", "")
    print_by_labels(cbind(gains, estimate = gains$gain), paste("over", gains$over))
  }
  say("", x$verdict)
  print_failures(x$failures)
  invisible(x)
}

print_by_labels <- function(table, headings) {
  sizes <- unique(table$labels)
  cells <- matrix(interval_text(table, 3), length(sizes), dimnames = list(NULL, unique(headings)))
  print(data.frame(labels = sizes, cells, check.names = FALSE), row.names = FALSE)
}
