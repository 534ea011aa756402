# Opens a stream: reads every part once, checks that they agree, and draws the sample that stands in
# wherever a bounded number of rows will do.

#' @param crew An environment from `new_crew()`.
#' @param data An object for which `is_source()` holds.
#' @param request A list from `new_stream_request()`.
#' @return The sample as raw data, whose field `stream` has the `crew`, the `recipe` so far, the
#'   whole table's `rows` and `weight`, how many `unlabelled` and labelled (`taught`) rows have
#'   privileged values, and for each sampled row its number in the table as `sampled`.
#' @noRd
open_stream <- function(crew, data, request) {
  summaries <- read_parts(crew, data, request)
  each <- function(name) vapply(summaries, `[[`, 1, name)
  if (!sum(each("labelled"))) abort("data", "No row is left with a response and a weight above 0.")
  shapes <- common_shapes(summaries)
  counts <- stratum_counts(summaries)
  if (sum(counts) > .Machine$integer.max) abort("data", "The table has over 2^31 - 1 rows.")
  recipe <- list(
    formula = crew$request$formula, shapes = shapes, offsets = cumsum(c(0, rowSums(counts))),
    unit = min(1, sum(each("weight")) / sum(each("labelled")))
  )
  picks <- Map(c, stratified_picks(counts, length(shapes)), witness_picks(summaries))
  drawn <- over_parts(crew, picked_rows_of, list(picks, recipe), c, "Sampling")
  raw <- sample_as_raw(drawn, summaries[[1]]$names, request, colSums(counts), recipe$unit)
  raw$dropped <- as.integer(sum(each("dropped")))
  raw$stream <- list(
    crew = crew, recipe = recipe, rows = sum(counts), weight = sum(each("weight")) / recipe$unit,
    unlabelled = as.integer(sum(counts[, colnames(counts) == "+?"])),
    taught = as.integer(sum(counts[, startsWith(colnames(counts), "+=")])),
    sampled = unlist(lapply(drawn, `[[`, "row"))
  )
  raw
}

read_parts <- function(crew, data, request) {
  remote <- !is.null(crew$cluster)
  source <- open_source(data, function(names) needed_columns(request, names), remote)
  if (!is.null(source$close)) on.exit(source$close())
  crew$request <- c(if (remote) lean_request(request, source$names) else request, source["names"])
  start_crew(crew, list(request = crew$request, memory = memory_limit()))
  deal_parts(crew, source, parse_part)
}

# One row a part, one column a stratum.
stratum_counts <- function(summaries) {
  strata <- unique(unlist(lapply(summaries, function(own) names(own$counts))))
  check_class_count(length(strata) / 2 - 1, "of the formula")
  zeros <- stats::setNames(numeric(length(strata)), strata)
  do.call(rbind, lapply(summaries, function(own) replace(zeros, names(own$counts), own$counts)))
}

# For each part, a list of the `ranks` to take within each stratum.
stratified_picks <- function(counts, columns) {
  totals <- colSums(counts)
  taught <- startsWith(names(totals), "+")
  useful <- names(totals) != "-?"
  share <- max(1000, min(order_rows, 1e7 / columns)) / sum(totals[useful])
  least <- ifelse(taught, 4000 / max(1, sum(totals[taught] > 0)), 100)
  wanted <- Map(spread_over, totals, ceiling(pmax(share * totals, least, 100)))
  wanted[!useful] <- list(integer())
  before <- rbind(0, apply(counts, 2, cumsum))
  lapply(seq_len(nrow(counts)), function(i) {
    own <- function(ranks, from, to) ranks[ranks > from & ranks <= to] - from
    list(ranks = Map(own, wanted, before[i, ], before[i + 1, ]))
  })
}

# For each part, the `rows` that show a level which no earlier part had.
witness_picks <- function(summaries) {
  seen <- list()
  lapply(summaries, function(own) {
    rows <- Map(function(rows, name) {
      new <- rows[!names(rows) %in% seen[[name]]]
      seen[[name]] <<- c(seen[[name]], names(new))
      if (length(seen[[name]]) > order_rows) {
        abort(
          "column", ticked(name), " has over ", counted(order_rows, "level"), ". Merge them, or ",
          "leave it out with ", removal(name), "."
        )
      }
      new
    }, own$witnesses, names(own$witnesses))
    list(rows = unlist(rows, use.names = FALSE))
  })
}

picked_rows_of <- function(part, store, picks, recipe) {
  kept <- kept_rows(part)
  own <- picks[[part$number]]
  members <- split(seq_along(kept$strata), kept$strata)
  rows <- sort(unique(c(own$rows, unlist(Map(`[`, members, own$ranks[names(members)])))))
  list(list(
    frame = conformed_frame(frame_rows(kept$frame, rows), recipe$shapes),
    weights = kept$weights[rows], strata = as.character(kept$strata[rows]),
    row = recipe$offsets[part$number] + rows
  ))
}

# What is computed from other rows too has other values on the sample than it had on the parts.
check_same_again <- function(frame, strata, weights, request) {
  again <- function(name) {
    tryCatch(evaluate_in(request$quosures[[name]], frame, name), lvq_error = function(error) FALSE)
  }
  classes <- as.character(part_response(frame, request$formula))
  same <- c(
    identical(ifelse(is.na(classes), "?", paste0("=", classes)), substring(strata, 2)),
    identical(as.double(plain_values(again("weights") %||% weights)), weights),
    isTRUE(all(again("subset"))) && length(again("subset")) %in% c(0, 1, nrow(frame))
  )
  if (!all(same)) {
    calls <- c(request$formula[[2]], lapply(request$quosures[1:2], rlang::quo_get_expr))
    abort(
      "argument", c("The response", "`weights`", "`subset`")[!same][1], ", ",
      ticked(rlang::expr_text(calls[!same][[1]], nlines = 1)), ", cannot stream: it must be ",
      "computed from each row's own columns. Write its constants out, or make it a column."
    )
  }
}

# A rare class has more than its share of the sample, and so gets less weight.
sample_as_raw <- function(drawn, names, request, totals, unit) {
  each <- function(name) unname(lapply(drawn, `[[`, name))
  frame <- pool(each("frame"))
  unread <- rlang::rep_named(setdiff(names, names(frame)), list(rep(NA, nrow(frame))))
  check_same_again(frame, unlist(each("strata")), unlist(each("weights")), request)
  raw <- read_raw_data(
    list(formula = request$formula, data = frame_with(frame, unread)[unique(names)]),
    request$privileged, request$quosures$weights, rlang::quo(NULL), stats::na.pass,
    request$quosures[-(1:2)]
  )
  weights <- unlist(each("weights")) / unit
  class <- substring(unlist(each("strata")), 2)[raw$row]
  in_table <- rowsum(totals, substring(names(totals), 2))[, 1]
  rates <- in_table[class] / c(table(class))[class]
  raw$weights <- unname(weights[raw$row] * rates / mean(rates))
  if (!is.null(raw$unlabelled)) raw$unlabelled$weights <- weights[raw$unlabelled$row]
  raw
}
