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
lvq_sql <- function(fit, con, ..., decision = NULL, contributions = FALSE, privileged = FALSE) {
  check_no_dots(..., .others = names(formals()))
  rlang::check_installed("DBI")
  if (missing(con) || !inherits(con, "DBIConnection")) {
    abort("argument", "`con` must be a connection from `DBI::dbConnect()`.")
  }
  dialect <- dialect_of(con)
  check_sql_size(as_fit(fit)$model)
  model <- portable_model(fit, decision)
  fit <- as_fit(fit)
  if (check_flag(privileged, "privileged")) model <- with_portable_informed(model, fit)
  queries <- sql_queries(model, con, dialect, keeps_every_column(fit$scaler))
  if (!is.null(model$informed)) queries <- sql_informed(queries, model, con, dialect)
  if (check_flag(contributions, "contributions") && privileged) {
    abort("argument", "The points are those of the ordinary model, so give `privileged = FALSE`.")
  }
  points <- if (contributions) sql_contributions(fit, con, dialect)
  DBI::SQL(
    c(queries, unname(points)),
    names = make.unique(c(paste0(".pred_", c("class", unlist(model$classes))), names(points)))
  )
}

# The query of the class, and then one for each probability. `blank` is as in `sql_values()`.
sql_queries <- function(model, con, dialect, blank) {
  stages <- sql_model(model, con, dialect, blank)
  owners <- stages$owners
  labels <- DBI::dbQuoteString(con, unlist(model$classes)[unique(owners)])
  class <- if (model$decision == "nearest") {
    nearest <- numbered("p", sql_by_class(owners, sql_least))
    c(stages$distances, list(nearest), sql_choice("least", labels))
  } else {
    c(
      stages$chances, optional(sql_weighing, model$class_weights[unique(owners)]),
      sql_choice(model$decision, labels)
    )
  }
  vapply(c(list(class), lapply(stages$shares, function(p) c(stages$chances, p))), sql_query, "")
}

# The stages up to a model's `distances`, and up to its `chances`, which give each class's `shares`.
sql_model <- function(model, con, dialect, blank) {
  owners <- vapply(model$prototypes, `[[`, 1L, "class")
  rows <- if (is.null(model$shapes)) sql_columns else sql_shapes
  distances <- c(rows(model, con, dialect, blank), sql_distances(model))
  places <- match(seq_along(model$classes), unique(owners))
  list(
    owners = owners, distances = distances,
    chances = c(distances, sql_probabilities(model$probabilities, model$prototypes, owners)),
    shares = ifelse(is.na(places), "0 * p1", paste0("p", places))
  )
}

# Step 9 of ?lvq_export, beside the `ordinary` queries.
sql_informed <- function(ordinary, model, con, dialect) {
  informed <- model$informed
  classes <- seq_along(model$classes)
  tests <- Filter(function(column) !is.null(column$share), informed$models[[1]]$columns)
  shares <- vapply(tests, function(column) {
    value <- sql_product(column, dialect$factor)
    paste("CASE WHEN", value, "IS NULL THEN 0 ELSE", sql_number(column$share), "END")
  }, "")
  read <- sql_variables(informed$models[[1]], con, dialect)
  alias <- function(m) paste0("lvq_log", m, "_", classes)
  logs <- Map(function(own, m) {
    stages <- sql_model(own, con, dialect, FALSE)
    logs <- paste(sql_log(paste0("(", stages$shares, " + 1e-300)")), "AS", alias(m))
    paste0(sql_query(c(stages$chances, toString(logs))), " AS m", m)
  }, c(list(model), informed$models), seq_along(informed$powers))
  present <- function(name) sql_query(c(read, paste(sql_sum(shares), "+ ok", name)))
  updates <- Reduce(function(sum, m) {
    paste(sum, "+", sql_number(informed$powers[m]), "*", alias(m))
  }, seq_along(logs), sql_number(informed$intercepts))
  sources <- c(logs, paste(present("AS lvq_share"), "AS m"))
  first <- structure(
    numbered("g", paste0("-", alias(1), " - lvq_share * (2 - lvq_share) * (", updates, ")")),
    from = function(last) paste(sources, collapse = " CROSS JOIN ")
  )
  chances <- c(list(first), sql_shares(names(first), classes))
  labels <- DBI::dbQuoteString(con, unlist(model$classes))
  class <- c(
    chances, optional(sql_weighing, model$class_weights), sql_choice(informed$decision, labels)
  )
  updated <- c(list(class), lapply(paste0("p", classes), function(p) c(chances, p)))
  updated <- vapply(updated, sql_query, "", "r")
  paste("(CASE WHEN", present(""), "= 0 THEN", ordinary, "ELSE", updated, "END)")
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
