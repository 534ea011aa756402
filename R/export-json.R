#' Write a model as JSON
#'
#' The file has all that another language needs to reproduce [predict.lvq()], and no training row.
#' To keep a fit for R, use [saveRDS()].
#'
#' A term can be exported if it is a column, an interaction, `factor()` or `ordered()` of a column,
#' or arithmetic and comparisons of numbers with `log()`, `log1p()`, `log2()`, `log10()`, `exp()`,
#' `sqrt()`, `abs()` and `scale()`. Any other that the model uses, such as `poly()` or a matrix
#' column, is refused by name.
#'
#' @param fit A fit from [lvq()], [lvq_tune()] or [lvq_select()].
#' @param path A string: the file to write, in UTF-8.
#' @param ... Must be empty.
#' @param decision `NULL` or a string, as in [predict.lvq()]. A rule from [lvq_decision()] is
#'   refused: apply its threshold or costs to the probabilities.
#' @param privileged A flag: is the export to use whatever privileged values a row has, as
#'   [predict.lvq()] can?
#'
#' @section Schema:
#' Places in arrays count from 1. `version` rises if a reader would have to change.
#'
#' | Field | Holds |
#' |---|---|
#' | `schema`, `version` | `"lvq"`, and the lowest version, from 1 to 3, that holds the model |
#' | `method`, `response` | names, for the record |
#' | `classes`, `ordered` | an array of the labels, and whether they are ranks |
#' | `variables` | objects with `name`, `value`, `levels` and perhaps `open` |
#' | `columns` | objects with a `name` and the fields of steps 2 to 5 |
#' | `noise` | a number, for imputation |
#' | `metrics` | objects with `weights`, a `map` or, in version 2, both |
#' | `prototypes` | objects with `class`, `metric`, `position` and `offset` |
#' | `probabilities` | an object with a `kind` and its parameters |
#' | `decision` | `"nearest"`, `"mode"` or `"median"` |
#' | `class_weights` | in version 3, perhaps an array with a number for each class |
#' | `shapes` | in version 3, perhaps objects with `columns`, `knots`, `values` and `missing` |
#' | `points` | for an additive model, objects with the columns of its [scorecard][summary.lvq] |
#' | `informed` | with `privileged = TRUE`, if that changes any row, the object of step 9 |
#'
#' @section Predicting a row:
#' 1. **Variables.** A `value` is a number; or an object with the name of an `input` and its `type`;
#'    or an `operation` with an array `of` values. A type is `text`, `number` (true is 1), `date`
#'    (days since 1970), `time` (seconds since 1970, UTC), or a duration in `secs`, `mins`, `hours`,
#'    `days` or `weeks`. The operations are `add`, `subtract`, `multiply`, `divide`, `power`, `log`
#'    (natural), `exp`, `abs`, and `less` and `equal`, which give 1 or 0. Blank text and undefined
#'    results are missing, as is what is computed from them; an infinite variable is an error. If
#'    `levels` is not null, the variable is the value's place in it, and any other value is an
#'    error, or 0 if `open` is true.
#' 2. **Columns.** A column is the product of its `parts`. A part is the `variable` at that place,
#'    or if `level` is not null, 1 where the variable equals it and 0 elsewhere. If every product is
#'    missing, there is no prediction. If `flag` is true, the column is instead 1 for a missing
#'    product, and 0 for any other. In version 2, a missing value is then 0 if `sparse` is true.
#'
#'    **If the model has `shapes`**, they take the place of steps 3 to 5, and z is the sum of one
#'    array from each. A shape's `columns` are places in `columns`. If those are missing, it gives
#'    its `missing`. If it has `knots`, its one column is interpolated linearly from them to its
#'    `values`, which stay level beyond the ends. Otherwise it gives the entry of `values` for that
#'    one of its columns which is 1, or zeros if none is.
#' 3. **Scaling.** If `robust` is not null, x becomes `2 asinh((x - robust.center) / (2
#'    robust.scale))`. In version 3, any two `bounds` then limit it. Then `z = (x - center) /
#'    scale`.
#' 4. **Imputation.** Let the rows of L be the `loadings` of the columns that are not missing. Solve
#'    `(L'L + noise I) s = L'z`. A missing z is the dot product of its own `loadings` with s.
#' 5. **Curves.** If `curve` is not null, z is interpolated linearly from its array `x` to its array
#'    `y`, with a slope of 1 beyond their ends.
#' 6. **Distances.** For each prototype, let `e = z - position`, and take the metric at the place
#'    `metric`. The distance d is `sum(weights e^2)` plus the sum of `(row . e)^2` over the rows of
#'    `map`. A prototype's `class` is a place in `classes`. D is the least d of a class.
#' 7. **Probabilities.** A class without a prototype has 0. The others, in their order, have by
#'    `kind`:
#'    * `"likelihood"`: each prototype has a share in proportion to `exp(offset) (1 + d / nu)^-nu`,
#'      or `exp(offset - d)` if `nu` is null. A class has the sum of its prototypes' shares. In
#'      version 2 there may be a `temperature`: the classes then have probabilities in proportion to
#'      `exp(intercepts)` times that sum to its power.
#'    * `"nominal"`: q, in proportion to `exp(intercepts) (1 + D / width)^-power`.
#'    * `"ordinal"`: with the same q, the score is the sum of q times the classes' places. The
#'      probability of each class or a lower one is `1 / (1 + exp(slope (score - cuts)))`, and 1 for
#'      the last.
#' 8. **The class** is that of the `"nearest"` prototype; the most probable one (`"mode"`); or the
#'    first at which the summed probabilities reach 0.5 (`"median"`). A tie goes to the first.
#'    For this step alone, any `class_weights` multiply the probabilities, which are then scaled to
#'    sum to 1.
#' 9. **Privileged values.** `informed` has `models`, each in this schema, and some of the first
#'    one's `columns` have a `share`. Let s be the sum of the shares of those that are not missing.
#'    If s is 0, the row is done. Otherwise take the log of 1e-300 plus each probability, from step
#'    7 and from each of the `models`. Multiply them by their `powers`, and add them to the
#'    `intercepts`. Multiply that by `1 - (1 - s)^2`, and add the logs from step 7 once more. The
#'    probabilities are in proportion to the exponentials. Step 8 then follows this object's
#'    `decision`.
#'
#' @return `path`, invisibly.
#' @seealso [lvq_sql()]
#' @examplesIf requireNamespace("jsonlite", quietly = TRUE)
#' fit <- lvq(Species ~ log(Petal.Length) + Sepal.Width, iris)
#' path <- lvq_export(fit, tempfile(fileext = ".json"))
#' names(jsonlite::read_json(path))
#' @export
lvq_export <- function(fit, path, ..., decision = NULL, privileged = FALSE) {
  check_no_dots(..., .others = names(formals()))
  rlang::check_installed("jsonlite")
  model <- portable_model(fit, decision)
  if (check_flag(privileged, "privileged")) model <- with_portable_informed(model, as_fit(fit))
  if (missing(path) || !rlang::is_string(path) || !nzchar(path) || dir.exists(path)) {
    abort("argument", "`path` must be the name of a file to write.")
  }
  if (!dir.exists(dirname(path))) {
    abort("argument", "`path` is in a folder that does not exist: ", quoted(path), ".")
  }
  if (has_points(as_fit(fit)$model)) {
    points <- points_table(as_fit(fit))
    points$class <- as.character(points$class)
    model$points <- .mapply(list, points, NULL)
  }
  jsonlite::write_json(
    rapply(model, exact_numbers, "numeric", how = "replace"), path,
    auto_unbox = TRUE, null = "null", na = "null", json_verbatim = TRUE, pretty = TRUE
  )
  invisible(path)
}

