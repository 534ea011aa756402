#' Predict inside a database
#'
#' Writes a model as SQL expressions over the columns of a table, which have the names that they had
#' in R. Names and labels are quoted by DBI, so they stay text.
#'
#' The SQL scores every row that [predict.lvq()] does, also one with missing values or a new level
#' of a long factor. It gives `NULL` where that gives `NA` or an error: for a row without any value,
#' or one with text in a number, an infinite value, or a new level of a factor with at most 20.
#'
#' Dates and times must have the database's own types. In SQLite they are R's numbers, as RSQLite
#' writes them, or ISO text. Times without a zone are UTC. Durations, and the terms that
#' [lvq_export()] refuses, are refused. So are models of more than 300 columns or prototypes, 20,000
#' coefficients, or 300,000 numbers in their shapes.
#'
#' The SQL is tested in SQLite, DuckDB and PostgreSQL. In SQLite, call `RSQLite::initExtension()`
#' first, for its mathematical functions. In PostgreSQL, run `SET jit = off` first, or on a large
#' table it can take longer to compile the SQL than to run it. MariaDB cannot run it, and is
#' refused. Any other database gets a note that it is untested. Labels are compared by the
#' database's collation, which should tell case apart. A database may return rows in any order, so
#' select a key beside the predictions.
#'
#' @inheritParams lvq_export
#' @param con A connection from `DBI::dbConnect()`. The SQL is written for its database, and
#'   nothing is sent to it.
#' @param contributions A flag: add the points of each term? That needs an additive model.
#' @return A named vector of class `SQL`: `.pred_class`, and for each level its probability as
#'   `.pred_<level>`. The class is that of [predict.lvq()], which need not be the most probable one.
#'   A term's points are `.contribution_<term>`, in log odds of the second class against the first.
#'   With more classes, each after the first has its own, `.contribution_<term>_<level>`.
#' @examplesIf rlang::is_installed("RSQLite")
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' RSQLite::initExtension(con)
#' DBI::dbWriteTable(con, "flowers", cbind(id = 1:150, iris)[c(1, 71, 120), ])
#' sql <- lvq_sql(lvq(Species ~ ., iris), con)
#' columns <- paste(sql, "AS", DBI::dbQuoteIdentifier(con, names(sql)), collapse = ", ")
#' DBI::dbGetQuery(con, paste("SELECT id,", columns, "FROM flowers"))
#' DBI::dbDisconnect(con)
#' @export
lvq_sql <- function(fit, con, ..., decision = NULL, contributions = FALSE) {
  check_no_dots(..., .others = names(formals()))
  rlang::check_installed("DBI")
  if (missing(con) || !inherits(con, "DBIConnection")) {
    abort("argument", "`con` must be a connection from `DBI::dbConnect()`.")
  }
  dialect <- dialect_of(con)
  check_sql_size(as_fit(fit)$model)
  model <- portable_model(fit, decision)
  fit <- as_fit(fit)
  owners <- vapply(model$prototypes, `[[`, 1L, "class")
  rows <- if (is.null(model$shapes)) sql_columns else sql_shapes
  distances <- c(rows(model, con, dialect, keeps_every_column(fit$scaler)), sql_distances(model))
  chances <- c(distances, sql_probabilities(model$probabilities, model$prototypes, owners))
  labels <- DBI::dbQuoteString(con, unlist(model$classes)[unique(owners)])
  class <- if (model$decision == "nearest") {
    c(distances, list(numbered("p", sql_by_class(owners, sql_least))), sql_choice("least", labels))
  } else {
    c(
      chances, optional(sql_weighing, model$class_weights[unique(owners)]),
      sql_choice(model$decision, labels)
    )
  }
  places <- match(seq_along(model$classes), unique(owners))
  shares <- lapply(ifelse(is.na(places), "0 * p1", paste0("p", places)), function(p) c(chances, p))
  points <- if (check_flag(contributions, "contributions")) sql_contributions(fit, con, dialect)
  DBI::SQL(
    c(vapply(c(list(class), shares), sql_query, ""), unname(points)),
    names = make.unique(c(paste0(".pred_", c("class", unlist(model$classes))), names(points)))
  )
}

check_sql_size <- function(model) {
  sizes <- dim(model$prototypes)
  height <- NROW(metric_of(model)$parts(model$omega[[1]])$map)
  mapped <- height * length(model$omega)
  columns <- if (has_shapes(model)) length(model$shapes$starts) - 1 else sizes[1]
  too_large <- any(
    c(columns, sizes[2]) > limits$sql_columns, mapped > limits$sql_map_rows,
    (mapped + sizes[2]) * sizes[1] > limits$sql_coefficients,
    length(model$shapes$values) > limits$sql_table_values
  )
  if (too_large) {
    abort(
      "argument", "This model is too large for SQL, with ", counted(columns, "column"), " and ",
      counted(sizes[2], "prototype"), ". Use `lvq_export()`, or ",
      if (has_shapes(model)) "`interactions = FALSE`." else "lower `rank` or `prototypes`."
    )
  }
}

