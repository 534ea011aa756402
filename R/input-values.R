# Columns as other packages wrap them.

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
  if (inherits(values, "Matrix")) values <- Matrix::as.matrix(values)
  if (inherits(values, "integer64")) values <- integer64_values(values)
  values
}

# Read from the bits, since without bit64 loaded they would pass for tiny doubles.
integer64_values <- function(values) {
  bytes <- writeBin(as.vector(unclass(values)), raw(), endian = "little")
  words <- readBin(bytes, "integer", 4 * length(values), 2, signed = FALSE, endian = "little")
  words <- matrix(words, 4)
  missing <- words[4, ] == 32768 & colSums(words) == 32768
  high <- (words[4, ] - 65536 * (words[4, ] >= 32768)) * 65536 + words[3, ]
  replace(high * 2^32 + words[2, ] * 65536 + words[1, ], missing, NA)
}
