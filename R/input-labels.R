# Text and factor labels, and the ways in which a file's text misleads.

is_blank <- function(labels) is.na(labels) | !grepl("[^[:space:]]", labels, useBytes = TRUE)

#' The labels of a column, without blanks. Text is sorted in the same way in every locale.
#' @param values A factor or a character vector.
#' @param name A string: the column.
#' @noRd
label_set <- function(values, name) {
  labels <- if (is.factor(values)) levels(values) else unique(values)
  broken <- labels[!validEnc(labels)]
  if (length(broken)) {
    abort(
      "labels", ticked(name), " has text in the wrong encoding, such as ", quoted(broken[1]),
      ". Read the file again with its own, for example `fileEncoding = \"latin1\"`."
    )
  }
  labels <- labels[!is_blank(labels)]
  if (is.factor(values)) labels else labels[order(enc2utf8(labels), method = "radix")]
}

match_labels <- function(values, labels) {
  if (is.factor(values)) {
    return(match_labels(levels(values), labels)[values])
  }
  at <- match(values, labels)
  unknown <- which(is.na(at) & !is.na(values))
  if (length(unknown)) at[unknown] <- match(written_out(values[unknown]), written_out(labels))
  at
}

# as.character() would write 100000 as "1e+05".
as_labels <- function(values) {
  if (!is.numeric(values)) {
    return(as.character(values))
  }
  replace(sprintf("%.15g", as.double(values) + 0), is.na(values), NA)
}

# R writes the double 100000 as "1e+05", and the integer in full.
written_out <- function(labels) {
  short <- grep("^-?[0-9](\\.[0-9]+)?e\\+[0-9]{2}$", labels, useBytes = TRUE)
  replace(labels, short, as_labels(as.numeric(labels[short])))
}

# The same for labels that a reader would take for one.
look_of <- function(labels) {
  text <- utf8::utf8_valid(labels) %in% TRUE
  labels[text] <- utf8::utf8_normalize(
    labels[text], map_case = TRUE, map_compat = TRUE, map_quote = TRUE, remove_ignorable = TRUE
  )
  gsub("[ \t\r\n]", "", labels, useBytes = TRUE)
}

warn_near_duplicates <- function(labels, name) {
  keys <- look_of(labels)
  if (anyDuplicated(keys)) {
    warn(
      "labels", ticked(name), " has labels that differ only by case or spaces, or in how a letter ",
      "is encoded: ", quoted(labels[keys %in% keys[duplicated(keys)]]), ". They are kept ",
      "apart. If they mean the same, merge them with `trimws()` and ",
      "`utf8::utf8_normalize(x, map_case = TRUE, map_compat = TRUE)`."
    )
  }
}

known_scales <- list(
  c(
    "none", "very low", "low", "medium", "mid", "middle", "intermediate", "moderate", "high",
    "very high"
  ),
  c("none", "absent", "normal", "minimal", "mild", "moderate", "severe", "critical"),
  c("tiny", "small", "medium", "big", "large", "huge"),
  c("very poor", "poor", "bad", "fair", "average", "ok", "good", "very good", "excellent"),
  c("never", "rarely", "seldom", "sometimes", "often", "usually", "always"),
  c("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
  c("cold", "cool", "mild", "warm", "hot"),
  c("worse", "same", "unchanged", "better"),
  c("xs", "s", "m", "l", "xl", "xxl"),
  c("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
)

# Warns if the levels are in alphabetical order, and their own meaning gives another.
warn_alphabetical <- function(labels, name) {
  keys <- tolower(gsub("[_.]", " ", trimws(labels)))
  byte_order <- order(enc2utf8(labels), method = "radix")
  if (length(labels) < 3 || (is.unsorted(labels) && is.unsorted(byte_order))) {
    return()
  }
  meanings <- c(list(first_number(labels)), lapply(known_scales, function(s) match(keys, s)))
  contradicts <- function(rank) !anyNA(rank) && is.unsorted(rank) && is.unsorted(-rank)
  if (any(vapply(meanings, contradicts, TRUE))) {
    warn(
      "labels", "The order of ", ticked(name), " looks alphabetical: ", quoted(labels),
      ". Set the true order with `ordered(x, levels = )`."
    )
  }
}

first_number <- function(labels) {
  found <- regexpr("((?<![[:alnum:]])-)?[0-9]+(\\.[0-9]+)?(e[+-]?[0-9]+)?", labels, perl = TRUE)
  if (any(found < 0)) NA else as.numeric(regmatches(labels, found))
}

# Whether nearly every row has a value of its own.
is_identifier <- function(values) {
  values <- values[!is.na(values)]
  length(unique(values)) > max(10, 0.8 * length(values))
}

#' Refuse text that would become a crowd of meaningless indicators
#' @param values A character vector.
#' @param labels A character vector: its distinct values.
#' @param name A string: the column.
#' @noRd
check_text <- function(values, labels, name) {
  if (length(labels) <= 10) {
    return()
  }
  pattern <- "^[^[:alnum:]]*[0-9][^[:alpha:]]*([eE][-+]?[0-9]+| ?[[:alpha:]/]{1,6})? *$"
  if (mean(grepl(pattern, labels)) > 0.5) refuse_unread_numbers(labels, name, "text")
  if (is_identifier(match(values, labels))) {
    abort(
      "column", ticked(name), " has a different text in nearly every row, such as ",
      quoted(labels[1]), ". Leave an identifier out with ", removal(name), " in the formula."
    )
  }
}

# For a column of the whole table. Whole numbers in a factor are codes, unless one label among them
# kept the column from being read as numbers.
check_categories <- function(values, name, type) {
  labels <- label_set(values, name)
  is_number <- grepl("^ *[<>]?=? *[-+]?[0-9][0-9 ,.]*([eE][-+]?[0-9]+| ?%)? *$", labels)
  # A short scale may have open ends, such as "<1" and ">20".
  bound <- if (length(labels) <= limits$text_categories) "[<>]?=?"
  is_code <- grepl(paste0("^ *", bound, " *-?[0-9]+ *$"), written_out(labels))
  are_codes <- all(is_code == is_number) && sum(!is_code) != 1
  if (length(labels) > 10 && all(mean(is_number) > 0.5, !are_codes, !is.ordered(values))) {
    refuse_unread_numbers(labels, name, type)
  }
  if (is.character(values) && length(labels) > limits$text_categories) {
    warn(
      "column", ticked(name), " is text, and became ", length(labels), " categories, such as ",
      quoted(labels[1:2]), ". Convert dates with `as.Date()`. If these are categories, make the ",
      "column a factor."
    )
  }
}

refuse_unread_numbers <- function(labels, name, type) {
  odd <- labels[is.na(suppressWarnings(as.numeric(labels)))]
  abort(
    "column", ticked(name), " holds numbers read as ", type, ", with values such as ",
    quoted(utils::head(if (length(odd)) odd else labels, 3)), ". ",
    if (!length(odd)) "A row of units or notes in the file would cause this. ",
    "Read the file with the right `dec` or `na.strings`, or convert the text with `as.numeric()` ",
    "or `as.Date()`. In the formula, use `factor()` for categories, or ", removal(name),
    " for an identifier."
  )
}

check_class_count <- function(count, name) {
  if (count > limits$classes) {
    abort(
      "response", "The response ", ticked(name), " has ", count, " classes, over the limit of ",
      limits$classes, ". Merge them, for example with `cut()`."
    )
  }
}
