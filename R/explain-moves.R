# The least move of a row's numbers that puts it in a class. vignette("methods") has the problem.
# A move is a vector, in standard deviations of the `task`'s numeric inputs.

# The absolute values keep the changes few, and this much of the squares makes the answer unique.
move_ridge <- 0.02

move_cost <- function(move) sum(abs(move) + move_ridge / 2 * move^2)

#' The cheapest move within bounds at which `slopes %*% move >= needs`
#'
#' Given its multipliers, the problem is one in each coordinate alone, so its dual is solved. The
#' multipliers are bounded, so that constraints that cannot be met are missed by as little as may
#' be.
#' @param slopes A numeric matrix with one row a constraint.
#' @param needs,lower,upper Numeric vectors.
#' @noRd
least_move <- function(slopes, needs, lower, upper) {
  move_at <- function(multipliers) {
    pull <- c(multipliers %*% slopes)
    move <- (pull - pmin.int(pmax.int(pull, -1), 1)) / move_ridge
    pmin.int(pmax.int(move, lower), upper)
  }
  excess <- function(move) c(slopes %*% move) - needs
  dual <- function(multipliers) {
    move <- move_at(multipliers)
    sum(multipliers * excess(move)) - move_cost(move)
  }
  found <- stats::optim(
    0 * needs, dual, function(multipliers) excess(move_at(multipliers)),
    method = "L-BFGS-B", lower = 0, upper = 1e4, control = list(factr = 10, maxit = 500)
  )
  move_at(found$par)
}

# The margins near each of some moves, as constraints whose slopes have length 1. The rows of all
# the moves are predicted in one call, which costs little more than one row does.
linear_margins <- function(margins_at, moves, upper) {
  steps <- lapply(moves, function(move) ifelse(move + 1e-3 > upper, -1e-3, 1e-3))
  probes <- Map(function(move, step) rbind(move, t(move + diag(step, length(move)))), moves, steps)
  owner <- rep(seq_along(moves), each = length(upper) + 1)
  all <- margins_at(do.call(rbind, probes), owner)
  lapply(seq_along(moves), function(i) {
    values <- t(all[owner == i, , drop = FALSE])
    slopes <- t(t(values[, -1, drop = FALSE] - values[, 1]) / steps[[i]])
    lengths <- pmax.int(sqrt(rowSums(slopes^2)), 1e-9)
    list(slopes = slopes / lengths, needs = c(slopes %*% moves[[i]] - values[, 1]) / lengths)
  })
}

#' Solve the linear problem again from its own answer, in ever shorter steps
#'
#' Margins that are linear settle at once.
#' @param margins_at A function of a matrix of moves, and of the search that each belongs to.
#' @param moves A list of moves: where each search starts.
#' @param bounds A list with the `lower` and `upper` moves.
#' @param radii A numeric vector: the most that a column may move in each step.
#' @return For each search, a list with its last `move` and the constraints there.
#' @noRd
settled_moves <- function(margins_at, moves, bounds, radii = c(Inf, 2 * 0.5^(0:6))) {
  for (radius in radii) {
    linear <- linear_margins(margins_at, moves, bounds$upper)
    before <- unlist(moves)
    moves <- Map(function(near, move) {
      lower <- pmax.int(bounds$lower, move - radius)
      least_move(near$slopes, near$needs, lower, pmin.int(bounds$upper, move + radius))
    }, linear, moves)
    if (max(abs(unlist(moves) - before)) < 1e-4) break
  }
  Map(function(near, move) c(near, list(move = move)), linear, moves)
}

#' @param row A data frame with one row.
#' @param task A list from `counterfactual_task()`, with the `target` class.
#' @return A list with the moved `row` and its `cost`, which is `Inf` if none was found.
#' @noRd
moved_row <- function(row, task) {
  from <- numbers_of(row, task)
  task$numbers <- task$numbers[, !is.na(from), drop = FALSE]
  from <- from[!is.na(from)]
  if (!length(from)) {
    return(list(cost = Inf))
  }
  in_spreads <- function(values) (values - from) / task$numbers["spread", ]
  bounds <- list(
    lower = pmin(in_spreads(task$numbers["least", ]), 0),
    upper = pmax(in_spreads(task$numbers["most", ]), 0)
  )
  rows_at <- function(moves) {
    rows_with_numbers(row, t(from + t(moves) * task$numbers["spread", ]), task)
  }
  prototypes <- nearest_targets(row, task)
  towards_prototypes <- function(moves, search) margins(rows_at(moves), task, prototypes[search])
  starts <- rep(list(0 * from), length(prototypes))
  found <- if (identical(task$decision, "nearest")) {
    settled_moves(towards_prototypes, starts, bounds)
  } else {
    # One step towards each prototype gives the search for the class somewhere else to start.
    steps <- lapply(settled_moves(towards_prototypes, starts, bounds, Inf), `[[`, "move")
    towards_class <- function(moves, search) margins(rows_at(moves), task)
    settled_moves(towards_class, c(starts[1], steps), bounds)
  }
  best <- list(cost = Inf)
  for (linear in found[order(vapply(found, function(one) move_cost(one$move), 1))]) {
    if (move_cost(linear$move) >= 0.999 * best$cost) break
    best <- cheapest(list(best, first_reaching(linear, row, from, bounds, task)))
  }
  best
}

