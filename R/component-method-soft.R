# The method "soft": the likelihood rule with heavy tails, on robust columns, and with defaults that
# follow the table. They were measured on many tables; vignette("methods") lists them.

soft_prototypes <- function(totals, columns, ordinal) {
  size <- sum(totals) / 300
  growth <- if (size < 1) size^0.7 else min(2, size^0.3)
  most <- min(max(2, round(growth * if (ordinal) 4 else 8)), 256 %/% sum(totals > 0))
  pmax(1, pmin(most, floor(totals / 3)))
}

# Each column's share of the first metric. A factor counts as one column. The shares lean towards
# the columns whose class means differ, and an even share lets the others show an interaction.
soft_emphasis <- function(context) {
  evidence <- 1 + context$class_contrasts
  even <- min(0.15, 4 / context$shape$columns)
  shares <- even + (1 - even) * evidence / mean(evidence)
  shares / pmax(context$group_variances / context$shape$unit, 1)
}

# The largest pull that chance gives a column grows with both the rows and the columns.
usual_sparsity <- function(weight, columns) {
  6 * (weight / 300)^0.35 * (min(columns, widest_table(weight)) / 16)^0.3
}

# Up to twice as much where the class means differ no more than by chance.
soft_sparsity <- function(context) {
  shape <- context$shape
  usual_sparsity(shape$weight, shape$columns) * (1 + 1 / (1 + (8 * shape$signal)^2))
}

# A matrix over more columns than this would cost much and tell little.
widest_table <- function(weight) min(200, max(100, weight %/% 10))

# Each prototype starts with an even share of its class's weight.
prior_offsets <- function(context) {
  totals <- context$weighted_totals
  log(totals / sum(totals) / tabulate(context$class, length(totals)))[context$class]
}

register_soft <- function(name, local, prototypes) {
  defaults <- list(
    scale = "robust", curves = TRUE, flag_missing = TRUE, nu = 2, sparsity = soft_sparsity,
    offsets = prior_offsets, learn_offsets = TRUE, emphasis = soft_emphasis,
    tolerance = function(context) if (!context$spec$solver$random) 1e-4
  )
  register_method(
    name, "matrix", "likelihood", local, prototypes, defaults,
    head = "most_probable", prunes = TRUE, most_columns = widest_table
  )
}

register_soft("soft", "none", soft_prototypes)

# A metric for each class does much of what more prototypes would.
register_soft("lsoft", "class", function(...) ceiling(soft_prototypes(...) / 4))

# These are the defaults of its linear candidates. R/spec-candidates.R has the others.
register_method(
  "auto", "shapes", "likelihood", head = "tempered", sizes_itself = TRUE,
  defaults = c(replace(components$method$soft$defaults, "nu", 4), imputes_all = TRUE)
)
