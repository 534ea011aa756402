# What the frameworks' adapters share.

# A framework that expands a formula itself reads its bar as a logical or, and names a column so.
check_no_bar <- function(x, advice) {
  suspects <- grep(" | ", colnames(x), fixed = TRUE, value = TRUE)
  reads_as_or <- function(name) {
    code <- sub("(TRUE|FALSE)$", "", name)
    values <- as.data.frame(x)[[name]]
    all(values %in% c(0, 1, NA)) && is_call_to(tryCatch(str2lang(code), error = identity), "|")
  }
  for (name in Filter(reads_as_or, suspects)) {
    abort(
      "formula", "The bar in the formula was read as a logical or, and made the column ",
      ticked(name), ". ", advice, " If you meant an or, write it inside `I()`."
    )
  }
}

marked_columns <- function(data) {
  if (is.data.frame(data)) names(Filter(function(x) isTRUE(attr(x, "lvq_privileged")), data))
}

# The privileged columns that were given, with those that step_privileged() marked in the data.
all_privileged <- function(given, data) {
  marked <- marked_columns(data)
  if (is.null(given) || is.character(given)) {
    return(if (length(c(given, marked))) union(given, marked))
  }
  unnamed <- setdiff(marked, if (inherits(given, "formula")) all.vars(given))
  if (length(unnamed)) {
    abort(
      "argument", ticked(unnamed), " is privileged in the recipe, and not in `privileged`. Name ",
      "the columns in one place."
    )
  }
  given
}

with_blank_columns <- function(data, names) {
  if (is.data.frame(data)) {
    for (name in setdiff(names, names(data))) data[[name]] <- rep(NA, nrow(data))
  }
  data
}
