# One chunk of a streamed table: from what was read to the rows that are stored, and on to raw data.

# Without the caller's other objects, which would travel to the workers.
lean_inputs <- function(inputs, columns) {
  lean <- function(x) {
    if (is.call(x)) environment(x) <- lean_environment(list(x), environment(x), columns)
    x
  }
  fields <- c("formula", "privileged", "weights", "subset")
  inputs[fields] <- lapply(inputs[fields], lean)
  replace(inputs, "groups", list(lapply(inputs$groups, lean)))
}

# Both sides of the formula, for a table with these columns.
sides_for <- function(inputs, names) {
  formula_sides(inputs, new_frame(stats::setNames(rep(list(NA), length(names)), names), 1))
}

needed_columns <- function(inputs, names, sides = sides_for(inputs, names)) {
  read <- c(inputs[c("weights", "subset")], inputs$groups, inputs$formula[[2]])
  intersect(names, c(
    unlist(lapply(read, all.vars)), side_inputs(sides$ordinary), side_inputs(sides$privileged)
  ))
}

# The `rows` to store, and a `summary` from which the chunks are compared and a sample is drawn.
parse_chunk <- function(data, inputs) {
  frame <- as_frame(data, "data")
  names <- inputs$names %||% frame_names(frame)
  sides <- sides_for(inputs, names)
  needed <- needed_columns(inputs, names, sides)
  check_columns(frame, needed, "data")
  frame <- narrowed_frame(frame, needed)
  if (!is_sparse_matrix(frame)) frame <- new_frame(lapply(frame, stream_values), nrow(frame))
  raw <- usable_chunk(frame, sides, inputs)
  weighted <- sum(raw$weights > 0)
  blanks <- if (anyNA(raw$y)) {
    evaluate_response(inputs$formula[[2]], frame, environment(inputs$formula)) %in% ""
  }
  passing <- raw$weights > 0 & passes_na_action(raw, inputs$na_action)
  raw <- data_rows(raw, which(passing & (!is.na(raw$y) | !is.null(sides$privileged))))
  labelled <- !is.na(raw$y)
  strata <- chunk_strata(raw)
  list(
    rows = list(frame = raw$frame, weights = raw$weights, strata = strata),
    summary = list(
      names = names, shapes = frame_shapes(frame), counts = c(table(strata)),
      totals = class_totals(strata, raw$weights), blanks = sum(blanks),
      examples = level_examples(raw, labelled), dropped = weighted - sum(labelled),
      labelled = sum(labelled), weight = sum(raw$weights[labelled]),
      square = sum(raw$weights[labelled]^2)
    )
  )
}

stream_values <- function(values) if (is_labelled(values)) values else plain_values(values)

usable_chunk <- function(frame, sides, inputs) {
  raw <- replace(sides, c("frame", "row"), list(frame, seq_len(nrow(frame))))
  raw$response <- variable_name(inputs$formula[[2]])
  response <- function(rows) {
    evaluate_response(inputs$formula[[2]], rows, environment(inputs$formula))
  }
  raw$y <- chunk_response(frame, inputs$formula)
  given <- function(name) evaluate_in(inputs[[name]], frame, name)
  raw$weights <- read_weights(given("weights"), nrow(frame))
  subset <- given("subset")
  if (is.numeric(subset)) abort("argument", "A numeric `subset` cannot stream. Use a logical one.")
  # Each chunk would follow a rule of its own.
  check_rowwise(inputs$formula[[2]], "response", frame, response)
  for (name in c("weights", "subset")) check_rowwise(inputs[[name]], name, frame)
  for (groups in inputs$groups) check_rowwise(groups, "groups", frame)
  data_rows(raw, read_subset(subset, nrow(frame)))
}

# A factor with the chunk's own levels.
chunk_response <- function(frame, formula) {
  y <- evaluate_response(formula[[2]], frame, environment(formula))
  quietly(with_response(list(frame = frame), y, variable_name(formula[[2]]))$y)
}

# Each class has a stratum for its rows with privileged values, and one for the others. "?" stands
# for no response.
chunk_strata <- function(raw) {
  inputs <- intersect(side_inputs(raw$privileged), frame_names(raw$frame))
  present <- lapply(frame_columns(raw$frame, inputs), function(values) {
    rowSums(!is.na(as.matrix(values))) > 0
  })
  classes <- c(paste0("=", levels(raw$y), recycle0 = TRUE), "?")
  codes <- replace(as.integer(raw$y), is.na(raw$y), length(classes))
  strata <- c(paste0("-", classes), paste0("+", classes))
  new_factor(codes + length(classes) * Reduce(`|`, present, FALSE), strata)
}

# For each variable that has categories, the first labelled row with each, named by it.
level_examples <- function(raw, labelled) {
  computed <- function(side) {
    lapply(side$calls, function(call) {
      inputs <- frame_columns(raw$frame, columns_used(call, raw$frame))
      tryCatch(suppressWarnings(eval(call, inputs, side$env)), error = function(error) NULL)
    })
  }
  plain <- c(side_variables(raw$ordinary), side_variables(raw$privileged))
  values <- c(
    if (is.data.frame(raw$frame)) raw$frame[intersect(plain, names(raw$frame))],
    computed(raw$ordinary), computed(raw$privileged)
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

#' What is stored of a chunk, as raw data
#' @param rows A list from `parse_chunk()`, with the chunk's `number`.
#' @param formula A formula.
#' @param shapes A list from `common_shapes()`.
#' @param y A factor without rows: the classes of the whole table.
#' @param unit A number: the weight that counts as one row.
#' @param sampled A list with each chunk's rows that are in the sample. A row's number is its place
#'   there, or `NA`.
#' @noRd
chunk_as_raw <- function(rows, formula, shapes, y, unit, sampled) {
  frame <- conformed_frame(rows$frame, shapes)
  own <- chunk_response(frame, formula)
  unknown <- setdiff(levels(own)[observed_classes(own)], levels(y))
  if (length(unknown)) {
    abort("response", "Its response has the class ", quoted(unknown), ", as no other rows have.")
  }
  before <- sum(lengths(sampled)[seq_len(rows$number - 1)])
  raw <- list(
    frame = frame, y = on_classes(own, levels(y), is.ordered(y)), weights = rows$weights / unit,
    row = before + match(seq_along(own), sampled[[rows$number]])
  )
  unlabelled <- optional_rows(raw[names(raw) != "y"], which(is.na(own)))
  c(data_rows(raw, which(!is.na(own))), list(unlabelled = unlabelled))
}
