#' @export
print.lvq <- function(x, ...) {
  fit <- validate_fit(x)
  cat("Learning Vector Quantization: ", fit$spec$method, "\n", sep = "")
  is_plain <- method_of(fit$spec)$sizes_itself
  print_fields(c(
    Data = data_sentence(fit),
    Model = if (is_plain) form_sentence(fit) else model_sentence(fit),
    Rule = if (!is_plain) rule_sentence(fit),
    Training = if (!is_plain) training_sentence(fit),
    `Held out` = size_sentence(fit),
    Privileged = privileged_sentence(fit$privileged),
    `If tested` = optional(informed_sentence, fit[["informed"]]),
    Relevant = relevance_sentence(fit),
    Caution = if (is_plain) doubt_sentence(fit) else caution_sentence(fit),
    Caution = giveaway_sentence(fit)
  ))
  invisible(x)
}

# The default model, for a reader who knows no LVQ.
form_sentence <- function(fit) {
  model <- fit$model
  prototypes <- paste0(
    counted(length(model$class), "prototype"), if (fit$training$fewer) " (fewer than asked)",
    if (anyDuplicated(model$class)) " for subgroups of the classes." else ", one for each class."
  )
  curves <- if (is_additive(model)) "add up." else "interact."
  shapes <- c("Each predictor has a curve, and the curves", curves, "There are", prototypes)
  paste(collapse = " ", c(
    if (has_shapes(model)) shapes else paste0("Linear, with ", model_sentence(fit), "."),
    optional(monotone_sentence, fit$spec$arguments$monotone, fit$response$levels),
    if (rule_of(fit)$ordinal) paste0("It is ordinal", ordinal_reason(fit), ".")
  ))
}

monotone_sentence <- function(signs, levels) {
  terms <- vapply(split(names(signs), ifelse(signs > 0, "rises", "falls")), listed, "")
  paste0(
    "The probability of ", if (length(levels) == 2) quoted(levels[2]) else "a higher level", " ",
    paste("only", names(terms), "with", terms, collapse = ", and "), "."
  )
}

size_sentence <- function(fit) {
  size <- fit[["size"]]
  table <- size$table
  switch(size$outcome %||% "given",
    untested = untested_sentence,
    `no signal` = "No model clearly beat the class shares, so every row gets those shares.",
    chosen = paste0(
      "The ", size_measure(fit), " is ", figure(table$loss[table$chosen]), ", against ",
      figure(table$loss[1]), " without predictors. Lower is better.",
      if (nrow(table) > 2) paste(" Chosen from", nrow(table) - 1, "models by cross-validation.")
    )
  )
}

# The rows that chose the model flatter it. On shuffled labels, its gain seldom passes three errors.
doubt_sentence <- function(fit) {
  table <- fit[["size"]]$table
  if (isFALSE(table$chosen[1]) && table$loss[1] - table$loss[table$chosen] < 3 * table$se[1]) {
    "That is not clearly better than no predictors, so the model may have learnt nothing."
  }
}

giveaway_sentence <- function(fit) {
  inputs <- fit$training$giveaway
  if (length(inputs)) {
    paste0(
      ticked(inputs), if (length(inputs) > 1) " each",
      " gives the class away by itself. Leave out a ",
      "row number, or anything that is known only after the outcome."
    )
  }
}

size_measure <- function(fit) {
  if (rule_of(fit)$ordinal) "log loss per cut between levels" else "log loss"
}

# The chosen model and the best of every other kind, each with its name as `model`.
best_by_size <- function(table) {
  each <- table$prototypes / min(table$prototypes[-1])
  kind <- ifelse(table$nu == Inf & table$metrics == "shared", "additive", "interacting")
  kind[each > 1] <- "with subgroups"
  table$model <- paste0(
    ifelse(table$form == "shapes", kind, paste("linear,", table$form)), " (", table$prototypes,
    " prototypes, metric ", table$metrics, ")"
  )
  table$model[1] <- "no predictors"
  best <- order(!table$chosen, table$loss)
  `rownames<-`(table[sort(best[!duplicated(table$model[best])]), ], NULL)
}

data_sentence <- function(fit) {
  constant <- fit$scaler$constant
  terms <- length(fit$design$terms)
  paste0(
    counted(fit$training$rows, "row"), ", ", counted(length(fit$design$columns), "column"),
    if (terms < length(fit$design$columns)) paste(" from", counted(terms, "term")),
    if (constant) paste0(" (", constant, " constant)"), ", ",
    counted(length(fit$response$levels), "class", "classes"), " of ", ticked(fit$response$name),
    switch(fit$weighting %||% "none",
      sampling = paste("; sampling weights, worth", counted(round(fit$resume$weight), "row")),
      counts = paste("; weights as counts of", counted(round(fit$resume$weight), "case"))
    ),
    if (fit$training$dropped) {
      paste0("; ", counted(fit$training$dropped, "row"), " left out for ", lacking_phrase(fit))
    },
    if (fit$training$filled) paste(";", counted(fit$training$filled, "missing value")),
    if (fit$training$filled && !has_shapes(fit$model)) " imputed",
    if (length(fit$design$flags)) paste(", and", counted(length(fit$design$flags), "flag"), "added")
  )
}

# Only an `na.action` drops a row that has a response.
lacking_phrase <- function(fit) {
  if (is.null(fit$call$na.action)) "having no response" else "missing values"
}

