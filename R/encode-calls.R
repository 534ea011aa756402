# Terms that are computed, such as log(a) or poly(a, 2). Each must give a row the same value at
# prediction as in training, whichever rows come with it.

# What the columns inside calls looked like in training: each without its rows.
input_shapes <- function(calls, data) {
  names <- intersect(unlist(lapply(calls, all.vars)), frame_names(data))
  Map(function(values, read) {
    if (!read || !is_labelled(values)) values <- plain_values(values)
    if (is.atomic(values) && is.null(dim(values))) take_rows(unname(values), 0)
  }, frame_columns(data, names), names %in% unlist(lapply(calls, label_readers)))
}

#' Give a new column the type, levels and units that it had in training
#' @param values A vector.
#' @param shape `NULL`, or an empty vector from `input_shapes()`.
#' @param name A string.
#' @noRd
conform_input <- function(values, shape, name) {
  values <- plain_values(values)
  if (is.null(shape)) {
    return(values)
  }
  if (is_labelled(shape)) {
    return(`attributes<-`(conform_input(values, plain_values(shape), name), attributes(shape)))
  }
  if (is_all_missing(values)) {
    return(shape[rep(NA_integer_, NROW(values))])
  }
  check_same_type(values, list(type = variable_type(shape, name)), name)
  if (is.factor(shape)) {
    codes <- encode_categories(values, list(levels = levels(shape), ranked = TRUE), name)
    return(new_factor(as.integer(codes), levels(shape), is.ordered(shape)))
  }
  if (inherits(shape, "difftime")) units(values) <- units(shape)
  if (is.character(shape)) as.character(values) else values
}

call_inputs <- function(design, data) {
  shapes <- design$shapes
  new_frame(
    Map(conform_input, frame_columns(data, names(shapes)), shapes, names(shapes)), nrow(data)
  )
}

#' Evaluate a call, on the complete rows alone if it cannot take the others
#'
#' poly() and the splines fail on missing values, on no rows, or on a single one.
#' @param call A call.
#' @param inputs A data frame.
#' @param env An environment.
#' @return The `values`, and for each row its place among them as `at`, if it is not its own.
#' @noRd
attempt_call <- function(call, inputs, env) {
  tryCatch(list(values = eval(call, inputs, env)), error = function(error) {
    used <- inputs[intersect(all.vars(call), names(inputs))]
    complete <- if (length(used)) which(stats::complete.cases(used))
    if (!length(used) || length(complete) == max(2, nrow(inputs))) stop(error)
    rows <- if (length(complete) == 1) rep(complete, 2) else complete
    values <- if (length(rows)) eval(call, frame_rows(used, rows), env) else NA
    list(values = values, at = match(seq_len(nrow(inputs)), rows))
  })
}

evaluate_call <- function(call, name, inputs, env) {
  found <- tryCatch(attempt_call(call, inputs, env), error = function(error) {
    abort("column", "The term ", ticked(name), " failed: ", conditionMessage(error))
  })
  values <- if (is.null(found$at)) found$values else take_rows(found$values, found$at)
  if (NROW(values) != nrow(inputs)) {
    abort(
      "column", "The term ", ticked(name), " does not give one value for each row. ",
      "Compute it from the columns of `data`, without `$`."
    )
  }
  values
}

# Writes into a call what scale(), poly() and the splines took from the training rows, at any depth.
freeze_call <- function(call, inputs, env) {
  for (i in which(vapply(call, is.call, TRUE)[-1]) + 1) {
    call[[i]] <- freeze_call(call[[i]], inputs, env)
  }
  if (identical(call[[1]], quote(base::scale))) call[[1]] <- quote(scale)
  # A piece may make sense only where it stands; a real fault shows when the whole is evaluated.
  tryCatch(
    suppressWarnings(stats::makepredictcall(attempt_call(call, inputs, env)$values, call)),
    error = function(error) call
  )
}

# What freezing cannot mend, such as x - mean(x), shows in another value on fewer rows.
check_rowwise <- function(call, name, values, inputs, env) {
  rows <- union(seq_len(min(50, ceiling(nrow(inputs) / 2))), first_missing(inputs))
  again <- suppressWarnings(evaluate_call(call, name, frame_rows(inputs, rows), env))
  if (!isTRUE(all.equal(as.vector(again), as.vector(take_rows(values, rows))))) {
    warn(
      c("rowwise", "column"), "The term ", ticked(name), " depends on the other rows, so a ",
      "prediction would change with the rows beside it. Write its constants into the formula, or ",
      "make it a column."
    )
  }
}
