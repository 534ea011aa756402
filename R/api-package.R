#' lvq: Learning Vector Quantization with learnt metrics
#'
#' Start with [lvq()], or with `vignette("lvq")`.
#'
#' @section Options:
#' * `lvq.threads`: threads for batch training and for prediction; 1 by default.
#' * `lvq.progress`: whether long calls show progress; by default in interactive sessions.
#' * `lvq.memory_limit`: the most memory, in bytes, that one step may plan to allocate; 8 GiB by
#'   default. A streamed table takes up to half of it, and goes to disk beyond that.
#'
#' @section Limits:
#' | What | Limit |
#' |---|---|
#' | rows | 2^31 - 1 |
#' | cells in memory | as many as `lvq.memory_limit` holds at 8 bytes each: about 10^9 by default |
#' | cells in parts, as in [lvq_chunks()] | as many as the disks hold at 16 bytes each |
#' | classes | 1,000 |
#' | prototypes | 100,000 in all |
#'
#' Memory is estimated before it is allocated. A full-rank matrix metric needs time in proportion
#' to the cube of the smaller of rows and columns. When both pass about 500, set `rank`: full rank
#' takes half a minute at 1,000 and minutes at 2,000. Its eigendecomposition is the one step that
#' cannot be interrupted. [wide_tables] describes a metric that has no such limit.
#'
#' @section Conditions:
#' Errors, warnings and messages inherit from `lvq_error`, `lvq_warning` and `lvq_message`. A
#' second class gives the kind, as in `lvq_error_argument`: `argument`, `formula`, `data`,
#' `column`, `response`, `labels`, `prototypes`, `privileged`, `sparsity`, `memory`, `time`, `part`,
#' `database`, `diverged`, `damaged` or `resample`.
#'
#' @useDynLib lvq, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||%
#' @importFrom stats predict
#' @aliases lvq-package NULL
#' @keywords internal
"_PACKAGE"
