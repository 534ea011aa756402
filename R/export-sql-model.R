# SQL for the distances to the prototypes, the probabilities and the class.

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
