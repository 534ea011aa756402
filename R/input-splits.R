#' Ways to split rows for resampling
#'
#' * `splits_kfold()`: each row is held out once in each repeat.
#' * `splits_holdout()`: a random share of the rows is held out, several times over.
#' * `splits_loo()`: one row, or one group, is held out at a time.
#' * `splits_rolling()`: each split trains on the past and tests on the block that follows.
#'
#' @param folds,repeats Whole numbers.
#' @param groups `NULL`, a column or a vector: the rows of a group are never split between training
#'   and test.
#' @param stratify A flag: keep the classes' shares about equal in every fold?
#' @param test A number between 0 and 1: the share that is held out.
#' @param initial A number between 0 and 1: the share of the rows before the first test block.
#' @param gap A whole number: rows left out between training and test. Use at least as many as the
#'   response and the privileged columns look ahead.
#' @param window `NULL` to train on all the past, or a whole number: the most rows to train on.
#' @param time `NULL` if the rows are in time order, or a column or a vector of numbers, dates or
#'   ordered levels. Rows with equal times stay together, and `gap` and `window` count distinct
#'   times. A dot in the formula leaves that column out.
#' @return A list of class `lvq_splits`, for the `splits` argument of [lvq_resample()],
#'   [lvq_tune()] and [lvq_gain()], or the `folds` of [transfer_auto()].
#' @examples
#' lvq_resample(Species ~ ., iris, splits = splits_kfold(5, repeats = 2))
#' lvq_resample(Species ~ ., iris, splits = splits_holdout(test = 0.3, repeats = 5))
#' lvq_resample(Type ~ conc + uptake, CO2, splits = splits_loo(groups = Plant))
#'
#' weather <- transform(airquality, hot = Temp > 80)
#' lvq_resample(hot ~ Ozone + Wind, weather, splits = splits_rolling(folds = 4))
#' @export
splits_kfold <- function(folds = 5, repeats = 1, groups = NULL, stratify = TRUE) {
  new_splits(
    "kfold", list(rlang::enquo(groups)), folds = folds, repeats = repeats, stratify = stratify
  )
}

#' @rdname splits_kfold
#' @export
splits_holdout <- function(test = 0.25, repeats = 10, groups = NULL, stratify = TRUE) {
  new_splits(
    "holdout", list(rlang::enquo(groups)), test = test, repeats = repeats, stratify = stratify
  )
}

#' @rdname splits_kfold
#' @export
splits_loo <- function(groups = NULL) new_splits("loo", list(rlang::enquo(groups)))

#' @rdname splits_kfold
#' @export
splits_rolling <- function(folds = 5, initial = 0.5, gap = 0, window = NULL, time = NULL) {
  time <- rlang::enquo(time)
  new_splits(
    "rolling", folds = folds, initial = initial, gap = gap, window = window,
    time = if (!rlang::quo_is_null(time)) time
  )
}

new_splits <- function(kind, groups = list(), ...) {
  structure(check_splits(list(kind = kind, groups = groups, ...)), class = "lvq_splits")
}

check_splits <- function(scheme) {
  check_fields(scheme, list(
    folds = function(...) check_count(..., least = if (scheme$kind == "kfold") 2 else 1),
    gap = function(...) check_count(..., least = 0), repeats = check_count, window = check_count,
    test = check_share, initial = check_share, stratify = check_flag
  ))
}

# Accepts a scheme, a number of folds, each row's fold, a list of splits, or rsample's objects.
read_splits <- function(splits, name) {
  if (inherits(splits, "lvq_splits")) {
    check_splits(splits)
  } else if (is_number(splits)) {
    splits_kfold(splits)
  } else if (inherits(splits, c("rset", "rsplit"))) {
    read_rsample(splits, name)
  } else if (rlang::is_bare_list(splits) && length(splits)) {
    check_training_lists(splits, name)
    if ("test" %in% names(splits)) splits <- list(splits)
    new_splits("given", splits = lapply(splits, read_given_split, name))
  } else {
    read_fold_labels(plain_values(splits), name)
  }
}

read_fold_labels <- function(folds, name) {
  if (!is.atomic(folds) || length(folds) < 2 || anyNA(folds)) {
    refuse_argument(name, "a scheme such as `splits_kfold()`, each row's fold, or a list", folds)
  }
  splits <- lapply(split(seq_along(folds), folds, drop = TRUE), function(rows) list(test = rows))
  new_splits("given", splits = splits, size = length(folds))
}

