# Another package's model in a resampling: what it may see, and what it must return.

check_learner <- function(learner, arguments, tune, decision) {
  takes <- if (is.function(learner)) names(formals(learner))
  if (length(takes) < 2 && !"..." %in% takes) {
    refuse_argument("learner", "a function of `train` and `test`", learner)
  }
  settings <- names(Filter(length, unclass(read_control(arguments$control))))
  unused <- c(
    setdiff(names(Filter(length, arguments)), "control"),
    setdiff(settings, c("weights", "progress")),
    if (!isFALSE(tune)) "tune"
  )
  if (length(unused)) {
    abort("argument", ticked(unused), " is a setting of `lvq()`, which a `learner` replaces.")
  }
  if (identical(decision, "nearest")) {
    abort("argument", "A `learner` has no prototypes, so `decision` cannot be \"nearest\".")
  }
}

# Its failures complete the sentence "the learner ...".
learner_judge <- function(learner, decision) {
  # A worker has an empty workspace, so the learner takes along what it reads from the user's.
  if (runs_on_workers()) learner <- lean_closure(learner)
  pack_for_workers(learner, decision)
  function(train, test) {
    frames <- list(learner_rows(train, TRUE), learner_rows(test, FALSE))
    prob <- tryCatch(learner(frames[[1]], frames[[2]]), error = function(error) {
      abort("resample", "failed: ", conditionMessage(error))
    })
    prob <- learner_probabilities(prob, train$y, test$row)
    y <- `attr<-`(test$y, "soft", NULL)
    own <- decided_classes(if (is.ordered(y)) "median" else "mode", prob)
    held <- list(
      row = test$row, truth = y, predicted = new_factor(own, levels(y), is.ordered(y)),
      weights = test$weights, prob = prob
    )
    held$group <- test$groups
    held$table_row <- test$table_row
    with_decision(new_frame(held, length(y)), decision)
  }
}

# A data frame of some raw data's rows, with or without all that is known only in training.
learner_rows <- function(raw, training) {
  columns <- as.list(frame_with(raw$frame, list()))
  ordinary <- side_inputs(raw$ordinary)
  response <- if (is.null(raw$formula)) raw$response else all.vars(raw$formula[[2]])
  # The rows of a table of counts have become cases.
  if (raw$tabulated && is.symbol(raw$carried$weights)) {
    columns[[as.character(raw$carried$weights)]] <- raw$weights
  }
  if (training) {
    name <- if (is.null(raw$formula) && "y" %in% names(columns)) ".y" else raw$response
    if (is.null(raw$formula) || !any(response %in% names(columns))) columns[[name]] <- raw$y
    apart <- optional(function(frame) as.list(frame_with(frame, list())), raw$privileged_frame)
    columns <- c(columns, apart[setdiff(names(apart), names(columns))])
  } else {
    hidden <- c(response, if (is.null(raw$privileged_frame)) side_inputs(raw$privileged))
    columns <- columns[!names(columns) %in% setdiff(hidden, ordinary)]
  }
  new_frame(columns, length(raw$y))
}

refuse_returned <- function(...) abort("resample", "returned ", ...)

# `y` is the training rows' response, and `rows` the numbers of the test rows. A class without
# training rows may be left out.
learner_probabilities <- function(prob, y, rows) {
  prob <- learner_matrix(prob, levels(y), length(rows))
  at <- match(colnames(prob), levels(y))
  if (anyNA(at) || anyDuplicated(at) || !all(observed_classes(y) %in% at)) {
    named <- if (length(at)) paste("the column names", quoted(colnames(prob)))
    refuse_returned(
      named %||% "no column names", ", but they must be the classes ", quoted(levels(y)), "."
    )
  }
  bad <- which(!(abs(rowSums(prob) - 1) < 1e-3 & rowSums(prob < 0) == 0) %in% TRUE)
  if (length(bad)) {
    refuse_returned(
      listed(signif(prob[bad[1], ], 3)), " for row ", rows[bad[1]], " of the data, which are not ",
      "probabilities that sum to 1."
    )
  }
  read_prob(prob / rowSums(prob), levels(y), length(rows))
}

learner_matrix <- function(prob, levels, rows) {
  if (is.data.frame(prob)) prob <- as.matrix(prob)
  # As predict() gives for one row.
  if (rows == 1 && rlang::is_bare_double(prob) && is.null(dim(prob))) prob <- t(prob)
  if (!is.matrix(prob) || !is.numeric(prob)) {
    refuse_returned(
      "an object of class ", class(prob)[1], ", where a numeric matrix is needed, with one column ",
      "of probabilities for each of ", quoted(levels), "."
    )
  }
  if (nrow(prob) != rows) {
    refuse_returned(counted(nrow(prob), "row"), " for ", counted(rows, "test row"), ".")
  }
  prob
}