# jsonlite writes at most 15 digits, and a column far from 0 needs all 17.
exact_numbers <- function(value) {
  structure(if (is.na(value)) "null" else sprintf("%.17g", value), class = "json")
}

# The schema as R lists, in which every array is a list.
portable_model <- function(object, decision) {
  decision <- decision_for(object, decision)
  fit <- as_fit(object)
  decision <- read_decision(decision, response_of(fit)) %||% own_decision(fit)
  weights <- if (is_weighing(decision)) as_array(decision$of)
  if (is_weighing(decision)) decision <- decision$by
  if (is.list(decision)) {
    abort(
      "argument", "A rule from `lvq_decision()` cannot be exported. Give a string as `decision`, ",
      "and apply the rule to the probabilities."
    )
  }
  portable_parts(fit, portable_columns(fit$design, fit$scaler$active), decision, weights)
}

# `columns` is from `portable_columns()`, and `weights` are those of the classes.
portable_parts <- function(fit, columns, decision, weights = NULL) {
  model <- fit$model
  is_second <- takes_cells(fit$design) || !is.null(model$temperature)
  is_third <- length(weights) || has_shapes(model) || length(fit$scaler$bounds)
  parts <- unname(columns$parts)
  portable <- list(
    schema = "lvq", version = if (is_third) 3L else 1L + is_second,
    method = fit$spec$method, response = fit$response$name,
    classes = as.list(fit$response$levels), ordered = fit$response$ordered,
    variables = columns$variables,
    columns = Map(portable_column, seq_along(parts), parts, MoreArgs = list(fit)),
    noise = fit$scaler$gaps$noise, metrics = lapply(model$omega, portable_metric, metric_of(model)),
    prototypes = lapply(seq_along(model$class), function(k) {
      list(
        class = model$class[k], metric = model$metric[k],
        position = as_array(model$prototypes[, k]), offset = model$offsets[[k]] %||% 0
      )
    }),
    probabilities = head_of(fit)$portable(fit), decision = decision
  )
  portable$class_weights <- weights
  portable$shapes <- optional(portable_shapes, model$shapes, fit$scaler$active)
  portable
}

