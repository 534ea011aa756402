# Plots along one column at a time: the classes' probabilities, and the learnt curves.

plot_effects <- function(fit, data, terms, n) {
  profile <- profile_of(fit, data)
  inputs <- effect_inputs(fit, profile, terms, n)
  rows <- background_rows(fit, profile, data)
  room <- if (length(inputs) > 2) 20 else 32
  sweeps <- lapply(seq_along(inputs), function(i) input_sweep(inputs[i], 10 * i, profile, room))
  lines <- do.call(rbind, lapply(sweeps, effect_along, rows, fit))
  ticks <- do.call(rbind, lapply(sweeps, `[[`, "ticks"))
  upright <- any(vapply(sweeps, function(sweep) sum(nchar(sweep$ticks$label) + 2), 1) > 26)
  (if (nlevels(lines$class) > 8) effect_tiles(lines) else effect_lines(lines, fit)) +
    class_panels("input", scales = "free_x") +
    ggplot2::scale_x_continuous(NULL, ticks$place, labels = ticks$label, guide = sparing_axis()) +
    (if (upright) ggplot2::theme(axis.text.x = ggplot2::element_text(angle = 35, hjust = 1))) +
    caption(
      if (is.null(data)) {
        "The other columns are held at their means or commonest levels."
      } else {
        paste0("Averaged over the other columns' values in ", counted(nrow(rows), "row"), ".")
      },
      "This shows what the model does, and not what causes what.",
      if (is.null(terms)) ranking_note(length(inputs), length(fit$design$needs), "predictor")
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

background_rows <- function(fit, profile, data) {
  if (is.null(data)) {
    return(typical_row(profile, fit$design))
  }
  frame <- newdata_frame(data, fit$design, fit$scaler$active)
  plain_inputs(frame_rows(frame, spread_over(nrow(frame), limits$effect_rows)), fit$design)
}

# The `values` to try for one input. The panels share one scale, so that numbers and categories can
# mix: each has its `places` and `ticks` on a stretch of its own, from `start` to `start + 1`. A
# tick has `room` for so many characters.
input_sweep <- function(name, start, profile, room) {
  values <- profile$choices[[name]]$values
  numbers <- if (is.null(values)) profile$numbers[, name, drop = FALSE]
  ends <- c(numbers[c("least", "most"), ])
  if (!is.null(numbers) && !isTRUE(ends[2] - ends[1] > numbers["step", ])) {
    values <- as_input(unique(ends), name, profile)
  }
  if (!is.null(values)) {
    places <- start + (seq_along(values) - 0.5) / length(values)
    shown <- spread_over(length(values), limits$plotted_ticks)
    ticks <- data.frame(place = places, label = shortened(values, room))[shown, ]
    return(list(name = name, values = values, places = places, ticks = ticks, steps = TRUE))
  }
  shares <- 0:60 / 60
  marks <- pretty(as_input(ends, name, profile), 4)
  at <- (as.double(marks) - ends[1]) / diff(ends)
  list(
    name = name, values = as_input(ends[1] + shares * diff(ends), name, profile),
    places = start + shares, steps = FALSE,
    ticks = data.frame(place = start + at, label = plain_numbers(marks))[at >= 0 & at <= 1, ]
  )
}

effect_along <- function(sweep, rows, fit) {
  value <- rep(seq_along(sweep$values), each = nrow(rows))
  rows <- frame_rows(rows, rep_len(seq_len(nrow(rows)), length(value)))
  rows[[sweep$name]] <- sweep$values[value]
  prob <- rowsum(predict_probabilities(fit, made_up_rows(rows, fit)), value) / sum(value == 1)
  data.frame(
    input = factor(sweep$name), place = sweep$places, steps = sweep$steps,
    width = c(diff(sweep$places), 1)[1], probability = as.vector(prob),
    class = response_of(fit, as.vector(col(prob)))
  )
}

effect_lines <- function(lines, fit) {
  is_binary <- nlevels(lines$class) == 2
  if (is_binary) lines <- lines[as.integer(lines$class) == 2, ]
  steps <- lines[lines$steps, ]
  nudges <- 0.4 * steps$width * ((as.integer(steps$class) - 0.5) / nlevels(steps$class) - 0.5)
  if (is_binary) nudges <- 0
  title <- paste0("Probability", if (is_binary) paste(" of", quoted(shortened(lines$class[1]))))
  canvas(lines, x = "place", y = "probability", colour = "class") +
    ggplot2::geom_line(data = lines[!lines$steps, ], linewidth = 0.7) +
    ggplot2::geom_point(data = replace(steps, "place", list(steps$place + nudges)), size = 2) +
    ggplot2::geom_blank(mapping(x = "edge"), cbind(
      rbind(steps, steps), edge = c(steps$place - steps$width / 2, steps$place + steps$width / 2)
    )) +
    ggplot2::labs(y = title) +
    if (is_binary) {
      ggplot2::scale_colour_manual(values = ink, guide = "none")
    } else {
      class_scale(lines$class, shortened(fit$response$name))
    }
}

effect_tiles <- function(lines) {
  canvas(lines, x = "place", y = "class", fill = "probability", width = "width") +
    ggplot2::geom_tile() +
    ggplot2::scale_fill_gradient("Probability", low = "white", high = ink, limits = c(0, NA)) +
    name_axis(Inf, limits = rev, breaks = thinned)
}

plot_curves <- function(fit, terms, n) {
  if (has_shapes(fit$model)) {
    return(plot_effects(fit, NULL, terms, n))
  }
  active <- fit$scaler$active
  bent <- union(
    active[fit$model$curves$columns], which(fit$scaler$compression$compressed %in% TRUE)
  )
  bent <- intersect(ranked_columns(fit), bent)
  if (!length(bent)) {
    abort("argument", "This model has no curves. Use `method = \"soft\"`, or `curves = TRUE`.")
  }
  names <- fit$design$columns
  if (!is.null(terms)) check_terms(terms, names[bent])
  shown <- if (is.null(terms)) utils::head(bent, n %||% 6) else match(unique(terms), names)
  values <- (cbind(200:0, 0:200) / 200) %*% fit$training$ranges
  seen <- core_matrix(model_rows(c(as_table(values), has_missing = FALSE), fit))
  curves <- data.frame(
    column = rep(in_given_order(names[shown]), each = nrow(values)), x = c(values[, shown]),
    y = c(seen[, match(shown, active)])
  )
  canvas(curves, x = "x", y = "y") +
    ggplot2::geom_line(colour = ink, linewidth = 0.7) +
    class_panels("column", scales = "free") +
    ggplot2::scale_x_continuous(NULL, labels = plain_numbers, guide = sparing_axis()) +
    ggplot2::labs(y = "As the model sees it") +
    caption(
      "Where a curve is steep, a change in the column counts for more.",
      "Every curve rises: it does not give the direction of an effect.",
      if (is.null(terms)) ranking_note(length(shown), length(bent), "curve")
    )
}
