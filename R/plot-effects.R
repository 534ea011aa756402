# Plots along one predictor at a time, with the rows' distribution beneath.

# `in_odds` is as in `curve_along()`.
plot_effects <- function(fit, data, terms, n, in_odds) {
  profile <- profile_of(fit, data)
  inputs <- effect_inputs(fit, profile, terms, n)
  rows <- background_rows(fit, profile, data)
  room <- if (length(inputs) > 2) 20 else 32
  sweeps <- lapply(inputs, input_sweep, profile)
  sweeps <- Map(placed_sweep, sweeps, 10 * seq_along(inputs), MoreArgs = list(room))
  stacked <- function(name) do.call(rbind, lapply(sweeps, `[[`, name))
  lines <- do.call(rbind, lapply(sweeps, function(sweep) {
    curve <- curve_along(sweep, rows, fit, in_odds)
    cbind(curve, sweep$points[curve$at, ], row.names = NULL)
  }))
  if (nlevels(lines$class) == 2) lines <- lines[as.integer(lines$class) == 2, ]
  is_many <- length(unique(lines$class)) > 8
  has_band <- in_odds && !is_many && (!is_additive(fit$model) || has_interactions(fit$design))
  title <- outcome_title(fit, lines, in_odds)
  ticks <- stacked("ticks")
  upright <- any(vapply(sweeps, function(sweep) sum(nchar(sweep$ticks$label) + 1), 1) > 30)
  bars <- if (!is_many && length(profile$distributions)) stacked("bars")
  (if (is_many) effect_tiles(lines, title) else effect_lines(lines, bars, fit, title, has_band)) +
    class_panels("input", scales = "free_x") +
    ggplot2::scale_x_continuous(NULL, ticks$place, labels = ticks$label, guide = sparing_axis()) +
    (if (upright) ggplot2::theme(axis.text.x = ggplot2::element_text(angle = 35, hjust = 1))) +
    caption(width = 100, paste(
      background_note(data, nrow(rows), profile, has_band, in_odds),
      if (!is.null(bars)) "Grey bars show where the rows are.",
      "This shows what the model does, and not what causes what.",
      if (is.null(terms)) ranking_note(length(inputs), length(fit$design$needs), "predictor")
    ))
}

outcome_title <- function(fit, lines, in_odds) {
  is_one <- length(unique(lines$class)) == 1
  class <- if (is_one) odds_subject(fit, lines$class[1])
  paste(
    c(if (in_odds) "Change in log odds" else "Probability", if (is_one) "of", class), collapse = " "
  )
}

background_note <- function(data, count, profile, has_band, in_odds) {
  if (in_odds && !has_band) {
    return("Zero is the average over the rows.")
  }
  if (is.null(data) && !length(profile$distributions)) {
    return("The other columns are held at their means or commonest levels.")
  }
  paste0(
    "Each curve is the mean over ", counted(count, if (is.null(data)) "made-up row" else "row"),
    if (is.null(data)) ", whose predictors vary independently", ".",
    if (has_band) {
      paste(
        " The band is not a confidence interval: it holds four in five of their curves, and is",
        "wide where predictors interact."
      )
    }
  )
}

# The inputs of the terms that were asked for, or else of the leading ones.
effect_inputs <- function(fit, profile, terms, n) {
  design <- fit$design
  labels <- term_labels(design)
  known <- described_by(design)
  used <- described_by(design, ranked_columns(fit))
  check_profiled(used, fit, profile, "Fit its columns one by one.")
  if (is.null(terms)) {
    return(utils::head(used, n %||% 6))
  }
  check_terms(terms, c(known, labels))
  inputs <- lapply(terms, function(term) {
    if (term %in% known) term else described_by(design, match(match(term, labels), design$term))
  })
  inputs <- unique(unlist(inputs))
  check_profiled(inputs, fit, profile, "Fit its columns one by one.")
  inputs
}

check_terms <- function(terms, known) {
  if (!is.character(terms) || !length(terms) || !all(terms %in% known)) {
    refuse_argument("terms", paste("among", ticked(unique(known))), terms)
  }
}