with_portable_informed <- function(portable, fit) {
  informed <- informed_of(fit)
  if (informed$outcome != "helps") {
    return(portable)
  }
  check_no_clash(informed)
  models <- lapply(informed$parts, function(part) {
    is_ordinary <- part$scaler$active <= length(informed$columns)
    places <- part$scaler$active[!is_ordinary] - length(informed$columns)
    columns <- joined_columns(
      portable_columns(fit$design, informed$columns[part$scaler$active[is_ordinary]]),
      portable_columns(informed$design, places)
    )
    part$design$columns <- c(fit$design$columns[informed$columns], informed$design$columns)
    model <- portable_parts(part, columns, "mode")
    shared <- function(column, share) c(column, share = share[share > 0])
    model$columns[!is_ordinary] <- Map(shared, model$columns[!is_ordinary], informed$shares[places])
    model
  })
  portable$version <- 3L
  c(portable, list(informed = list(
    models = models, powers = as_array(informed$powers), intercepts = as_array(informed$intercepts),
    decision = informed_decision(fit, portable$decision)
  )))
}

joined_columns <- function(a, b) {
  moved <- function(part) replace(part, "variable", part$variable + length(a$variables))
  list(variables = c(a$variables, b$variables), parts = c(a$parts, lapply(b$parts, lapply, moved)))
}

as_array <- function(values) as.list(as.double(values))

portable_column <- function(place, parts, fit) {
  scaler <- fit$scaler
  column <- scaler$active[[place]]
  if (has_shapes(fit$model)) {
    return(list(name = fit$design$columns[column], parts = parts))
  }
  robust <- scaler$compression
  curve <- optional(some_curves, fit$model$curves, fit$model$curves$columns == place)
  loadings <- scaler$gaps$loadings[place, ]
  fields <- list(
    name = fit$design$columns[column], parts = parts,
    flag = column > length(measured_columns(fit$design)),
    robust = if (isTRUE(robust$compressed[column])) {
      lapply(robust[c("center", "scale")], `[[`, column)
    },
    center = scaler$center[[column]], scale = scaler$scale[[column]],
    loadings = as_array(if (length(loadings)) loadings else 0),
    curve = if (!is.null(curve)) {
      distinct <- !duplicated(curve$knots[, 1])
      list(x = as_array(curve$knots[distinct]), y = as_array(knot_values(curve)[distinct]))
    }
  )
  fields$bounds <- optional(as_array, scaler$bounds[, column])
  sparse <- scaler[["sparse"]][[column]]
  if (isTRUE(scaler$imputes_all)) {
    sparse <- sparse && has_factor(fit$design)[fit$design$term[column]]
  }
  c(fields, sparse = sparse)
}

portable_shapes <- function(shapes, active) {
  points <- lapply(asplit(shapes$values, 2), as_array)
  places <- match(shapes$columns, active)
  lapply(unname(split(seq_along(points), slot_owners(shapes))), function(slots) {
    own <- utils::head(slots, -1)
    list(
      columns = as.list(unique(places[own])),
      knots = if (!is.na(shapes$knots[own[1]])) as_array(shapes$knots[own]),
      values = points[own], missing = points[[max(slots)]]
    )
  })
}

portable_metric <- function(omega, metric) {
  parts <- metric$parts(unname(omega))
  parts$weights <- optional(as_array, parts$weights)
  parts$map <- optional(function(map) lapply(asplit(map, 1), as_array), parts$map)
  parts
}