model_sentence <- function(fit) {
  spec <- fit$spec
  form <- metric_of(fit$model)$label(spec, fit$model)
  paste0(
    counted(length(fit$model$class), "prototype"), if (fit$training$fewer) " (fewer than asked)",
    ", one ", form, " metric", if (spec$local != "none") paste(" for each", spec$local),
    if (spec$curves) paste0(", ", counted(spec$curves, "curve")), terms_in_use(fit)
  )
}

# Only where a model may leave some out.
terms_in_use <- function(fit) {
  sparsity <- fit$spec$arguments$sparsity %||% method_of(fit$spec)$defaults$sparsity
  if (is_on(sparsity)) {
    used <- length(unique(fit$design$term[mean_relevances(fit) > 0]))
    terms <- counted(length(fit$design$terms), "term")
    paste0("; ", format(used, big.mark = ","), " of ", terms, " in use")
  }
}

rule_sentence <- function(fit) paste0(rule_of(fit)$label, ordinal_reason(fit))

ordinal_reason <- function(fit) {
  rule <- rule_of(fit)
  if (!is.null(fit$spec$arguments$ordinal)) {
    if (rule$ordinal) ", as `ordinal` asked" else ", because `ordinal = FALSE`"
  } else if (rule$ordinal) {
    paste0(", because ", ticked(fit$response$name), " is an ordered factor")
  } else if (fit$response$ordered) {
    ", which ignores the order of the classes"
  }
}

training_sentence <- function(fit) {
  epochs <- counted(length(fit$history) - 1, "epoch")
  kept <- fit$training$kept
  paste0(
    components$solver[[fit$spec$solver]]$label,
    if (fit$converged) " converged in " else " had not converged after ", epochs,
    if (kept < length(fit$history) - 1) {
      paste(", and kept", if (kept == 0) "its start, which none improved" else paste("epoch", kept))
    },
    "; training error ", figure(fit$training$error),
    if (fit$response$ordered) paste0(", MAE ", figure(fit$training$mae))
  )
}

# It never credits the privileged columns: that takes the control of lvq_gain().
privileged_sentence <- function(record) {
  if (is.null(record)) {
    return(NULL)
  }
  outcome <- if (record$asked == "none") {
    "Not used, as `transfer = \"none\"` asked."
  } else if (record$rows == 0) {
    "Not used: too few rows have them, or they do not vary."
  } else if (!is_chosen(list(name = record$asked))) {
    paste0(
      "Transfer \"", record$transfer, "\" from ", counted(record$rows, "row"), ", ",
      use_phrase(record$use), "."
    )
  } else {
    choice_sentence(record)
  }
  extra <- if (record$unlabelled) {
    paste0(" ", counted(record$unlabelled, "row"), " without a response taught too.")
  }
  paste0(listed(record$terms, 5), ". ", outcome, extra)
}

informed_sentence <- function(informed) {
  switch(informed$outcome,
    helps = paste0(
      "A row's own privileged values lower the held-out log loss by ", figure(informed$gain),
      " (standard error ", figure(informed$error), "). Use them with predict(privileged = TRUE)."
    ),
    idle = "A row's own privileged values did not clearly improve its prediction.",
    `too few` = "Too few rows have both privileged values and a label to tell whether those help."
  )
}

use_phrase <- function(use) {
  switch(use,
    extended = "as the fixed metric of an extended model",
    basis = "as a transformed basis",
    start = "as the start of the metric",
    targets = "as the targets of training"
  )
}

choice_sentence <- function(record) {
  if (record$transfer == "none") {
    return(if (!isTRUE(record$evidence <= least_evidence)) {
      "They did not teach, since no transfer clearly helped in cross-validation."
    } else if (has_few_labels(record)) {
      "They did not teach: there are too few labels to tell whether they say anything."
    } else {
      "They did not teach: they say too little about the class that the predictors do not."
    })
  }
  row <- record$choice[record$choice$transfer == record$chosen, ]
  paste0(
    "Cross-validation ", if (row$gain > 0) "chose" else "allowed", " the transfer \"",
    record$chosen, "\", which ", if (row$gain > 0) "lowered" else "raised", " the held-out cost ",
    "by ", signif(abs(row$gain), 2), " (standard error ", signif(row$se, 2), "). ",
    "lvq_gain() tests whether these columns helped."
  )
}

# What has under a quarter of the leader's share is left out.
relevance_sentence <- function(fit) {
  shares <- ranked_effects(fit)
  if (shares[1] == 0) {
    return("Nothing: the model gives every row the same probabilities.")
  }
  shown <- utils::head(shares[shares >= shares[1] / 4], 5)
  paste0(
    toString(paste(names(shown), rough_percent(shown))),
    if (length(shown) < sum(shares > 0)) paste(", and", sum(shares > 0) - length(shown), "more"),
    ", by ", ranking_name
  )
}

caution_sentence <- function(fit) {
  record <- fit$training
  parameters <- max(varying_columns(fit) * length(fit$model$omega), length(fit$model$class))
  if (fit$resume$weight < 10 * parameters) {
    paste0(
      "With so few rows for its size, the training error flatters this model, and predictors can ",
      "rank high by chance. Judge it with lvq_resample() and lvq_importance()."
    )
  } else if (record$error > 0.9 * (1 - max(record$totals) / sum(record$totals))) {
    paste(
      "Always guessing the commonest class would make about as few errors. Check with",
      "lvq_resample() that the model has learnt anything."
    )
  }
}
