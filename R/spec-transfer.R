# What the `transfer` argument means for the spec.

new_transfer <- function(name, use = NULL, ...) {
  structure(check_transfer(list(name = name, use = use, ...)), class = "lvq_transfer")
}

check_transfer <- function(transfer) {
  check_choice(transfer$name, "transfer", names(components$transfer))
  check_fields(transfer, transfer_of(transfer)$checks)
}

# From a name or an object, which may have been edited since it was made.
as_transfer <- function(transfer) {
  if (inherits(transfer, "lvq_transfer")) {
    return(check_transfer(transfer))
  }
  components$transfer[[check_choice(transfer, "transfer", names(components$transfer))]]$make()
}

no_transfer <- function() new_transfer("none")

reads_privileged <- function(transfer) {
  !is.null(transfer_of(transfer)$teacher) || is_chosen(transfer)
}

# Whether it stands for a choice among the others.
is_chosen <- function(transfer) transfer_of(transfer)$is_choice

read_transfer <- function(asked, raw, spec) {
  transfer <- as_transfer(asked %||% "auto")
  if (!reads_privileged(transfer)) {
    return(transfer)
  }
  if (is.null(raw$privileged)) {
    if (is_chosen(transfer) && !is.list(asked)) {
      return(no_transfer())
    }
    refuse_transfer(
      transfer,
      "there are no privileged columns. Name them after a bar in the formula, or in `privileged`"
    )
  }
  obstacle <- transfer_of(transfer)$obstacle(transfer, spec)
  if (!is.null(obstacle)) refuse_transfer(transfer, obstacle)
  transfer
}

refuse_transfer <- function(transfer, obstacle) {
  abort("argument", "`transfer = \"", transfer$name, "\"` cannot be used: ", obstacle, ".")
}

# The ways in which a method can use a transferred metric, the default first.
transfer_uses <- function(spec) {
  if (spec$sparse || spec$curves) {
    # A basis would mix the columns that zeros and curves belong to.
    return(if (spec$metric$learnt && (spec$metric$full || spec$metric$diagonal)) "extended")
  }
  if (is_local(spec)) spec$metric$uses[1] else spec$metric$uses
}

takes_soft_targets <- function(spec) spec$rule$cost != "none"
