# One part of a streamed table: from what was read to the rows that are kept, and on to numbers.

#' What each part is read by
#' @param formula,privileged,na_action As in `lvq()`.
#' @param quosures A named list: those of the `weights` and the `subset`, and any of groups.
#' @noRd
new_stream_request <- function(formula, privileged, na_action, quosures) {
  if (length(dim(privileged)) == 2 || is_source(privileged)) {
    abort("argument", "A table of `privileged` columns cannot stream. Name them among the data's.")
  }
  as.list(environment())
}

# Without the caller's other objects, which would travel to the workers.
lean_request <- function(request, columns) {
  lean <- function(x) {
    if (is.call(x)) environment(x) <- lean_environment(list(x), environment(x), columns)
    x
  }
  request[c("formula", "privileged")] <- lapply(request[c("formula", "privileged")], lean)
  replace(request, "quosures", list(lapply(request$quosures, lean)))
}

# Both sides of the formula, for a table with these columns.
request_sides <- function(request, names) {
  parts <- formula_parts(request$formula)
  data <- new_frame(stats::setNames(rep(list(NA), length(names)), names), 1)
  quosures <- request$quosures
  reserved <- reserved_columns(quosures$weights, quosures[-(1:2)])
  formula_sides(parts, request$privileged, data, reserved, environment(request$formula))
}

needed_columns <- function(request, names, sides = request_sides(request, names)) {
  inputs <- c(
    all.vars(request$formula[[2]]), side_inputs(sides$ordinary), side_inputs(sides$privileged),
    unlist(lapply(request$quosures, all.vars))
  )
  intersect(names, inputs)
}

# The `rows` to keep, and a `summary` from which the parts are compared and a sample is drawn.
parse_part <- function(data, request) {
  frame <- as_frame(data, "data")
  names <- request$names %||% frame_names(frame)
  sides <- request_sides(request, names)
  needed <- needed_columns(request, names, sides)
  check_columns(frame, needed, "data")
  frame <- new_frame(lapply(frame_columns(frame, needed), stream_values), nrow(frame))
  raw <- part_raw_data(frame, sides, request)
  weighted <- sum(raw$weights > 0)
  passing <- raw$weights > 0 & passes_na_action(raw, request$na_action)
  raw <- data_rows(raw, which(passing & (!is.na(raw$y) | !is.null(sides$privileged))))
  labelled <- !is.na(raw$y)
  strata <- part_strata(raw)
  list(
    rows = list(frame = raw$frame, weights = raw$weights, strata = strata),
    summary = list(
      names = names, shapes = Map(column_shape, frame, needed), counts = c(table(strata)),
      totals = class_totals(strata, raw$weights), blanks = raw$blanks,
      witnesses = level_witnesses(raw, labelled), dropped = weighted - sum(labelled),
      labelled = sum(labelled), weight = sum(raw$weights[labelled])
    )
  )
}

stream_values <- function(values) if (is_labelled(values)) values else plain_values(values)

part_raw_data <- function(frame, sides, request) {
  raw <- replace(sides, c("frame", "row"), list(frame, seq_len(nrow(frame))))
  raw$response <- variable_name(request$formula[[2]])
  response <- function(rows) {
    evaluate_response(request$formula[[2]], rows, environment(request$formula))
  }
  check_per_row(request$formula[[2]], "response", frame, response)
  raw$y <- part_response(frame, request$formula)
  raw$blanks <- if (anyNA(raw$y)) sum(as.character(response(frame)) %in% "") else 0
  given <- function(name) evaluate_in(request$quosures[[name]], frame, name)
  raw$weights <- read_weights(given("weights"), nrow(frame))
  subset <- given("subset")
  if (is.numeric(subset)) abort("argument", "`subset` as row numbers cannot stream. Use a test.")
  for (name in names(request$quosures)) check_per_row(request$quosures[[name]], name, frame)
  data_rows(raw, read_subset(subset, nrow(frame)))
}

# A factor with the part's own levels.
part_response <- function(frame, formula) {
  y <- evaluate_response(formula[[2]], frame, environment(formula))
  quietly(with_response(list(frame = frame), y, variable_name(formula[[2]]))$y)
}

# Each class has a stratum for its rows with privileged values, and one for the others. "?" stands
# for no response.
part_strata <- function(raw) {
  inputs <- intersect(side_inputs(raw$privileged), names(raw$frame))
  present <- lapply(raw$frame[inputs], function(values) rowSums(!is.na(as.matrix(values))) > 0)
  classes <- c(paste0("=", levels(raw$y), recycle0 = TRUE), "?")
  codes <- replace(as.integer(raw$y), is.na(raw$y), length(classes))
  strata <- c(paste0("-", classes), paste0("+", classes))
  new_factor(codes + length(classes) * Reduce(`|`, present, FALSE), strata)
}

# For each variable that has categories, the first labelled row with each, named by it.
level_witnesses <- function(raw, labelled) {
  computed <- function(side, env) {
    lapply(side$calls, function(call) {
      tryCatch(suppressWarnings(eval(call, raw$frame, env)), error = function(error) NULL)
    })
  }
  plain <- c(side_variables(raw$ordinary), side_variables(raw$privileged))
  values <- c(
    raw$frame[intersect(plain, names(raw$frame))], computed(raw$ordinary, raw$env),
    computed(raw$privileged, raw$privileged_env)
  )
  values <- Filter(
    function(x) input_type(x) == "categories" && length(x) == length(labelled), values
  )
  Map(function(values, name) {
    telling <- is.character(values) && length(values) >= limits$least_chunk_rows
    if (telling) check_text(values, label_set(values, name), name)
    rows <- which(labelled)[!duplicated(values[labelled])]
    stats::setNames(rows, values[rows])
  }, values, names(values))
}

#' A part as encoded data, or `NULL` if it has no rows to learn from
#' @param part An environment: one of a store's parts.
#' @param recipe A list with the `formula`, the `shapes` of the columns, the `design`, the response
#'   as `y` without rows, the `unit` of the weights and each part's `offsets`. With a `teacher`,
#'   also the `privileged_design`, and the function that will `teach`.
#' @noRd
encode_part <- function(part, recipe) {
  rows <- kept_rows(part)
  frame <- conformed_frame(rows$frame, recipe$shapes)
  own <- part_response(frame, recipe$formula)
  unknown <- setdiff(levels(own)[observed_classes(own)], levels(recipe$y))
  if (length(unknown)) {
    abort("response", "Its response has the class ", quoted(unknown), ", as no other rows have.")
  }
  raw <- list(
    frame = frame, y = on_classes(own, levels(recipe$y), is.ordered(recipe$y)),
    weights = rows$weights / recipe$unit, row = recipe$offsets[part$number] + seq_along(own)
  )
  unlabelled <- optional_rows(raw[names(raw) != "y"], which(is.na(own)))
  raw <- c(data_rows(raw, which(!is.na(own))), list(unlabelled = unlabelled))
  taught <- !is.null(recipe$teacher)
  encoded <- quietly(new_encoded_data(
    raw, recipe$design, encode(recipe$design, raw$frame), if (taught) recipe$privileged_design,
    taught
  ))
  if (taught) encoded <- recipe$teach(encoded, recipe$teacher)
  if (length(encoded$y)) encoded
}
