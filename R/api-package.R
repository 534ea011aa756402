#' lvq: Learning Vector Quantization with learnt metrics
#'
#' Classifiers that can be read: a few prototypes in the units of the data, and a learnt distance
#' that shows which predictors matter. Start with `vignette("lvq")`.
#'
#' | To | Use |
#' |---|---|
#' | fit a model, and predict | [lvq()], [predict.lvq()] |
#' | describe it | [subgroups()], [relevances()], [plot.lvq()] |
#' | report effects, with intervals | [lvq_effects()] |
#' | measure its accuracy, or compare two models | [lvq_resample()], [lvq_compare()] |
#' | choose a threshold | [lvq_decision()] |
#' | test or select predictors | [lvq_importance()], [lvq_select()] |
#' | value a costly test, or plan a study | [lvq_gain()], [lvq_learning_curve()] |
#' | check new rows against the training rows | [lvq_drift()] |
#' | predict outside R | [lvq_sql()], [lvq_export()] |
#'
#' @section Words:
#' * A *prototype* is a point that stands for some rows of one class, its *subgroup*. With one
#'   prototype a class, the subgroups are the classes.
#' * The *metric* is the learnt distance. A predictor's *relevance* is its share of the effect on
#'   the model's decisions.
#' * A *term* is one predictor of the formula. A factor is one term, and has a *column* for each
#'   level.
#' * A *privileged* column is known in training and not needed at prediction. A *transfer* is a way
#'   of learning from it.
#' * A predictor's *curve*, or *shape*, is how the log odds change along it. For a named method,
#'   `curves` are increasing transformations of the columns.
#' * A model's *rule* is how it is trained. A *decision* turns its probabilities into a class.
#' * An *epoch* is one pass of training over the rows, and the *cost* is what training minimises.
#'
#' @section Options:
#' * `lvq.threads`: threads for batch training and for prediction; 1 by default.
#' * `lvq.progress`: whether long calls show progress; by default in interactive sessions.
#' * `lvq.memory_limit`: the most memory, in bytes, that one step may plan to allocate; 8 GiB by
#'   default. A table in chunks is kept in up to half of it, and on disk beyond that.
#'
#' @section Limits:
#' | What | Limit |
#' |---|---|
#' | rows | 2^31 - 1 |
#' | cells in memory | as many as `lvq.memory_limit` holds at 8 bytes each: about 10^9 by default |
#' | cells in chunks, as in [lvq_chunks()] | as many as the disks hold at 16 bytes each |
#' | classes | 1,000 |
#' | prototypes | 100,000 in all |
#'
#' Memory is estimated before it is allocated. A named method's full matrix metric needs time in
#' proportion to the cube of the smaller of rows and columns. When both pass about 500, set `rank`,
#' or the fit may take minutes. Its eigendecomposition is the one step that cannot be interrupted.
#' [wide_tables] describes a metric that has no such limit.
#'
#' @section Conditions:
#' Errors, warnings and messages inherit from `lvq_error`, `lvq_warning` and `lvq_message`. A
#' second class gives the kind, as in `lvq_error_argument`: `argument`, `formula`, `data`,
#' `column`, `response`, `labels`, `prototypes`, `privileged`, `sparsity`, `memory`, `rowwise`,
#' `database`, `diverged`, `damaged`, `resample`, or `part` for a fault in one chunk of a table.
#'
#' @useDynLib lvq, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||%
#' @importFrom stats predict
#' @aliases lvq-package NULL
#' @keywords internal
"_PACKAGE"