read_rsample <- function(set, name) {
  if (inherits(set, "nested_cv")) {
    abort(
      "argument", "Give ", ticked(name), " the outer splits alone, and nest with `tune = TRUE`."
    )
  }
  splits <- if (inherits(set, "rsplit")) list(set) else set$splits
  data <- splits[[1]]$data
  splits <- lapply(splits, read_given_split, name)
  grouping <- attr(set, "group", exact = TRUE)
  # Splits in time order pass that order on to the folds within them.
  gap <- min(vapply(splits, function(split) min(split$test, Inf) - max(split$train, 0) - 1, 1))
  new_splits(
    "given", if (is.character(grouping)) list(rlang::quo(!!data[[grouping]])) else list(),
    splits = splits, size = nrow(data), gap = if (gap >= 0 && gap < Inf) gap
  )
}

# caret::createFolds() gives test rows unless it is asked for the others.
check_training_lists <- function(splits, name) {
  rows <- if (all(vapply(splits, is_whole, TRUE))) unlist(splits)
  if (length(splits) < 3 || !length(rows) || "test" %in% names(splits)) {
    return()
  }
  times <- table(rows)
  if (all(times == times[1]) && mean(lengths(splits)) < length(times) / 2) {
    abort(
      "argument", ticked(name), " is a list of training rows, but looks like folds of test rows. ",
      "Give each fold as `list(test = )`, or use `caret::createFolds(returnTrain = TRUE)`. If ",
      "they are training rows, give each as `list(train = )`."
    )
  }
}

read_given_split <- function(split, name) {
  if (inherits(split, "rsplit")) {
    split <- list(train = split$in_id, test = rsample::complement(split))
  }
  if (!is.list(split)) split <- list(train = split)
  rows <- unlist(split)
  named <- length(split) && all(rlang::names2(split) %in% c("train", "test"))
  if (!named || !is_whole(rows) || any(rows < 1)) {
    refuse_argument(name, "a list of training row numbers, or of `list(train = , test = )`", split)
  }
  both <- intersect(split$train, split$test)
  if (length(both)) {
    abort("argument", ticked(name), " has row ", listed(both), " in both training and test.")
  }
  split
}

#' @param scheme A list of class `lvq_splits`.
#' @param raw Raw or encoded data.
#' @return A list of splits, each with the positions of its `train` and `test` rows. It may also
#'   have the numbers of the unlabelled rows that are `barred` from teaching.
#' @noRd
make_splits <- function(scheme, raw) {
  all <- seq_along(raw$y)
  # A row that a bootstrap drew twice stays on one side.
  units <- raw$groups %||% raw$row
  units <- match(units, unique(units))
  holding <- function(held) list(train = all[!units %in% held], test = all[units %in% held])
  repeated <- function(draw) unlist(lapply(seq_len(scheme$repeats), draw), recursive = FALSE)
  splits <- switch(scheme$kind,
    kfold = repeated(function(i) lapply(deal_folds(raw$y, units, scheme, i), holding)),
    holdout = repeated(function(i) list(holding(draw_share(raw$y, units, scheme)))),
    loo = lapply(unique(units), holding),
    rolling = rolling_splits(raw, scheme),
    given = given_splits(scheme, raw)
  )
  splits <- unname(Filter(function(split) length(split$train) && length(split$test), splits))
  if (!length(splits)) abort("argument", "No split has rows both to train on and to test.")
  if (scheme$kind %in% c("given", "rolling")) warn_cut_groups(splits, raw)
  splits
}

# A few copies among many rows hardly flatter a model.
warn_cut_groups <- function(splits, raw) {
  cuts <- function(split) sum(raw$groups[split$test] %in% raw$groups[split$train])
  tests <- sum(lengths(lapply(splits, `[[`, "test")))
  if (sum(vapply(splits, cuts, 1)) > 0.05 * tests * isTRUE(raw$repeated)) {
    warn(
      "resample", "These splits put ",
      if (isTRUE(raw$repeated)) "copies of one row" else "rows of one group",
      " in both training and test, so they do not show how the model does on new ",
      if (isTRUE(raw$repeated)) "rows" else "groups", ". For that, use `splits_kfold()`."
    )
  }
}

