# A scorer written from the schema in ?lvq_export alone. It uses nothing of the package.

schema_value <- function(value, row) {
  if (!is.list(value)) {
    return(value)
  }
  if (!is.null(value$input)) {
    x <- row[[value$input]]
    return(if (value$type == "text") as.character(x) else as.double(x))
  }
  operations <- list(
    add = `+`, subtract = `-`, multiply = `*`, divide = `/`, power = `^`, log = log, exp = exp,
    abs = abs, less = `<`, equal = `==`
  )
  do.call(operations[[value$operation]], lapply(value$of, schema_value, row)) + 0
}

schema_column <- function(column, variables) {
  x <- prod(sapply(column$parts, function(part) {
    if (is.null(part$level)) variables[part$variable] else variables[part$variable] == part$level
  }))
  if (is.null(column$center)) {
    return(x)
  }
  if (column$flag) x <- is.na(x)
  if (isTRUE(column$sparse) && is.na(x)) x <- 0
  if (!is.null(column$robust)) x <- 2 * asinh((x - column$robust$center) / 2 / column$robust$scale)
  if (!is.null(column$bounds)) x <- min(max(x, column$bounds[[1]]), column$bounds[[2]])
  (x - column$center) / column$scale
}

schema_shape <- function(shape, columns) {
  x <- columns[unlist(shape$columns)]
  values <- do.call(rbind, lapply(shape$values, unlist))
  knots <- unlist(shape$knots)
  if (anyNA(x)) {
    unlist(shape$missing)
  } else if (length(knots) > 1) {
    apply(values, 2, function(y) approx(knots, y, x, rule = 2)$y)
  } else {
    colSums(values * if (is.null(knots)) x else 1)
  }
}

schema_columns <- function(model, row) {
  variables <- sapply(model$variables, function(variable) {
    value <- schema_value(variable$value, row)
    new <- if (isTRUE(variable$open) && !is.na(value)) 0 else NA
    if (is.null(variable$levels)) value else match(value, unlist(variable$levels), new)
  })
  sapply(model$columns, schema_column, variables)
}

schema_share <- function(model, row) {
  sum(unlist(lapply(model$columns, `[[`, "share")[!is.na(schema_columns(model, row))]))
}

schema_row <- function(model, row) {
  z <- schema_columns(model, row)
  if (!is.null(model$shapes)) {
    return(Reduce(`+`, lapply(model$shapes, schema_shape, z)))
  }
  loadings <- do.call(rbind, lapply(model$columns, function(column) unlist(column$loadings)))
  seen <- loadings[!is.na(z), , drop = FALSE]
  scores <- solve(crossprod(seen) + diag(model$noise, ncol(seen)), crossprod(seen, z[!is.na(z)]))
  z[is.na(z)] <- (loadings %*% scores)[is.na(z)]
  mapply(function(z, column) {
    x <- unlist(column$curve$x)
    if (is.null(x)) z else z + approx(x, unlist(column$curve$y) - x, z, rule = 2)$y
  }, z, model$columns)
}

schema_shares <- function(link, d, class, offsets) {
  if (link$kind == "likelihood") {
    logs <- offsets - if (is.null(link$nu)) d else link$nu * log(1 + d / link$nu)
    sums <- tapply(exp(logs - max(logs)), class, sum)
    if (!is.null(link$temperature)) sums <- exp(unlist(link$intercepts)) * sums^link$temperature
    return(proportions(sums))
  }
  logs <- unlist(link$intercepts) - link$power * log(1 + tapply(d, class, min) / link$width)
  q <- proportions(exp(logs - max(logs)))
  if (link$kind == "nominal") {
    return(q)
  }
  diff(c(0, 1 / (1 + exp(link$slope * (sum(q * unique(class)) - unlist(link$cuts)))), 1))
}

schema_prediction <- function(row, model) {
  z <- schema_row(model, row)
  d <- sapply(model$prototypes, function(prototype) {
    e <- z - unlist(prototype$position)
    metric <- model$metrics[[prototype$metric]]
    sum(unlist(metric$weights) * e^2, vapply(metric$map, function(r) sum(unlist(r) * e)^2, 1))
  })
  class <- sapply(model$prototypes, `[[`, "class")
  p <- numeric(length(model$classes))
  p[unique(class)] <- schema_shares(
    model$probabilities, d, class, sapply(model$prototypes, `[[`, "offset")
  )
  informed <- model$informed
  share <- if (is.null(informed)) 0 else schema_share(informed$models[[1]], row)
  if (share > 0) {
    parts <- lapply(informed$models, function(own) schema_prediction(row, own)$prob)
    logs <- log(cbind(p, do.call(cbind, parts)) + 1e-300)
    update <- drop(logs %*% unlist(informed$powers)) + unlist(informed$intercepts)
    logs <- logs[, 1] + (1 - (1 - share)^2) * update
    p <- proportions(exp(logs - max(logs)))
  }
  q <- proportions(p * (unlist(model$class_weights) %||% 1))
  winner <- switch((if (share > 0) informed else model)$decision,
    nearest = class[which.min(d)], mode = which.max(q), median = which(cumsum(q) >= 0.5)[1]
  )
  list(class = model$classes[[winner]], prob = p)
}
