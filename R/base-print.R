# How results are printed.

print_fields <- function(fields) {
  labels <- format(paste0(names(fields), ":"))
  for (i in seq_along(fields)) {
    lines <- strwrap(fields[[i]], width = max(30, getOption("width") - nchar(labels[1]) - 1))
    lead <- c(labels[i], rep(strrep(" ", nchar(labels[i])), length(lines) - 1))
    cat(paste(lead, lines), sep = "\n")
  }
}

figure <- function(value) format(round(value, 3), nsmall = 3, scientific = FALSE, digits = 15)

percent <- function(share) paste0(signif(100 * share, 3), "%")

# In whole numbers, unless that would turn a little into none or nearly all into all.
rough_percent <- function(share) {
  value <- 100 * share
  rounded <- ifelse(value < 1, signif(value, 1), round(value))
  text <- paste0(vapply(rounded, format, "", scientific = FALSE), "%")
  replace(text, value > 99.5 & value < 100 - 1e-7, ">99%")
}

# From a data frame with an `estimate` and its limits.
interval_text <- function(table, digits = 2) {
  text <- function(values) sprintf("%.*f", digits, round(values, digits) + 0)
  paste0(text(table$estimate), " [", text(table$lower), ", ", text(table$upper), "]")
}

# Paragraphs, wrapped to the console.
say <- function(...) cat(strwrap(c(...)), sep = "\n")

# A data frame, with its numbers at three decimals.
print_rounded <- function(table) {
  fractions <- vapply(table, is.double, TRUE)
  table[fractions] <- lapply(table[fractions], figure)
  print(table, row.names = FALSE)
}

# Cuts the middle out of long names, since they tend to differ at their ends. Those that would then
# look alike show where they first differ, or else stay whole.
shortened <- function(names, most = 28) {
  names <- as.character(names)
  end <- min(10, (most - 3) %/% 2)
  short <- paste0(substr(names, 1, most - 3 - end), "...", substring(names, nchar(names) - end + 1))
  short <- ifelse(nchar(names) > most, short, names)
  for (alike in split(seq_along(names), short)) {
    own <- names[alike]
    count <- length(unique(own))
    if (count == 1) next
    first <- Position(function(i) any(substr(own, i, i) != substr(own[1], i, i)), 1:max(nchar(own)))
    around <- paste0(substr(own, 1, 4), "...", substr(own, first - end + 2, first + most - end - 9))
    short[alike] <- if (length(unique(around)) == count) paste0(around, "...") else own
  }
  short
}

# Numbers as text, with enough digits to show a difference of `gap`.
number_text <- function(values, gap = diff(sort(unique(values))), digits = 3) {
  size <- max(abs(values), 0, na.rm = TRUE)
  gap <- min(gap[which(gap > 1e-12 * size)], Inf)
  digits <- max(digits, floor(log10(size)) - floor(log10(gap)) + 1)
  vapply(values, format, "", digits = digits, scientific = 4)
}