cheapest <- function(answers) answers[[which.min(vapply(answers, `[[`, 1, "cost"))]]

# The target's prototypes that are worth moving towards.
nearest_targets <- function(row, task) {
  own <- which(task$fit$model$class == task$target)
  distances <- prototype_distances(task$fit, made_up_rows(row, task$fit))[1, own]
  utils::head(own[order(distances)], if (identical(task$decision, "nearest")) 16 else 3)
}

# Rounding, or a bend in the boundary, can leave a row short of it, so the move aims further in.
first_reaching <- function(linear, row, from, bounds, task) {
  for (depth in c(1e-5, 2e-3, 0.02, 0.1, 0.3, 1)) {
    move <- least_move(linear$slopes, linear$needs + depth, bounds$lower, bounds$upper)
    values <- rounded_values(from, move, task$numbers)
    moved <- rows_with_numbers(row, rbind(values), task)
    if (reaches_target(moved, task)) {
      return(list(row = moved, cost = move_cost((values - from) / task$numbers["spread", ])))
    }
  }
  list(cost = Inf)
}

# Changed values go on to the next whole number, or to a thousandth of the spread, within the range.
rounded_values <- function(from, move, numbers) {
  step <- pmax(numbers["step", ], 10^floor(log10(numbers["spread", ] / 1000)))
  steps <- (from + move * numbers["spread", ]) / step
  values <- step * ifelse(move > 0, ceiling(steps), floor(steps))
  ifelse(abs(move) < 1e-9, from, pmin(pmax(values, numbers["least", ]), numbers["most", ]))
}

numbers_of <- function(row, task) {
  vapply(
    colnames(task$numbers), function(name) as_numbers(row[[name]], task$profile$shapes[[name]]), 1
  )
}

# Copies of a row, with each row of `values` as its numbers.
rows_with_numbers <- function(row, values, task) {
  names <- colnames(task$numbers)
  columns <- lapply(seq_along(names), function(j) as_input(values[, j], names[j], task$profile))
  frame_with(frame_rows(row, rep(1, nrow(values))), stats::setNames(columns, names))
}

# A made-up row may give a term no value, as in log(a - b), which then counts as missing.
made_up_rows <- function(rows, fit) model_rows(suppressWarnings(encode(fit$design, rows)), fit)

reaches_target <- function(rows, task) {
  as.integer(predict_class(task$fit, made_up_rows(rows, task$fit), task$decision)) == task$target
}

# A matrix that is positive throughout a row if that row is in the target class, or nearer to its
# `prototype` than to those of the other classes.
margins <- function(rows, task, prototype = NULL) {
  x <- made_up_rows(rows, task$fit)
  if (is.null(prototype) && !identical(task$decision, "nearest")) {
    return(decision_margins(task$decision, predict_probabilities(task$fit, x), task$target))
  }
  distances <- prototype_distances(task$fit, x)
  own <- task$fit$model$class == task$target
  distances[, !own, drop = FALSE] - if (is.null(prototype)) {
    row_minima(distances[, own, drop = FALSE])
  } else {
    distances[cbind(seq_along(prototype), prototype)]
  }
}

decision_margins <- function(decision, prob, target) {
  if (is_weighing(decision)) {
    return(decision_margins(decision$by, weighted_probabilities(prob, decision$of), target))
  }
  logs <- function(values) log(pmax(values, 1e-300))
  odds <- function(side) logs(risk_of(prob, side)) - logs(risk_of(prob, !side))
  classes <- seq_len(ncol(prob))
  if (identical(decision, "median")) {
    return(cbind(odds(classes <= target), odds(classes >= target)))
  }
  if (identical(decision, "mode")) {
    return(logs(prob[, target]) - logs(prob[, -target, drop = FALSE]))
  }
  if (decision$kind == "costs") {
    costs <- prob %*% decision$costs[colnames(prob), colnames(prob)]
    return(costs[, -target, drop = FALSE] - costs[, target])
  }
  positive <- colnames(prob) %in% decision$positive
  beyond <- odds(positive) - stats::qlogis(min(max(decision$threshold, 1e-300), 1 - 1e-16))
  rivals <- positive == positive[target] & classes != target
  leads <- logs(prob[, target]) - logs(prob[, rivals, drop = FALSE])
  cbind(if (positive[target]) beyond else -beyond, leads)
}
