# Columns as other packages wrap them.

# Takes off the wrappers that change no meaning.
plain_values <- function(values) {
  if (inherits(values, "haven_labelled")) {
    plain <- as.vector(unclass(values))
    range <- attr(values, "na_range") %||% NA
    declared <- plain %in% attr(values, "na_values") | (plain >= range[1] & plain <= range[2])
    return(replace(plain, which(declared), NA))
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
