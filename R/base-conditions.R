# Messages are pasted, never interpolated, so that no name or label is read as markup.

condition_classes <- function(type, kind) c(paste0("lvq_", type, "_", kind), paste0("lvq_", type))

#' Signal a classed condition
#' @param kind A string: the second part of the class.
#' @param ... Strings or numbers: the message.
#' @noRd
abort <- function(kind, ...) {
  stop(errorCondition(paste0(...), class = condition_classes("error", kind)))
}

warn <- function(kind, ...) {
  warning(warningCondition(paste0(...), class = condition_classes("warning", kind)))
}

inform <- function(kind, ...) {
  classes <- c(condition_classes("message", kind), "message", "condition")
  message(structure(list(message = paste0(..., "\n"), call = NULL), class = classes))
}

# For fits inside folds, whose remarks would repeat those about the whole table.
quietly <- function(code) {
  withCallingHandlers(
    code,
    lvq_message = function(condition) invokeRestart("muffleMessage"),
    lvq_warning = function(condition) invokeRestart("muffleWarning")
  )
}

listed <- function(items, most = 8) {
  more <- length(items) - most
  paste0(toString(utils::head(items, most)), if (more > 0) paste(" and", more, "more"))
}

ticked <- function(names) listed(paste0("`", names, "`"))

# What takes a column out of a formula, as it must be typed.
removal <- function(name) {
  code <- deparse(as.name(name), backtick = TRUE)
  if (startsWith(code, "`")) paste("-", code) else paste0("`- ", code, "`")
}

quoted <- function(values) listed(encodeString(as.character(values), quote = "\""))

counted <- function(count, noun, plural = paste0(noun, "s")) {
  paste(format(count, big.mark = ",", scientific = FALSE), if (count == 1) noun else plural)
}

described <- function(value) {
  if (is.null(value)) {
    "NULL"
  } else if (!is.atomic(value) || !length(value) || !is.null(dim(value))) {
    paste("an object of class", class(value)[1])
  } else if (is.character(value)) {
    quoted(value)
  } else {
    listed(as.character(value))
  }
}
