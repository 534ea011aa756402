# Training data for shapes are the encoded data in their own units, with the classes in the `order`
# in which the core has them, and the `basis` of the slots.
shape_training <- function(encoded, spec) {
  totals <- reduce_rows(encoded, row_totals, label = "Counting")
  start <- shape_start(encoded, spec, totals)
  slots <- start$slots
  slots$weights <- reduce_rows(encoded, slot_weights, slots, label = "Counting") +
    (slots[["weights"]] %||% 0)
  c(encoded[names(encoded) != "scaler"], start[c("order", "scaler")], list(
    case_weights = encoded$weights, totals = totals, start = start,
    basis = shape_basis(encoded, slots, spec$monotone %||% numeric(spec$columns))
  ))
}

row_totals <- function(data) class_totals(data$y, data$weights)

# The slots with what src/lvq/model/factors.h calls a SlotBasis.
shape_basis <- function(data, slots, monotone) {
  signs <- monotone[slots$columns[slots$starts[-1]]]
  owner <- slot_owners(slots)
  observed <- replace(slots$weights, slots$starts[-1], 0)
  shares <- observed / pmax(rowsum(observed, owner), 1e-300)[owner]
  scales <- numeric(length(owner))
  for (at in split(which(!is.na(slots$knots)), owner[!is.na(slots$knots)])) {
    scales[at] <- robust_knots(slots$knots[at], shares[at])
  }
  sample <- weighted_sample(data$weights, limits$whitening_rows)
  positions <- t(core_positions(table_rows(data$x, sample$rows), slots, 1L))
  slot <- floor(positions) + 1
  rows <- scales[slot] + (positions + 1 - slot) * c(diff(scales), 0)[slot]
  axes <- factor_spectrum(t(rows * sqrt(proportions(sample$weights))) * (signs == 0))
  kept <- utils::head(seq_along(axes$values), 100)
  c(slots, list(
    width = n_columns(data$x), shares = shares, scales = scales, signs = signs,
    whitening = (signs == 0) * scale_columns(
      axes$vectors[, kept, drop = FALSE], 1 / sqrt(axes$values[kept] + 0.01)
    ),
    spectrum = axes$values
  ))
}

# A number's knots with their tails drawn in, and standardised.
robust_knots <- function(knots, shares) {
  knots <- knots / max(abs(knots), 1e-300)
  at <- knots[pmin(findInterval(c(0.05, 0.5, 0.95), cumsum(shares)) + 1, length(knots))]
  width <- if (at[3] > at[1]) (at[3] - at[1]) / 3.29 else sqrt(sum(shares * (knots - at[2])^2))
  drawn <- asinh((knots - at[2]) / max(2 * width, 1e-150))
  drawn <- drawn - sum(shares * drawn)
  # So that a rare value is not blown up.
  least <- diff(range(drawn)) * if (length(knots) == 2) 0.4 else 0.1
  drawn / max(sqrt(sum(shares * drawn^2)), least, 1e-150)
}

# Some rows as the core trains on them.
slot_rows <- function(data, training, threads = 1L) {
  order <- training$order
  soft <- optional(function(all) all[order, , drop = FALSE], soft_of(data$y))
  list(
    positions = core_positions(data$x, training$basis, threads), weights = data$weights,
    labels = structure(match(as.integer(data$y), order) - 1L, soft = soft)
  )
}
