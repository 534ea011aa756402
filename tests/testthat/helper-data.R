# Simulated tables. Each test sets its own seed.

named_matrix <- function(rows, columns, prefix = "x") {
  matrix(rnorm(rows * columns), rows, dimnames = list(NULL, paste0(prefix, seq_len(columns))))
}

# Classes in a row along x1, with noise in the other columns.
blobs <- function(rows = 90, columns = 3, classes = 3, gap = 4, ordered = FALSE) {
  rank <- rep_len(seq_len(classes), rows)
  x <- named_matrix(rows, columns)
  x[, 1] <- x[, 1] + gap * rank
  data.frame(x, y = factor(paste0("c", rank), paste0("c", seq_len(classes)), ordered = ordered))
}

xor_blobs <- function(rows = 200) {
  corner <- cbind(rep_len(c(-1, 1), rows), rep_len(c(-1, -1, 1, 1), rows))
  data.frame(corner + 0.25 * named_matrix(rows, 2), y = factor(corner[, 1] * corner[, 2])) |>
    stats::setNames(c("x1", "x2", "y"))
}

# The label is the sign of a score that the privileged column measures well.
taught <- function(rows = 60, columns = 12, ordered = FALSE) {
  x <- named_matrix(rows, columns)
  score <- rowSums(x[, 1:4]) / 2
  breaks <- if (ordered) c(-Inf, -0.7, 0, 0.7, Inf) else c(-Inf, 0, Inf)
  y <- cut(
    score + rnorm(rows, sd = 0.3), breaks, letters[seq_along(breaks[-1])], ordered_result = ordered
  )
  data.frame(x, p = score + rnorm(rows, sd = 0.1), y = y)
}

# lvq() and its studies by the classical method, whose one quick fit suits a test of something else.
# The call is made where it stands, so that it is recorded and evaluated as a user's would be.
by_gmlvq <- function(name) {
  function(...) {
    call <- as.call(c(as.name(name), as.list(sys.call())[-1]))
    if (!"method" %in% ...names()) call$method <- "gmlvq"
    eval(call, parent.frame())
  }
}

gmlvq <- by_gmlvq("lvq")
gmlvq_resample <- by_gmlvq("lvq_resample")
gmlvq_gain <- by_gmlvq("lvq_gain")
gmlvq_importance <- by_gmlvq("lvq_importance")
gmlvq_select <- by_gmlvq("lvq_select")
gmlvq_effects <- by_gmlvq("lvq_effects")
gmlvq_learning_curve <- by_gmlvq("lvq_learning_curve")

error_rate <- function(fit, data) mean(predict(fit, data) != data$y)

distances_of <- function(fit, data) unname(predict(fit, data, type = "distance"))

expect_same_fit <- function(fit, data, clean_fit, clean_data, tolerance = 1e-5) {
  expect_equal(distances_of(fit, data), distances_of(clean_fit, clean_data), tolerance = tolerance)
}

expect_refusal <- function(code, ...) {
  error <- expect_error(code, class = "lvq_error")
  for (text in c(...)) expect_match(conditionMessage(error), text, fixed = TRUE)
}

with_kernels <- function(name, code) {
  before <- core_use_kernels(name)
  on.exit(core_use_kernels(before))
  code
}

raw_for <- function(formula, data, weights = NULL) {
  inputs <- new_inputs(formula, data, weights = !!weights)
  read_raw_data(replace(inputs, "weighting", "counts"))
}

with_method <- function(..., method = "gmlvq") list(..., method = method)

# The internal objects of a fit, before training.
run_for <- function(data, ..., weights = NULL) {
  setup <- read_setup(raw_for(y ~ ., data, weights), with_method(...))
  training <- prepare_training(setup$encoded, setup$spec)
  c(core_problem(training, setup$spec), list(training = training))
}

objective_at <- function(run, position) {
  training <- run$training
  core_objective(run$inner, training$x, training$labels, training$weights, run$options, position)
}

teacher_for <- function(data, ...) {
  setup <- read_setup(raw_for(y ~ . | p, data), with_method(...))
  new_teachers(setup$encoded, setup$spec)$metric
}

# Child processes load the installed package, which is not the one that load_all() made.
skip_unless_installed <- function() {
  skip_if_not(
    file.exists(file.path(getNamespaceInfo("lvq", "path"), "Meta")), "lvq is not installed"
  )
}

# A band's corners are no parameters, and stay at zero.
random_position <- function(run) {
  free <- lapply(run$inner$omega, function(omega) {
    below <- row(omega) + col(omega) - (nrow(omega) + 1) / 2
    run$inner$form != "band" | (below >= 1 & below <= ncol(omega))
  })
  free <- c(
    rep(TRUE, length(run$inner$prototypes)), if (run$options$metric_freedom != "none") unlist(free),
    rep(TRUE, run$options$learn_offsets * length(run$inner$class)),
    rep(TRUE, length(run$inner$curves$log_slopes))
  )
  free * rnorm(length(free), sd = 0.1)
}

expect_gradient <- function(run, label) {
  position <- random_position(run)
  free <- position != 0
  cost <- function(values) objective_at(run, replace(position, free, values))$cost
  expect_equal(
    objective_at(run, position)$gradient[free], finite_difference(cost, position[free]),
    tolerance = 1e-6, label = label
  )
}

# Most labels withheld.
withheld <- function(rows = 400, labels = 40, ...) {
  data <- taught(rows, ...)
  data$y[-seq_len(labels)] <- NA
  data
}

# Two dense columns, a factor of many levels and some counts, of which each kind tells the class.
mixed_rows <- function(rows = 300, levels = 9, words = 6, classes = 3, ordered = FALSE) {
  data <- blobs(rows, 2, classes, gap = 1, ordered = ordered)
  rank <- as.integer(data$y)
  data$g <- factor((rank * rbinom(rows, 1, 0.5) + sample(levels, rows, TRUE) %/% 2 * 2) %% levels)
  rates <- 0.1 + 0.3 * outer(rank, seq_len(words) %% classes + 1, `==`)
  counts <- matrix(rpois(length(rates), rates), rows, dimnames = list(NULL, paste0("w", 1:words)))
  cbind(data, counts)
}

wide_fit <- function(..., control = list()) gmlvq(..., control = c(control, diagonal = TRUE))

as_sparse <- function(data) Matrix::Matrix(as.matrix(data), sparse = TRUE)

as_counts <- list(weights = "counts")

# The risk follows `a`, `site`, the laboratory's `assay` and a `scan`, and not the `coin`.
with_tests <- function(rows, cuts = 0) {
  data <- data.frame(
    a = rnorm(rows), b = rnorm(rows), site = sample(c("u", "v"), rows, TRUE), coin = rnorm(rows),
    scan = sample(c("clear", "shadow"), rows, TRUE)
  )
  data$assay <- 0.6 * data$a + rnorm(rows)
  data$score <- 0.5 * data$a + (data$site == "v") + 1.2 * data$assay + 1.5 * (data$scan == "shadow")
  ranks <- findInterval(data$score - 1.25 + rlogis(rows), cuts)
  cbind(data, y = factor(ranks, 0:length(cuts), ordered = length(cuts) > 1))
}

local_limits <- function(changes, frame = parent.frame()) {
  home <- asNamespace("lvq")
  before <- home$limits
  unlockBinding("limits", home)
  home$limits <- utils::modifyList(before, changes)
  withr::defer(assign("limits", before, home), frame)
}

# For tests of teaching, in which the model for tested rows would take most of the time. So few rows
# are too few to learn it.
local_no_informed <- function(frame = parent.frame()) local_limits(list(informed_rows = 8), frame)
