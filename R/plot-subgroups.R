# The picture of the prototypes: one labelled line for each, across a panel for each variable.

plot_prototypes <- function(fit, data, n) {
  record <- subgroup_record(fit, data)
  points <- prototype_matrix(fit)
  active <- fit$scaler$active
  at <- if (is.null(n)) fit_wavelengths(fit, fit$design$columns[active])
  # Numbered genes are no spectrum: their neighbours are not alike.
  if (!is.null(at) && (has_band(fit) || is_smooth(fit$scaler$center[active]))) {
    return(plot_spectra(fit, points[, active, drop = FALSE], at, record))
  }
  plot_subgroups(record, n, points)
}

is_smooth <- function(values) mean(diff(values)^2) < stats::var(values)

#' @param record A list from `subgroup_record()`.
#' @param n `NULL`, or a whole number: the variables to draw.
#' @param points `NULL`, or the `prototype_matrix()`, to draw beside their rows.
#' @noRd
plot_subgroups <- function(record, n, points = NULL) {
  if (!length(record$ranked)) abort("argument", "The model uses no variable, so none can be drawn.")
  sets <- shown_subgroups(record, limits$plotted_subgroups)
  count <- n %||% if (length(sets) > 8) 3 else 6
  traits <- lapply(utils::head(record$ranked, count), function(at) {
    telling_traits(variable_traits(at, record), sets, 1)[[1]]
  })
  cells <- do.call(
    rbind, Map(trait_points, traits, seq_along(traits), list(record), list(sets), list(points))
  )
  cells$panel <- panel_titles(cells$panel, vapply(traits, trait_title, ""))
  overall <- cells[is.na(cells$class), ]
  cells <- cells[!is.na(cells$class), ]
  labels <- paste0(
    shortened(record$names, 24), " (", format(record$rows, big.mark = ",", trim = TRUE), ")"
  )
  some <- function(rows, name) rows[!is.na(rows[[name]]), ]
  subgroup_canvas(cells, labels, record$response) +
    ggplot2::geom_rect(
      mapping(xmin = "lower", xmax = "upper"), some(overall, "lower"), ymin = -Inf, ymax = Inf,
      fill = "grey50", alpha = 0.15, inherit.aes = FALSE
    ) +
    ggplot2::geom_blank(mapping(x = "origin"), some(cells, "origin")) +
    ggplot2::geom_vline(
      mapping(xintercept = "value"), overall, colour = "grey50", linewidth = 0.3
    ) +
    ggplot2::geom_linerange(
      mapping(xmin = "lower", xmax = "upper"), some(cells, "lower"), linewidth = 0.8
    ) +
    ggplot2::geom_point(data = some(cells, "value"), size = 2.2) +
    ggplot2::geom_point(
      mapping(x = "point"), some(cells, "point"), shape = 5, size = 2.4, colour = "black"
    ) +
    caption(width = 100, paste(
      "Each line is a subgroup, with its number of rows. Dots are medians or shares, and bars",
      "span the middle half. Grey shows the same for all the rows.",
      if (!all(is.na(cells$point))) "Diamonds are the prototypes.",
      paste0("Variables come in order of their ", ranking_name, "."),
      if (length(sets) < length(record$rows)) {
        paste(
          "The", length(sets), "of", length(record$rows),
          "subgroups that are largest in their class are shown."
        )
      }
    ))
}

subgroup_canvas <- function(cells, labels, response) {
  cells$set <- droplevels(as.factor(cells$set))
  canvas(cells, x = "value", y = "set", colour = "class") +
    class_panels("panel", min(3, nlevels(cells$panel)), scales = "free_x") +
    ggplot2::scale_x_continuous(
      NULL, labels = plain_numbers, n.breaks = 4, guide = sparing_axis()
    ) +
    ggplot2::scale_y_discrete(
      shortened(response, 40), limits = rev(levels(cells$set)),
      labels = function(at) labels[as.integer(at)]
    ) +
    class_scale(cells$class, NULL) +
    ggplot2::theme(legend.position = "none", panel.spacing.x = ggplot2::unit(1.2, "lines"))
}

# One row a subgroup, and one without a class for all the rows. Shares are in per cent, and dates in
# years, so that every panel has plain numbers.
trait_points <- function(trait, panel, record, sets, points) {
  at <- c(sets, length(trait$value))
  point <- if (any(trait$column %in% colnames(points))) c(points[sets, trait$column], NA)
  days <- unname(c(Date = 1, POSIXct = 86400)[class(trait$shape)[1]])
  units <- function(values) {
    if (!is.na(days)) values <- 1970 + values / days / 365.2425
    if (is_share(trait)) 100 * values else values
  }
  data.frame(
    panel = panel, set = factor(at), class = record$class[at], value = units(trait$value[at]),
    lower = units(trait$lower[at] %||% NA), upper = units(trait$upper[at] %||% NA),
    point = units(unname(point) %||% NA), origin = if (is_share(trait)) 0 else NA, row.names = NULL
  )
}

trait_title <- function(trait) {
  unit <- if (inherits(trait$shape, "difftime")) units(trait$shape)
  unit <- unit %||% switch(trait$kind, median = NULL, mean = "mean", "%")
  paste0(trait$label, if (!is.null(unit)) paste0(" (", unit, ")"))
}

panel_titles <- function(places, titles) factor(places, seq_along(titles), make.unique(titles))

plot_spectra <- function(fit, points, at, record) {
  y <- prototype_classes(fit)
  lines <- data.frame(
    at = at[col(points)], value = c(points), class = y,
    prototype = in_given_order(make.unique(rownames(points)))
  )
  own <- match(colnames(points), measure_names(record))
  all <- length(record$weight)
  band <- if (!anyNA(own)) {
    data.frame(at, lower = record$lower[all, own], upper = record$upper[all, own])
  }
  is_named <- anyDuplicated(y) && length(y) <= 6
  canvas(lines, x = "at", y = "value", colour = "class", group = "prototype") +
    (if (!is.null(band)) {
      ggplot2::geom_ribbon(
        mapping(x = "at", ymin = "lower", ymax = "upper"), band, fill = "grey85",
        inherit.aes = FALSE
      )
    }) +
    ggplot2::geom_line(if (is_named) mapping(linetype = "prototype")) +
    (if (nlevels(y) > 8) class_panels("class", ceiling(sqrt(nlevels(y))))) +
    class_scale(y, shortened(fit$response$name)) +
    ggplot2::labs(x = "Wavelength or channel", y = "Value") +
    caption(
      "Each line is a prototype.", if (!is.null(band)) "Grey spans the middle half of the rows."
    )
}
