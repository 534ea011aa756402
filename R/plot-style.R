# What the plots share. ggplot2 is loaded only when one is drawn.

ink <- "#0072B2"

draw <- function(plot) {
  print(plot)
  invisible(plot)
}

# Maps aesthetics to columns that are named by strings.
mapping <- function(...) ggplot2::aes(!!!rlang::syms(list(...)))

canvas <- function(data, ...) {
  ggplot2::ggplot(data, mapping(...)) +
    ggplot2::theme_minimal() +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(), plot.caption.position = "plot",
      plot.caption = ggplot2::element_text(hjust = 0, colour = "grey25")
    )
}

# Sentences, each on a line of its own, and wrapped to fit under a square plot.
caption <- function(..., width = 76) {
  lines <- strwrap(as.character(c(...)), width)
  ggplot2::labs(caption = if (length(lines)) paste(lines, collapse = "\n"))
}

# Okabe and Ito's colours while they last, and viridis for ordered or many classes.
class_colours <- function(levels, ordered) {
  distinct <- c(
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999999", "#000000"
  )
  count <- length(levels)
  colours <- if (ordered || count > length(distinct)) {
    grDevices::hcl.colors(ceiling(1.12 * count), "viridis")
  } else {
    distinct
  }
  stats::setNames(colours[seq_len(count)], levels)
}

class_scale <- function(y, title, aesthetics = "colour") {
  ggplot2::scale_colour_manual(
    title,
    values = class_colours(levels(y), is.ordered(y)), labels = shortened, limits = levels(y),
    aesthetics = aesthetics, guide = if (nlevels(y) > 8) "none" else "legend"
  )
}

whole_breaks <- function(limits) unique(round(pretty(limits)))

sparing_axis <- function() ggplot2::guide_axis(check.overlap = TRUE)

plain_numbers <- function(values) {
  if (is.numeric(values)) format(values, trim = TRUE, scientific = 4) else format(values)
}

upright_labels <- function() {
  ggplot2::theme(axis.text.x = ggplot2::element_text(angle = 90, hjust = 1, vjust = 0.5))
}

# Labels for so many rows of a plot 4 inches high.
label_size <- function(count) if (count > 14) 7 else 8.8

name_axis <- function(count, title = NULL, ...) {
  list(
    ggplot2::scale_y_discrete(title, labels = function(names) shortened(names, 44), ...),
    ggplot2::theme(axis.text.y = ggplot2::element_text(size = label_size(count)))
  )
}

# An x axis of `count` column names, or of positions that are labelled with their wavelengths.
column_axis <- function(at, count) {
  if (!is.null(at)) {
    ticks <- round_ticks(at)
    return(
      ggplot2::scale_x_continuous("Wavelength or channel", ticks$places, labels = ticks$labels)
    )
  }
  list(
    ggplot2::scale_x_discrete(NULL, labels = function(names) shortened(names, 16)),
    upright_labels(),
    ggplot2::theme(axis.text.x = ggplot2::element_text(size = label_size(count)))
  )
}

round_ticks <- function(at) {
  labels <- Filter(function(tick) tick >= min(at) && tick <= max(at), unique(c(pretty(at))))
  places <- if (length(at) > 1) stats::approx(at, seq_along(at), labels)$y else seq_along(labels)
  list(places = places, labels = labels)
}

thinned <- function(labels) labels[seq(1, length(labels), by = ceiling(length(labels) / 20))]

# A matrix as one row a cell. With wavelengths, `row` is a position.
long_cells <- function(values, at = NULL) {
  data.frame(
    row = if (is.null(at)) in_given_order(rownames(values)[row(values)]) else c(row(values)),
    column = in_given_order(colnames(values)[col(values)]), value = as.vector(values)
  )
}

# Panels in so many columns, which together are so many characters wide. A title takes two lines
# before it is cut.
class_panels <- function(column, columns = NULL, width = 72, ...) {
  titles <- function(names) {
    room <- width %/% (columns %||% ceiling(sqrt(length(names))))
    vapply(as.character(names), wrapped_label, "", room, USE.NAMES = FALSE)
  }
  ggplot2::facet_wrap(column, ncol = columns, labeller = ggplot2::as_labeller(titles), ...)
}

# Breaks a name after a space or a separator if it can, and otherwise where the room ends.
wrapped_label <- function(name, room) {
  name <- shortened(name, 2 * room)
  if (nchar(name) <= room) {
    return(name)
  }
  places <- which(strsplit(name, "")[[1]] %in% c(" ", "_", ".", "=", ":"))
  at <- utils::tail(c(room, places[places <= room & places >= nchar(name) - room]), 1)
  paste0(trimws(substr(name, 1, at)), "\n", substring(name, at + 1))
}

mean_metric_note <- function(fit) {
  if (length(fit$model$omega) > 1) "Under the mean of the local metrics."
}

# The wavelengths of many columns whose names hold steadily rising or falling numbers; else NULL.
wavelengths <- function(columns, banded = FALSE) {
  found <- regexpr("[0-9]+(\\.[0-9]+)?(?=[^0-9]*$)", columns, perl = TRUE)
  numbers <- as.numeric(regmatches(columns, found))
  steady <- length(numbers) == length(columns) && (all(diff(numbers) > 0) || all(diff(numbers) < 0))
  if (steady && (banded || length(columns) > 30)) numbers else if (banded) seq_along(columns)
}

# Numbered words or levels are no spectrum.
fit_wavelengths <- function(fit, columns, banded = has_band(fit)) {
  if (!any(fit$scaler[["sparse"]])) wavelengths(columns, banded)
}

has_band <- function(fit) !is.null(fit$spec$band)
