# What type a column has, under the wrappers that other packages give it.

is_labelled <- function(values) inherits(values, "haven_labelled")

# SPSS's declared missing codes become NA, and lose their labels. The other labels stay.
without_missing_codes <- function(values) {
  if (!is_labelled(values)) {
    return(values)
  }
  range <- attr(values, "na_range") %||% NA
  listed <- attr(values, "na_values")
  declared <- function(x) x %in% listed | (x >= range[1] & x <= range[2]) %in% TRUE
  codes <- as.vector(unclass(values))
  labels <- attr(values, "labels", exact = TRUE)
  structure(
    replace(codes, declared(codes), NA), labels = labels[!declared(labels)],
    class = setdiff(class(values), "haven_labelled_spss")
  )
}

# The inputs whose labels a call reads. Other calls get plain codes.
label_readers <- function(expr) {
  if (!is.call(expr)) {
    return(NULL)
  }
  reads <- any(all.names(expr[[1]]) %in% c("as_factor", "to_factor", "as_label", "to_character"))
  if (reads) all.vars(expr) else unlist(lapply(as.list(expr)[-1], label_readers))
}

# Takes off the wrappers that change no meaning.
plain_values <- function(values) {
  if (is_labelled(values)) {
    return(as.vector(unclass(without_missing_codes(values))))
  }
  if (inherits(values, "AsIs")) class(values) <- setdiff(class(values), "AsIs")
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  if (inherits(values, "Matrix")) values <- plain_matrix(values)
  if (inherits(values, "integer64")) values <- bit64::as.double.integer64(values)
  without_spare_dimensions(values)
}

# scale() leaves a column as a matrix, and tapply() as an array.
without_spare_dimensions <- function(values) {
  if (is.array(values) && is.atomic(values) && all(dim(values)[-1] == 1)) {
    attributes(values)[c("dim", "dimnames", "scaled:center", "scaled:scale")] <- NULL
  }
  values
}

is_plain_number <- function(values) {
  (is.numeric(values) || is.logical(values)) && !is.object(values) && is.null(dim(values))
}

is_plain_double <- function(values) is.double(values) && is_plain_number(values)

holds_numbers <- function(values) {
  is_sparse_matrix(values) ||
    ((is.numeric(values) || is.logical(values)) && length(dim(values)) <= 2)
}

variable_type <- function(values, name) {
  type <- if (is.factor(values) || (is.character(values) && is.null(dim(values)))) {
    "categories"
  } else if (inherits(values, c("Date", "POSIXct", "difftime"))) {
    c("dates", "times", "durations")[inherits(values, c("Date", "POSIXct", "difftime"), TRUE) > 0]
  } else if (holds_numbers(values)) {
    "numbers"
  }
  type %||% abort(
    "column", ticked(name), " is a ", if (is.list(values)) "list" else typeof(values), " column. ",
    "Convert it to numbers or a factor, or leave it out with ", removal(name), "."
  )
}

is_all_missing <- function(values) {
  if (is_sparse_matrix(values)) {
    return(nrow(values) == 0)
  }
  if (is.character(values) || is.factor(values)) {
    return(all(is_blank(as.character(unique(values)))))
  }
  !length(values) || (isTRUE(is.na(values[1])) && all(is.na(values)))
}

input_type <- function(values) {
  if (!is.atomic(values) || !is.null(dim(values))) {
    return("other")
  }
  if (is.factor(values) || is.character(values)) "categories" else "numbers"
}

# Numbers in the type of a vector without elements.
in_shape <- function(values, shape) {
  if (is.logical(shape)) {
    return(values > 0.5)
  }
  if (is.integer(shape) && is_whole(values[!is.na(values)])) values <- as.integer(values)
  if (is.matrix(shape)) values else `attributes<-`(values, attributes(shape))
}

# The reverse of that, in the units of the `shape`.
as_numbers <- function(values, shape) {
  if (is_all_missing(values)) {
    return(rep(NA_real_, length(values)))
  }
  if (inherits(shape, "difftime")) as.double(values, units = units(shape)) else as.double(values)
}