sql_by_class <- function(owners, combine, prefix = "d") {
  lapply(split(paste0(prefix, seq_along(owners)), owners), combine)
}

sql_distances <- function(model) {
  z <- paste0("z", seq_along(model$prototypes[[1]]$position))
  squares <- function(x, w, weights = NULL) {
    sql_sum(paste0(weights, sprintf("(%1$s - %2$s) * (%1$s - %2$s)", x, sql_coefficient(w))))
  }
  weighted <- if (!is.null(model$metrics[[1]]$weights)) {
    lapply(model$prototypes, function(one) {
      squares(z, one$position, paste(sql_coefficient(model$metrics[[one$metric]]$weights), "* "))
    })
  }
  if (is.null(model$metrics[[1]]$map)) {
    return(list(numbered("d", weighted)))
  }
  rows <- unlist(lapply(model$metrics, `[[`, "map"), recursive = FALSE)
  owner <- rep(seq_along(model$metrics), each = length(rows) / length(model$metrics))
  mapped <- lapply(model$prototypes, function(one) {
    own <- which(owner == one$metric)
    image <- vapply(rows[own], function(row) sum(unlist(row) * unlist(one$position)), 1)
    squares(paste0("y", own), image)
  })
  if (length(weighted)) mapped <- paste0("h", seq_along(mapped), " + ", mapped)
  list(
    c(
      numbered("y", lapply(rows, function(row) sql_sum(paste(sql_coefficient(row), "*", z)))),
      if (length(weighted)) numbered("h", weighted)
    ),
    numbered("d", mapped)
  )
}

# Stages from the distances to each class's probability. `g` is minus the log of a share.
sql_probabilities <- function(link, prototypes, owners) {
  tail <- function(d, power, width) {
    paste(sql_number(power), "*", sql_log(paste0("1 + ", d, " / ", sql_number(width))))
  }
  if (link$kind == "likelihood") {
    d <- paste0("d", seq_along(owners))
    if (!is.null(link$nu)) d <- tail(d, link$nu, link$nu)
    stages <- sql_shares(paste(d, "-", sql_number(lapply(prototypes, `[[`, "offset"))), owners)
    return(c(stages, optional(sql_tempering, link$temperature, link$intercepts)))
  }
  stopifnot(link$kind %in% c("nominal", "ordinal"))
  nearest <- tail(unlist(sql_by_class(owners, sql_least)), link$power, link$width)
  stages <- sql_shares(paste(nearest, "-", sql_number(link$intercepts)), unique(owners))
  if (link$kind == "nominal") {
    return(stages)
  }
  score <- sql_sum(paste0(unique(owners), " * p", seq_along(nearest)))
  logits <- sprintf("(%s * (%s - %s))", sql_number(link$slope), sql_number(link$cuts), score)
  below <- sprintf(
    "(CASE WHEN %s < -700 THEN 0 ELSE 1e0 / (1 + %s) END)", logits, sql_decay(logits)
  )
  c(stages, list(numbered("p", paste(c(below, 1), "-", c(0, below)))))
}

sql_tempering <- function(temperature, intercepts) {
  classes <- seq_along(intercepts)
  logs <- sql_log(paste0("p", classes, " + 1e-300"))
  sql_shares(paste(sql_number(-temperature), "*", logs, "-", sql_number(intercepts)), classes)
}

sql_weighing <- function(weights) {
  q <- paste0("q", seq_along(weights))
  p <- sql_flushed(paste0("p", seq_along(weights)), 1e-30)
  list(numbered("q", paste(sql_number(weights), "*", p)), numbered("p", paste(q, "/", sql_sum(q))))
}

sql_shares <- function(minus_logs, owners) {
  g <- paste0("g", seq_along(owners))
  sums <- sql_by_class(owners, function(own) sql_sum(sql_decay(paste0("(", own, " - low)"))), "g")
  q <- paste0("q", seq_along(sums))
  list(
    numbered("g", minus_logs), c(numbered("g", g), low = sql_least(g)), numbered("q", sums),
    numbered("p", paste(q, "/", sql_sum(q)))
  )
}

# The last stage, from each class's `p`: a distance for "least", and otherwise a probability.
sql_choice <- function(decision, labels) {
  p <- paste0("p", seq_along(labels))
  if (decision == "median") {
    sums <- vapply(seq_along(p), function(k) sql_sum(p[seq_len(k)]), "")
    return(paste("CASE", paste("WHEN", sums, ">= 0.5 THEN", labels, collapse = " "), "END"))
  }
  if (decision == "mode") p <- paste0("-", p)
  paste("CASE", sql_least(p), paste("WHEN", p, "THEN", labels, collapse = " "), "END")
}
