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
  if (is.factor(values)) labels else labels[order(utf8_bytes(labels), method = "radix")]
}

utf8_bytes <- function(labels) {
  latin <- Encoding(labels) == "latin1"
  labels[latin] <- enc2utf8(labels[latin])
  Encoding(labels) <- "bytes"
  labels
}

match_labels <- function(values, labels) {
  if (is.factor(values)) match(levels(values), labels)[values] else match(values, labels)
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
  byte_order <- order(utf8_bytes(labels), method = "radix")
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
  if (mean(grepl("^ *[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}([ T]|$)", labels)) > 0.8) {
    abort(
      "column", ticked(name), " holds dates as text, such as ", quoted(labels[1]),
      ". Convert it with `as.Date()`, or leave it out with ", removal(name), "."
    )
  }
  check_text_numbers(labels, name)
  if (is_identifier(match(values, labels))) {
    abort(
      "column", ticked(name), " has a different text in nearly every row, such as ",
      quoted(labels[1]), ". Leave an identifier out with ", removal(name), " in the formula."
    )
  }
}

check_text_numbers <- function(labels, name) {
  pattern <- "^[^[:alnum:]]*[0-9][^[:alpha:]]*([eE][-+]?[0-9]+| ?[[:alpha:]/]{1,6})? *$"
  if (mean(grepl(pattern, labels)) > 0.5) {
    odd <- labels[is.na(suppressWarnings(as.numeric(labels)))]
    abort(
      "column", ticked(name), " holds numbers read as text, with values such as ",
      quoted(utils::head(if (length(odd)) odd else labels, 3)), ". ",
      if (!length(odd)) "A row of units or notes in the file would cause this. ",
      "Read the file with the right `dec` or `na.strings`, or convert it with `as.numeric()`. Use ",
      "`factor()` for categories, or ", removal(name), " for an identifier."
    )
  }
}

check_class_count <- function(count, name) {
  if (count > limits$classes) {
    abort(
      "response", "The response ", ticked(name), " has ", count, " classes, over the limit of ",
      limits$classes, ". Merge them, for example with `cut()`."
    )
  }
}
