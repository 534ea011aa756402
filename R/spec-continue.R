# The arguments, the spec and the rows of a fit that goes on from an earlier one.

# A fit to continue from lends the arguments that are not given, and fixes those that shape it.
continued_arguments <- function(fit, arguments) {
  given <- Filter(Negate(is.null), arguments[names(arguments) != "start"])
  lent <- replace(fit$spec$arguments, "method", fit$spec$method)
  shape <- utils::modifyList(list(
    scale = scale_of(fit$spec), curves = !is.null(fit$model$curves) || has_shapes(fit$model),
    flag_missing = wants_flags(lent) || has_shapes(fit$model)
  ), lent)
  if (has_counts(fit, given$prototypes)) given$prototypes <- NULL
  shaping <- c(
    "method", "prototypes", "rank", "band", "scale", "curves", "flag_missing", "monotone"
  )
  for (name in intersect(shaping, names(given))) {
    if (!isTRUE(all.equal(given[[name]], shape[[name]]))) refuse_change(name)
  }
  clashing <- clashing_settings(fit, given)
  if (length(clashing)) refuse_change(clashing[1])
  given$control <- continued_control(given$control, fit$spec)
  c(given, lent[setdiff(names(lent), names(given))])
}

# `arguments` are from `continued_arguments()`.
continued_spec <- function(arguments, raw, fit) {
  spec <- model_spec(replace(arguments, "transfer", "none"), raw, fit$design)
  replace(spec, c("continued", "prototypes", "transfer"), list(
    fit, tabulate(fit$model$class, nlevels(raw$y)),
    resumed_transfer(arguments$transfer %||% "auto", if (!is.null(raw$privileged)) fit$privileged)
  ))
}

# `record` is NULL, or what the fit remembers of its privileged columns. Only a bare name leaves its
# meaning to that.
resumed_transfer <- function(asked, record) {
  transfer <- as_transfer(asked)
  resumed <- if (!is.null(record)) components$transfer[[record$transfer]]$resume(record)
  if (is.character(asked) && (is_chosen(transfer) || identical(asked, resumed$name))) {
    return(resumed %||% no_transfer())
  }
  if (reads_privileged(transfer)) {
    refuse_transfer(transfer, "a fit continued from `start` keeps the transfer that it had")
  }
  transfer
}

# The names of the `given` arguments that the fit's form rules out.
clashing_settings <- function(fit, given) {
  c(
    if (isFALSE(given$interactions) && !is_additive(fit$model)) "interactions",
    if (has_shapes(fit$model)) linear_settings(given[names(given) != "transfer"]),
    if (length(given$exclude) && fit$spec$curves > 0) "exclude"
  )
}

has_counts <- function(fit, prototypes) {
  counts <- table(fit$response$levels[fit$model$class])
  is.numeric(prototypes) && isTRUE(all(prototypes == c(counts)[names(prototypes) %||% TRUE]))
}

refuse_change <- function(name) {
  abort("argument", ticked(name), " cannot change when a fit is continued from `start`.")
}

# A new control changes only what it names, and the settings that belong to what it replaces.
continued_control <- function(control, before) {
  lent <- unclass(before$control)
  if (is_on(lent$neural_gas)) lent$neural_gas <- min(lent$neural_gas, last_gas_range)
  if (is.null(control)) {
    return(lent)
  }
  given <- Filter(Negate(is.null), unclass(read_control(control)))
  if ((given$local %||% before$local) != before$local) refuse_change("local")
  if (isTRUE(given$diagonal %||% lent$diagonal) != isTRUE(lent$diagonal)) refuse_change("diagonal")
  dropped <- c(
    "epochs", names(given), if (identical(given$activation, "identity")) "slope",
    if ((given$solver %||% before$solver) != before$solver) {
      c("learn_rate", "batch_size", "tolerance")
    }
  )
  c(given, lent[setdiff(names(lent), dropped)])
}

# Puts the response in the levels of the fit that is continued.
continued_data <- function(raw, fit) {
  now <- term_keys(raw$ordinary$terms)
  before <- term_keys(fit$design$terms)
  differing <- gsub("\r", ":", c(setdiff(now, before), setdiff(before, now)))
  if (length(differing)) {
    abort(
      "argument", "`start` was fitted on other predictors. These differ: ", ticked(differing), "."
    )
  }
  levels <- fit$response$levels
  seen <- levels(raw$y)[observed_classes(raw$y)]
  new <- !seen %in% levels[fit$model$class]
  if (any(new)) {
    abort("argument", "`start` has no prototype for the class ", quoted(seen[new]), ".")
  }
  transform_rows(raw, with_classes, levels, fit$response$ordered)
}

with_classes <- function(raw, ...) replace(raw, "y", list(on_classes(raw$y, ...)))
