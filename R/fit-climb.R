# The order in which the rungs of a ladder are tried. Each move is made from the best rung so far,
# and only where the rungs before it suggest that it may pay.

# Leaves the ladder `at` the best rung.
climb <- function(ladder) {
  refine(ladder)
  for (rung in other_forms(ladder$tried[[1]]$rung, ladder$table)) {
    if (try_rung(ladder, rung) == "taken") refine(ladder)
  }
}

refine <- function(ladder) {
  try_local(ladder)
  try_shrinkage(ladder)
  if (try_growth(ladder)) {
    try_local(ladder)
    try_shrinkage(ladder)
  }
  if (is_timid(ladder$tried[[ladder$at]], 1.1)) try_move(ladder, nu = 16)
}

# A temperature above 1 sharpens the probabilities, and one below 1 softens them.
is_timid <- function(outcome, above = 1.05) outcome$temperature > above

# A metric for each class has more to overfit with, and so gets a second try with more shrinkage.
try_local <- function(ladder) {
  if (current_rung(ladder)$local) {
    return()
  }
  verdict <- try_move(ladder, local = TRUE)
  overfits <- !is_timid(ladder$tried[[length(ladder$tried)]], 0.9)
  if (verdict %in% c("better", "close") || verdict == "worse" && overfits) {
    try_move(ladder, local = TRUE, shrinkage = current_rung(ladder)$shrinkage + 1)
  }
}

try_shrinkage <- function(ladder) {
  step <- function(by) try_move(ladder, shrinkage = current_rung(ladder)$shrinkage + by)
  by <- if (is_timid(ladder$tried[[ladder$at]])) -1 else 1
  verdict <- step(by)
  if (verdict == "worse") verdict <- step(by <- -by)
  while (verdict == "taken") verdict <- step(by)
}

# Returns whether the model grew. On many rows, 16 prototypes can pay where 4 did not.
try_growth <- function(ladder) {
  times <- function(factor) try_move(ladder, prototypes = factor * current_rung(ladder)$prototypes)
  before <- ladder$at
  verdict <- times(4)
  if (verdict == "better" && ladder$table$rows > 1500) {
    if (times(16) == "taken") verdict <- "taken"
  }
  while (verdict == "taken") verdict <- times(4)
  if (verdict %in% c("better", "closed")) times(2)
  ladder$at != before
}

current_rung <- function(ladder) ladder$tried[[ladder$at]]$rung

try_move <- function(ladder, ...) {
  try_rung(ladder, utils::modifyList(current_rung(ladder), list(...)))
}

# Steps onto the rung if it is worth it, and returns the verdict: "closed" if it was not tried.
try_rung <- function(ladder, rung) {
  if (!is_open(rung, ladder$table) || !judge_rung(ladder, rung)) {
    return("closed")
  }
  last <- length(ladder$tried)
  verdict <- rung_verdict(ladder$tried[[ladder$at]], ladder$tried[[last]], ladder$held)
  if (verdict == "taken") ladder$at <- last
  verdict
}

# Every move has a small price, and each doubling of the prototypes a larger one. To be "taken", a
# move must gain a quarter of a standard error beyond its price, or half of one if it adds
# prototypes or gives up the curves. Otherwise it is "better", "close" or clearly "worse".
rung_verdict <- function(old, new, held) {
  comparison <- compare_by_row(cbind(old$losses, new$losses), held)
  loss <- comparison$losses[2]
  gain <- comparison$losses[1] - loss
  error <- comparison$error(1, 2)
  doublings <- log2(new$rung$prototypes / old$rung$prototypes)
  price <- 0.001 * loss + (0.002 * loss + 0.0005) * doublings
  margin <- if (doublings > 0 || new$rung$plain > old$rung$plain) 0.5 else 0.25
  holds <- c(taken = gain - price > margin * error, better = gain > 0, worse = -gain > error)
  c(names(which(holds)), "close")[1]
}
