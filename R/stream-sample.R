# Opens a stream: reads every chunk once, checks that they agree, and draws the sample that stands
# in wherever a bounded number of rows will do.

#' @param workers An environment from `new_workers()`.
#' @param inputs A list from `new_inputs()`, whose `data` are a source.
#' @return The sample as raw data, with a `stream` from `new_stream()`.
#' @noRd
open_stream <- function(workers, inputs) {
  summaries <- read_chunks(workers, inputs)
  each <- function(name) vapply(summaries, `[[`, 1, name)
  if (!sum(each("labelled"))) abort("data", "No row is left with a response and a weight above 0.")
  shapes <- common_shapes(summaries)
  counts <- by_stratum(summaries, "counts")
  if (sum(counts) > .Machine$integer.max) abort("data", "The table has over 2^31 - 1 rows.")
  totals <- by_stratum(summaries, "totals")
  picks <- Map(c, stratified_picks(counts, totals, length(shapes)), example_picks(summaries))
  drawn <- over_chunks(workers, picked_rows_of, list(picks, shapes), c, "Sampling")
  raw <- sample_as_raw(drawn, summaries[[1]]$names, inputs, colSums(totals))
  sums <- lapply(c("labelled", "weight", "square"), function(name) sum(each(name)))
  unit <- do.call(weight_unit, c(list(raw$weighting), sums))
  raw$weights <- raw$weights / unit
  if (!is.null(raw$unlabelled)) raw$unlabelled$weights <- raw$unlabelled$weights / unit
  raw$dropped <- as.integer(sum(each("dropped")))
  sampled <- lapply(drawn, `[[`, "row")
  raw$stream <- new_stream(
    workers, list(new_step(chunk_as_raw, workers$inputs$formula, shapes, raw$y[0], unit, sampled)),
    rows = sum(counts), weight = sum(each("weight")) / unit, whole = raw$size == sum(counts),
    privileged_rows = as.integer(sum(counts[, startsWith(colnames(counts), "+=")])),
    largest_chunk = max(rowSums(counts))
  )
  raw
}

read_chunks <- function(workers, inputs) {
  remote <- !is.null(workers$cluster)
  choose <- function(names) {
    response <- all.vars(split_formula(inputs$formula)$response)
    if (!any(response %in% names)) {
      abort(
        "column", "`data` has no column ", ticked(response), ". Its columns are ", quoted(names),
        ".", suggest(response, names) %||% " If a file has a title above its header, give `skip`."
      )
    }
    needed_columns(inputs, names)
  }
  source <- open_source(inputs$data, choose, remote)
  if (!is.null(source$close)) on.exit(source$close())
  inputs["data"] <- list(NULL)
  workers$inputs <- c(if (remote) lean_inputs(inputs, source$names) else inputs, source["names"])
  start_workers(workers, list(inputs = workers$inputs, memory = memory_limit()))
  summaries <- deal_chunks(workers, source, parse_chunk)
  blank <- Find(function(own) own$blanks > 0, summaries)
  if (!is.null(blank)) {
    warn("labels", blank$label, " is the first with an empty (\"\") response, taken as missing.")
  }
  summaries
}

# One row a chunk, one column a stratum.
by_stratum <- function(summaries, field) {
  strata <- unique(unlist(lapply(summaries, function(own) names(own$counts))))
  check_class_count(length(strata) / 2 - 1, "of the formula")
  zeros <- stats::setNames(numeric(length(strata)), strata)
  do.call(rbind, lapply(summaries, function(own) replace(zeros, names(own$counts), own[[field]])))
}

# For each chunk, the `places` to take within each stratum, as `rows_hit()` takes them with their
# `units`. A stratum that is taken `whole` needs none. `counts` and `weights` are by stratum.
stratified_picks <- function(counts, weights, columns) {
  totals <- colSums(counts)
  privileged <- startsWith(names(totals), "+")
  useful <- names(totals) != "-?"
  share <- max(limits$least_chunk_rows, min(limits$sample_rows, limits$sample_cells / columns)) /
    sum(totals[useful])
  least <- privileged * limits$teacher_rows / max(1, sum(totals[privileged] > 0))
  sizes <- useful * ceiling(pmax(share * totals, least, limits$sample_class_rows))
  wanted <- Map(spread_over, totals, sizes)
  units <- colSums(weights) / pmax(totals, 1)
  before <- t(t(rbind(0, apply(weights, 2, cumsum))) / pmax(units, 1e-300))
  lapply(seq_len(nrow(counts)), function(i) {
    own <- function(places, from, to) places[places - 0.5 >= from & places - 0.5 < to] - from
    places <- Map(own, wanted, before[i, ], before[i + 1, ])
    list(places = places, units = units, whole = sizes >= totals)
  })
}

# For each chunk, the `rows` that show a level which no earlier chunk had.
example_picks <- function(summaries) {
  seen <- list()
  lapply(summaries, function(own) {
    rows <- Map(function(rows, name) {
      new <- rows[!names(rows) %in% seen[[name]]]
      seen[[name]] <<- c(seen[[name]], names(new))
      if (length(seen[[name]]) > limits$stream_levels) {
        abort(
          "column", ticked(name), " has over ", counted(limits$stream_levels, "level"), ". ",
          "Merge them, or leave it out with ", removal(name), "."
        )
      }
      new
    }, own$examples, names(own$examples))
    list(rows = unlist(rows, use.names = FALSE))
  })
}

picked_rows_of <- function(chunk, store, picks, shapes) {
  kept <- stored_rows(chunk)
  own <- picks[[chunk$number]]
  members <- split(seq_along(kept$strata), kept$strata)
  weights <- 0 * kept$weights
  # A row that only shows a level stands for no others.
  weights[own$rows] <- pmin(kept$weights, own$units[as.character(kept$strata)])[own$rows]
  for (stratum in names(members)) {
    at <- members[[stratum]]
    hit <- if (own$whole[[stratum]]) {
      list(rows = TRUE, weights = kept$weights[at])
    } else {
      rows_hit(kept$weights[at], own$places[[stratum]], own$units[[stratum]])
    }
    if (length(at)) weights[at[hit$rows]] <- hit$weights
  }
  rows <- which(weights > 0)
  list(list(
    frame = conformed_frame(frame_rows(kept$frame, rows), shapes),
    weights = weights[rows], strata = as.character(kept$strata[rows]), row = rows
  ))
}

sample_as_raw <- function(drawn, names, inputs, totals) {
  each <- function(name) unname(lapply(drawn, `[[`, name))
  frame <- pool(each("frame"))
  frame <- padded_frame(frame, setdiff(names, frame_names(frame)))
  inputs[c("data", "subset", "na_action")] <- list(
    narrowed_frame(frame, unique(names)), rlang::quo(NULL), stats::na.pass
  )
  raw <- read_raw_data(inputs)
  weights <- unlist(each("weights"))
  strata <- unlist(each("strata"))
  raw$weights <- at_table_shares(weights[raw$row], strata[raw$row], totals)
  if (!is.null(raw$unlabelled)) raw$unlabelled$weights <- weights[raw$unlabelled$row]
  raw
}

# Weights that give each stratum of the sample its share of the table's weight, whose `totals` are
# by stratum. A teacher's rows go on counting about once, or it would overrate its evidence.
at_table_shares <- function(weights, strata, totals) {
  rates <- totals[strata] / rowsum(weights, strata)[strata, 1]
  privileged <- startsWith(strata, "+")
  unname(weights * signif(rates / mean(rates[privileged | !any(privileged)]), 10))
}
