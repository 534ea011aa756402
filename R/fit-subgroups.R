# The subgroups that a fit describes. None is so small that its summary would be someone's record.

#' @param fit A fit, which needs no record.
#' @param rows Raw or encoded data, with their `frame` and their `model_rows()` as `seen`.
#' @param leading A character vector: the variables that the model uses most.
#' @return A list from `describe_sets()`, with each subgroup's `rows`, any `groups` that those come
#'   from, the number of independent `cases` that they are worth, their `weighting`, and the
#'   `subgroup_bins()`.
#' @noRd
describe_subgroups <- function(fit, rows, leading) {
  model <- fit$model
  count <- length(model$class)
  member <- prototype_members(model, rows$seen, rows$y)
  among <- described_prototypes(model$class, individuals(rows, member, count))
  if (length(among) < count) member <- prototype_members(model, rows$seen, rows$y, among)
  design <- fit$design
  sparse <- design$columns[fit$scaler[["sparse"]]]
  frame <- with_coded_factors(described_frame(design, rows$frame), design)
  record <- describe_sets(frame, described_by(design), sparse, rows$weights, member, count)
  few <- which(individuals(rows, member, count) < limits$least_described_rows)
  for (name in c("mean", "missing", "lower", "median", "upper")) record[[name]][few, ] <- NaN
  totals <- reduce_rows(rows, member_totals, fit[c("scaler", "model")], among, label = "Measuring")
  record[c("rows", "weight")] <- totals[c("rows", "weight")]
  weight <- totals$weight[seq_len(count)]
  is_counted <- identical(rows$weighting, "counts")
  cases <- if (is_counted) weight else weight^2 / pmax(totals$squares, 1e-300)
  if (isTRUE(rows$repeated)) cases <- pmin(cases, individuals(rows, member, count))
  is_grouped <- unit_name(rows) == "group" && is.null(rows$stream)
  c(record, list(
    cases = cases, weighting = rows$weighting,
    groups = if (is_grouped) {
      groups <- split(rows$groups, factor(member, seq_len(count)))
      lengths(lapply(c(groups, list(rows$groups)), unique), FALSE)
    },
    bins = subgroup_bins(frame, leading, rows$weights, replace(member, member %in% few, NA), count)
  ))
}

# The number k of a term factor(k) is a code, and has no median.
with_coded_factors <- function(frame, design) {
  is_coding <- function(call) is_call_to(call, c("factor", "as.factor")) && is.symbol(call[[2]])
  codes <- vapply(Filter(is_coding, design$calls), function(call) as.character(call[[2]]), "")
  columns <- frame_columns(frame, intersect(codes, described_by(design)))
  columns <- lapply(Filter(is.numeric, lapply(columns, plain_values)), function(values) {
    known <- sort(unique(values))
    new_factor(match(values, known), make.unique(as_labels(known)))
  })
  if (length(columns)) frame_with(frame, columns) else frame
}

# The distributions of the leading numbers, whose `shares` of the observed values have a row for
# each subgroup and one for all. They show what a median does not, such as a U.
subgroup_bins <- function(frame, leading, weights, member, count) {
  leading <- utils::head(leading, limits$shown_variables)
  all <- input_distributions(frame, leading, weights)
  all <- Filter(function(own) !is.character(own$values) && length(own$values) > 2, all)
  sample <- weighted_sample(weights, limits$quantile_rows)
  set <- replace(member, is.na(member), count + 1L)[sample$rows]
  Map(function(own, values) {
    edges <- own$values[spread_over(length(own$values), limits$few_values)]
    own <- list(values = edges, exact = own$exact && length(edges) == length(own$values))
    cells <- set + (count + 1L) * (bins_of(plain_values(values)[sample$rows], own) - 1L)
    size <- (count + 1) * (length(edges) + 1)
    totals <- class_totals(new_factor(cells, as.character(seq_len(size))), sample$weights)
    totals <- matrix(totals, count + 1)[, seq_along(edges)]
    totals[count + 1, ] <- colSums(totals)
    replace(own, "shares", list(totals / rowSums(totals)))
  }, all, frame_columns(frame, names(all)))
}

# One row a prototype: the means of its rows' observed values, unless those are very few.
subgroup_means <- function(fit, encoded) {
  sums <- reduce_rows(encoded, member_sums, fit[c("scaler", "model")], label = "Averaging")
  means <- sums$sums / sums$observed
  replace(means, is.nan(means) | sums$individuals < limits$least_described_rows, NA)
}

member_sums <- function(rows, fit) {
  count <- length(fit$model$class)
  member <- prototype_members(fit$model, model_rows(rows$x, fit), rows$y)
  sums <- core_class_sums(rows$x, member - 1L, rows$weights, count)
  c(sums[c("sums", "observed")], list(individuals = individuals(rows, member, count)))
}

# The prototypes that keep a subgroup. The rows of the others join the next nearest of their class.
described_prototypes <- function(class, sizes, least = limits$least_described_rows) {
  largest <- order(-sizes)[!duplicated(class[order(-sizes)])]
  sort(union(which(sizes >= least), largest))
}

# How many individuals each of `count` sets has: the cases of counts, and otherwise distinct rows.
individuals <- function(rows, set, count) {
  set <- new_factor(as.integer(set), as.character(seq_len(count)))
  if (isTRUE(rows$repeated)) {
    pairs <- as.integer(set) + as.double(count) * group_numbers(rows$groups)
    return(tabulate(set[!duplicated(pairs)], count))
  }
  if (isTRUE(rows$tabulated)) class_totals(set, rows$weights) else tabulate(set, count)
}

# Each prototype's `rows`, their `weight` and last the weight of all, and the weights' `squares`.
member_totals <- function(rows, fit, among) {
  count <- length(fit$model$class)
  member <- prototype_members(fit$model, rows[["seen"]] %||% model_rows(rows$x, fit), rows$y, among)
  member <- new_factor(member, as.character(seq_len(count)))
  list(
    rows = tabulate(member, count), squares = class_totals(member, rows$weights^2),
    weight = c(class_totals(member, rows$weights), sum(rows$weights))
  )
}

# Training starts at the means of classes or of clusters, and a fit keeps those as its anchor. One
# that very few rows are nearest to is their record, and gives way to the trained prototype.
private_anchor <- function(fit, rows) {
  anchor <- fit$resume$anchor
  if (is.null(anchor)) {
    return(NULL)
  }
  start <- replace(euclidean_model(anchor$prototypes), "class", list(fit$model$class))
  member <- prototype_members(start, standardise(rows$x, fit$scaler), rows$y)
  few <- individuals(rows, member, length(start$class)) < limits$least_described_rows
  anchor$prototypes[, few] <- fit$model$prototypes[, few]
  anchor
}