# The units in random order or that of their rows' `keys`, and class by class if stratified.
shuffled_units <- function(y, units, stratify, keys = NULL) {
  means <- if (!is.null(keys)) rowsum(keys, units) / tabulate(units)
  order <- if (is.null(keys)) sample.int(max(units)) else order(means)
  if (!stratify) {
    return(order)
  }
  order[order(unit_classes(y, units)[order])]
}

# A group has its commonest class.
unit_classes <- function(y, units) {
  if (anyDuplicated(units)) max.col(unclass(table(units, y)), "first") else as.integer(y)
}

deal_folds <- function(y, units, scheme, round) {
  if (scheme$folds > max(units)) {
    wanted <- paste("at most the number of rows or groups,", max(units))
    refuse_argument("folds", wanted, scheme$folds)
  }
  order <- shuffled_units(y, units, scheme$stratify, scheme$keys[[round]])
  split(order, rep_len(seq_len(scheme$folds), length(order)))
}

# A systematic sample, which gives each class its share.
draw_share <- function(y, units, scheme) {
  order <- shuffled_units(y, units, scheme$stratify)
  count <- min(max(round(scheme$test * length(order)), 1), length(order) - 1)
  order[ceiling((seq_len(count) - stats::runif(1)) * length(order) / count)]
}

# Without `times`, a row's time is its number in the user's data, so a gap counts dropped rows too.
rolling_splits <- function(raw, scheme) {
  if (!is.null(scheme[["time"]]) && length(raw$times) != raw$size) {
    abort("argument", "A table in chunks cannot be split by `time`. Sort it, and leave that out.")
  }
  time_of <- function(rows) if (is.null(raw$times)) rows else raw$times[rows]
  time <- time_of(raw$table_row %||% raw$row)
  others <- time_of(raw$unlabelled$row)
  # Equal times go where the middle of them would.
  place <- rank(time) - max(1, floor(scheme$initial * length(time)))
  later <- which(place > 0 & time > min(time))
  size <- length(time) - max(1, floor(scheme$initial * length(time)))
  blocks <- split(later, ceiling(place[later] * scheme$folds / size))
  lapply(blocks, function(test) {
    end <- min(time[test]) - scheme$gap
    past <- sort(unique(time[time < end]))
    first <- if (is.null(scheme$window)) 0 else min(utils::tail(past, scheme$window), Inf)
    list(
      train = which(time >= first & time < end), test = test[order(time[test])],
      barred = raw$unlabelled$row[others < first | others >= end]
    )
  })
}

# Each row's place among the distinct times.
read_times <- function(quosure, frame) {
  values <- plain_values(evaluate_in(quosure, frame, "time"))
  is_sortable <- is.ordered(values) || identical(input_type(values %||% list()), "numbers")
  if (!is_sortable || length(values) != nrow(frame) || anyNA(values)) {
    refuse_argument("time", "a number, a date or an ordered level for every row", values)
  }
  match(as.double(values), sort(unique(as.double(values))))
}

given_splits <- function(scheme, raw) {
  if (max(unlist(scheme$splits)) > raw$size || (scheme$size %||% raw$size) != raw$size) {
    abort("argument", "The given splits do not fit the data's ", counted(raw$size, "row"), ".")
  }
  numbers <- raw$table_row %||% raw$row
  places <- split(seq_along(numbers), new_factor(numbers, as.character(seq_len(raw$size))))
  lapply(scheme$splits, function(split) {
    train <- unlist(places[split$train %||% setdiff(numbers, split$test)], use.names = FALSE)
    test <- numbers %in% (split$test %||% setdiff(numbers, split$train))
    others <- raw$unlabelled$row
    barred <- setdiff(others, split$train %||% setdiff(others, split$test))
    list(train = train, test = which(test), barred = barred)
  })
}

# The folds that a fit draws for itself follow the groups and the time order of the outer splits.
inner_splits <- function(raw, repeats) {
  if (!is.null(raw$time_lag)) {
    return(splits_rolling(gap = raw$time_lag))
  }
  units <- length(unique(raw$groups %||% raw$row))
  splits_kfold(max(2, min(5, units)), repeats)
}

# The quosures with which a transfer or a scheme of splits names its groups.
grouping_of <- function(object) {
  if (inherits(object, c("lvq_transfer", "lvq_splits"))) object$groups else list()
}

# The quosure with which they name their times, if any.
time_of_splits <- function(object) {
  if (inherits(object, "lvq_transfer")) object <- object[["folds"]]
  if (inherits(object, "lvq_splits")) object[["time"]]
}