# The panels share one scale, so that numbers and categories can mix: each has a stretch of its own,
# from `start` to `start + 1`, and its missing values beyond that. A sweep gains the `points` of its
# values there, `ticks` with `room` for so many characters, and the `bars` of its distribution.
placed_sweep <- function(sweep, start, room) {
  is_missing <- is.na(sweep$values)
  values <- sweep$values[!is_missing]
  shares <- sweep$shares[!is_missing]
  own <- if (sweep$steps) placed_steps(values, shares, room) else placed_numbers(values, shares)
  if (any(is_missing)) {
    apart <- 1 + max(own$bars$width[1] / 2, 0.2)
    own$places <- c(own$places, apart)
    own$ticks <- rbind(data.frame(place = apart, label = "missing"), own$ticks)
    # Beside the bins of a number, so much weight would dwarf them.
    share <- min(sweep$shares[is_missing], if (!sweep$steps) 2 * max(own$bars$share))
    own$bars <- rbind(own$bars, data.frame(place = apart, share, width = own$bars$width[1]))
  }
  input <- factor(sweep$name)
  c(sweep, list(
    points = data.frame(
      input, place = start + own$places, steps = sweep$steps | is_missing,
      width = own$bars$width[1]
    ),
    ticks = replace(own$ticks, "place", list(start + own$ticks$place)),
    bars = data.frame(
      input, place = start + own$bars$place, width = own$bars$width,
      height = own$bars$share / max(own$bars$share)
    )
  ))
}

placed_steps <- function(values, shares, room) {
  places <- (seq_along(values) - 0.5) / length(values)
  labels <- shortened(
    if (is.double(values)) value_text(unclass(values), values[0]) else values, room
  )
  shown <- spread_over(length(values), limits$plotted_ticks)
  list(
    places = places, ticks = data.frame(place = places, label = labels)[shown, ],
    bars = data.frame(place = places, share = shares, width = 0.8 / length(values))
  )
}

placed_numbers <- function(values, shares, bins = 24) {
  ends <- range(as.double(values))
  place_of <- function(own) (as.double(own) - ends[1]) / diff(ends)
  marks <- pretty(range(values), 4)
  ticks <- data.frame(place = place_of(marks), label = plain_numbers(marks))
  # The rows of a share lie between its value and the one before.
  known <- shares > 1e-8 | seq_along(values) %in% c(1, length(values))
  below <- stats::approx(place_of(values[known]), cumsum(shares[known]), 1:bins / bins, rule = 2)$y
  list(
    places = place_of(values), ticks = ticks[ticks$place >= 0 & ticks$place <= 1, ],
    bars = data.frame(place = (1:bins - 0.5) / bins, share = diff(c(0, below)), width = 1 / bins)
  )
}

effect_lines <- function(lines, bars, fit, title, has_band) {
  is_one <- length(unique(lines$class)) == 1
  steps <- lines[lines$steps, ]
  if (!is_one) {
    nudges <- (as.integer(steps$class) - 0.5) / nlevels(steps$class) - 0.5
    steps$place <- steps$place + pmax(0.5 * steps$width, 0.1) * nudges
  }
  ends <- range(lines[c("mean", if (has_band) c("lower", "upper"))])
  span <- max(diff(ends), 1e-3)
  band <- mapping(ymin = "lower", ymax = "upper", fill = "class")
  canvas(lines, x = "place", y = "mean", colour = "class") +
    (if (!is.null(bars)) distribution_layer(bars, ends[1] - 0.25 * span, 0.2 * span)) +
    (if (has_band) {
      list(
        ggplot2::geom_ribbon(band, lines[!lines$steps, ], colour = NA, alpha = 0.2),
        ggplot2::geom_linerange(band[1:2], steps, linewidth = 2, alpha = 0.25)
      )
    }) +
    ggplot2::geom_line(data = lines[!lines$steps, ], linewidth = 0.7) +
    ggplot2::geom_point(data = steps, size = 2) +
    ggplot2::scale_y_continuous(title, Filter(function(y) y > ends[1] - span / 20, pretty(ends))) +
    if (is_one) {
      ggplot2::scale_colour_manual(values = ink, guide = "none", aesthetics = c("colour", "fill"))
    } else {
      class_scale(lines$class, shortened(fit$response$name), c("colour", "fill"))
    }
}

distribution_layer <- function(bars, floor, height) {
  bars[c("left", "right")] <- list(bars$place - bars$width / 2, bars$place + bars$width / 2)
  bars[c("floor", "top")] <- list(floor, floor + height * bars$height)
  ggplot2::geom_rect(
    mapping(xmin = "left", xmax = "right", ymin = "floor", ymax = "top"), bars, fill = "grey70",
    inherit.aes = FALSE
  )
}

effect_tiles <- function(lines, title) {
  lines <- lines[order(lines$place), ]
  # Each tile reaches to the next value.
  gaps <- stats::ave(lines$place, lines$class, FUN = function(places) c(diff(places), 0))
  lines$width[!lines$steps] <- ifelse(gaps < 0.1, gaps, 0)[!lines$steps]
  lines$place <- lines$place + ifelse(lines$steps, 0, lines$width / 2)
  canvas(lines, x = "place", y = "class", fill = "mean", width = "width") +
    ggplot2::geom_tile() +
    ggplot2::scale_fill_gradient2(title, low = "#D55E00", high = ink) +
    name_axis(Inf, limits = rev, breaks = thinned)
}
