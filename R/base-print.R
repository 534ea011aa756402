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

# Paragraphs, wrapped to the console.
say <- function(...) cat(strwrap(c(...)), sep = "\n")

# A data frame, with its numbers at three decimals.
print_rounded <- function(table) {
  fractions <- vapply(table, is.double, TRUE)
  table[fractions] <- lapply(table[fractions], figure)
  print(table, row.names = FALSE)
}
