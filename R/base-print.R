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

# Cuts the middle out of long names, since they tend to differ at their ends.
shortened <- function(names, most = 28) {
  names <- as.character(names)
  long <- nchar(names) > most
  end <- min(10, (most - 3) %/% 2)
  ends <- substring(names[long], nchar(names[long]) - end + 1)
  replace(names, long, paste0(substr(names[long], 1, most - 3 - end), "...", ends))
}
