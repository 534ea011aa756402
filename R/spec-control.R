#' Less common settings of a fit
#'
#' Each setting left at `NULL` gets a default that suits the method. A setting that the method
#' cannot use gives an error.
#'
#' @param solver A string. `"lbfgs"` is the default wherever the rule has a fixed cost: it is
#'   deterministic and has no learning rate. `"online"` is the classical steepest descent, one row
#'   at a time, and the only solver for the Hebbian methods and for `"pairs"` and `"sums"`.
#'   `"adam"` takes mini-batches. `"waypoint"` takes batch steps of a fixed length, and averages
#'   them when it circles.
#' @param epochs A whole number: passes over the rows, or batch iterations. 0 returns the start.
#'   For the [shapes][auto] of `"auto"`, it is an upper limit.
#' @param learn_rate A positive number: the prototypes' starting rate, which the metric's follows
#'   in proportion. Or both, as `c(prototypes = , metric = )`.
#' @param activation A string: the function of the margin that is minimised. `"logistic"`,
#'   `"identity"`, `"softplus"` or `"swish"`.
#' @param slope A positive number: the activation's steepness.
#' @param kernel `TRUE` to compare distances through a Gaussian kernel, or a positive number: the
#'   kernel's width, in units of the (unsquared) distance.
#' @param neural_gas `TRUE` to let all the prototypes of a class learn from each row at first,
#'   which helps them out of a bad start, or a positive number: the starting range of that
#'   cooperation, in prototypes. With the online solver, use it with the identity `activation`:
#'   under a steep one, a class's prototypes tend to merge.
#' @param local A string: whether a local method has one metric for each `"prototype"` or for each
#'   `"class"`.
#' @param diagonal A flag: give each column a weight of its own, beside the `rank` directions of a
#'   matrix method? This is the metric for many columns, factors of many levels and sparse
#'   matrices. See [wide_tables].
#' @param weights A string: what the `weights` of [lvq()] mean, which by default follows from the
#'   rows. Under `"counts"`, a weight of 2 is a row that was seen twice, and counts that average
#'   below 1 are scaled up to average 1. Under `"sampling"`, only their proportions matter.
#' @param log_det A number: the weight of a term that keeps a matrix metric from collapsing to few
#'   directions. Try 0.01.
#' @param batch_size A whole number: the rows in one of Adam's batches.
#' @param tolerance A number: training has converged when an epoch changes the mean cost by less.
#' @param threads A whole number: threads for batch training and prediction. The result does not
#'   depend on it. By default `getOption("lvq.threads", 1)`.
#' @param progress A flag: show a progress bar once a fit takes long? By default
#'   `getOption("lvq.progress", interactive())`.
#' @param cluster A cluster from the package parallel, whose workers share a table that comes in
#'   chunks. See [lvq_chunks()]. A fit does not keep it.
#' @param ... Named settings that belong to one rule: `window` and `epsilon` of [kohonen]; and the
#'   likelihood's `nu`, a positive number. A prototype's share falls with the distance `d` as
#'   `(1 + d / nu)^-nu`. At `Inf` the shares are Gaussian.
#'
#' @details `vignette("methods")` gives the equations and the table of defaults.
#'
#' @return A list of class `lvq_control`, for the `control` argument of [lvq()].
#' @examples
#' lvq(Species ~ ., iris, method = "gmlvq", control = lvq_control(solver = "online", epochs = 20))
#' @export
lvq_control <- function(..., solver = NULL, epochs = NULL, learn_rate = NULL, activation = NULL,
                        slope = NULL, kernel = NULL, neural_gas = NULL, local = NULL,
                        log_det = NULL, batch_size = NULL, tolerance = NULL, threads = NULL,
                        progress = NULL, cluster = NULL, diagonal = NULL, weights = NULL) {
  check_known(dots_unevaluated(...), names(components$controls), names(formals()))
  activations <- c("logistic", "identity", "softplus", "swish")
  control <- list(
    solver = optional(check_choice, solver, "solver", names(components$solver)),
    epochs = optional(check_count, epochs, "epochs", least = 0),
    learn_rate = optional(check_learn_rate, learn_rate),
    activation = optional(check_choice, activation, "activation", activations),
    slope = optional(check_positive, slope, "slope"),
    kernel = optional(check_switch, kernel, "kernel"),
    neural_gas = optional(check_switch, neural_gas, "neural_gas"),
    local = optional(check_choice, local, "local", c("prototype", "class")),
    log_det = optional(check_number, log_det, "log_det"),
    batch_size = optional(check_count, batch_size, "batch_size"),
    tolerance = optional(check_number, tolerance, "tolerance"),
    threads = optional(check_count, threads, "threads"),
    progress = optional(check_flag, progress, "progress")
  )
  if (!is.null(cluster) && (!inherits(cluster, "cluster") || !length(cluster))) {
    refuse_argument("cluster", "a cluster, as from `parallel::makeCluster()`", cluster)
  }
  control$cluster <- cluster
  control$diagonal <- optional(check_flag, diagonal, "diagonal")
  control$weights <- optional(check_choice, weights, "weights", c("counts", "sampling"))
  structure(c(control, check_fields(list(...), components$controls)), class = "lvq_control")
}

# A flag, or a size.
check_switch <- function(value, name) {
  if (is.logical(value)) check_flag(value, name) else check_positive(value, name)
}

check_learn_rate <- function(rate) {
  if (is.list(rate)) rate <- if (isTRUE(rate$linked)) unname(rate$parts) else rate$parts
  names <- names(rate) %||% "prototypes"
  named <- length(names) == length(rate) && all(names %in% c("prototypes", "metric"))
  sized <- is.numeric(rate) && all(is.finite(rate) & rate >= 0) && any(rate > 0)
  if (!named || !sized || anyDuplicated(names)) {
    refuse_argument("learn_rate", "a positive number, or `c(prototypes = , metric = )`", rate)
  }
  list(parts = stats::setNames(as.double(rate), names), linked = is.null(names(rate)))
}

# A control is a list that may have been edited since it was made, so it is always made again.
read_control <- function(control) {
  if (!is.list(control %||% list())) refuse_argument("control", "made by `lvq_control()`", control)
  do.call(lvq_control, as.list(unclass(control)))
}

thread_count <- function(control) {
  control$threads %||% check_count(getOption("lvq.threads", 1), "lvq.threads")
}
